// Package debugger is all that the interface does, without a screen. A front
// end gives it command lines, runs the jobs that it hands out, and draws what
// it reports. It is for one goroutine; only jobs run on others.
package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"foldstep/engine/lanes"
	"foldstep/engine/source"
)

// Options says how a sitting starts. The zero value is ready for use.
type Options struct {
	Functions       []source.Function // those to list, if not all
	Variant         source.Variant    // what counts as the real trace
	VLEN            int               // 0 for the usual one
	SessionRecorder SessionRecorder
	Replay          []Move  // a sitting to play
	Speed           float64 // at which to play it, if not 1
	Themes          []string
	// LanesText draws lanes for a copy or a transcript. It may be nil.
	LanesText func(view lanes.View, width int) []string
	// Closest finds the known name that a mistyped one was meant to be.
	Closest func(typed string, known []string) (string, bool)
}

// Debugger is one sitting on one source.
type Debugger struct {
	options Options
	source  source.Source
	ctx     context.Context
	stop    context.CancelFunc

	work      work
	survey    survey
	laneWork  laneWork
	checkWork checkWork
	views     []*view // the most recently used first
	kept      *diff
	sitting   sitting
	player    *Player
	history   []string
	trouble   string
	announced string

	// UIRequests is what commands ask of the front end.
	UIRequests UIRequests

	state
}

// state is what a replay winds back.
type state struct {
	selected int   // in the list of functions
	view     *view // nil while the list is shown
	position
	outline outline
	sieve   sieve
	forks   []place // where each what-if left from

	focus   Pane
	zoomed  bool
	page    *Page
	reading reading
	lanes   lanes.Options

	breakpoints []condition
	bookmarks   []bookmark
	search      string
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

// NextTheme is the wish for whichever theme follows the one in use.
const NextTheme = "next"

// Message is a line for the status bar. It stands until the next command.
type Message struct {
	Text   string
	Failed bool
}

// New starts a sitting. Its first jobs are waiting when it returns.
func New(ctx context.Context, src source.Source, options Options) *Debugger {
	d := &Debugger{options: options, source: src}
	d.ctx, d.stop = context.WithCancel(ctx)
	d.sitting = sitting{witness: options.SessionRecorder, began: time.Now(), shown: map[traceID]bool{}}
	d.listFunctions()
	d.rewind()
	switch functions := d.survey.functions; {
	case len(options.Replay) > 0:
		d.player = &Player{Moves: options.Replay, Playing: true, Speed: cmp.Or(options.Speed, 1)}
		d.seekMove(1)
	case len(functions) == 1:
		d.enqueue("function " + functions[0].Name)
	case len(functions) > 1:
		d.enqueue("select " + functions[0].Name)
	}
	if options.VLEN != 0 && options.SessionRecorder != nil {
		d.enqueue(fmt.Sprint("vlen ", options.VLEN)) // a flag is not recorded, but a move is
	}
	d.continueSurvey()
	return d
}

func (d *Debugger) rewind() {
	d.state = state{focus: Functions, lanes: lanes.Options{VLEN: d.options.VLEN}}
}

// Close cancels every job, and tells the witness the rest. Its error is the witness's.
func (d *Debugger) Close() error {
	d.stop()
	return d.sitting.flush()
}

// Do runs a command line. While a slow command is at work the next ones wait
// their turn, so a sitting comes out the same however fast it is typed.
func (d *Debugger) Do(line string) {
	d.announced = ""
	c, err := d.parse(line)
	switch {
	case err != nil:
		d.Fail(err)
	case c.command == nil:
	case c.command.aside:
		d.message = Message{}
		d.Fail(d.call(c))
	default:
		d.survey.touched = true
		d.takeOver()
		d.enqueue(line)
	}
}

func (d *Debugger) enqueue(lines ...string) {
	d.work.queue = append(d.work.queue, lines...)
	d.drain()
}

func (d *Debugger) drain() {
	for d.work.awaited == nil && len(d.work.queue) > 0 {
		line := d.work.queue[0]
		d.work.queue = d.work.queue[1:]
		d.message = Message{}
		d.conclude(d.run(line))
	}
}

// run makes a line the move being made. A command that calls it is recorded as
// that line, which is how a move is freed from what had loaded when it was made.
func (d *Debugger) run(line string) error {
	c, err := d.parse(line)
	if err != nil || c.command == nil || c.command.aside {
		return cmp.Or(err, errors.New("that is not a move"))
	}
	d.work.move = c.String()
	return d.call(c)
}

// conclude ends the move being made, unless it still waits for a job.
func (d *Debugger) conclude(err error) {
	switch {
	case err != nil:
		d.Fail(err)
	case d.work.awaited == nil:
		d.tellMove(d.work.move)
	}
}

// Fail shows an error, if there is one, as the message.
func (d *Debugger) Fail(err error) {
	if err != nil {
		d.message = Message{Text: sentence(err.Error()), Failed: true}
	}
}

// Inform sets the message.
func (d *Debugger) Inform(format string, args ...any) {
	d.message = Message{Text: fmt.Sprintf(format, args...)}
}

// Announce sets a message that stands until the user's first command.
func (d *Debugger) Announce(text string) { d.announced = sentence(text) }

// Message is what the last command had to say.
func (d *Debugger) Message() Message { return cmp.Or(d.message, Message{Text: d.announced}) }

// Trouble is a failure that stands however the user moves on, if there is one.
func (d *Debugger) Trouble() string { return d.trouble }

// Caption is the note that stands over the sitting, if any.
func (d *Debugger) Caption() string { return d.caption }

func (d *Debugger) say(c call) error {
	d.caption = c.argument
	return nil
}

// unknown is the error for a name that is not among the known ones.
func (d *Debugger) unknown(what, typed string, known []string) error {
	if d.options.Closest != nil {
		if closest, ok := d.options.Closest(typed, known); ok {
			return fmt.Errorf("there is no %s called %s. Did you mean %s?", what, typed, closest)
		}
	}
	return fmt.Errorf("there is no %s called %s", what, typed)
}
