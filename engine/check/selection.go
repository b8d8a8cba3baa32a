package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// A graphStep is a step of selection, with how the graph fares after it.
type graphStep struct {
	step int
	whole.GraphOutcome
}

// A graphScan is what the graphs of the blocks that an input goes through show, step by step.
type graphScan struct {
	wrong, poison, falseAlignment *graphStep // the first of each
	// unproven has, for each such block, the steps after the last at which its graph is known to be right.
	unproven [][]graphStep
}

// children lists the steps that are nested directly in one.
func (l *locator) children(parent int) (steps []int) {
	for i := parent + 1; i < l.trace.Steps[parent].End; i = l.trace.Steps[i].End {
		steps = append(steps, i)
	}
	return steps
}

// changesOf lists the combines that change a block's graph, and the phases between the combiner's runs. The last is selection itself.
func (l *locator) changesOf(graph int) (steps []int) {
	for _, phase := range l.children(graph) {
		if !strings.HasPrefix(l.trace.Steps[phase].Subject, "combine") {
			steps = append(steps, phase)
			continue
		}
		steps = append(steps, slices.DeleteFunc(l.children(phase), func(i int) bool { return l.trace.Steps[i].Verdict != trace.Applied })...)
	}
	return steps
}

// scanGraphs runs each block's graph after each of its steps, on what the block finds when the selected code is run.
func (l *locator) scanGraphs(ctx context.Context, selection int, selected *whole.Counterexample) (scan graphScan) {
	runs, scanned := selected.BlockRuns(selected.Stage), map[string]bool{}
	for _, run := range runs {
		name := run.Block.String()
		graphs := l.children(selection)
		i := slices.IndexFunc(graphs, func(i int) bool { return strings.HasPrefix(l.trace.Steps[i].Subject+" ", name+" ") })
		if i < 0 || scanned[name] || scan.wrong != nil || ctx.Err() != nil {
			continue
		}
		scanned[name] = true
		l.scanBlock(graphs[i], slices.DeleteFunc(slices.Clone(runs), func(other *whole.BlockRun) bool { return other.Block != run.Block }), &scan)
	}
	return scan
}

func (l *locator) scanBlock(graph int, runs []*whole.BlockRun, scan *graphScan) {
	phases, steps := l.children(graph), l.changesOf(graph)
	if len(steps) == 0 {
		return
	}
	listing := l.timeline.Before(phases[0])
	first, err := l.build.Machine.ReadGraph(&listing)
	if err == nil { // where even the first graph depends on the order of its nodes, the input has broken a promise
		runs = slices.DeleteFunc(runs, func(run *whole.BlockRun) bool { return run.Compare(first, first).Difference != "" })
	}
	var unproven []graphStep
	for n, step := range steps {
		s := graphStep{step: step}
		listing = l.timeline.After(step)
		switch later, laterErr := l.build.Machine.ReadGraph(&listing); {
		case n == len(steps)-1: // selected nodes are run as machine code
		case err != nil || laterErr != nil || len(runs) == 0:
			s.Obstacle = "a graph that foldstep cannot read"
		default:
			for _, run := range runs {
				s.GraphOutcome = worseOf(s.GraphOutcome, run.Compare(first, later))
			}
		}
		scan.note(s)
		unproven = append(unproven, s)
		switch {
		case s.Difference != "":
			scan.unproven = [][]graphStep{unproven}
			return
		case s.Obstacle == "" && n < len(steps)-1:
			unproven = nil
		}
	}
	scan.unproven = append(scan.unproven, unproven)
}

func worseOf(a, b whole.GraphOutcome) whole.GraphOutcome {
	return whole.GraphOutcome{
		Difference: cmp.Or(a.Difference, b.Difference), Reordered: a.Reordered || a.Difference == "" && b.Reordered,
		Poison: cmp.Or(a.Poison, b.Poison), FalseAlignment: cmp.Or(a.FalseAlignment, b.FalseAlignment), Obstacle: cmp.Or(a.Obstacle, b.Obstacle),
	}
}

func (scan *graphScan) note(s graphStep) {
	if s.Difference != "" {
		scan.wrong = &s
	}
	if s.Poison != "" && scan.poison == nil {
		scan.poison = &s
	}
	if s.FalseAlignment != "" && scan.falseAlignment == nil {
		scan.falseAlignment = &s
	}
}

// withinSelection narrows a miscompile of the selector's down to one of its steps. It runs the graphs as
// far as it can. For the combines that are left, it has LLVM compile the function again with fewer and fewer.
func (l *locator) withinSelection(ctx context.Context, f Finding, selected *whole.Counterexample) []Finding {
	scan := l.scanGraphs(ctx, f.Step, selected)
	unproven := slices.Concat(scan.unproven...)
	if len(unproven) == 0 {
		f.Notes = []string{"LLVM's graphs could not be seen, so foldstep cannot name the combine."}
		return []Finding{f}
	}
	slices.SortFunc(unproven, func(a, b graphStep) int { return a.step - b.step })
	if len(unproven) > 1 {
		unproven = l.narrowBySkipping(ctx, unproven, selected.Case, &f)
	}
	first, last := unproven[0], unproven[len(unproven)-1]
	f.Step, f.Last = first.step, last.step
	switch {
	case first.step != last.step && first.Obstacle != "":
		f.Notes = append(f.Notes, l.spanNote(f, "it has "+first.Obstacle))
	case first.step != last.step:
		f.Notes = append(f.Notes, "Every graph is right until it is selected, so the fault is in the selection of some block, from this one on.")
	case last.Reordered:
		f.Notes = append(f.Notes, "After this step the graph lets two accesses of memory go in either order, and in one of them "+last.Difference+".")
	}
	if p := scan.poison; p != nil && p.step < f.Step {
		note := fmt.Sprintf("After this step, %s. That does harm in %s.", p.Poison, l.stepName(f.Step))
		f.Step, f.Last, f.Notes = p.step, p.step, []string{note}
	}
	findings := []Finding{f}
	if a := scan.falseAlignment; a != nil && a.step < f.Step {
		warning := falseStatementFinding(selected, a.FalseAlignment)
		warning.Step, warning.Last = a.step, a.step
		findings = append(findings, warning)
	}
	return findings
}

// narrowBySkipping finds the first combine that leaves the final code wrong, if all after it are skipped.
// If the code is wrong with all of them skipped, only the other steps are left.
func (l *locator) narrowBySkipping(ctx context.Context, unproven []graphStep, c *whole.Case, f *Finding) []graphStep {
	number := func(s graphStep) *int { return l.trace.Steps[s.step].Explain().Combine }
	combines := slices.DeleteFunc(slices.Clone(unproven), func(s graphStep) bool { return number(s) == nil })
	failed := false
	wrongWithout := func(first int) bool {
		wrong, known := l.isWrongWithout(ctx, first, c)
		failed = failed || !known
		return wrong
	}
	others := slices.DeleteFunc(slices.Clone(unproven), func(s graphStep) bool { return number(s) != nil })
	if len(combines) == 0 || wrongWithout(*number(combines[0])) && len(others) > 0 {
		return others
	}
	i := sort.Search(len(combines), func(i int) bool { return wrongWithout(*number(combines[i]) + 1) })
	if failed || i == len(combines) || wrongWithout(*number(combines[i])) {
		return unproven
	}
	if combines[i].Difference == "" {
		f.Notes = append(f.Notes, "The graph cannot be run here. With the later combines skipped the final code is wrong, and with this one skipped too it is right.")
	}
	return combines[i : i+1]
}

// isWrongWithout compiles the function with its combines skipped from a number on, and runs the final code.
func (l *locator) isWrongWithout(ctx context.Context, first int, c *whole.Case) (wrong, known bool) {
	var skipped []int
	for n := range 2 * len(l.trace.Steps) { // each visit has a step, so that is more than the function has left
		skipped = append(skipped, first+n)
	}
	build, err := l.builder.Build(ctx, l.variant.Plus(source.Variant{SkipCombines: skipped}))
	if err != nil {
		return false, false
	}
	f, err := build.Machine.MIR(l.function)
	if err != nil {
		return false, false
	}
	code := l.final
	code.MIR = f
	outcome := c.Check(code)
	return outcome.Difference != nil, outcome.Difference != nil || outcome.Agrees()
}
