package debugger

import (
	"context"
	"slices"
	"sync"

	"foldstep/engine"
	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/history"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// traceID names one variant of one function.
type traceID struct{ function, variant string }

// A view is a trace with the indexes that keep a key press cheap.
type view struct {
	id       traceID
	variant  source.Variant
	trace    *trace.Trace
	timeline *trace.Timeline
	tally    trace.Tally
	// fresh is set if the source is a recording that does not hold this trace.
	fresh      bool
	file       string // the user's, if it was compiled
	hasOrigins bool   // some of its code says which source line it came from

	plain    outline // with no filter
	whole    outline // with the routine steps too
	outcomes []int   // the groups that have one
	refusals []int
	remarks  []int
	applied  []int // decisions only
	accounts []int // a review's decisions that are no refusal
	notable  []int // passes of LLVM's own
	editing  []int
	listings []int           // the steps that carry one
	gutters  map[int]*Gutter // of those

	highlighted map[int][]history.Highlight // of the passes that have been looked at

	reel    func() (*harness.Cases, error) // slow the first time, so for jobs only
	checked bool
	results check.Results
	unsound []int
}

func loadView(ctx context.Context, src source.Source, function string, variant source.Variant) (_ *view, err error) {
	defer engine.Contain(function, &err)
	t, err := engine.Trace(ctx, src, function, variant)
	if err != nil {
		return nil, err
	}
	if len(t.Steps) == 0 {
		t = &trace.Trace{Function: t.Function, Target: t.Target, Fork: t.Fork, Steps: []trace.Step{{
			Kind: trace.Event, Subject: function, Parent: trace.NoStep, End: 1, Verdict: trace.Unknown,
			Detail: &trace.Detail{Reason: "No pass ran on this function."},
		}}}
	}
	v := &view{id: traceID{function, variant.String()}, variant: variant, trace: t, timeline: trace.NewTimeline(t), tally: t.Tally()}
	if recording, ok := src.(source.Recording); ok {
		v.fresh = !recording.Holds(function, variant)
	}
	if compiled, ok := src.(source.Compiled); ok {
		v.file, _ = compiled.SourceFile()
	}
	v.index()
	return v, nil
}

func (v *view) index() {
	v.plain, v.whole = sieve{}.apply(v), sieve{routine: true}.apply(v)
	v.gutters = map[int]*Gutter{none: {}}
	for i := range v.trace.Steps {
		step := v.step(i)
		switch {
		case isRefusal(step):
			v.refusals = append(v.refusals, i)
		case step.Routine:
		case v.isAccount(i):
			v.accounts = append(v.accounts, i)
		case step.Kind == trace.Decision:
			v.applied = append(v.applied, i)
		case hasOutcome(step):
			v.outcomes = append(v.outcomes, i)
		case isRemark(step):
			v.remarks = append(v.remarks, i)
		}
		if step.Detail != nil {
			v.indexCode(i, step.Detail)
		}
	}
	v.highlighted = map[int][]history.Highlight{}
	v.notable = v.findNotable()
}

func (v *view) indexCode(step int, detail *trace.Detail) {
	if detail.Listing != nil {
		v.listings, v.gutters[step] = append(v.listings, step), &Gutter{}
		v.timeline.Form(step) // weaves the listing now, so that jobs and the screen only ever read the timeline
		for _, line := range detail.Listing.Lines {
			v.gutters[step].fit(line)
			v.hasOrigins = v.hasOrigins || line.Origin.Line > 0
		}
	}
	if len(detail.Edits) > 0 && len(v.listings) > 0 {
		v.editing = append(v.editing, step)
		for _, edit := range detail.Edits {
			v.gutters[v.listings[len(v.listings)-1]].fit(edit.Line)
		}
	}
}

// fork says how the trace differs from the real one, or from what was recorded.
func (v *view) fork() string {
	if v.fresh {
		return words.Join(": ", "made with today's rules", v.id.variant)
	}
	return v.id.variant
}

func (v *view) step(i int) *trace.Step { return &v.trace.Steps[i] }

func (v *view) depth(i int) int {
	depth := 0
	for i = v.step(i).Parent; i != trace.NoStep; i = v.step(i).Parent {
		depth++
	}
	return depth
}

// encloses reports whether inner is nested in outer.
func (v *view) encloses(outer, inner int) bool { return outer < inner && inner < v.step(outer).End }

func distance(a, b int) int { return max(a-b, b-a) }

func head[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// between gives the part of a sorted list that is at least first and below end.
func between(sorted []int, first, end int) []int {
	from, _ := slices.BinarySearch(sorted, first)
	to, _ := slices.BinarySearch(sorted, end)
	return sorted[from:max(from, to)]
}

// cachedView returns a view that was used lately, or nil.
func (d *Debugger) cachedView(id traceID) *view {
	i := slices.IndexFunc(d.views, func(v *view) bool { return v.id == id })
	if i < 0 {
		return nil
	}
	return d.views[i]
}

// keep notes that the user sees a view.
func (d *Debugger) keep(v *view) {
	const mostKept = 8
	others := slices.DeleteFunc(d.views, func(other *view) bool { return other.id == v.id })
	d.views = head(slices.Insert(others, 0, v), mostKept)
	if v.id.variant == d.options.Variant.String() {
		d.count(v.id.function, v.trace, nil)
	}
	if v.reel == nil {
		ctx, src := d.ctx, d.source
		v.reel = sync.OnceValues(func() (*harness.Cases, error) { return harness.Capture(ctx, src, v.trace, v.variant) })
	}
	d.tellOpened(v)
}

// withView goes on with a move once a trace is at hand.
func (d *Debugger) withView(function string, variant source.Variant, then func(*view) error) error {
	return d.load(function, variant, func(l loaded) error {
		if l.err == nil {
			return then(l.view)
		}
		if variant.String() == d.options.Variant.String() {
			d.count(function, nil, l.err)
		}
		return l.err
	})
}

// loaded is a view, or why there is none.
type loaded struct {
	view *view
	err  error
}

func (d *Debugger) load(function string, variant source.Variant, then func(loaded) error) error {
	id, src, preview := traceID{function, variant.String()}, d.source, d.survey.preview
	if v := d.cachedView(id); v != nil {
		return then(loaded{view: v})
	}
	onItsWay := preview.pending() && preview.id == id
	return await(d, words.Join(", ", "Tracing", id.variant), func(ctx context.Context) (l loaded, _ error) {
		if onItsWay {
			l.view, l.err = preview.wait(ctx)
		} else {
			l.view, l.err = loadView(ctx, src, function, variant)
		}
		return l, nil
	}, then)
}

// show puts the cursor on a step of a view.
func (d *Debugger) show(v *view, step int) {
	if d.view != v {
		if d.view == nil {
			d.focus = Steps
		}
		d.keep(v)
		d.view, d.selected, d.outline = v, d.survey.index[v.id.function], d.sieve.outlineOf(v)
		if v.id.variant == d.options.Variant.String() {
			d.forks = nil
		}
	}
	d.jumpTo(step)
}
