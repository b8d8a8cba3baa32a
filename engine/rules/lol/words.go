package lol

import (
	"fmt"
	"strings"
	"unicode"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// named is how a sentence refers to an instruction: "MVE_VMAXs32 on line 31 (peak.c:15)".
func named(in *mir.Instr) string {
	name := in.Opcode + " " + in.Place()
	if in.Origin.Line > 0 && in.Block != nil && !in.Block.Function.Generated {
		name += " (" + in.Origin.Short() + ")"
	}
	return name
}

// listed names a few instructions, and counts the rest.
func listed(instrs []*mir.Instr) string {
	const maxNamed = 3
	var names []string
	for i, in := range instrs {
		if rest := len(instrs) - i; i == maxNamed && rest > 1 {
			names = append(names, fmt.Sprintf("%d more", rest))
			break
		}
		names = append(names, named(in))
	}
	return words.List(names)
}

func instrSubject(in *mir.Instr) rule.Subject { return rule.Subject{Name: in.Opcode, At: in.Key} }

// link is one line of a chain of evidence, about an instruction.
func link(in *mir.Instr, format string, args ...any) trace.Node {
	return trace.Node{Text: named(in) + " " + fmt.Sprintf(format, args...), At: in.Key}
}

// chain nests each link under the one before. A long one keeps only its ends.
func chain(links ...trace.Node) []trace.Node {
	const kept = 4
	if skipped := len(links) - 2*kept; skipped > 1 {
		gap := trace.Node{Text: fmt.Sprintf("… through %d more instructions", skipped)}
		links = append(append(links[:kept:kept], gap), links[len(links)-kept:]...)
	}
	var nested []trace.Node
	for i := len(links) - 1; i >= 0; i-- {
		links[i].Children = append(links[i].Children, nested...)
		nested = []trace.Node{links[i]}
	}
	return nested
}

// mergingIntrinsic names the C intrinsic that masks an instruction and keeps the other lanes.
func mergingIntrinsic(in *mir.Instr) string {
	stem := strings.TrimPrefix(in.Opcode, "MVE_")
	if end := strings.IndexFunc(stem, func(r rune) bool { return !unicode.IsUpper(r) }); end >= 0 {
		stem = stem[:end]
	}
	switch stem {
	case "VADD", "VSUB", "VMUL", "VMAX", "VMIN", "VMAXNM", "VMINNM", "VMAXA", "VMINA", "VABD", "VABS", "VNEG", "VAND", "VORR",
		"VEOR", "VBIC", "VORN", "VMVN", "VFMA", "VFMS", "VMLA", "VQADD", "VQSUB", "VHADD", "VHSUB", "VSHL", "VSHR", "VDUP", "VCLZ":
		return "the merging intrinsic " + strings.ToLower(stem) + "q_m"
	}
	return "its merging (_m) intrinsic"
}
