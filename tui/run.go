// Package tui draws the debugger in a terminal, with Bubble Tea.
package tui

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"foldstep/engine/debugger"
	"foldstep/engine/source"
	"foldstep/themes"
	"foldstep/tui/notermquery"
)

func init() { notermquery.Restore() }

// Config says what the interface is to look like.
type Config struct {
	Name    string // of the file
	Palette themes.Palette
	Profile termenv.Profile
	ASCII   bool
	// Reloads brings each new reading of the file. It may be nil.
	Reloads <-chan Reload

	terminal io.Writer
}

// Reload is a new reading of the file, or why there is none.
type Reload struct {
	Source    source.Source
	Functions []source.Function
	Err       error
}

// Profile says which colours the terminal has. NO_COLOR is left to the choice of
// theme, and even a terminal without colours is taken to have bold and reverse.
func Profile() termenv.Profile {
	return min(termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).ColorProfile(), termenv.ANSI)
}

// Run gives the terminal to a debugger until the user quits or the context ends.
func Run(ctx context.Context, d *debugger.Debugger, config Config) error {
	config.terminal = os.Stdout
	m := newModel(d, config)
	const framesPerSecond = 120 // a frame waits for the next tick, so this halves the lag of a key
	options := []tea.ProgramOption{tea.WithFPS(framesPerSecond), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler()}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		options = append(options, tea.WithInputTTY())
	}
	program := tea.NewProgram(m, options...)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go relay(ctx, program, d, config.Reloads)
	_, err := program.Run()
	closing := d.Close()
	m.awaitJobs()
	return cmp.Or(ctx.Err(), err, closing)
}

// relay passes on what happens outside the terminal.
func relay(ctx context.Context, program *tea.Program, d *debugger.Debugger, reloads <-chan Reload) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case reload := <-reloads:
			program.Send(finished(func() {
				if reload.Err != nil {
					d.ReloadFailed(reload.Err)
				} else {
					d.Reload(reload.Source, reload.Functions)
				}
			}))
		}
	}
}

// awaitJobs gives cancelled jobs the time to end the programs that they started.
func (m *model) awaitJobs() {
	const patience = time.Second
	done := make(chan struct{})
	go func() {
		m.jobs.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func (c Config) copy(text string) {
	io.WriteString(c.terminal, ansi.SetSystemClipboard(text)) //nolint:errcheck // a terminal that has gone ends the program anyway
}
