//go:build unix

package llvm

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// killWithChildren makes cancellation reach the programs that a compiler driver starts.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// isPrivate holds for a file or folder that is the user's, and that nobody else can write to.
func isPrivate(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// lock waits for other processes to be done with a folder. It only saves work, so it gives up where there are no locks.
func lock(ctx context.Context, folder string) (unlock func()) {
	file, err := os.Open(folder)
	if err != nil {
		return func() {}
	}
	for ctx.Err() == nil && errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		time.Sleep(50 * time.Millisecond)
	}
	return func() { file.Close() }
}
