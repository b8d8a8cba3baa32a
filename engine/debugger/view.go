package debugger

import (
	"context"
	"slices"
	"sync"

	"foldstep/engine"
	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/harness"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// traceID names one variant of one function.
type traceID struct{ function, variant string }

// A view is a trace with the indexes that keep a key press cheap.
type view struct {
	*explain.Function
	id      traceID
	variant source.Variant
	// notRecorded is set if the source is a recording that does not hold this trace.
	notRecorded bool
	hasOrigins  bool // some of its code says which source line it came from

	opening      int
	answer       []explain.Entry
	hasObstacles bool            // that a flag or a pragma might remove
	plain        outline         // with no filter
	whole        outline         // with the routine steps too
	editing      []int           // the steps that change the code
	listings     []int           // the steps that carry a listing
	gutters      map[int]*Gutter // of those

	lastWhy     *explain.Page
	lastWhyStep int

	cases   func() (*harness.Cases, error) // slow the first time, so for jobs only
	checked bool                           // Checked is complete
}

func loadView(ctx context.Context, src source.Source, function string, variant source.Variant) (_ *view, err error) {
	defer engine.Contain(function, &err)
	t, err := engine.Trace(ctx, src, function, variant)
	if err != nil {
		return nil, err
	}
	if len(t.Steps) == 0 {
		// The cursor needs a step to stand on.
		t = &trace.Trace{Function: t.Function, Target: t.Target, Fork: t.Fork, Steps: []trace.Step{{
			Kind: trace.Event, Subject: function, Parent: trace.NoStep, End: 1, Verdict: trace.Unknown,
			Detail: &trace.Detail{Reason: "No pass ran on this function."},
		}}}
	}
	v := &view{Function: explain.New(t, src), id: traceID{function, variant.String()}, variant: variant}
	v.Medium = explain.Screen
	if recording, ok := src.(source.Recording); ok {
		v.notRecorded = !recording.Holds(function, variant)
	}
	v.plain = stepFilter{}.apply(v)
	v.whole = stepFilter{routine: true}.apply(v)
	v.indexCode()
	v.opening = v.Opening()
	v.answer = v.Answer()
	v.hasObstacles = cause.WorthSuggesting(t)
	return v, nil
}

func (v *view) indexCode() {
	gutter := &Gutter{}
	v.gutters = map[int]*Gutter{none: {}}
	for i := range v.Trace.Steps {
		detail := v.Step(i).Detail
		if detail == nil {
			continue
		}
		if detail.Listing != nil {
			gutter = &Gutter{}
			v.gutters[i] = gutter
			v.listings = append(v.listings, i)
			v.Timeline.Form(i) // builds this part of the timeline now, so that jobs and the screen only ever read it
			for _, line := range detail.Listing.Lines {
				gutter.fit(line)
				v.hasOrigins = v.hasOrigins || line.Origin.Line > 0
			}
		}
		if len(detail.Edits) > 0 && len(v.listings) > 0 {
			v.editing = append(v.editing, i)
			for _, edit := range detail.Edits {
				gutter.fit(edit.Line)
			}
		}
	}
}

// whatIf says how the trace differs from the real one, or from what was recorded.
func (v *view) whatIf() string {
	if v.notRecorded {
		return words.Join(": ", "made with today's rules", v.id.variant)
	}
	return v.id.variant
}

func (v *view) depth(step int) int {
	depth := 0
	for outer := v.Step(step).Parent; outer != trace.NoStep; outer = v.Step(outer).Parent {
		depth++
	}
	return depth
}

// sameListing gives the range of steps whose lines have the same keys as one step's.
// It starts with the step that carries the listing, and is empty if none does.
func (v *view) sameListing(step int) (first, end int) {
	if within := explain.Between(v.listings, step, v.Step(step).End); len(within) > 0 {
		step = within[0]
	}
	n, _ := slices.BinarySearch(v.listings, step+1)
	switch n {
	case 0:
		return none, none
	case len(v.listings):
		return v.listings[n-1], len(v.Trace.Steps)
	}
	return v.listings[n-1], v.listings[n]
}

// counterpart finds the step most like one of another trace of the function. Of equals it takes the nearest to an index.
func (v *view) counterpart(other *trace.Step, near int) int {
	best, bestLikeness := v.opening, 0
	for i := range v.Trace.Steps {
		step := v.Step(i)
		var likeness int
		switch {
		case step.Pass != other.Pass:
			continue
		case step.Subject == other.Subject && step.Rule == other.Rule:
			likeness = 3
		case step.Rule == other.Rule && !step.Routine:
			likeness = 2
		case step.Kind == trace.Pass:
			likeness = 1
		default:
			continue
		}
		if likeness > bestLikeness || likeness == bestLikeness && distance(i, near) < distance(best, near) {
			best, bestLikeness = i, likeness
		}
	}
	return best
}

// viewCache holds the last few views, the most recently used first.
type viewCache []*view

// find returns nil if the view is not held.
func (c viewCache) find(id traceID) *view {
	if i := slices.IndexFunc(c, func(v *view) bool { return v.id == id }); i >= 0 {
		return c[i]
	}
	return nil
}

func (c *viewCache) use(v *view) {
	const mostKept = 8
	others := slices.DeleteFunc(*c, func(other *view) bool { return other.id == v.id })
	*c = head(slices.Insert(others, 0, v), mostKept)
}

func (c *viewCache) drop(function string) {
	*c = slices.DeleteFunc(*c, func(v *view) bool { return v.id.function == function })
}

// isReal reports whether a trace has no what-if beyond those of the command line.
func (d *Debugger) isReal(id traceID) bool { return id.variant == d.options.Variant.String() }

// keep notes that the user sees a view.
func (d *Debugger) keep(v *view) {
	d.views.use(v)
	if d.isReal(v.id) {
		d.list.setResult(v.id.function, v.Digest(), nil)
	}
	if v.cases == nil {
		ctx, src := d.ctx, d.source
		v.cases = sync.OnceValues(func() (*harness.Cases, error) { return harness.Capture(ctx, src, v.Trace, v.variant) })
	}
	d.session.addTrace(v)
}

// withView goes on with a move once a trace is at hand.
func (d *Debugger) withView(function string, variant source.Variant, then func(*view) error) error {
	return d.load(function, variant, func(l loaded) error {
		if l.err == nil {
			return then(l.view)
		}
		if d.isReal(traceID{function, variant.String()}) {
			d.list.setResult(function, explain.Digest{}, l.err)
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
	id, src, preview := traceID{function, variant.String()}, d.source, d.preview
	if v := d.views.find(id); v != nil {
		return then(loaded{view: v})
	}
	onItsWay := preview.pending() && preview.id == id
	return await(d, words.Join(", ", "Tracing", id.variant), func(ctx context.Context) (loaded, error) {
		if onItsWay {
			return preview.wait(ctx), nil
		}
		v, err := loadView(ctx, src, function, variant)
		return loaded{v, err}, nil
	}, then)
}

// show puts the cursor on a step of a view.
func (d *Debugger) show(v *view, step int) {
	if d.view != v {
		if d.view == nil {
			d.focus = Steps
		}
		if v != d.inView() {
			d.answerChoice = 0
		}
		d.keep(v)
		d.view = v
		d.outline = d.filter.outlineOf(v)
		d.selected = d.list.index[v.id.function]
		if d.isReal(v.id) {
			d.forks = nil
		}
	}
	d.jumpTo(step)
}

func distance(a, b int) int { return max(a-b, b-a) }

func head[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// clamp brings an index within a list of the given length.
func clamp(i, length int) int { return max(0, min(i, length-1)) }
