package engine

import (
	"cmp"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Unaccounted is the note on a step in which the model and LLVM disagree.
const Unaccounted = "The model cannot account for what LLVM did here, and LLVM's result stands."

// Unmodelled opens the note on a modelled pass that the model could not be run on.
const Unmodelled = "The model cannot be run here: "

const (
	Undecided = "The model cannot tell all that LLVM did here, and LLVM's result stands."
	forkEnds  = "The what-if ends here: LLVM cannot be resumed from code that it did not make."
)

// dissent words a comparison that found a difference.
func dissent(c source.Comparison) string {
	if c.Undecided {
		return Undecided
	}
	return Unaccounted
}

// modelled nests the model's decisions under the real pass.
func (n *narrator) modelled(stage source.Stage, summary *rule.Summary) error {
	seen, first := stage.Observed, len(n.recorder.Steps())
	if seen.VersionGap != "" && len(seen.Difference) > 0 {
		summary.Notes = append(summary.Notes, seen.VersionGap)
	}
	summary.Agreement = agreement(seen.Comparison)
	if len(seen.Difference) > 0 && !n.bent() {
		n.change(seen, summary)
		summary.Routine, summary.Notes = false, append(summary.Notes, dissent(seen.Comparison))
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
	summary.Provenance, summary.Verdict = trace.Confirmed, ""
	switch {
	case n.forked:
		summary.Agreement = trace.Inconclusive
		summary.Provenance, summary.Notes = trace.Model, append(summary.Notes, forkEnds)
	case len(seen.Difference) > 0:
		summary.Provenance, summary.Notes = trace.Model, append(summary.Notes, dissent(seen.Comparison))
	}
	n.attribute(summary.Detail, first, seen, summary.Provenance)
	if n.code != nil {
		n.advance(seen.Code, &trace.Detail{})
	}
	n.interrupted = true
	return nil
}

// review nests the steps of a pass that only gives an account. They leave LLVM's code as it is.
func (n *narrator) review(stage source.Stage, summary *rule.Summary) {
	first := len(n.recorder.Steps())
	summary.Provenance, summary.Verdict = trace.Model, ""
	n.model(summary)
	placeByOrigin(append([]trace.Step{{Detail: summary.Detail}}, n.recorder.Steps()[first:]...))
	if gap := stage.Observed.VersionGap; gap != "" {
		summary.Notes = append(summary.Notes, gap)
	}
	n.interrupted = true
}

// bent reports whether a what-if may make the model leave LLVM's path.
func (n *narrator) bent() bool {
	return len(n.variant.Waivers)+len(n.variant.With)+len(n.variant.Without) > 0
}

// attribute says who vouches for the model's steps from first on.
func (n *narrator) attribute(parent *trace.Detail, first int, seen *source.Observation, src trace.Provenance) {
	steps := n.recorder.Steps()[first:]
	for i := range steps {
		step := &steps[i]
		if step.Verdict != trace.Unknown {
			step.Provenance = src
		}
		if seen.VersionGap != "" && step.Kind == trace.Decision && step.Detail != nil {
			step.Detail.Notes = append(step.Detail.Notes, seen.VersionGap)
		}
	}
	if seen.Origins != nil {
		placeByOrigin(append([]trace.Step{{Detail: parent}}, steps...))
	}
}

// locate has the rules speak of source lines.
func locate(program rule.Program, origins map[trace.Key]trace.Origin) {
	switch f := program.(type) {
	case *mir.Function:
		f.Generated = true
		for _, block := range f.Blocks {
			for in := range block.Instrs() {
				in.Origin = origins[in.Key]
			}
		}
	case *ir.Function:
		f.Generated = true
		for _, block := range f.Blocks {
			for in := range block.Instrs() {
				in.Origin = origins[in.Key]
			}
		}
	}
}

// placeByOrigin takes the numbers off the lines of a text that the user never saw, and fills gaps in their origins.
func placeByOrigin(steps []trace.Step) {
	origins := map[trace.Key]trace.Origin{}
	for _, step := range steps {
		if step.Detail == nil {
			continue
		}
		if listing := step.Detail.Listing; listing != nil {
			var branch trace.Origin // a block is known by its last line, which for a loop is the loop statement
			for _, line := range slices.Backward(listing.Lines) {
				if branch = cmp.Or(branch, line.Origin); listing.Form != trace.DAG && dump.IsLabel(line) {
					line.Origin, branch = branch, trace.Origin{}
				}
				line.Number, origins[line.Key] = 0, line.Origin
			}
		}
		for _, edit := range step.Detail.Edits {
			if line := edit.Line; line != nil {
				if line.Number = 0; line.Opcode != "" {
					line.Origin = cmp.Or(line.Origin, origins[step.At])
				}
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
