package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var expandStart = &rule.Rule{
	ID:        "lol.expand-start",
	Models:    "ARMLowOverheadLoops::ExpandLoopStart",
	Summary:   "Turns the start of a loop into the real instruction.",
	Candidate: "the start of every loop that is kept, unless it is left out",
	Effect:    "The start becomes DLS or WLS on the iteration count, or DLSTP or WLSTP on the element count.",
}

func (l *loop) expandStart() {
	kind, operands := "DLS", []mir.Operand{def(l.lr), l.start.Operands[1]}
	skips := ""
	if isWhileStart(l.start) {
		kind = "WLS"
		operands = append(operands, destination(l.start))
		skips = fmt.Sprintf(", or skips to %s if that is zero", destination(l.start))
	}
	opcode, unit := "t2"+kind, "iteration"
	if l.predicated {
		opcode = fmt.Sprintf("MVE_%sTP_%d", kind, mve(l.vctp()).LaneBits)
		unit = "element"
		operands[1] = l.elements
	}
	l.rec.Try(expandStart, instrSubject(l.start), func(try *rule.Attempt) {
		try.Apply(fmt.Sprintf("%s loads $lr with the %s count in %s%s.", opcode, unit, operands[1], skips), func() {
			l.insertAbove(l.start, opcode, operands...)
			l.markForDeletion(l.start)
		})
	})
}
