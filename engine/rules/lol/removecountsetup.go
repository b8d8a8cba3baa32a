package lol

import (
	"foldstep/engine/rule"
)

var removeCountSetup = &rule.Rule{
	ID:        "lol.remove-count-setup",
	Models:    "LowOverheadLoop::ValidateTailPredicate",
	Summary:   "Deletes the code before the loop that prepared the VCTP's own copy of the element count.",
	Candidate: "every tail-predicated loop",
	Effect:    "The instruction that sets the VCTP's register goes, with those that only fed it.",
	Guards:    []*rule.Guard{startHasCount, countNotRedefined, hasUniqueDef, usersRemovable, itBlocksWhole},
}

var startHasCount = &rule.Guard{ID: "start-has-count", Kind: rule.Limitation,
	Needs:     "The start names the element count itself, and the preheader is not empty.",
	Why:       "A plain start is about to read the very register that the VCTP did.",
	Otherwise: "The start of {} names no element count of its own."}

func (l *loop) removeCountSetup() {
	l.decide(removeCountSetup, func(try *rule.Attempt) {
		last := l.preheader.Last
		if last == nil {
			try.Routine()
			try.Need(startHasCount, rule.Fails("The preheader %s is empty.", l.preheader))
			return
		}
		if !try.Relevant(startHasCount, carriesElements(l.start)) {
			return
		}
		try.Require(countNotRedefined, l.redefinedFinding())
		l.remove(try, "the count for the first VCTP", l.count(), l.defs.UniqueDef(last, l.count()), l.vctps...)
	})
}
