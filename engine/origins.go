package engine

import (
	"cmp"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// The models of a watched compilation read texts that LLVM printed and the
// user never saw. This file replaces their line numbers with source lines.

// setOrigins makes the rules speak of source lines.
func setOrigins(program rule.Program, origins map[trace.Key]trace.Origin) {
	switch f := program.(type) {
	case *mir.Function:
		f.Generated = true
		for in := range f.Instrs() {
			in.Origin = origins[in.Key]
		}
	case *ir.Function:
		f.Generated = true
		for in := range f.Instrs() {
			in.Origin = origins[in.Key]
		}
	}
}

// placeByOrigin drops the line numbers in a step and those nested in it. A line
// that a rewrite made takes the origin of the rewrite's subject.
func placeByOrigin(parent *trace.Detail, nested []trace.Step) {
	origins := map[trace.Key]trace.Origin{}
	for _, step := range append([]trace.Step{{Detail: parent}}, nested...) {
		if step.Detail == nil {
			continue
		}
		if listing := step.Detail.Listing; listing != nil {
			placeLabels(listing)
			for _, line := range listing.Lines {
				line.Number = 0
				origins[line.Key] = line.Origin
			}
		}
		for _, edit := range step.Detail.Edits {
			if edit.Line == nil {
				continue
			}
			edit.Line.Number = 0
			if edit.Line.Opcode != "" {
				edit.Line.Origin = cmp.Or(edit.Line.Origin, origins[step.At])
			}
		}
	}
}

// placeLabels gives each label the origin of its block's last line, which for a loop is the loop statement.
func placeLabels(listing *trace.Listing) {
	if listing.Form == trace.DAG {
		return
	}
	var last trace.Origin
	for _, line := range slices.Backward(listing.Lines) {
		last = cmp.Or(last, line.Origin)
		if dump.IsLabel(line) {
			line.Origin = last
			last = trace.Origin{}
		}
	}
}
