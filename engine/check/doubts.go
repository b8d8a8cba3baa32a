package check

import (
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// Doubts lists the steps at which the model cannot tell what LLVM rewrites, so that a rewrite may go unchecked.
// Each is Undecided, with the cause as its text.
func Doubts(t *trace.Trace) (doubts Results) {
	for i := range t.Steps {
		step := &t.Steps[i]
		var text string
		switch review := passes.Explains(step.Pass); {
		case i == 0 && step.Pass == passes.Vsetvlis:
			text = step.Pass + " reads code from a later stage than any rewrite that foldstep models. " +
				"For the rewrites, make the input with llc -stop-before=" + passes.VectorPeephole + "."
		case review || !isDoubt(*step):
			continue
		case slices.ContainsFunc(t.Steps[i+1:max(i+1, step.End)], isDoubt): // a step inside it has the cause
			continue
		default:
			text = step.Explain().Reason
		}
		doubts = append(doubts, Result{Step: i, Verdict: Undecided, Text: text, first: i, end: i + 1})
	}
	return doubts
}

func isDoubt(step trace.Step) bool {
	return step.Verdict == trace.Unknown && !step.Routine && step.Kind != trace.Instruction
}
