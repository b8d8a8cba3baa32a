package query

import (
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Compared is a pass, or a visit of the combiner, in which the model was held against LLVM.
type Compared struct {
	Step int
	Pass string // the modelled one
	trace.Agreement
}

// Verify lists a trace's comparisons of the model with LLVM.
func Verify(t *trace.Trace) (found []Compared) {
	for i := 0; i < len(t.Steps); i++ {
		step := &t.Steps[i]
		agreement := agreementOf(step)
		if agreement == trace.NotCompared {
			continue
		}
		pass := step.Pass
		if step.Kind != trace.Pass {
			pass = passes.Combiner().Name
		}
		found = append(found, Compared{Step: i, Pass: pass, Agreement: agreement})
		i = step.End - 1
	}
	return found
}

// agreementOf counts as inconclusive a failure of LLVM, and a model that ran with nothing of LLVM's beside it.
func agreementOf(step *trace.Step) trace.Agreement {
	switch {
	case passes.Explains(step.Pass): // it makes no code to compare
		return trace.NotCompared
	case step.Detail != nil && step.Detail.Agreement != trace.NotCompared:
		return step.Detail.Agreement
	case step.Provenance == trace.Model, step.Pass == source.FailureStage:
		return trace.Inconclusive
	}
	return trace.NotCompared
}
