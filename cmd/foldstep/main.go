// Foldstep steps through the decisions of LLVM's back end.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// status is an exit status that the output has already explained.
type status int

// The exit statuses other than 0.
const (
	foundDifference status = 1
	badInput        status = 2
	couldNotTell    status = 3
	interrupted     status = 130
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // under "| head" a write then fails, and compilers are ended in order
	root := rootCommand()
	root.SetArgs(respell(os.Args[1:]))
	os.Exit(int(exitStatus(root.ExecuteContext(ctx))))
}

// exitStatus reports an error that has not been reported yet.
func exitStatus(err error) status {
	if explained, ok := errors.AsType[status](err); ok || err == nil {
		return explained
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, syscall.EPIPE) {
		return interrupted
	}
	complain(err.Error())
	_, internal := errors.AsType[*engine.InternalError](err)
	_, failed := errors.AsType[*source.Failure](err)
	if internal || failed || errors.Is(err, syscall.ENOSPC) {
		return couldNotTell
	}
	return badInput
}

func complain(message string) {
	for line := range strings.Lines("foldstep: " + message) {
		fmt.Fprintln(os.Stderr, trace.Printable(strings.TrimSuffix(line, "\n")))
	}
}
