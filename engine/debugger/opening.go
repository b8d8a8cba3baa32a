package debugger

import (
	"slices"

	"foldstep/engine"
	"foldstep/engine/trace"
)

// opening is the step that a function opens on: its answer, if it has one.
func (v *view) opening() int {
	if v.step(0).Source != trace.Model {
		return v.answer()
	}
	if firsts := slices.Concat(head(v.refusals, 1), head(v.applied, 1)); len(firsts) > 0 {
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
	if doubts := v.doubts(); len(doubts) > 0 {
		return doubts[0]
	}
	if len(v.trace.Steps) > 1 && v.step(1).Kind == trace.Instruction {
		return 1
	}
	return 0
}

// answer is the opening of a whole compilation, whose first decision is seldom the one in question.
func (v *view) answer() int {
	for _, group := range v.outcomes {
		if v.step(group).Verdict != trace.Applied {
			return slices.Concat(head(between(v.refusals, group, v.step(group).End), 1), []int{group})[0]
		}
	}
	failure := slices.DeleteFunc(v.doubts(), func(i int) bool { return v.step(i).Pass != engine.FailureStage })
	return slices.Concat(failure, v.outcomes, v.graphsLast(v.refusals), v.graphsLast(v.applied), v.notable, []int{0})[0]
}

func (v *view) doubts() []int {
	return slices.DeleteFunc(slices.Clone(v.remarks), func(i int) bool { return v.step(i).Verdict != trace.Unknown })
}

// graphsLast puts the combines of a whole compilation, which are many, after its other decisions.
func (v *view) graphsLast(steps []int) []int {
	if v.step(0).Source == trace.Model {
		return steps
	}
	return putLast(steps, func(i int) bool { return v.timeline.Form(i) == trace.DAG })
}

func putLast(steps []int, last func(int) bool) []int {
	var front, back []int
	for _, i := range steps {
		if last(i) {
			back = append(back, i)
		} else {
			front = append(front, i)
		}
	}
	return append(front, back...)
}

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
	for i := 0; i < len(v.trace.Steps) && v.step(last).Pass != engine.AssemblyStage; i = v.step(i).End {
		last = i
	}
	return last
}
