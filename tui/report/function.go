package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Filter picks the steps to report.
type Filter struct {
	Rule string // a pattern for the rule's id, with or without its family
	All  bool   // routine steps too
}

// Picks reports whether a step passes the filter.
func (f Filter) Picks(step *trace.Step) bool {
	return (f.All || !step.Routine) && f.PicksRule(step.Rule)
}

// PicksRule reports whether a rule's steps can pass the filter.
func (f Filter) PicksRule(id string) bool {
	if f.Rule == "" {
		return true
	}
	whole, _ := path.Match(f.Rule, id)
	short, _ := path.Match(f.Rule, id[strings.IndexByte(id, '.')+1:])
	return id != "" && (whole || short)
}

// Select lists the steps that pass the filter.
func (f Filter) Select(t *trace.Trace) (steps []int) {
	for i := range t.Steps {
		if f.Picks(&t.Steps[i]) {
			steps = append(steps, i)
		}
	}
	return steps
}

// Header starts a function's part of the page.
func (s *Steps) Header() {
	t := s.Trace
	parts := []string{label(t.Function)}
	if len(t.Steps) > 0 && t.Steps[0].End == len(t.Steps) && t.Steps[0].Pass != passes.None {
		parts = append(parts, t.Steps[0].Pass)
	}
	parts = append(parts, t.Target, t.Fork)
	s.Page.Heading(1, words.Join(" · ", parts...))
}

func label(function string) string { return cmp.Or(source.Demangle(function), function) }

// Worth reports whether a function has anything to show under a filter, beyond that nothing was decided.
func Worth(t *trace.Trace, f Filter) bool {
	return slices.ContainsFunc(t.Steps, func(step trace.Step) bool {
		return f.Picks(&step) && (f.All || inFull(&step) || step.HasOutcome() || step.Provenance == trace.LLVM)
	})
}

// inFull reports whether a step is one of those that the user came for.
func inFull(step *trace.Step) bool {
	switch {
	case step.Routine || step.Kind == trace.Instruction:
		return false
	case step.Kind == trace.Decision:
		return true
	case step.Kind == trace.Event:
		return step.Verdict == trace.Unknown || step.Provenance == trace.Model
	}
	return len(step.Explain().Notes) > 0 || endsUnusually(step)
}

// flagged reports whether the check has something to say about a step.
func (s *Steps) flagged(index int) bool {
	r := s.Checked.At(index)
	return r != nil && r.Step == index && r.Verdict == check.Unsound || harness.Waived(&s.Trace.Steps[index])
}

// Function writes a function's outcomes, and then its decisions.
func (s *Steps) Function(f Filter) {
	s.Header()
	s.unsound()
	selected := f.Select(s.Trace)
	s.terse = f == Filter{} && len(s.Trace.Steps) > 0 && s.Trace.Steps[0].Provenance == trace.LLVM
	s.gated = s.terse && slices.ContainsFunc(s.Trace.Steps, func(step trace.Step) bool {
		return step.Pass == passes.LoopGates && step.Kind == trace.Group
	})
	for _, i := range selected {
		if step := &s.Trace.Steps[i]; step.HasOutcome() && !s.reviewed(step.Pass) {
			s.Page.Item(0, verdictMarks[step.Verdict], step.Subject+": "+step.Detail.Outcome.String())
		}
	}
	if f.Rule == "" {
		s.Page.Item(0, "", s.overview(f))
	}
	if s.terse {
		s.remarks()
		s.prospects()
		s.digest(selected)
		return
	}
	s.list(selected, f.All)
}

// digest is list for a whole compilation: what went well gets a sentence, and only the first few times.
func (s *Steps) digest(steps []int) {
	const mostOfARule = 4
	var rules []string
	applied, said, afterFull := map[string]int{}, map[string]bool{}, false
	brief := func(write func()) {
		if afterFull {
			s.Page.Break()
		}
		write()
		afterFull = false
	}
	for _, i := range steps {
		step := &s.Trace.Steps[i]
		ordinary := step.Kind == trace.Decision && len(step.Explain().Notes) == 0 && !s.flagged(i)
		switch {
		case !inFull(step) || ordinary && s.reviewed(step.Pass):
		case ordinary && step.Pass == passes.LoopGates && said[step.Explain().Reason]: // of another copy of the loop
		case !ordinary || step.Verdict != trace.Applied:
			s.Full(i)
			said[step.Explain().Reason], afterFull = true, true
		case !s.Trace.Steps[step.Parent].HasOutcome():
			if applied[step.Rule]++; applied[step.Rule] == mostOfARule+1 {
				rules = append(rules, step.Rule)
			} else if applied[step.Rule] <= mostOfARule {
				brief(func() { s.Brief(i) })
			}
		}
	}
	for _, id := range rules {
		brief(func() {
			s.Page.Item(0, verdictMarks[trace.Applied], fmt.Sprintf("%d more, which --rule %s shows.", applied[id]-mostOfARule, id))
		})
	}
}

// list writes the important steps in full, and the rest in brief if at all.
func (s *Steps) list(steps []int, rest bool) {
	afterFull := false
	for _, i := range steps {
		switch {
		case inFull(&s.Trace.Steps[i]):
			s.Full(i)
			afterFull = true
		case rest && (i > 0 || s.Trace.Steps[0].End < len(s.Trace.Steps)):
			if afterFull {
				s.Page.Break()
			}
			s.Brief(i)
			afterFull = false
		}
	}
}

func (s *Steps) overview(f Filter) string {
	steps, tally := s.Trace.Steps, s.Trace.Tally()
	var sentences []string
	switch {
	case len(steps) > 0 && steps[0].Provenance == trace.LLVM:
		sentences = append(sentences, describePasses(steps, tally == trace.Tally{}))
	case tally == trace.Tally{} && len(steps) > 0 && steps[0].End == len(steps):
		sentences = append(sentences, steps[0].Explain().Reason)
	}
	if tally != (trace.Tally{}) || len(sentences) == 0 {
		more := ""
		if s.terse {
			more = " (--all shows each)"
		} else if tally.Routine > 0 && !f.All {
			more = " (--all shows those)"
		}
		sentences = append(sentences, describe(tally)+more+".")
	}
	return strings.Join(sentences, " ")
}

func describe(tally trace.Tally) string {
	text := fmt.Sprintf("%d applied, %d rejected", tally.Applied, tally.Rejected)
	if tally.Unknown > 0 {
		text += fmt.Sprintf(", %d unknown", tally.Unknown)
	}
	if tally.Routine > 0 {
		text += fmt.Sprintf(", %d routine", tally.Routine)
	}
	return text
}

// Quiet accounts for the functions that had nothing to show.
func Quiet(page Page, what string, names []string) {
	const most = 6
	if len(names) == 0 {
		return
	}
	list := strings.Join(names[:min(most, len(names))], ", ")
	if len(names) > most {
		list += ", …"
	}
	page.Break()
	page.Item(0, "", fmt.Sprintf("%s in %s: %s", what, words.Count(len(names), "function"), list))
}
