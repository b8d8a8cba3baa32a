package engine

import (
	"slices"

	"foldstep/engine/history"
	"foldstep/engine/trace"
)

// Moment is one step in the history of a source line.
type Moment = history.Moment

// History follows a source line through IR, graphs and machine code down to its assembly.
func History(t *trace.Trace, origin trace.Origin) []Moment {
	place, timeline := Place{Origin: origin}, trace.NewTimeline(t)
	return history.Of(t, timeline, place.Holds, func(i int) bool { return concerns(timeline, i, &t.Steps[i], place) })
}

// isIdleVisit holds for the combiner's many visits that did nothing.
func isIdleVisit(step *trace.Step) bool {
	return step.Routine && step.Kind == trace.Event && step.Source == trace.LLVM
}

// addHistory leaves the answer empty if the line never had any code.
func (a *Answer) addHistory(moments []Moment) {
	if len(moments) == 1 && len(moments[0].Rows) == 0 {
		return
	}
	a.History = moments
	for _, moment := range moments {
		a.Steps = append(a.Steps, moment.Step)
	}
	slices.Sort(a.Steps)
	a.Steps = slices.Compact(a.Steps)
}

// settledBy reports whether a pass has made a decision about the source line, which then is the answer.
func (a *Answer) settledBy(t *trace.Trace, pass string) bool {
	return slices.ContainsFunc(a.History, func(m Moment) bool {
		return !m.Minor && t.Steps[m.Step].Kind == trace.Decision && t.Steps[m.Step].Pass == pass
	})
}
