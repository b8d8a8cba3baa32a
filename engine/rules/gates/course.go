package gates

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// A function is a dossier with its loops found.
type function struct {
	*Dossier
	*target.Subtarget
	input, forVectoriser, fromVectoriser, forHardware, forSelection *forest
	forVPT, fromVPT, forFinaliser, fromFinaliser                    machineCode
	earlier                                                         []trace.Step   // of the passes before this review
	unrollRemainder                                                 map[*loop]bool // by the loops of forHardware; courses fills it in
}

func newFunction(d *Dossier, earlier []trace.Step) *function {
	const secondView = 1 << 23
	f := &function{
		Dossier: d, Subtarget: d.ForHardware.Code.Subtarget, earlier: earlier, unrollRemainder: map[*loop]bool{},
		input: findLoops(d.Input, 0), forVectoriser: findLoops(d.ForVectoriser, 0), fromVectoriser: findLoops(d.FromVectoriser, 0),
		forHardware: findLoops(d.ForHardware, secondView), forSelection: findLoops(d.ForSelection, 0),
	}
	sort := f.forSelection.sortMachineCode
	f.forVPT, f.fromVPT, f.forFinaliser, f.fromFinaliser = sort(d.ForVPTOptimiser), sort(d.FromVPTOptimiser), sort(d.ForFinaliser), sort(d.FromFinaliser)
	return f
}

// A course is the way of one copy of a source loop through the compiler.
type course struct {
	*function
	source  *loop // as the first gate gets it
	scalar  *loop // as the vectoriser gets it; nil if it never did
	widened *loop // what the vectoriser made of it; nil if nothing
	main    *loop // as hardware-loops gets it; nil if it is gone by then
	final   *loop // the same, as instruction selection gets it

	companions []*loop // the remainders and fallbacks beside main
}

// selected gives a loop of hardware-loops as instruction selection gets it. No pass in between adds or removes a loop.
func (f *function) selected(l *loop) *loop {
	if same := f.forSelection.named(nameOf(l.header)); same != nil && !isNumber(nameOf(l.header)) {
		return same
	}
	if len(f.forSelection.loops) == len(f.forHardware.loops) {
		return f.forSelection.loops[slices.Index(f.forHardware.loops, l)]
	}
	return nil
}

func isNumber(name string) bool { return strings.Trim(name, "0123456789") == "" }

// courses lists the loops that reach a gate.
func (f *function) courses() (courses []*course) {
	sources, widened := f.vectoriserParts()
	mains, companions := map[*loop][]*loop{}, map[*loop][]*loop{}
	partOf := map[*loop]*loop{}
	for _, l := range f.forHardware.loops {
		partOf[l] = f.fromVectoriser.ancestorOf(l, func(candidate *loop) *loop { return sources[candidate] })
	}
	for _, l := range f.forHardware.loops {
		part := partOf[l]
		// A copy in the remainder of an outer loop has a remainder's name too, but no unrolled loop beside it.
		f.unrollRemainder[l] = slices.ContainsFunc(f.forHardware.loops, func(other *loop) bool {
			return partOf[other] == part && other.parent == l.parent && remainderDepth(other) < remainderDepth(l)
		})
		switch source := sources[part]; {
		case source == nil:
			courses = append(courses, &course{function: f, source: l, main: l, final: f.selected(l)})
		case f.unrollRemainder[l], widened[source] != nil && widened[source] != part:
			companions[source] = append(companions[source], l)
		default:
			mains[source] = append(mains[source], l)
		}
	}
	for _, source := range f.forVectoriser.loops {
		copies := []*course{}
		for _, l := range mains[source] {
			copies = append(copies, &course{function: f, source: source, scalar: source, widened: widened[source], main: l, final: f.selected(l)})
		}
		if len(copies) == 0 {
			copies = append(copies, &course{function: f, source: source, scalar: source, widened: widened[source]})
		}
		for _, l := range companions[source] {
			nearest := slices.MinFunc(copies, func(a, b *course) int { return distance(a.main, l) - distance(b.main, l) })
			nearest.companions = append(nearest.companions, l)
		}
		courses = append(courses, copies...)
	}
	return courses
}

func distance(a, b *loop) int {
	return max(a.header.Index-b.header.Index, b.header.Index-a.header.Index)
}

// remainderDepth is how often the unroller has copied a loop into a remainder.
func remainderDepth(l *loop) int {
	return strings.Count(nameOf(l.header), ".epil") + strings.Count(nameOf(l.header), ".prol")
}

// vectoriserParts gives the source of each loop that leaves the vectoriser, and the vector loop of each source that has one.
func (f *function) vectoriserParts() (sources, widened map[*loop]*loop) {
	sources, widened = map[*loop]*loop{}, map[*loop]*loop{}
	for _, l := range f.fromVectoriser.loops {
		name := nameOf(l.header)
		if !strings.Contains(name, "vector.body") || f.forVectoriser.byName[name] != nil {
			sources[l] = f.forVectoriser.ancestorOf(l, nil)
		} else if source := f.forVectoriser.enteredAbove(l); source != nil {
			sources[l], widened[source] = source, cmp.Or(widened[source], l)
		}
	}
	return sources, widened
}

// enteredAbove finds the loop that a vector loop was made from: the vectoriser builds it below that loop's preheader.
func (f *forest) enteredAbove(vector *loop) *loop {
	block := vector.entry()
	for range vector.view.Code.Blocks {
		var entered []*ir.Block
		if old := f.byName[nameOf(block)]; old != nil {
			entered = old.Successors()
		} else if header, isNew := strings.CutSuffix(strings.TrimRight(nameOf(block), "0123456789"), ".preheader"); isNew {
			entered = []*ir.Block{f.byName[header]}
		}
		for _, header := range entered {
			if l := f.around[header]; l != nil && l.header == header && len(l.inner) == 0 {
				return l
			}
		}
		above := block.Predecessors()
		if len(above) == 0 {
			break
		}
		block = above[0]
	}
	return nil
}

// ancestorOf finds the loop that a later one comes from, or nil. Passes keep the names of blocks, and add to them
// when they copy. An outer loop may inherit an inner one's, so where both statements are known they have to agree.
func (f *forest) ancestorOf(later *loop, withFacts func(*loop) *loop) *loop {
	agrees := func(l *loop) bool {
		if withFacts != nil {
			l = withFacts(l)
		}
		return l != nil && (!l.marked() || !later.marked() || l.facts.Location == later.facts.Location)
	}
	for _, block := range later.own() {
		for name := nameOf(block); name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
			for l := f.named(name); l != nil; l = l.parent {
				if agrees(l) {
					return l
				}
			}
		}
	}
	return nil
}

// The forms that a loop ends in.
const (
	tailPredicated = "tail-predicated"
	hardwareLoop   = "hardware loop"
	plainLoop      = "plain loop"
	noLoop         = "no loop"
)

// formOf says how a loop of the last IR ends in the machine code.
func (f *function) formOf(final *loop) string {
	return formOfEnd(f.endOf(final))
}

// endOf is the LE or LETP of a loop of the last IR, or nil.
func (f *function) endOf(final *loop) *trace.Line {
	if !final.countsInHardware() {
		return nil
	}
	return f.fromFinaliser.findOwn(final, IsEnd)
}

func formOfEnd(end *trace.Line) string {
	switch {
	case end == nil:
		return plainLoop
	case isLETP(end):
		return tailPredicated
	}
	return hardwareLoop
}
