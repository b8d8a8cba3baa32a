package debugger

import (
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// opening is the step that a function opens on: its answer, if it has one.
func (v *view) opening() int {
	if v.observed() {
		return v.answer()
	}
	if firsts := slices.Concat(head(v.refusals, 1), head(v.applied, 1), head(v.accounts, 1)); len(firsts) > 0 {
		first := slices.Min(firsts)
		// What a loop did not get is more of an answer than what it did.
		if group := v.step(first).Parent; group != trace.NoStep && hasOutcome(v.step(group)) && v.encloses(group, firsts[0]) {
			return firsts[0]
		}
		return first
	}
	if len(v.outcomes) > 0 {
		return v.outcomes[0]
	}
	if i := slices.IndexFunc(v.remarks, func(i int) bool { return v.step(i).Verdict == trace.Unknown }); i >= 0 {
		return v.remarks[i]
	}
	if len(v.trace.Steps) > 1 && v.step(1).Kind == trace.Instruction {
		return 1
	}
	return 0
}

// answer is the opening of a whole compilation, whose first decision is seldom the one in question.
func (v *view) answer() int {
	for _, t := range v.agenda(0, len(v.trace.Steps)) {
		switch {
		case len(t.steps) == 0:
		case hasOutcome(v.step(t.steps[0])):
			return v.cause(t.steps[0])
		default:
			return t.steps[0]
		}
	}
	return v.assembly()
}

// observed reports whether the trace is of the real LLVM.
func (v *view) observed() bool { return v.step(0).Provenance != trace.Model }

// counterpart finds the step most like one of another trace of the function.
func (v *view) counterpart(other *trace.Step, near int) int {
	best, bestLikeness := v.opening(), 0
	for i := range v.trace.Steps {
		step, likeness := v.step(i), 0
		switch {
		case step.Pass != other.Pass:
		case step.Subject == other.Subject && step.Rule == other.Rule:
			likeness = 3
		case step.Rule == other.Rule && !step.Routine:
			likeness = 2
		case step.Kind == trace.Pass:
			likeness = 1
		}
		if likeness > bestLikeness || likeness > 0 && likeness == bestLikeness && distance(i, near) < distance(best, near) {
			best, bestLikeness = i, likeness
		}
	}
	return best
}

// assembly is the step of the final code, or else the last pass.
func (v *view) assembly() (last int) {
	for i := 0; i < len(v.trace.Steps) && v.step(last).Pass != source.AssemblyStage; i = v.step(i).End {
		last = i
	}
	return last
}
