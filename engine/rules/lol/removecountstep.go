package lol

import (
	"foldstep/engine/rule"
)

var removeCountStep = &rule.Rule{
	ID:        "lol.remove-count-step",
	Models:    "LowOverheadLoop::ValidateTailPredicate",
	Summary:   "Deletes the subtraction that lowers the element count, since LETP does that now.",
	Candidate: "every tail-predicated loop",
	Effect:    "The subtraction goes, with the copies that lead to it and from it.",
	Guards:    []*rule.Guard{hasUniqueDef, usersRemovable, itBlocksWhole},
}

func (l *loop) removeCountStep() {
	l.decide(removeCountStep, func(try *rule.Attempt) {
		l.remove(try, "the count for the next VCTP", l.count(), l.countUpdate(), l.vctps...)
	})
}
