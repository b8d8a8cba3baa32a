package report

import (
	"fmt"
	"maps"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Verification reports how the model fares against LLVM over a file.
type Verification struct {
	Page      Page
	functions int
	counts    map[string]map[trace.Agreement]int // by pass
}

// Add counts a function's comparisons, and writes those that did not end in agreement.
func (v *Verification) Add(t *trace.Trace) {
	v.functions++
	if v.counts == nil {
		v.counts = map[string]map[trace.Agreement]int{}
	}
	var steps *Steps
	for _, c := range query.Verify(t) {
		if v.counts[c.Pass] == nil {
			v.counts[c.Pass] = map[trace.Agreement]int{}
		}
		v.counts[c.Pass][c.Agreement]++
		if c.Agreement == trace.Agrees {
			continue
		}
		if steps == nil {
			steps = NewSteps(v.Page, t)
			steps.WriteHeader()
		}
		steps.dissent(c)
	}
}

func (s *Steps) dissent(c query.Compared) {
	step := &s.Trace.Steps[c.Step]
	detail, mark := step.Explain(), "?"
	if c.Agreement == trace.Disagrees {
		mark = "✗"
	}
	s.Page.Heading(2, mark+" "+s.Title(c.Step))
	switch {
	case step.Provenance == trace.Model:
		s.Page.Item(0, "", "LLVM was not watched here, so there is nothing to compare the model with. foldstep doctor says why.")
	case step.Pass == source.FailureStage:
		s.Page.Item(0, "", detail.Reason)
	}
	for _, note := range detail.Notes {
		s.Page.Item(0, "", note)
	}
	for _, panel := range detail.Panels {
		var lines []string
		for _, leaf := range panel.Children {
			lines = append(lines, leaf.Text)
		}
		s.Page.Code(lines)
	}
}

// Count is the number of comparisons that came out one way.
func (v *Verification) Count(a trace.Agreement) (total int) {
	for _, counts := range v.counts {
		total += counts[a]
	}
	return total
}

// Conclude writes the totals.
func (v *Verification) Conclude() {
	v.Page.Heading(1, "the model against LLVM, in "+words.Count(v.functions, "function"))
	if len(v.counts) == 0 {
		v.Page.Item(0, "", "No modelled pass has anything to decide, so there is nothing to compare.")
	}
	for _, pass := range slices.Sorted(maps.Keys(v.counts)) {
		counts, unit, mark := v.counts[pass], "function", "✓"
		if pass == passes.DAGCombine {
			unit = "visit"
		}
		text := fmt.Sprintf("%s: agrees on %s", pass, words.Count(counts[trace.Agrees], unit))
		if n := counts[trace.Inconclusive]; n > 0 {
			text, mark = fmt.Sprintf("%s, cannot tell on %d", text, n), "?"
		}
		if n := counts[trace.Disagrees]; n > 0 {
			text, mark = fmt.Sprintf("%s, disagrees on %d", text, n), "✗"
		}
		if pass == source.FailureStage {
			text = "LLVM failed before it had finished " + words.Count(counts[trace.Inconclusive], unit)
		}
		v.Page.Item(0, mark, text+".")
	}
}
