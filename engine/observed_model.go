package engine

import (
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// Unaccounted is the note on a step in which the model and LLVM disagree.
const Unaccounted = "The model cannot account for what LLVM did here, and LLVM's result stands."

const (
	undecided = "The model cannot tell all that LLVM did here, and LLVM's result stands."
	forkEnds  = "The what-if ends here: LLVM cannot be resumed from code that it did not make."
)

// dissent words a comparison that found a difference.
func (c Comparison) dissent() string {
	if c.Undecided {
		return undecided
	}
	return Unaccounted
}

// modelled nests the model's decisions under the real pass.
func (n *narrator) modelled(stage Stage, summary *rule.Summary) error {
	seen, first := stage.Observed, len(n.recorder.Steps())
	if seen.VersionGap != "" {
		summary.Notes = append(summary.Notes, seen.VersionGap)
	}
	if len(seen.Difference) > 0 && !n.bent() {
		n.change(seen, summary)
		summary.Routine, summary.Notes = false, append(summary.Notes, seen.dissent())
		summary.Panels = append(summary.Panels, tree("Where they differ", seen.Difference))
		n.recorder.Group(rule.Subject{Name: "the model alone"}, func(alone *rule.Summary) {
			n.model(alone)
			n.attribute(alone.Detail, first+1, seen, trace.Model)
		})
		n.interrupted = true
		return nil
	}
	n.model(summary)
	if n.bent() {
		real, err := Rewrite("", stage, rule.WhatIf{})
		if err != nil {
			return err
		}
		n.forked = len(differences(n.program, real)) > 0
	}
	summary.Source, summary.Verdict = trace.Confirmed, ""
	switch {
	case n.forked:
		summary.Source, summary.Notes = trace.Model, append(summary.Notes, forkEnds)
	case len(seen.Difference) > 0:
		summary.Source, summary.Notes = trace.Model, append(summary.Notes, seen.dissent())
	}
	n.attribute(summary.Detail, first, seen, summary.Source)
	if n.code != nil {
		n.advance(seen.Code, &trace.Detail{})
	}
	n.interrupted = true
	return nil
}

// bent reports whether a what-if may make the model leave LLVM's path.
func (n *narrator) bent() bool {
	return len(n.variant.Waivers)+len(n.variant.With)+len(n.variant.Without) > 0
}

// attribute gives the model's steps from first on their source, and their lines their origins.
func (n *narrator) attribute(parent *trace.Detail, first int, seen *Observation, source trace.Source) {
	if parent.Listing != nil && seen.Origins != nil {
		for _, line := range parent.Listing.Lines {
			line.Origin = seen.Origins[line.Key]
		}
	}
	steps := n.recorder.Steps()
	for i := first; i < len(steps); i++ {
		step := &steps[i]
		if step.Verdict != trace.Unknown {
			step.Source = source
		}
		if step.Detail == nil {
			continue
		}
		if seen.VersionGap != "" && step.Kind == trace.Decision {
			step.Detail.Notes = append(step.Detail.Notes, seen.VersionGap)
		}
		for _, edit := range step.Detail.Edits {
			origin, old := seen.Origins[edit.Key]
			if !old {
				origin = seen.Origins[step.At]
			}
			if edit.Line != nil && seen.Origins != nil {
				edit.Line.Origin = origin
			}
		}
	}
}

func tree(title string, leaves []string) trace.Node {
	root := trace.Node{Text: title}
	for _, text := range leaves {
		root.Children = append(root.Children, trace.Node{Text: text})
	}
	return root
}
