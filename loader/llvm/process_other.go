//go:build !unix

package llvm

import "os/exec"

// killWithChildren leaves cancellation as it is: there are no process groups here.
func killWithChildren(*exec.Cmd) {}
