package lol

import (
	"foldstep/engine/rule"
)

var omitDLS = &rule.Rule{
	ID:        "lol.omit-dls",
	Models:    "ARMLowOverheadLoops::ExpandLoopStart",
	Summary:   "Leaves out a DLS that would only copy LR to itself.",
	Candidate: "the start of every loop that is kept",
	Effect:    "The start goes, and nothing takes its place.",
	Guards:    []*rule.Guard{plainDoStart, countInLR, omitNotDisabled},
}

var (
	plainDoStart = &rule.Guard{ID: "plain-do-start", Kind: rule.Correctness,
		Needs:     "The start would become a plain DLS.",
		Why:       "WLS also skips an empty loop, and DLSTP also switches tail predication on.",
		Otherwise: "{} has to branch or to switch tail predication on, so it cannot be left out."}
	countInLR = &rule.Guard{ID: "count-in-lr", Kind: rule.Correctness,
		Needs:     "The iteration count is in $lr already.",
		Why:       "LE counts in LR, and nothing else would put the count there.",
		Otherwise: "{} still has to move the iteration count into $lr."}
	omitNotDisabled = &rule.Guard{ID: "omit-not-disabled", Kind: rule.Limitation,
		Needs: "-" + disableOmitDLS + " is not given.",
		Why:   "The switch asks for every DLS to be kept."}
)

const disableOmitDLS = "arm-disable-omit-dls"

func (l *loop) omitDLS() bool {
	return l.rec.Try(omitDLS, instrSubject(l.start), func(try *rule.Attempt) {
		if !try.Relevant(plainDoStart, !isWhileStart(l.start) && !l.predicated) ||
			!try.Relevant(countInLR, l.start.Operands[1].Reg == l.lr) {
			return
		}
		try.Require(omitNotDisabled, l.switchFinding(disableOmitDLS))
		try.Apply("The count is in $lr already and LE needs nothing more, so the loop gets no DLS.", func() { l.markForDeletion(l.start) })
	})
}
