package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"foldstep/engine/source"
)

// An Invocation is a command line that is ready to run. It starts no further
// process: clang is run as clang -cc1, which is what its driver would run.
type Invocation struct {
	Path string
	Args []string // after the program's name
	Dir  string   // to run it in; empty for the current one
	Env  []string // to add to the environment

	InputFile, OutputFile string
	remarkFile            string
}

// A toolFailure is a tool that ran and did not succeed.
type toolFailure struct {
	tool     string
	ending   string // "ended with exit status 1"
	crashed  bool   // it was ended by a signal
	timedOut bool
}

func (f *toolFailure) Error() string { return f.tool + " " + f.ending }

// execute runs a program to its end, its time limit or the end of ctx. It leaves no process behind.
func execute(ctx context.Context, limit time.Duration, output io.Writer, run Invocation) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(limited, run.Path, run.Args...)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Dir = run.Dir
	cmd.Env = append(cmd.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	cmd.Env = append(cmd.Env, run.Env...)
	cmd.WaitDelay = time.Second
	killWithChildren(cmd)
	err := cmd.Run()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch name := filepath.Base(run.Path); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return &toolFailure{tool: name, ending: fmt.Sprintf("was stopped at the time limit of %v", limit), timedOut: true}
	case ran:
		return &toolFailure{tool: name, ending: "ended with " + err.Error(), crashed: !exit.Exited()}
	}
	return err
}

// questionTimeLimit bounds a run that compiles nothing.
const questionTimeLimit = 30 * time.Second

// ask gives what a program prints in answer to a quick question.
func ask(ctx context.Context, path string, args ...string) (string, error) {
	var answer bytes.Buffer
	err := execute(ctx, questionTimeLimit, &answer, Invocation{Path: path, Args: args})
	return strings.TrimSpace(answer.String()), err
}

// asFailure makes a source.Failure of an error that kept a tool from running, or its files from being written.
func asFailure(err error) error {
	if _, is := errors.AsType[*source.Failure](err); is || err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	failure := &source.Failure{Cause: "LLVM could not be run: " + err.Error()}
	if file, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(file.Path, os.TempDir()) && file.Op != "fork/exec" {
		failure.Cause = fmt.Sprintf("LLVM's files cannot be written in %s: %v", os.TempDir(), file.Err)
		failure.More = []string{"Name another folder for them with TMPDIR."}
	}
	if errors.Is(err, syscall.ENOSPC) {
		failure.More = []string{"Make room there, or name another folder with TMPDIR."}
	}
	return failure
}

// A mutex is a lock that can be given up on while waiting.
type mutex chan struct{}

func newMutex() mutex { return make(mutex, 1) }

func (m mutex) lock(ctx context.Context) error {
	select {
	case m <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m mutex) unlock() { <-m }
