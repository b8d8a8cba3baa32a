package debugger

import (
	"context"
	"fmt"

	"foldstep/engine/explain"
	"foldstep/engine/source"
)

// An Opener reads a source, which may take a whole compilation, and says how
// the session on it starts. It runs as a job.
type Opener func(ctx context.Context) (source.Source, Options, error)

// Open starts a session before its source is at hand. Meanwhile the screen shows a
// page, and the user's moves wait their turn. If the opener fails or is cancelled,
// the debugger asks to quit, and Close returns the error.
func Open(ctx context.Context, meanwhile explain.Page, open Opener) *Debugger {
	d := newDebugger(ctx)
	d.opening = true
	d.openPage(meanwhile)
	type result struct {
		src     source.Source
		options Options
		err     error
	}
	// The source outlives this job, so it gets the session's context and not the job's.
	d.Fail(await(d, "Opening", func(context.Context) (r result, _ error) {
		r.src, r.options, r.err = open(d.ctx)
		return r, nil
	}, func(r result) error {
		if r.err != nil {
			d.openingErr = r.err
			d.UIRequests.Quit = true
			d.work.abandon()
			return r.err
		}
		d.opening = false
		d.start(r.src, r.options)
		return nil
	}))
	return d
}

// New starts a session. Its first jobs are waiting when it returns.
func New(ctx context.Context, src source.Source, options Options) *Debugger {
	d := newDebugger(ctx)
	d.start(src, options)
	d.runWaiting()
	return d
}

func newDebugger(ctx context.Context) *Debugger {
	d := &Debugger{}
	d.ctx, d.stop = context.WithCancel(ctx)
	d.rewind()
	return d
}

// start takes a source, and puts the first moves ahead of any that the user has typed.
func (d *Debugger) start(src source.Source, options Options) {
	d.source, d.options = src, options
	d.session.start(options.SessionRecorder)
	d.list = newFunctionList(src, options.Functions)
	d.rewind()
	if options.Notice != "" {
		d.announced = sentence(options.Notice)
	}
	var first []string
	switch functions := d.list.rows; {
	case len(options.Replay) > 0:
		d.player = newPlayer(options.Replay, options.Speed)
		first = []string{options.Replay[0].Command}
	case options.Start != "":
		d.userMoved = true
		first = []string{options.Start}
	case len(functions) == 1:
		first = []string{"answer " + functions[0].Name}
	case len(functions) > 1:
		first = []string{"select " + functions[0].Name}
	}
	if options.VLEN != 0 && options.SessionRecorder != nil {
		first = append(first, fmt.Sprint("vlen ", options.VLEN)) // a flag is not recorded, but a move is
	}
	d.work.waiting = append(first, d.work.waiting...)
	d.continueScan()
}

// Opening reports whether the source is still being read.
func (d *Debugger) Opening() bool { return d.opening }
