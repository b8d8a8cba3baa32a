//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"foldstep/loader"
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
	reloads, err := watchFile(t.Context(), &input{Input: &loader.Input{Name: path}, options: &options{Options: loader.Options{NoLLVM: true}}})
	need(t, err)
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
