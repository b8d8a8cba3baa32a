package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A failure is a tool that ran and did not succeed.
type failure struct {
	tool     string
	ending   string // "exit status 1"
	timedOut bool
}

func (f *failure) Error() string { return f.tool + " " + f.ending }

// execute runs a program to its end, its time limit or the end of ctx. It leaves no process behind.
func execute(ctx context.Context, limit time.Duration, output io.Writer, path string, args ...string) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(limited, path, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	killWithChildren(cmd)
	err := cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch name := filepath.Base(path); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return &failure{name, fmt.Sprintf("was stopped at the time limit of %v", limit), true}
	case exited:
		return &failure{name, "ended with " + err.Error(), false}
	}
	return err
}

// ask gives what a program prints in answer to a quick question.
func ask(ctx context.Context, path string, args ...string) (string, error) {
	const patience = 30 * time.Second
	var answer bytes.Buffer
	err := execute(ctx, patience, &answer, path, args...)
	return strings.TrimSpace(answer.String()), err
}

// A turn is a lock that can be given up on while waiting.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) pass() { <-t }
