package fold

import (
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// Finder gives the folds of a trace's steps. It is for one goroutine.
type Finder struct {
	steps    []trace.Step
	timeline *trace.Timeline
	reader   dump.Reader

	namer *namer
	graph *graph
	block int // the step that holds the graph
	next  int // the first step whose edits the graph lacks
}

// NewFinder is for a finished trace.
func NewFinder(t *trace.Trace, timeline *trace.Timeline) *Finder {
	return &Finder{steps: t.Steps, timeline: timeline, reader: dump.Reader{}, block: trace.NoStep}
}

// foldingPasses are the passes of IR that rewrite an expression at a time.
var foldingPasses = []string{"instcombine", "aggressive-instcombine", "vector-combine", "instsimplify", "reassociate"}

// IsFolding holds for a pass of IR whose work reads best as expressions.
func IsFolding(pass string) bool { return slices.Contains(foldingPasses, pass) }

// At lists the folds of one step of LLVM's in IR or in a graph, without those of the steps in it.
// It is quickest to ask for the steps in order.
func (f *Finder) At(index int) (folds []Fold) {
	step := &f.steps[index]
	if step.Detail == nil || len(step.Detail.Edits) == 0 {
		return nil
	}
	switch {
	case f.seek(index):
		folds = f.advance(true)
	case step.Kind == trace.Pass && f.timeline.Form(index) == trace.IR:
		folds = irRewrite(f.reader, f.timeline.Before(index), f.timeline.After(index)).folds()
	}
	for i := range folds {
		folds[i].Step, folds[i].By = index, step.Detail.By
	}
	f.attribute(index, folds)
	return folds
}

// NodeOf is the node that an instruction of the last IR became in the graph at a step, or NoKey.
func (f *Finder) NodeOf(index int, instruction trace.Key) trace.Key {
	if !f.seek(index) {
		return trace.NoKey
	}
	return f.graph.built[instruction]
}

// seek brings the graph up to a step, and reports whether the step is in one of LLVM's graphs.
func (f *Finder) seek(index int) bool {
	block := index
	for f.steps[block].Parent != trace.NoStep && f.steps[f.steps[block].Parent].Kind != trace.Pass {
		block = f.steps[block].Parent
	}
	if block == index || f.steps[block].Provenance != trace.LLVM {
		return false
	}
	if block != f.block || index < f.next {
		f.graph, f.block, f.next = newGraph(f.reader), block, block
	}
	for f.next < index {
		f.advance(false)
	}
	f.takeListing(index)
	return f.graph.lines != nil
}

func (f *Finder) takeListing(index int) {
	detail := f.steps[index].Detail
	if detail == nil || detail.Listing == nil || detail.Listing.Form != trace.DAG {
		return
	}
	isFirst := f.graph.lines == nil
	f.graph.list(detail.Listing)
	if !isFirst {
		return
	}
	block := &f.steps[f.block]
	if f.namer == nil {
		f.namer = newNamer(f.reader, LastIR(f.timeline, block.Parent))
	}
	f.namer.name(f.graph, block.Subject, detail.Listing)
}

// LastIR is the IR that instruction selection, at the given step, starts from.
func LastIR(timeline *trace.Timeline, selection int) trace.Listing {
	if selection > 0 && timeline.Form(selection-1) == trace.IR {
		return timeline.After(selection - 1)
	}
	return trace.Listing{}
}

// advance applies the next step to the graph.
func (f *Finder) advance(wantFolds bool) (folds []Fold) {
	index := f.next
	f.next++
	f.takeListing(index)
	step := &f.steps[index]
	if step.Detail == nil || len(step.Detail.Edits) == 0 || f.graph.lines == nil {
		return nil
	}
	w := f.graph.apply(step.Detail.Edits)
	switch {
	case !wantFolds:
	case step.Detail.Combine != nil:
		folds = w.foldAt(f.graph.ids[step.At])
	default:
		folds = w.folds()
	}
	f.graph.handOnNames(w)
	return folds
}
