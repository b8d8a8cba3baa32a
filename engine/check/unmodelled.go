package check

import (
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// Unmodelled lists the steps at which the model cannot tell what LLVM rewrites, so that a rewrite may go unchecked.
// Each is Undecided, with the cause as its text.
func Unmodelled(t *trace.Trace) (unmodelled Results) {
	for i := range t.Steps {
		step := &t.Steps[i]
		var text string
		switch explains := passes.Explains(step.Pass); {
		case i == 0 && step.Pass == passes.Vsetvlis:
			text = step.Pass + " reads code from a later stage than any rewrite that foldstep models. " +
				"For the rewrites, make the input with llc -stop-before=" + passes.VectorPeephole + "."
		case explains || !isUnknown(*step):
			continue
		case slices.ContainsFunc(t.Steps[i+1:max(i+1, step.End)], isUnknown): // a step inside it has the cause
			continue
		default:
			text = step.Explain().Reason
		}
		unmodelled = append(unmodelled, Result{Step: i, Verdict: Undecided, Text: text, first: i, end: i + 1})
	}
	return unmodelled
}

func isUnknown(step trace.Step) bool {
	return step.Verdict == trace.Unknown && !step.Routine && step.Kind != trace.Instruction
}
