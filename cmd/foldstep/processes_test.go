//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/creack/pty"

	"foldstep/loader"
	"foldstep/tui"
)

func need(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASignalEndsTheCompilerAndItsChildren(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		tools, scratch := t.TempDir(), t.TempDir()
		pipe := filepath.Join(tools, "pipe") // open for as long as the compiler's child lives
		need(t, syscall.Mkfifo(pipe, 0o600))
		need(t, os.WriteFile(filepath.Join(tools, "llc"), []byte("#!/bin/sh\nsleep 3600 >"+pipe+" &\nwait\n"), 0o700))
		cmd := exec.Command("foldstep", "explain", "--llvm", tools, "../../examples/inputs/x86-freeze.ll")
		cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
		need(t, cmd.Start())
		child, err := os.Open(pipe)
		need(t, err)
		need(t, cmd.Process.Signal(signal))
		_, err = io.ReadAll(child)
		need(t, err)
		need(t, child.Close())
		_ = cmd.Wait()
		if left, _ := os.ReadDir(scratch); cmd.ProcessState.ExitCode() != int(interrupted) || len(left) > 0 {
			t.Errorf("on %v: %v, leaving %v", signal, cmd.ProcessState, left)
		}
	}
}

func TestAClosedOutputEndsTheRunInOrder(t *testing.T) {
	reader, writer, err := os.Pipe()
	need(t, err)
	need(t, reader.Close())
	defer writer.Close()
	cmd := exec.Command("foldstep", "explain", "../../examples/inputs/rvv-merge.mir")
	cmd.Stdout = writer
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != int(interrupted) {
		t.Errorf("got %v", cmd.ProcessState)
	}
}

func TestWatchingSeesEachWayOfSaving(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ll")
	module := func(name string) []byte { return []byte("define void @" + name + "() {\n  ret void\n}\n") }
	need(t, os.WriteFile(path, module("first"), 0o600))
	reloads := make(chan tui.Reload)
	need(t, watchFile(t.Context(), &input{Input: &loader.Input{Name: path}, options: &options{Options: loader.Options{NoLLVM: true}}}, reloads))
	await := func(name string) {
		for reload := range reloads {
			if name == "" && reload.Err != nil || reload.Err == nil && reload.Functions[0].Name == name {
				return
			}
		}
	}
	need(t, os.WriteFile(path, module("overwritten"), 0o600))
	await("overwritten")
	need(t, os.WriteFile(path, nil, 0o600))
	await("")
	need(t, os.WriteFile(path+"~", module("replaced"), 0o600))
	need(t, os.Rename(path+"~", path))
	await("replaced")
}

func TestWatchingFollowsHeadersIntoAReplacedFolder(t *testing.T) {
	if !hasLLVM() {
		t.Skip("clang-22 is not installed")
	}
	t.Chdir(t.TempDir())
	checkOut := func(name string) {
		need(t, os.CopyFS("new", fstest.MapFS{
			"a.c":            {Data: []byte("#include \"sub dir/name.h\"\nvoid NAME(void) {}\n")},
			"sub dir/name.h": {Data: []byte("#define NAME " + name + "\n")},
		}))
		need(t, os.RemoveAll("src"))
		need(t, os.Rename("new", "src"))
	}
	checkOut("first")
	opened, err := loader.Open(t.Context(), "src/a.c", loader.Options{})
	need(t, err)
	reloads := make(chan tui.Reload)
	need(t, watchFile(t.Context(), &input{Input: opened, options: &options{}}, reloads))
	arrives := func(name string) bool {
		for deadline := time.After(time.Minute); ; {
			select {
			case reload := <-reloads:
				if reload.Err == nil && reload.Functions[0].Name == name {
					return true
				}
			case <-deadline:
				return false
			}
		}
	}
	checkOut("second")
	if !arrives("second") {
		t.Fatal("the new folder went unnoticed")
	}
	need(t, os.WriteFile("src/sub dir/name.h", []byte("#define NAME third\n"), 0o600))
	if !arrives("third") {
		t.Fatal("the header went unnoticed")
	}
}

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	need(t, syscall.Mkfifo(pipe, 0o600))
	cmd := exec.Command("foldstep", "explain", pipe)
	need(t, cmd.Start())
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once foldstep has begun to read
	need(t, err)
	defer writer.Close()
	need(t, cmd.Process.Signal(syscall.SIGINT))
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != int(interrupted) {
		t.Errorf("got %v", cmd.ProcessState)
	}
}

func TestRunSendsNoEscapeToATerminal(t *testing.T) {
	const module = "define void @f() {\n\tret void ; é \x1b]0;title\a\n}\n"
	path := filepath.Join(t.TempDir(), "a.ll")
	need(t, os.WriteFile(path, []byte(module), 0o600))
	piped, err := exec.Command("foldstep", "run", path).Output()
	need(t, err)
	cmd := exec.Command("foldstep", "run", path)
	terminal, err := pty.Start(cmd)
	need(t, err)
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // ends with an error when the other side closes
	need(t, cmd.Wait())
	if string(piped) != module || !strings.Contains(string(shown), "\tret void ; é \uFFFD]0;title\uFFFD") {
		t.Errorf("a pipe gets %q, and a terminal %q", piped, shown)
	}
}
