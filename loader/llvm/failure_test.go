//go:build unix

package llvm_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"foldstep/engine/source"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

func TestAnErrorInTheFileIsShownAtItsPlace(t *testing.T) {
	needLLVM(t)
	dir := write(t, "a.c", "int f(void) {\r\n  return missing;\r\n}\r\n", "a.ll", "define void @f() {\n  ret i32 %x\n}\n")
	_, err := loader.Open(t.Context(), filepath.Join(dir, "a.c"), flags(x86))
	wantError(t, err, "a.c:2:10: use of undeclared identifier", "  return missing;\n")
	_, err = loader.Open(t.Context(), filepath.Join(dir, "a.ll"), flags(""))
	wantError(t, err, "a.ll:2:7:", "--no-llvm")
	_, err = loader.Open(t.Context(), "testdata/lines.c", flags("-fno-such-flag"))
	wantError(t, err, "unknown argument", "-fno-such-flag")
}

func TestTheStepsBeforeAnErrorAreKept(t *testing.T) {
	const unselectable = `; RUN: llc -mtriple=x86_64
define i32 @f(i32 %x) {
  %y = mul i32 %x, 8
  %z = call i32 @llvm.x86.bmi.pext.32(i32 %y, i32 %x)
  ret i32 %z
}`
	traced := traceOf(t, open(t, filepath.Join(write(t, "a.ll", unselectable), "a.ll"), flags("")), "f", source.Variant{})
	wantInOrder(t, passesOf(traced), source.InputStage, source.FailureStage)
	wantText(t, said(traced), "LLVM got no further: LLVM ERROR: Cannot select", "(shl %x, 3)")
}

func TestTheStepsBeforeACrashAreKept(t *testing.T) {
	crashes := realTool(t, "llc") + ` "$@" 2>&1 | sed '/(virtregrewriter)/,$d'
case "$*" in *--version*|*-stop-before*) exit;; esac
kill -SEGV $$`
	traced := traceOf(t, open(t, frozen, standIn(t, crashes)), "bump", source.Variant{})
	wantInOrder(t, passesOf(traced), source.InputStage, "x86-isel", "peephole-opt", source.FailureStage)
	wantText(t, said(traced), "llc ended with signal: segmentation fault")
}

// hanging is an llc that starts a child and waits for it. The child holds a pipe open for as long as it lives.
func hanging(t *testing.T) (options loader.Options, pipe string) {
	pipe = filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	return loader.Options{LLVMDir: write(t, "llc", "#!/bin/sh\nsleep 3600 >"+pipe+" &\nwait\n")}, pipe
}

// awaitChild returns once the child has started and has then ended.
func awaitChild(pipe string, started func()) error {
	file, err := os.Open(pipe)
	if err != nil {
		return err
	}
	defer file.Close()
	started()
	_, err = io.ReadAll(file)
	return err
}

func TestCancellationEndsTheCompilersChildren(t *testing.T) {
	options, pipe := hanging(t)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- awaitChild(pipe, cancel) }()
	if _, err := loader.Open(ctx, frozen, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(t, <-ended)
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTheTimeLimit(t *testing.T) {
	options, _ := hanging(t)
	options.TimeLimit = 50 * time.Millisecond
	_, err := loader.Open(t.Context(), frozen, options)
	wantFailure(t, err, "stopped at the time limit of 50ms", "--time-limit")
}

func wantFailure(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*source.Failure](err); !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	wantError(t, err, parts...)
}

func TestWhatIsNotTheInputsFaultIsAFailure(t *testing.T) {
	needLLVM(t)
	for lines, want := range map[string]string{
		"kill -SEGV $$": "segmentation fault",
		"kill -KILL $$": "killed",
		"exit 0":        "wrote no output",
		`echo "LLVM ERROR: IO failure on output stream: No space left on device"; exit 1`: "No space left",
	} {
		_, err := loader.Open(t.Context(), frozen, standIn(t, lines))
		wantFailure(t, err, want)
	}
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "gone"))
	_, err := loader.Open(t.Context(), frozen, flags(""))
	wantFailure(t, err, "cannot be written", "TMPDIR")
}

func TestAFailedBuildOfTheProbeIsRepeatedOnlyByTheDoctor(t *testing.T) {
	ownCache(t)
	builds := filepath.Join(t.TempDir(), "builds")
	t.Setenv("CXX", filepath.Join(write(t, "c++", "#!/bin/sh\necho >>"+builds+"; echo 'a.h:1:1: error: no member named x'; exit 1"), "c++"))
	wantNoProbe(t, flags(""), "no member named x")
	wantNoProbe(t, flags(""), "no member named x", "foldstep doctor")
	if count := lineCount(t, builds); count != 1 {
		t.Fatalf("two runs made %d builds", count)
	}
	toolchain, err := llvm.Find("")
	must(t, err)
	_, err = toolchain.Abilities(t.Context(), func(string) {})
	must(t, err)
	if count := lineCount(t, builds); count != 2 {
		t.Errorf("the doctor made %d builds", count-1)
	}
}

func TestTheDoctorDoesNotPromiseAToolThatFails(t *testing.T) {
	toolchain, err := llvm.Find(write(t, "clang", wrapped(t, "clang", `case "$*" in *-print-changed*) echo "error: no such switch"; exit 1;; esac`)))
	must(t, err)
	abilities, err := toolchain.Abilities(t.Context(), func(string) {})
	must(t, err)
	for _, a := range abilities {
		if a.Found != "" {
			t.Errorf("the doctor says %+v", a)
		}
	}
	wantText(t, abilities[0].Lack, "fails on a sample", "no such switch")
}
