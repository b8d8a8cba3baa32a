package vectorize

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Function is a function's loops on their way through the optimiser.
type Function struct {
	Set       *snapshot.Set
	Subtarget *target.Subtarget
	// Late is the IR in the back end, where a loop's history ends.
	Late      *View
	Histories []*History

	input, beforeVectoriser, afterVectoriser *View
	lateTitle                                string
	reports                                  []loops.Report
	unrollRemainders                         map[*Loop]bool // among the loops of Late
}

// History follows one copy of a source loop through the compiler.
type History struct {
	*Function
	Scalar  *Loop // as the vectoriser gets it; nil if it never did
	Widened *Loop // what the vectoriser made of it; nil if nothing
	Main    *Loop // the loop of Late that does its work; nil if it is gone by then
	// Companions are the remainders and fallbacks beside Main.
	Companions []*Loop
	// Row is its verdict and cost in the final code; nil if no loop there is known to be this one.
	Row *loops.Loop
}

// NewFunction follows the loops up to the IR that a pass of the back end gets.
func NewFunction(set *snapshot.Set, latePass string) *Function {
	const lateKeys = 1 << 23
	late := snapshot.Before(latePass)
	if set.IR[late] == nil { // the pass changed nothing
		late = snapshot.Selection
	}
	f := &Function{
		Set: set, Subtarget: set.IR[late].Subtarget, lateTitle: latePass, reports: loops.Reports(set.Remarks[Vectoriser]),
		input:            NewView(set, snapshot.FrontEnd, nil, 0),
		beforeVectoriser: NewView(set, snapshot.Before(Vectoriser), set.LoopFacts[Vectoriser], 0),
		afterVectoriser:  NewView(set, snapshot.After(Vectoriser), nil, 0),
		Late:             NewView(set, late, set.LoopFacts[latePass], lateKeys),
		unrollRemainders: map[*Loop]bool{},
	}
	f.Histories = f.followLoops()
	f.attachRows()
	return f
}

// FromSource reports whether clang made the IR, and so ran the optimiser on it.
func (f *Function) FromSource() bool { return f.input.Exists() }

// IsUnrollRemainder reports whether a loop of Late does the iterations that an unrolled one leaves over.
func (f *Function) IsUnrollRemainder(l *Loop) bool { return f.unrollRemainders[l] }

// First is the loop in the earliest view that has it.
func (h *History) First() *Loop { return cmp.Or(h.Scalar, h.Main) }

// IsOuter reports whether the loop holds another when the vectoriser gets it.
func (h *History) IsOuter() bool { return len(h.First().Inner) > 0 }

// IsVectorised reports whether the vectoriser made a loop with vectors. It may only have interleaved.
func (h *History) IsVectorised() bool { return h.Widened != nil && h.Widened.HasVectors() }

// IsByHand reports whether the source itself has vectors in the loop.
func (h *History) IsByHand() bool {
	switch {
	case h.IsOuter(), h.IsVectorised():
		return false
	case h.Scalar == nil && h.FromSource() && h.beforeVectoriser.Exists():
		return h.Main.Find(loops.IsTargetVectorIntrinsic) != nil // other vectors may be the SLP vectoriser's by now
	}
	return h.First().HasVectors()
}

// Lanes is how many elements the vectoriser's loop takes at a time, or 0 if that is not fixed.
func (h *History) Lanes() int {
	if h.Widened == nil || h.Widened.Find(func(in *ir.Instr) bool { return in.Ty.Scalable }) != nil {
		return 0
	}
	return loops.IndexStep(h.Widened.Cycle)
}

func (f *Function) followLoops() (histories []*History) {
	sourceOf, widened := f.vectoriserOutput()
	ancestors := map[*Loop]*Loop{}
	for _, l := range f.Late.Loops {
		ancestors[l] = f.afterVectoriser.ancestorOf(l, func(candidate *Loop) *Loop { return sourceOf[candidate] })
	}
	mains, companions := map[*Loop][]*Loop{}, map[*Loop][]*Loop{}
	for _, l := range f.Late.Loops {
		ancestor := ancestors[l]
		// A copy in the remainder of an outer loop has a remainder's name too, but no unrolled loop beside it.
		f.unrollRemainders[l] = slices.ContainsFunc(f.Late.Loops, func(other *Loop) bool {
			return ancestors[other] == ancestor && other.Parent == l.Parent && loops.RemainderDepth(other.Cycle) < loops.RemainderDepth(l.Cycle)
		})
		switch source := sourceOf[ancestor]; {
		case source == nil:
			histories = append(histories, &History{Function: f, Main: l})
		case f.unrollRemainders[l], widened[source] != nil && widened[source] != ancestor:
			companions[source] = append(companions[source], l)
		default:
			mains[source] = append(mains[source], l)
		}
	}
	for _, source := range f.beforeVectoriser.Loops {
		if mains[source] == nil {
			mains[source] = []*Loop{nil}
		}
		var copies []*History
		for _, l := range mains[source] {
			copies = append(copies, &History{Function: f, Scalar: source, Widened: widened[source], Main: l})
		}
		for _, l := range companions[source] {
			nearest := slices.MinFunc(copies, func(a, b *History) int { return distance(a.Main, l) - distance(b.Main, l) })
			nearest.Companions = append(nearest.Companions, l)
		}
		histories = append(histories, copies...)
	}
	return histories
}

// distance counts the blocks between two headers in the text.
func distance(a, b *Loop) int {
	return max(a.Header.Index-b.Header.Index, b.Header.Index-a.Header.Index)
}

// vectoriserOutput gives the source of each loop that leaves the vectoriser, and the vector loop of each source that has one.
func (f *Function) vectoriserOutput() (sourceOf, widened map[*Loop]*Loop) {
	sourceOf, widened = map[*Loop]*Loop{}, map[*Loop]*Loop{}
	for _, l := range f.afterVectoriser.Loops {
		name := l.Header.BareName()
		if !strings.Contains(name, "vector.body") || f.beforeVectoriser.blocks[name] != nil {
			sourceOf[l] = f.beforeVectoriser.ancestorOf(l, nil)
		} else if source := f.beforeVectoriser.sourceOfVectorLoop(l); source != nil {
			sourceOf[l] = source
			widened[source] = cmp.Or(widened[source], l)
		}
	}
	return sourceOf, widened
}

// sourceOfVectorLoop finds the loop that a vector loop was made from. The vectoriser builds it between that loop's preheader and
// the loop itself, so new blocks lead from the vector loop to one or the other. If no tail is left, the scalar loop may be gone.
func (v *View) sourceOfVectorLoop(vector *Loop) *Loop {
	innermostAt := func(b *ir.Block) *Loop {
		l := v.LoopNamed(b.BareName())
		if l == nil || l.Header.Name != b.Name || len(l.Inner) > 0 {
			return nil
		}
		return l
	}
	isOwn := func(b *ir.Block) bool { // and not yet the next loop's
		return vector.Contains(b) || strings.Contains(b.Name, "middle.block") || strings.Contains(b.Name, "vec.epilog") || strings.Contains(b.Name, "scalar.ph")
	}
	for _, b := range ir.Reachable([]*ir.Block{vector.Header}, (*ir.Block).Successors, isOwn) {
		for _, next := range b.Successors() {
			if l := innermostAt(next); l != nil && strings.Contains(b.Name, "scalar.ph") {
				return l
			}
		}
	}
	firstPredecessor := func(b *ir.Block) []*ir.Block {
		above := b.Predecessors()
		return above[:min(1, len(above))]
	}
	for _, b := range ir.Reachable([]*ir.Block{vector.Entry()}, firstPredecessor, func(*ir.Block) bool { return true }) {
		var entered []*ir.Block
		header, isPreheader := strings.CutSuffix(strings.TrimRight(b.BareName(), "0123456789"), ".preheader")
		if old := v.blocks[b.BareName()]; old != nil {
			entered = old.Successors()
		} else if isPreheader && v.blocks[header] != nil {
			entered = []*ir.Block{v.blocks[header]}
		}
		for _, next := range entered {
			if l := innermostAt(next); l != nil {
				return l
			}
		}
	}
	return nil
}

// ancestorOf finds the loop that a later one comes from, or nil. Passes keep the names of blocks, and add to them when
// they copy. An outer loop may inherit an inner one's, so where both statements are known they have to agree.
// If this view has no facts, withFacts gives a loop's twin in a view that has.
func (v *View) ancestorOf(later *Loop, withFacts func(*Loop) *Loop) *Loop {
	agrees := func(l *Loop) bool {
		if withFacts != nil {
			l = withFacts(l)
		}
		return l != nil && (!l.knowsStatement() || !later.knowsStatement() || l.Facts.Location == later.Facts.Location)
	}
	for _, b := range later.Own() {
		for name := b.BareName(); name != ""; name = withoutLastSuffix(name) {
			for l := v.LoopNamed(name); l != nil; l = l.Outer() {
				if agrees(l) {
					return l
				}
			}
		}
	}
	return nil
}

func withoutLastSuffix(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// attachRows finds each loop in the plain compilation, whose blocks have the same names.
func (f *Function) attachRows() {
	byMain := map[*Loop]*History{}
	for _, h := range f.Histories {
		byMain[h.Main] = h
	}
	for i := range f.Set.Loops {
		row := &f.Set.Loops[i]
		for _, name := range row.Blocks {
			if l := f.Late.LoopNamed(name); l != nil && byMain[l] != nil && byMain[l].Row == nil && l.Depth() == row.Depth {
				byMain[l].Row = row
				break
			}
		}
	}
}

// Statement is the line of the loop's for, while or do.
func (h *History) Statement() trace.Origin { return h.First().Statement() }
