package explain

import (
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// A section is some steps of one kind, with the way to word them.
type section struct {
	steps []int
	word  func(steps []int) []Entry
}

// sections ranks what there is to say of the steps from first up to end. The
// likeliest answer to a question comes first.
func (f *Function) sections(first, end int) []section {
	loops := Between(f.loops, first, end)
	outsideLoops := func(steps []int) []int { return f.outside(loops, steps, first, end) }

	// The combines of a whole compilation are many, and seldom what was asked about.
	combines, refusals := partition(outsideLoops(f.refusals), func(i int) bool { return f.Observed() && f.Timeline.Form(i) == trace.DAG })
	unexplained, refusals := partition(refusals, f.ExplainsInstruction)
	explanations := slices.Sorted(slices.Values(slices.Concat(outsideLoops(f.explanations), unexplained)))
	var onlyExplanation []int
	if len(explanations) == 1 { // all vector code has one vsetvli, so that one raises no question
		explanations, onlyExplanation = nil, explanations
	}
	goodLoops, badLoops := partition(f.preferExplained(loops), func(i int) bool { return f.Step(i).Verdict == trace.Applied })
	failures, remarks := partition(outsideLoops(f.remarks), func(i int) bool { return IsFailure(f.Step(i)) })
	notable, _ := partition(f.notablePasses(), func(i int) bool { return first <= i && i < end })

	return []section{
		{Between(f.Unsound(), first, end), oneByOne(30, "unsound step", f.CheckResult)},
		{failures, oneByOne(1, "failure", f.remark)},
		{slices.Concat(badLoops, goodLoops), oneByOne(40, "outcome", f.loop)},
		{refusals, oneByOne(30, "refusal", f.refusal)},
		{explanations, oneByOne(8, "instruction", f.explanation)},
		{combines, oneByOne(30, "refusal", f.refusal)},
		{outsideLoops(f.rewrites), f.rewritesByRule},
		{onlyExplanation, oneByOne(1, "instruction", f.explanation)},
		{notable, oneByOne(len(notable), "pass", f.notablePass)},
		{remarks, oneByOne(12, "remark", f.remark)},
	}
}

// Outcomes words what came of the steps from first up to end.
func (f *Function) Outcomes(first, end int) []Entry {
	var entries []Entry
	for _, s := range f.sections(first, end) {
		entries = AppendSection(entries, s.word(s.steps))
	}
	return entries
}

// oneByOne words the first steps of a section, and counts the rest. Neighbours with the same heading share it.
func oneByOne(most int, noun string, word func(step int) []Entry) func([]int) []Entry {
	return func(steps []int) []Entry {
		var entries []Entry
		var heading Entry
		for _, i := range head(steps, most) {
			part := word(i)
			if heading.Text == part[0].Text && heading.Aside == part[0].Aside {
				entries = append(entries, part[1:]...)
				continue
			}
			heading = part[0]
			entries = AppendSection(entries, part)
		}
		return AppendSection(entries, AndMore(len(steps)-most, noun))
	}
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
