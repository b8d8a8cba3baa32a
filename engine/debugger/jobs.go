package debugger

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	"foldstep/engine"
	"foldstep/engine/explain"
	"foldstep/engine/words"
)

// Job is slow work, to be run on any goroutine. What it returns is to be called
// on the debugger's own.
type Job func() (finish func())

// jobQueue holds the jobs that have not been handed out, and the moves that wait for one.
type jobQueue struct {
	jobs     []Job
	move     string      // the command line being run
	awaited  *awaitedJob // what that move waits for, or nil
	waiting  []string    // the command lines behind it
	progress atomic.Pointer[string]
}

type awaitedJob struct {
	label  string
	cancel context.CancelFunc
}

// add starts a job that no move waits for.
func (q *jobQueue) add(job Job) { q.jobs = append(q.jobs, job) }

func (q *jobQueue) take() []Job {
	jobs := q.jobs
	q.jobs = nil
	return jobs
}

func (q *jobQueue) report(progress string) { q.progress.Store(&progress) }

func (q *jobQueue) lastReport() string {
	if text := q.progress.Load(); text != nil {
		return strings.TrimSuffix(*text, "…")
	}
	return ""
}

// abandon drops the current move, and those behind it.
func (q *jobQueue) abandon() {
	if q.awaited != nil {
		q.awaited.cancel()
	}
	q.awaited, q.waiting = nil, nil
	q.report("")
}

// Jobs hands out the jobs that have come up since the last call.
func (d *Debugger) Jobs() []Job {
	d.refreshLanes()
	d.refreshCheck()
	d.refreshRecording()
	return d.work.take()
}

// Settle runs every job here and now, for a front end that has nothing else to do.
func (d *Debugger) Settle() {
	for jobs := d.Jobs(); len(jobs) > 0; jobs = d.Jobs() {
		runAll(jobs)
	}
}

// CatchUp is Settle for only as long as a move waits.
func (d *Debugger) CatchUp() {
	for d.work.awaited != nil {
		runAll(d.work.take())
	}
}

func runAll(jobs []Job) {
	for _, job := range jobs {
		finish := job()
		finish()
	}
}

// Busy says what the current move waits for, if anything.
func (d *Debugger) Busy() string {
	if d.work.awaited == nil {
		return ""
	}
	if d.opening {
		return cmp.Or(d.work.lastReport(), d.work.awaited.label)
	}
	return words.Join(": ", d.work.awaited.label, d.work.lastReport())
}

// Working reports whether a job is out whose progress the user can see.
func (d *Debugger) Working() bool {
	return d.work.awaited != nil || d.list.scanning || d.preview.pending()
}

// Report says how far the work has come. Any goroutine may call it.
func (d *Debugger) Report(progress string) { d.work.report(progress) }

// await makes the rest of a move wait for slow work, which must not touch the
// debugger. The user sees the label and can cancel; then the result is dropped.
func await[T any](d *Debugger, label string, slow func(context.Context) (T, error), then func(T) error) error {
	ctx, cancel := context.WithCancel(d.ctx)
	awaited := &awaitedJob{label, cancel}
	d.work.awaited = awaited
	function := d.selectedName()
	contained := func() (_ T, err error) {
		defer engine.Contain(function, &err)
		return slow(ctx)
	}
	d.work.add(func() func() {
		result, err := contained()
		cancel()
		return func() {
			if d.work.awaited != awaited {
				return
			}
			d.work.awaited = nil
			d.work.report("")
			if err == nil {
				err = then(result)
			}
			d.finishMove(err)
			d.runWaiting()
		}
	})
	return nil
}

// awaitPage opens the page that slow work makes.
func awaitPage(d *Debugger, label string, slow func(context.Context) (explain.Page, error)) error {
	return await(d, label, slow, func(page explain.Page) error {
		d.openPage(page)
		return nil
	})
}

func cancelWork(d *Debugger, _ call) error {
	d.work.abandon()
	d.preview.abandon()
	d.takeOver()
	d.UIRequests.Quit = d.opening // there is nothing to go back to
	d.Inform("Cancelled.")
	return nil
}
