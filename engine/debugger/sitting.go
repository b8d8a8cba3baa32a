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

// sitting passes moves and traces on to the witness.
type sitting struct {
	witness Witness
	began   time.Time
	shown   map[traceID]bool
	moves   int
}

func (d *Debugger) tellMove(command string) {
	d.sitting.moves++
	if d.sitting.witness != nil {
		d.dropWitnessOn(d.sitting.witness.Moved(Move{At: time.Since(d.sitting.began), Command: command}))
	}
}

func (d *Debugger) tellOpened(v *view) {
	if d.sitting.witness != nil && !d.sitting.shown[v.id] {
		d.sitting.shown[v.id] = true
		d.dropWitnessOn(d.sitting.witness.Opened(v.variant, v.trace))
	}
}

func (d *Debugger) dropWitnessOn(err error) {
	if err != nil {
		d.sitting.witness = nil
		d.trouble = sentence("the recording has stopped: " + err.Error())
	}
}

// Recording reports whether a witness is being told of the sitting.
func (d *Debugger) Recording() bool { return d.sitting.witness != nil }
