package lol

import (
	"foldstep/engine/rule"
)

var removeIterationCount = &rule.Rule{
	ID:        "lol.remove-iteration-count",
	Models:    "ARMLowOverheadLoops::IterationCountDCE",
	Summary:   "Deletes the code that works out the number of iterations, since the hardware counts elements instead.",
	Candidate: "every tail-predicated loop",
	Effect:    "The instruction that gives the start its iteration count goes, with those that only fed it.",
	Guards:    []*rule.Guard{hasUniqueDef, usersRemovable, itBlocksWhole},
}

func (l *loop) removeIterationCount() {
	iterations := l.start.Operands[1].Reg
	l.decide(removeIterationCount, func(try *rule.Attempt) {
		l.remove(try, "the iteration count", iterations, l.defs.UniqueDef(l.start, iterations), l.start, l.dec, l.end)
	})
}
