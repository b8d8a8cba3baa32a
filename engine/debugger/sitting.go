// Package debugger is all that the interface does, without a screen.
package debugger

import (
	"time"

	"foldstep/engine"
	"foldstep/engine/trace"
)

// Move is one thing that the user did. Running a sitting's moves in order, on
// the same traces, reproduces it.
type Move struct {
	At      time.Duration // since the sitting began
	Command string        // as it could be typed on the command line
}

// Witness is told of a sitting as it goes. An error is shown to the user, and
// the witness is told no more.
type Witness interface {
	// Opened comes once for each trace that the user sees, before the move that led to it.
	Opened(v engine.Variant, t *trace.Trace) error
	Moved(m Move) error
}
