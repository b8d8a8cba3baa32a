package explain

import (
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// A section is the things of one kind that there are to say, the weightiest first.
type section struct {
	noun  string // for one of them
	items []item
	most  int // how many an answer words; it only counts the rest
	// minor is set if an answer has room for the section only when there is nothing else to say.
	minor bool
	// uncounted is set if nearly every function has such items, so that to count those left out says nothing.
	uncounted bool
}

// An item is one thing to say. It is worded only if it is shown.
type item struct {
	step int
	word func() []Entry
}

// sections ranks what there is to say of the steps from first up to end. The
// likeliest answer to a question comes first. The default report, the debugger's
// first screen and the explanation of a pass all follow this one order.
func (f *Function) sections(first, end int) []section {
	loops := Between(f.loops, first, end)
	loose := func(steps []int) []int { return f.uncovered(f.outside(loops, steps, first, end), first, end) }

	unexplained, refusals := partition(loose(f.refusals), f.ExplainsInstruction)
	harmless, refusals := partition(refusals, f.hasNoEffect)
	// The combines of a whole compilation are many, and seldom what was asked about.
	combines, refusals := partition(refusals, func(i int) bool { return f.Observed() && f.Timeline.Form(i) == trace.DAG })
	repeated, single := f.splitRepeated(slices.Sorted(slices.Values(slices.Concat(loose(f.explanations), unexplained))))
	failures, remarks := partition(f.outside(loops, f.remarks, first, end), func(i int) bool { return IsFailure(f.Step(i)) })
	remarks, caveats := partition(remarks, func(i int) bool { return f.Step(i).IsRemark() })
	// What LLVM remarks of a loop statement is part of that loop's verdict.
	_, remarks = partition(remarks, func(i int) bool {
		return slices.ContainsFunc(loops, func(loop int) bool { return f.loopOrigin(loop) == f.Step(i).RemarkOrigin() })
	})
	notable, _ := partition(f.notablePasses(), func(i int) bool { return first <= i && i < end })
	decisive, notable := partition(notable, f.isDecisive)

	return []section{
		{noun: "unsound step", most: 8, items: each(Between(f.Unsound(), first, end), f.CheckResult)},
		{noun: "failure", most: 1, items: each(failures, f.caveat)},
		{noun: "loop", most: 12, items: each(f.worstFirst(loops), f.loop)},
		{noun: "refusal", most: 4, items: f.alike(refusals, f.refusal)},
		{noun: "vsetvli", most: 3, items: each(repeated, f.explanation)},
		{noun: "refusal", most: 2, items: f.alike(combines, f.refusal)},
		{noun: "rewrite", most: 4, items: f.rewritesByRule(loose(f.rewrites))},
		{noun: "pass", most: 3, items: each(decisive, f.notablePass)},
		{noun: "fold", most: 3, items: f.folds(first, end)},
		{noun: "caveat", most: 4, items: each(f.notYetSaid(caveats), f.caveat)},
		{noun: "remark", most: 3, items: f.remarksByPlace(f.uncovered(remarks, first, end))},
		{noun: "vsetvli", most: 2, items: each(single, f.explanation), minor: true},
		{noun: "pass", most: 3, items: each(notable, f.notablePass), minor: true, uncounted: true},
		{noun: "harmless refusal", items: f.alike(harmless, f.refusal)},
	}
}

// each makes an item of each step.
func each(steps []int, word func(step int) []Entry) []item {
	var items []item
	for _, i := range steps {
		items = append(items, item{i, func() []Entry { return word(i) }})
	}
	return items
}

// alike makes one item of the refusals that differ only in which copy of a source line's code they are about.
func (f *Function) alike(refusals []int, word func(step, times int) []Entry) []item {
	type likeness struct {
		rule, guard string
		origin      trace.Origin
		step        int // sets a refusal apart if nothing else can
	}
	var items []item
	for _, same := range groupBy(refusals, func(i int) likeness {
		step, origin := f.Step(i), f.SubjectLine(i).Origin
		if step.Guard == nil || origin.Line == 0 || !f.IsCompilation() {
			return likeness{step: i}
		}
		return likeness{rule: step.Rule, guard: step.Guard.ID, origin: origin}
	}) {
		items = append(items, item{same[0], func() []Entry { return word(same[0], len(same)) }})
	}
	return items
}

// splitRepeated sets apart the explained instructions that share their block with
// another. Any block of vector code may need one vsetvli, so only a second raises a question.
func (f *Function) splitRepeated(explanations []int) (repeated, single []int) {
	if len(explanations) == 0 {
		return nil, nil
	}
	blockOf, block := map[trace.Key]int{}, 0
	for _, line := range f.Timeline.Before(explanations[0]).Lines {
		if dump.IsLabel(line) {
			block++
		}
		blockOf[line.Key] = block
	}
	perBlock := map[int]int{}
	for _, i := range explanations {
		perBlock[blockOf[f.Step(i).At]]++
	}
	return partition(explanations, func(i int) bool { return perBlock[blockOf[f.Step(i).At]] > 1 })
}

// hasNoEffect reports whether a refusal of a whole compilation leaves nothing in the assembly.
func (f *Function) hasNoEffect(refusal int) bool {
	step := f.Step(refusal)
	if !f.IsCompilation() || len(step.Explain().Notes) > 0 {
		return false
	}
	r := passes.FindRule(step.Rule)
	if r != nil && r.SubjectIsFree {
		return !f.isInInput(f.SubjectLine(refusal)) // else the user wrote it, and may be asking about it
	}
	makesUp := func(i int) bool {
		return r != nil && f.Step(i).Rule == r.SecondChance && f.Step(i).Subject == step.Subject
	}
	return slices.ContainsFunc(Between(f.rewrites, refusal, len(f.Trace.Steps)), makesUp) || f.isReplacedLater(refusal)
}

// isInInput reports whether the function started out with the same operation from the same source line.
func (f *Function) isInInput(line *trace.Line) bool {
	return slices.ContainsFunc(f.Timeline.Before(0).Lines, func(input *trace.Line) bool {
		return input.Opcode == line.Opcode && (input.Origin == line.Origin || line.Origin.Line == 0)
	})
}

// isReplacedLater reports whether another rule of the same pass gets rid of a refusal's subject.
func (f *Function) isReplacedLater(refusal int) bool {
	step, subject := f.Step(refusal), f.SubjectLine(refusal)
	if step.Parent == trace.NoStep || subject.Opcode == "" {
		return false
	}
	opcode := subject.Opcode
	for _, i := range Between(f.rewrites, refusal, f.Step(step.Parent).End) {
		for _, edit := range f.Step(i).Explain().Edits {
			switch {
			case edit.Key != step.At:
			case edit.Op == trace.Delete:
				opcode = ""
			default:
				opcode = edit.Line.Opcode
			}
		}
	}
	return opcode != subject.Opcode
}

// outside gives those of the steps from first up to end that are nested in none of the groups.
func (f *Function) outside(groups, steps []int, first, end int) []int {
	var found []int
	for _, group := range groups {
		found = append(found, Between(steps, first, group)...)
		first = max(first, f.Step(group).End)
	}
	return append(found, Between(steps, first, end)...)
}

// uncovered drops the steps of each pass that the loops from first up to end sum up.
func (f *Function) uncovered(steps []int, first, end int) []int {
	covered := map[string]bool{}
	for _, i := range Between(f.loops, first, end) {
		if pass := passes.Find(f.Step(i).Pass); pass != nil && pass.Explains != nil {
			for _, name := range pass.Explains.StandsFor {
				covered[name] = true
			}
		}
	}
	_, rest := partition(steps, func(i int) bool { return covered[f.Step(i).Pass] })
	return rest
}

// worstFirst puts the loops that got all that they could after the others.
func (f *Function) worstFirst(loops []int) []int {
	good, bad := partition(f.preferExplained(loops), func(i int) bool { return f.Step(i).Verdict == trace.Applied })
	return append(bad, good...)
}

// preferExplained keeps only the loops of explaining passes, if there are any.
// They cover the same loops as the rewriting passes do, and from start to end.
func (f *Function) preferExplained(loops []int) []int {
	if explained, _ := partition(loops, func(i int) bool { return passes.Explains(f.Step(i).Pass) }); len(explained) > 0 {
		return explained
	}
	return loops
}

// firstRefusal is the first refusal nested in a step, or else the step itself.
func (f *Function) firstRefusal(i int) int {
	if refusals := Between(f.refusals, i+1, f.Step(i).End); len(refusals) > 0 {
		return f.original(refusals[0])
	}
	return i
}

// original gives the refusal that an explaining pass repeats, since only that one has the code and the lanes.
func (f *Function) original(refusal int) int {
	repeated := f.Step(refusal)
	if !passes.Explains(repeated.Pass) {
		return refusal
	}
	for _, i := range Between(f.refusals, 0, refusal) {
		if step := f.Step(i); !passes.Explains(step.Pass) && step.Explain().Reason == repeated.Explain().Reason {
			return i
		}
	}
	return refusal
}
