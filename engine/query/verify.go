package query

import (
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Agreement is how the model fared against LLVM.
type Agreement int

// The outcomes of a comparison.
const (
	Agrees Agreement = iota
	Disagrees
	Inconclusive // the model could not tell, or there was nothing of LLVM's to hold it against
)

// Compared is a pass, or a visit of the combiner, that the model has an account of.
type Compared struct {
	Step int
	Pass string // the modelled one
	Agreement
}

// Verify lists a trace's comparisons of the model with LLVM. A failure of LLVM's counts as one that is untold.
func Verify(t *trace.Trace) (found []Compared) {
	for i := 0; i < len(t.Steps); i++ {
		step := &t.Steps[i]
		c := Compared{Step: i, Pass: step.Pass, Agreement: Inconclusive}
		if step.Kind != trace.Pass {
			c.Pass = passes.DAGCombine
		}
		notes := func(prefix string) bool {
			return step.Detail != nil && slices.ContainsFunc(step.Detail.Notes, func(note string) bool { return strings.HasPrefix(note, prefix) })
		}
		switch {
		case passes.Explains(step.Pass): // an account, with no code to compare
			continue
		case notes(engine.Unaccounted):
			c.Agreement = Disagrees
		case step.Provenance == trace.Confirmed:
			c.Agreement = Agrees
		case notes(engine.Undecided), notes(engine.Unmodelled), step.Provenance == trace.Model, step.Pass == source.FailureStage:
		default:
			continue
		}
		found, i = append(found, c), step.End-1
	}
	return found
}
