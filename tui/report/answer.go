package report

import (
	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/trace"
)

// Answer writes what a trace says about one place.
func (s *Steps) Answer(answer query.Answer) {
	s.EveryGuard = answer.History == nil || s.WholeHistory
	s.Header()
	s.history(answer.History)
	s.list(answer.Steps, answer.History == nil)
	for _, passed := range answer.Passed {
		// A source line is many instructions, and nearly all are no rule's business.
		if answer.History != nil && !s.WholeHistory {
			if passed = passed.Near(); len(passed.Misses) == 0 {
				continue
			}
		}
		s.Page.Heading(2, "· "+passedTitle(passed))
		for _, miss := range passed.Misses {
			if miss.Rule != nil {
				miss.Reason = miss.Rule.ID + " does not look at it. " + miss.Reason
			}
			s.Page.Item(0, "·", miss.Reason)
		}
		s.Page.Code(listRows([]trace.Row{{Line: passed.Line}}, passed.Line.Key))
	}
}

func passedTitle(passed query.Passed) string {
	if passes.Find(passed.Pass) == nil {
		return "no modelled pass runs on " + nameOf(passed.Line)
	}
	return "what " + passed.Pass + " does not try on " + nameOf(passed.Line)
}

func nameOf(line *trace.Line) string {
	if len(line.Defines) > 0 {
		return line.Defines[0]
	}
	return line.Opcode
}
