package fold

import (
	"cmp"
	"math"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// Ranked is a fold that shaped a function's code.
type Ranked struct {
	Fold
	Pass string
	// Times counts the folds of the same shape, as an unrolled loop has. Fold is the one that counts most.
	Times int

	score float64
}

// Shaping lists the folds that shaped a function's code, the weightiest first. Those are the
// ones whose product is selected, or goes into another fold of which that holds, less routine
// canonicalisations. A division or a memory access counts for more than other operations, and
// code in a loop for more than other code.
func Shaping(t *trace.Trace, timeline *trace.Timeline) []Ranked {
	finder := NewFinder(t, timeline)
	var inIR, inGraphs []Fold
	lastIR := trace.NoStep
	for pass := 0; pass < len(t.Steps); pass = t.Steps[pass].End {
		step := &t.Steps[pass]
		if step.Provenance == trace.Model {
			continue
		}
		if timeline.Form(pass) == trace.IR {
			lastIR = pass
		}
		if IsFolding(step.Pass) {
			inIR = append(inIR, finder.At(pass)...)
		}
		for block := pass + 1; block < step.End && timeline.Form(pass) == trace.DAG; block = t.Steps[block].End {
			inGraphs = append(inGraphs, finder.lasting(block)...)
		}
	}
	var final trace.Listing
	if lastIR != trace.NoStep {
		final = timeline.After(lastIR)
	}
	return rank(t, slices.Concat(lastingInIR(inIR, final), inGraphs), loopDepths(final))
}

// lasting lists the folds in one block's graph that leave a mark on what is selected.
func (f *Finder) lasting(block int) []Fold {
	var folds []Fold
	live := map[string]bool{}
	for i := block + 1; i < f.steps[block].End; i++ {
		if IsSelection(&f.steps[i]) {
			break
		}
		folds = append(folds, f.At(i)...)
	}
	if len(folds) == 0 {
		return nil
	}
	for id := range f.graph.lines {
		live[id] = true
	}
	folds = withoutDetours(folds)
	var lasting []Fold
	for _, fold := range slices.Backward(folds) {
		added := fold.Added()
		if len(added) > 0 && !slices.ContainsFunc(added, func(e *Expr) bool { return live[e.id] }) {
			continue
		}
		for _, e := range fold.Removed() {
			live[e.id] = true
		}
		lasting = append(lasting, fold)
	}
	slices.Reverse(lasting)
	return lasting
}

// IsSelection holds for the step that turns a graph's nodes into the target's instructions.
func IsSelection(step *trace.Step) bool { return step.Subject == "select" }

// withoutDetours drops each fold that a later one on the same source line undoes, and that one too.
func withoutDetours(folds []Fold) (kept []Fold) {
	type change struct {
		origin     trace.Origin
		gone, come string
	}
	latest := map[change]int{}
	undone := map[int]bool{}
	for i, fold := range folds {
		gone, come := fold.difference()
		c := change{fold.Origin(), joinOps(gone), joinOps(come)}
		if earlier, found := latest[change{c.origin, c.come, c.gone}]; found && !undone[earlier] && c.gone != c.come {
			undone[earlier], undone[i] = true, true
		}
		latest[c] = i
	}
	for i, fold := range folds {
		if !undone[i] {
			kept = append(kept, fold)
		}
	}
	return kept
}

// lastingInIR keeps the folds whose new operations the last IR has on the same source lines.
// Unrolling and vectorising copy them, so they cannot be followed one by one.
func lastingInIR(folds []Fold, final trace.Listing) []Fold {
	present := map[kinship]bool{}
	for _, line := range final.Lines {
		present[kinship{commonOp(dump.Operation(line)), line.Origin}] = true
	}
	return slices.DeleteFunc(withoutDetours(folds), func(f Fold) bool {
		added := f.Added()
		return len(added) > 0 && !slices.ContainsFunc(added, func(e *Expr) bool { return present[kinship{commonOp(e.Op), e.Line.Origin}] })
	})
}

// loopDepths gives each source line the depth of the deepest loop that holds code of it.
func loopDepths(code trace.Listing) map[trace.Origin]int {
	depths := map[trace.Origin]int{}
	flow := dump.NewFlow(code)
	for _, block := range flow.Blocks {
		depth := 0
		for loop := flow.LoopOf(block); loop != nil; loop = loop.Parent {
			depth++
		}
		for _, line := range block.Instructions {
			depths[line.Origin] = max(depths[line.Origin], depth)
		}
	}
	return depths
}

func rank(t *trace.Trace, folds []Fold, depths map[trace.Origin]int) []Ranked {
	var weighty []Ranked
	for _, f := range folds {
		step := &t.Steps[f.Step]
		weight := f.weight(f.Form == trace.DAG && step.Detail.Combine == nil)
		isLLVMs := f.Origin().Line == 0 && len(depths) > 1 // the vectoriser's own arithmetic has no line
		if weight < leastWeight || isLLVMs {
			continue
		}
		const deepestCounted, readableLength = 2, 100
		score := float64(min(weight, weights["udiv"]) * (2 + min(depths[f.Origin()], deepestCounted)))
		if length := len(f.String()); length > readableLength && len(f.Removed()) > 1 { // it mostly regroups a long expression
			score *= math.Pow(readableLength/float64(length), 2)
		}
		weighty = append(weighty, Ranked{Fold: f, Pass: step.Pass, Times: 1, score: score})
	}
	ranked := oneOfEachShape(oneOfEachSeries(weighty))
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Or(cmp.Compare(b.score, a.score), b.Times-a.Times) })
	return ranked
}

// oneOfEachSeries keeps the weightier of two folds if the second only works on the product of the first, or takes
// all of that. A load may be narrowed in three steps, and the multiplication that stands for a division is folded further.
func oneOfEachSeries(folds []Ranked) (kept []Ranked) {
	maker := map[*trace.Line]int{}
	dropped := map[int]bool{}
	for i, f := range folds {
		removed := f.Removed()
		taken := map[int]int{} // operations, by the fold that made them
		for _, e := range removed {
			if earlier, found := maker[e.Line]; found {
				taken[earlier]++
			}
		}
		for earlier, n := range taken {
			switch {
			case n < len(removed) && n < len(folds[earlier].Added()):
			case folds[earlier].score > f.score:
				dropped[i] = true
			default:
				dropped[earlier] = true
			}
		}
		for _, e := range f.Added() {
			maker[e.Line] = i
		}
	}
	for i, f := range folds {
		if !dropped[i] {
			kept = append(kept, f)
		}
	}
	return kept
}

func oneOfEachShape(folds []Ranked) (kept []Ranked) {
	byShape := map[string]int{}
	for _, f := range folds {
		gone, come := f.difference()
		shape := joinOps(gone) + " → " + joinOps(come)
		i, seen := byShape[shape]
		switch {
		case !seen:
			byShape[shape] = len(kept)
			kept = append(kept, f)
		case f.score > kept[i].score:
			f.Times += kept[i].Times
			kept[i] = f
		default:
			kept[i].Times++
		}
	}
	return kept
}
