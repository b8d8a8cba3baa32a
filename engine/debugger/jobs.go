package debugger

import (
	"context"
	"strings"
	"sync/atomic"

	"foldstep/engine"
	"foldstep/engine/words"
)

// Job is slow work, to be run on any goroutine. What it returns is to be called
// on the debugger's own.
type Job func() (finish func())

// work is the debugger's account of its jobs, and of the moves that wait for them.
type work struct {
	jobs     []Job
	awaited  *task  // the job that the move being made waits for
	move     string // that move
	queue    []string
	progress atomic.Pointer[string]
}

type task struct {
	label  string
	cancel context.CancelFunc
}

// Jobs hands out the jobs that have come up since the last call.
func (d *Debugger) Jobs() []Job {
	d.refreshLanes()
	d.refreshCheck()
	jobs := d.work.jobs
	d.work.jobs = nil
	return jobs
}

// Settle runs every job here and now, for a front end that has nothing else to do.
func (d *Debugger) Settle() {
	for jobs := d.Jobs(); len(jobs) > 0; jobs = d.Jobs() {
		for _, job := range jobs {
			job()()
		}
	}
}

// CatchUp is Settle for only as long as a move waits.
func (d *Debugger) CatchUp() {
	for d.work.awaited != nil {
		jobs := d.work.jobs
		d.work.jobs = nil
		for _, job := range jobs {
			job()()
		}
	}
}

// Busy says what the move being made waits for, if anything.
func (d *Debugger) Busy() string {
	if d.work.awaited == nil {
		return ""
	}
	return words.Join(": ", d.work.awaited.label, d.progress())
}

// Working reports whether any job is out.
func (d *Debugger) Working() bool {
	return d.work.awaited != nil || d.survey.running || d.survey.preview.pending()
}

// Report says how far the work has come. Any goroutine may call it.
func (d *Debugger) Report(progress string) { d.work.progress.Store(&progress) }

func (d *Debugger) progress() string {
	if text := d.work.progress.Load(); text != nil {
		return strings.TrimSuffix(*text, "…")
	}
	return ""
}

// await makes the rest of a move wait for slow work, which must not touch the
// debugger. The outcome of cancelled work is dropped.
func await[T any](d *Debugger, label string, slow func(context.Context) (T, error), then func(T) error) error {
	ctx, cancel := context.WithCancel(d.ctx)
	awaited := &task{label, cancel}
	d.work.awaited = awaited
	function, _ := d.findFunction("")
	contained := func() (_ T, err error) {
		defer engine.Contain(function, &err)
		return slow(ctx)
	}
	d.work.jobs = append(d.work.jobs, func() func() {
		result, err := contained()
		cancel()
		return func() {
			if d.work.awaited != awaited {
				return
			}
			d.work.awaited = nil
			d.Report("")
			if err == nil {
				err = then(result)
			}
			d.conclude(err)
			d.drain()
		}
	})
	return nil
}

// abandon drops the move being made, and those behind it.
func (d *Debugger) abandon() {
	if d.work.awaited != nil {
		d.work.awaited.cancel()
	}
	d.work.awaited, d.work.queue = nil, nil
	d.Report("")
}

func (d *Debugger) cancel(call) error {
	d.abandon()
	d.survey.preview.abandon()
	if d.player != nil {
		d.takeOver()
	}
	d.Inform("Cancelled.")
	return nil
}
