//go:build !unix

package llvm

import (
	"context"
	"os"
	"os/exec"
)

// killWithChildren leaves cancellation as it is: there are no process groups here.
func killWithChildren(*exec.Cmd) {}

// isPrivate trusts the user's profile to be the user's own.
func isPrivate(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// lock lets two runs build the probe at once, which is only slower.
func lock(context.Context, string) (unlock func()) { return func() {} }
