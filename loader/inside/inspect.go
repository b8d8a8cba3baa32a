package inside

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/symbols"
)

// Request says which decisions to follow.
type Request struct {
	Function string
	Place    inside.Place
	Forced   []inside.Force
	// Title is the pass's class without "Pass", for one whose name does not give that. It may be empty.
	Title string
	// Before gives the code that a run of the pass starts from, or nil.
	Before func(run int) *trace.Listing
	// ToEnd lets LLVM finish, and write its output. It always does if an answer is forced.
	ToEnd bool
}

// The limits on one request.
const (
	mostDecisions = 300
	mostCalls     = 30_000

	// A forced LLVM may loop for ever, and grow all the while.
	forcedTime     = 10 * time.Second
	forcedMemory   = 4 << 30
	forcedFileSize = 1 << 30
)

// An inspection is a session that serves a Request.
type inspection struct {
	*session
	Request
	result inside.Result

	deciders  []inside.Decider // those of the pass, or none if it is followed whole
	combines  *counter
	selection selectionState
	filter    inside.Filter
	// followed and calls count the decisions, and the calls in them.
	followed, calls int

	forcedSoFar int
	watchdog    *time.Timer
	hung        atomic.Bool
}

// Inspect runs the compilation and follows the decisions that are asked for. If LLVM fails,
// the error is a *ptrace.Ended, and the result has what was seen up to then.
func Inspect(ctx context.Context, c Compilation, r Request) (*inside.Result, error) {
	i := &inspection{Request: r}
	i.ToEnd = r.ToEnd || len(r.Forced) > 0
	err := withSession(ctx, c, func(s *session) error {
		i.session = s
		defer i.stopWatchdog()
		if err := i.prepare(); err != nil {
			return err
		}
		return s.run()
	})
	if i.hung.Load() {
		err = &ptrace.Ended{Signal: fmt.Sprintf("killed, since it was still at work on the function %v after the forced answer", forcedTime)}
	}
	if i.forcedSoFar < len(r.Forced) {
		i.result.Notes = append(i.result.Notes, "A call that was to be forced did not come, or has no yes or no for an answer.")
	}
	return &i.result, err
}

func (i *inspection) prepare() (err error) {
	i.deciders = inside.Deciders(i.Place.Pass)
	if slices.ContainsFunc(i.deciders, func(d inside.Decider) bool { return d.Essential && len(i.library.find(d.Function)) == 0 }) {
		i.deciders = nil
	}
	if i.library.Names == symbols.ExportedOnly {
		i.result.Notes = []string{"This build of LLVM has names only for the functions that it exports, so most folds show only as the questions that they ask. " +
			"Its development package has the rest (on Debian: llvm-*-dev)."}
	}
	if inside.IsSelection(i.Place.Pass) {
		i.combines, err = i.countCombines()
	}
	var undo undoList
	i.onBackEndFunction(func(irFunction uint64) error {
		undo.run()
		i.stopWatchdog()
		if i.nameOf(irFunction) == i.Function {
			undo.add(i.onLegacyPass(i.Place.Pass, func(main *function) error { return i.passRun(main, irFunction) }))
		}
		return nil
	})
	i.onOptimiserPass(i.Place.Pass, i.Title, func(main *function, irFunction uint64) error {
		if i.nameOf(irFunction) != i.Function {
			return nil
		}
		return i.passRun(main, irFunction)
	})
	return err
}

// passRun takes the process through one run of the pass on the function, if that run is wanted.
func (i *inspection) passRun(main *function, irFunction uint64) (err error) {
	i.result.Runs++
	if i.Place.Run != 0 && i.Place.Run != i.result.Runs {
		return nil
	}
	defer i.ShareProcessor()()
	i.objects.Begin(irFunction)
	i.objects.BeginMachine(i.RSI)
	i.objects.NumberValues()
	i.filter = inside.NewFilter(i.Place, i.Before(i.result.Runs))
	if i.deciders == nil {
		err = i.decide(main, inside.Decision{}, i.filter)
	} else {
		defer i.armDeciders()()
		err = i.finish(i.dispatch)
	}
	if err == nil && !i.ToEnd && (i.Place.Run != 0 || i.combines != nil) {
		return errDone
	}
	return err
}

func (i *inspection) armDeciders() (off func()) {
	var undo undoList
	if inside.IsSelection(i.Place.Pass) {
		undo.add(i.followSelection(&i.selection, func(string) error { return nil }))
	}
	for _, d := range i.deciders {
		atEntry := func(f *function) error { return i.consider(f, d.Activity) }
		switch {
		case d.Activity != inside.Combining && !i.Place.OneCombine:
			undo.add(i.onEntry(d.Function, atEntry))
		case d.Activity == inside.Combining && i.combines != nil:
			i.combines.openGate(i.Place.Combine)
			undo.add(i.on(i.combines.gate, func() error { return atEntry(i.combines.function) }))
			undo.add(i.combines.closeGate)
		}
	}
	return undo.run
}

// consider follows the decision at whose start the process stands, if it is at the place.
func (i *inspection) consider(f *function, activity inside.Activity) error {
	d := inside.Decision{Activity: activity, Graph: i.selection.graph, Phase: i.selection.phase}
	if i.combines != nil {
		d.Combine = i.combines.current()
		if activity != inside.Combining {
			d.Combine++
		}
	}
	if i.Place.OneCombine {
		i.combines.closeGate()
		if d.Combine != i.Place.Combine {
			return nil
		}
	}
	if i.Place.Graph != 0 && i.Place.Graph != d.Graph || i.Place.Phase != "" && i.Place.Phase != d.Phase {
		return nil
	}
	if !i.filter.IsEmpty() {
		subject := i.objects.Glance(f.Callee, i.frame())
		if subject.Kind == "" || !i.filter.Admits(subject) {
			return nil
		}
	}
	err := i.decide(f, d, inside.Filter{})
	if err == nil && i.Place.OneCombine && !i.ToEnd {
		return errDone
	}
	return err
}

func (i *inspection) decide(f *function, d inside.Decision, filter inside.Filter) (err error) {
	if i.followed >= mostDecisions || i.calls >= mostCalls {
		i.result.Omitted++
		return i.finish(func(uint64) error { return nil })
	}
	d.Number, d.Run = i.followed, i.result.Runs
	i.objects.Forget()
	follower := follower{session: i.session, filter: filter, forced: func(call *inside.Call) bool { return i.force(d.Number, call) }}
	d.Call, err = follower.follow(f)
	i.followed++
	i.calls += follower.calls
	if i.deciders == nil {
		i.result.Decisions = append(i.result.Decisions, d.Split()...)
	} else {
		d.Subject = inside.SubjectOf(d.Arguments)
		i.result.Decisions = append(i.result.Decisions, d)
	}
	return err
}

// force reports whether a call's answer is to be inverted, and from then on keeps the process within limits.
func (i *inspection) force(decision int, call *inside.Call) bool {
	if !slices.Contains(i.Forced, inside.Force{Decision: decision, Call: call.Number, Function: call.Function}) {
		return false
	}
	if i.Confine(forcedMemory, forcedFileSize) != nil {
		return false
	}
	i.forcedSoFar++
	i.stopWatchdog()
	i.watchdog = time.AfterFunc(forcedTime, func() {
		i.hung.Store(true)
		i.Kill()
	})
	return true
}

func (i *inspection) stopWatchdog() {
	if i.watchdog != nil {
		i.watchdog.Stop()
	}
}
