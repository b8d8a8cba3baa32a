package report

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/trace"
)

// history writes what became of a source line, a paragraph for each step that made a difference to it.
func (s *Steps) history(moments []engine.Moment) {
	var minor []string
	for i, moment := range moments {
		step := &s.Trace.Steps[moment.Step]
		if moment.Minor && !s.WholeHistory {
			if !slices.Contains(minor, step.Pass) && step.Kind == trace.Pass {
				minor = append(minor, step.Pass)
			}
			continue
		}
		s.Page.Item(0, verdictMarks[step.Verdict], s.actor(step)+": "+moment.Text)
		if s.WholeHistory || i == len(moments)-1 {
			s.rows(moment.Rows, trace.NoKey)
		}
	}
	if len(minor) > 0 {
		s.Page.Item(0, "·", "Only its operands, copies or order change in "+strings.Join(minor, ", ")+". --all shows the code at each step.")
	}
}

// actor names a step's pass, and its part in it.
func (s *Steps) actor(step *trace.Step) string {
	switch detail := step.Explain(); {
	case step.Rule != "":
		return step.Pass + ", " + step.ShortRule() + " on " + step.Subject
	case detail.Combine != nil:
		return fmt.Sprintf("%s, combine %d", step.Pass, *detail.Combine)
	case step.Kind == trace.Event && detail.Edits != nil && step.Source == trace.LLVM:
		return step.Pass + ", " + step.Subject
	}
	return step.Pass
}
