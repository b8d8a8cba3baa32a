//go:build unix

// Screenshot runs foldstep on a pseudo-terminal and prints its screen as SVG:
//
//	go run ./tui/screenshot >docs/screen.svg
package main

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/charmbracelet/x/vt"

	"foldstep/tui/internal/console"
)

const columns, rows = 120, 28

func main() {
	if err := shoot(); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func shoot() error {
	dir, err := os.MkdirTemp("", "foldstep")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary, err := console.Build(dir)
	if err != nil {
		return err
	}
	c, err := console.Start(exec.Command(binary, "demo", "rvv-merge"), columns, rows)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Await("Why: applied"); err != nil {
		return err
	}
	if _, err := c.Keyboard.WriteString("n"); err != nil {
		return err
	}
	if err := c.Await("Why: not applied", "%hole ", "tail", "x what if"); err != nil {
		return err
	}
	c.Look(func(screen *vt.Emulator, _ string) { _, err = os.Stdout.WriteString(picture(screen)) })
	return err
}
