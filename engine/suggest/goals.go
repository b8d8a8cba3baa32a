package suggest

import (
	"slices"

	"foldstep/engine/trace"
)

// A goal is something that the user may want of the code, such as a loop without a remainder.
type goal struct {
	step   int
	origin trace.Origin // of a loop's statement
	// measure works on any compilation of the function, so it goes by source lines and not by steps.
	measure func(*trace.Trace) standing
}

// A standing is how near a compilation comes to a goal.
type standing struct {
	text     string
	progress int  // higher is nearer
	gain     bool // the code is better for having come this far, even if no further
	blocked  bool // worth reporting even with nothing to try
	hint     string
	cures    []cure // for what is in the way now
}

func goals(t *trace.Trace) []goal {
	loops := tailPredicatedLoops(t)
	if loops == nil {
		loops = vectorLoops(t)
	}
	return slices.Concat(loops, foldsPastExceptions(t), noFloatMerges(t), conditionalMoves(t), sourceChanges(t))
}

// hintOf is what the guard that refused a step would have the user write.
func hintOf(step *trace.Step) string {
	for _, c := range step.Explain().Checks {
		if c.Guard == step.Guard {
			return c.Hint
		}
	}
	return ""
}
