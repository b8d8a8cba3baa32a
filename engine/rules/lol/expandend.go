package lol

import (
	"fmt"

	"foldstep/engine/rule"
)

var expandEnd = &rule.Rule{
	ID:        "lol.expand-end",
	Models:    "ARMLowOverheadLoops::Expand",
	Summary:   "Turns the decrement and the end of a loop into the real instruction.",
	Candidate: "the end of every loop that is kept",
	Effect:    "Both become one LE, or one LETP.",
}

func (l *loop) expandEnd() {
	opcode, step, unit := "t2LEUpdate", int64(1), "iterations"
	if l.predicated {
		opcode, step, unit = "MVE_LETP", lanes(l.vctp()), "elements"
	}
	l.rec.Try(expandEnd, instrSubject(l.end), func(try *rule.Attempt) {
		try.Apply(fmt.Sprintf("%s lowers $lr by %d and branches to %s while %s remain.", opcode, step, destination(l.end), unit), func() {
			l.insertAbove(l.end, opcode, def(l.lr), counter(l.end), destination(l.end))
			l.markForDeletion(l.dec, l.end)
		})
	})
}
