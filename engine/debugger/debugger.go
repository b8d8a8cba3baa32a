// Package debugger is all that the interface does, without a screen. A front
// end gives it command lines, runs the jobs that it hands out, and draws what
// it reports. It is for one goroutine; only jobs run on others.
//
// Its parts each have a type: the cursor, the list of functions, the queue of
// jobs, the session's log and the replay's player. A command is a row of the
// table in table.go with a function that works on those parts. The wording of
// what is shown belongs to package explain.
package debugger

import (
	"cmp"
	"context"
	"errors"

	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/lanes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Options says how a session starts. The zero value is ready for use.
type Options struct {
	Functions       []source.Function // those to list, if not all
	Variant         source.Variant    // what counts as the real trace
	VLEN            int               // 0 for the usual one
	SessionRecorder SessionRecorder
	Replay          []Move  // a session to play
	Speed           float64 // at which to play it, if not 1
	Start           string  // the command line to begin with, if not the usual one
	Notice          string  // a message that stands until the user's first command
	Themes          []string
	// LanesText draws lanes for a copy or a transcript. It may be nil.
	LanesText func(view lanes.View, width int) []string
	// Closest finds the known name that a mistyped one was meant to be.
	Closest func(typed string, known []string) (string, bool)
}

// Debugger is one session on one source.
type Debugger struct {
	options Options
	source  source.Source
	ctx     context.Context
	stop    context.CancelFunc

	work      jobQueue
	list      functionList
	views     viewCache
	preview   *preview
	laneWork  laneWork
	checkWork checkWork
	session   sessionLog
	player    *Player // nil unless a session is being replayed

	opening    bool // the source is not at hand yet
	openingErr error

	userMoved bool // so the selection no longer follows the results as they come
	trouble   string
	announced string

	// History holds the command lines that the user has typed.
	History History
	// UIRequests is what commands ask of the front end.
	UIRequests UIRequests

	state
}

// state is what a replay winds back.
type state struct {
	selected int // in the list of functions
	cursor
	forks []place // where each what-if left from

	focus        Pane
	zoomed       bool
	page         *explain.Page // covers the panes, if there is one
	text         textPosition
	answerChoice int // the selected entry of the answer
	lanes        lanes.Options
	laneLine     trace.Origin // the source line whose assembly the lanes show

	causes *cause.Answer // to the last question

	breakpoints []condition
	bookmarks   bookmarks
	sought      string // by the last find
	caption     string
	message     Message
}

// UIRequests holds what only a front end can do. It clears those that it has met.
type UIRequests struct {
	Quit        bool
	Theme       string // a name, a path or NextTheme
	SwitchASCII bool
	Clipboard   string
}

// NextTheme asks for whichever theme follows the one in use.
const NextTheme = "next"

func (d *Debugger) rewind() {
	d.state = state{focus: Functions, lanes: lanes.Options{VLEN: d.options.VLEN}}
}

// Close cancels every job, and finishes the session's recording. Its error is the opener's or the recorder's.
func (d *Debugger) Close() error {
	d.stop()
	return cmp.Or(d.openingErr, d.session.flush())
}

// Do runs a command line. While a slow command is at work the next ones wait
// their turn, so a session comes out the same however fast it is typed.
func (d *Debugger) Do(line string) {
	d.announced = ""
	c, err := parseCall(line, d.options.Closest)
	switch {
	case err != nil:
		d.Fail(err)
	case c.command == nil:
	case c.command.immediate:
		d.message = Message{}
		d.Fail(c.runOn(d))
	default:
		d.userMoved = true
		d.takeOver()
		d.enqueue(line)
	}
}

func (d *Debugger) enqueue(line string) {
	d.work.waiting = append(d.work.waiting, line)
	d.runWaiting()
}

// runWaiting makes the waiting moves, until one has to wait for a job.
func (d *Debugger) runWaiting() {
	for d.work.awaited == nil && len(d.work.waiting) > 0 {
		line := d.work.waiting[0]
		d.work.waiting = d.work.waiting[1:]
		d.message = Message{}
		d.finishMove(d.run(line))
	}
}

// run makes a line the current move. A command that calls it is recorded as that
// line: enter in the list is recorded as "function f", and so replays the same
// whatever the list has selected by then.
func (d *Debugger) run(line string) error {
	c, err := parseCall(line, d.options.Closest)
	if err != nil {
		return err
	}
	if c.command == nil || c.command.immediate {
		return errors.New("that is not a move")
	}
	d.work.move = c.String()
	return c.runOn(d)
}

// finishMove records the current move or shows its error. A move that waits for a job is not finished yet.
func (d *Debugger) finishMove(err error) {
	switch {
	case err != nil:
		d.Fail(err)
	case d.work.awaited == nil && d.work.move != "":
		d.session.addMove(d.work.move)
	}
}
