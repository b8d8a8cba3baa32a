package engine

import (
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

const forkEnds = "The what-if ends here: LLVM cannot be resumed from code that it did not make."

// runModelled nests the model's decisions under the real pass.
func (m *merger) runModelled(stage source.Stage, summary *rule.Summary) error {
	seen := stage.Observed
	summary.Agreement = seen.Agreement()
	mismatch := summary.Agreement != trace.Agrees
	if mismatch && seen.VersionGap != "" {
		summary.Notes = append(summary.Notes, seen.VersionGap)
	}
	if mismatch && !m.hasWhatIf() {
		m.runModelAside(seen, summary)
		return nil
	}

	first := len(m.recorder.Steps())
	m.model(summary)
	if m.hasWhatIf() {
		withoutWhatIf, err := Rewrite("", stage, rule.WhatIf{})
		if err != nil {
			return err
		}
		m.forked = len(differences(m.program, withoutWhatIf)) > 0
	}
	summary.Verdict = rule.FromNestedSteps
	switch {
	case m.forked:
		summary.Provenance, summary.Agreement = trace.Model, trace.Inconclusive
		summary.Notes = append(summary.Notes, forkEnds)
	case mismatch:
		summary.Provenance = trace.Model
		summary.Notes = append(summary.Notes, describeMismatch(seen))
	default:
		summary.Provenance = trace.Confirmed
	}
	m.setProvenance(summary.Detail, first, seen, summary.Provenance)
	if m.code != nil {
		m.code.Revise(seen.Code)
	}
	m.otherCodeShown = true
	return nil
}

// runModelAside shows LLVM's change as the pass's, and puts the model's different steps in a group of their own.
func (m *merger) runModelAside(seen *source.Observation, summary *rule.Summary) {
	m.describeChange(seen, summary)
	summary.Routine = false
	noteMismatch(seen, summary.Detail)
	m.recorder.Group(rule.Subject{Name: "the model alone"}, func(alone *rule.Summary) {
		first := len(m.recorder.Steps())
		m.model(alone)
		m.setProvenance(alone.Detail, first, seen, trace.Model)
	})
	m.otherCodeShown = true
}

// runExplaining nests the steps of a pass that explains. They leave LLVM's code as it is.
func (m *merger) runExplaining(seen *source.Observation, summary *rule.Summary) {
	first := len(m.recorder.Steps())
	summary.Provenance, summary.Verdict = trace.Model, rule.FromNestedSteps
	m.model(summary)
	placeByOrigin(summary.Detail, m.recorder.Steps()[first:])
	if seen.VersionGap != "" {
		summary.Notes = append(summary.Notes, seen.VersionGap)
	}
	m.otherCodeShown = true
}

func noteMismatch(seen *source.Observation, detail *trace.Detail) {
	panel := trace.Node{Text: "Where they differ"}
	for _, line := range seen.Difference {
		panel.Children = append(panel.Children, trace.Node{Text: line})
	}
	detail.Panels = append(detail.Panels, panel)
	detail.Notes = append(detail.Notes, describeMismatch(seen))
}

func describeMismatch(seen *source.Observation) string {
	if seen.Agreement() == trace.Inconclusive {
		return "The model cannot tell all that LLVM did here, and LLVM's result stands."
	}
	return "The model cannot account for what LLVM did here, and LLVM's result stands."
}

// hasWhatIf reports whether the variant may make the model do other than LLVM did.
func (m *merger) hasWhatIf() bool {
	return len(m.variant.Waivers)+len(m.variant.With)+len(m.variant.Without) > 0
}

// setProvenance marks the model's steps from first on, and places their lines in the user's source.
func (m *merger) setProvenance(parent *trace.Detail, first int, seen *source.Observation, provenance trace.Provenance) {
	steps := m.recorder.Steps()[first:]
	for i := range steps {
		step := &steps[i]
		if step.Verdict != trace.Unknown {
			step.Provenance = provenance
		}
		if seen.VersionGap != "" && step.Kind == trace.Decision && step.Detail != nil {
			step.Detail.Notes = append(step.Detail.Notes, seen.VersionGap)
		}
	}
	if seen.Origins != nil {
		placeByOrigin(parent, steps)
	}
}
