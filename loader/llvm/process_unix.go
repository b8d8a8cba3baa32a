//go:build unix

package llvm

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes cancellation reach the programs that a compiler driver starts.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
