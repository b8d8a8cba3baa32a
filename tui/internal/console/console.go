//go:build unix

// Package console runs the real foldstep on a pseudo-terminal and reads its
// screen, for tests and for the README's picture. It answers no query.
package console

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience only bounds a failure; nothing waits this long when all is well.
const patience = 60 * time.Second

// Build compiles foldstep into a folder.
func Build(dir string) (binary string, err error) {
	binary = filepath.Join(dir, "foldstep")
	if out, err := exec.Command("go", "build", "-o", binary, "foldstep/cmd/foldstep").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
}

// Console is a program on a terminal of its own.
type Console struct {
	Process *os.Process
	// Keyboard is the user's end of the terminal.
	Keyboard *os.File

	cmd      *exec.Cmd
	mu       sync.Mutex
	emulator *vt.Emulator
	output   []byte
	drained  chan struct{}
}

// Start runs a command in a plain environment, to which its own Env is added.
func Start(cmd *exec.Cmd, width, height int) (*Console, error) {
	plain := []string{"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	cmd.Env = slices.Concat(plain, cmd.Env)
	keyboard, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		return nil, err
	}
	c := &Console{Process: cmd.Process, Keyboard: keyboard, cmd: cmd, emulator: vt.NewEmulator(width, height), drained: make(chan struct{})}
	go func() { _, _ = io.Copy(io.Discard, c.emulator) }() // the emulator's answers
	go func() {
		_, _ = io.Copy(display{c}, keyboard) // ends with an error once the program has gone
		close(c.drained)
	}()
	return c, nil
}

type display struct{ *Console }

func (d display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.output = append(d.output, p...)
	return d.emulator.Write(p)
}

// Look hands over the screen, and all that the program has written.
func (c *Console) Look(at func(screen *vt.Emulator, output string)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at(c.emulator, string(c.output))
}

// Await returns once all the texts are on the screen together.
func (c *Console) Await(texts ...string) error {
	var screen string
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		c.Look(func(e *vt.Emulator, _ string) { screen = e.String() })
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) }) {
			return nil
		}
	}
	return fmt.Errorf("no %q on the screen:\n%s", texts, screen)
}

// Resize changes the terminal's size.
func (c *Console) Resize(width, height int) error {
	c.Look(func(e *vt.Emulator, _ string) { e.Resize(width, height) })
	return pty.Setsize(c.Keyboard, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Wait gives the program's exit status, which is negative if it had to be killed.
func (c *Console) Wait() int {
	overdue := time.AfterFunc(patience, func() { _ = c.Process.Kill() })
	defer overdue.Stop()
	<-c.drained
	_ = c.cmd.Wait()
	return c.cmd.ProcessState.ExitCode()
}

// Close ends the program, if it is still running.
func (c *Console) Close() {
	_ = c.Process.Kill()
	c.Wait()
	c.Keyboard.Close()
}
