package lol

import (
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var refreshLiveness = &rule.Rule{
	ID:        "lol.refresh-liveness",
	Models:    "ARMLowOverheadLoops::Expand",
	Summary:   "Works out afresh which registers are live in and around a loop that was rewritten.",
	Candidate: "every loop that is kept or reverted",
	Effect:    "The loop, its exits and the blocks that lead to it get new live-in lists, and new killed and dead flags.",
}

func (l *loop) refreshLiveness() {
	if l.liveness == nil {
		l.liveness = mir.NewLiveness(l.Function, reservedIn(l.Function))
	}
	around := slices.AppendSeq(slices.Concat(l.natural.Exits(), l.blocks), l.entryPath())
	l.decide(refreshLiveness, func(try *rule.Attempt) {
		try.Routine()
		try.Apply("The live-in lists and the killed and dead flags in and around the loop are worked out afresh.", func() {
			l.liveness.Refresh(around)
		})
	})
	l.defs.Renumber(around)
}
