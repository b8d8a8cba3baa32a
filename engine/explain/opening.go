package explain

import (
	"slices"

	"foldstep/engine/trace"
)

// Opening is the step that the debugger starts on: the answer, if the function has one.
func (f *Function) Opening() int {
	if f.Observed() {
		return f.highestRanked()
	}
	if firsts := slices.Concat(head(f.refusals, 1), head(f.rewrites, 1), head(f.explanations, 1)); len(firsts) > 0 {
		first := slices.Min(firsts)
		// What a loop was refused is more of an answer than what it got before that.
		if group := f.Step(first).Parent; group != trace.NoStep && hasOutcome(f.Step(group)) && f.Encloses(group, firsts[0]) {
			return firsts[0]
		}
		return first
	}
	if len(f.loops) > 0 {
		return f.loops[0]
	}
	if i := slices.IndexFunc(f.remarks, func(i int) bool { return f.Step(i).Verdict == trace.Unknown }); i >= 0 {
		return f.remarks[i]
	}
	if len(f.Trace.Steps) > 1 && f.Step(1).Kind == trace.Instruction {
		return 1
	}
	return 0
}

// highestRanked is the opening of a whole compilation, whose first decision is seldom the one in question.
func (f *Function) highestRanked() int {
	for _, s := range f.sections(0, len(f.Trace.Steps)) {
		switch {
		case len(s.items) == 0, s.most == 0:
		case hasOutcome(f.Step(s.items[0].step)):
			return f.firstRefusal(s.items[0].step)
		default:
			return s.items[0].step
		}
	}
	return f.Assembly()
}
