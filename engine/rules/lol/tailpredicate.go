package lol

import (
	"fmt"

	"foldstep/engine/rule"
)

var tailPredicate = &rule.Rule{
	ID:        "lol.tail-predicate",
	Models:    "LowOverheadLoop::ValidateTailPredicate",
	Summary:   "Lets the loop hardware count elements and switch off the lanes past the end, in place of a VCTP.",
	Candidate: "every natural loop, once it is kept or refused as a hardware loop",
	Effect:    "The VCTP goes. The start and the end go on to become DLSTP or WLSTP and LETP.",
	Guards: []*rule.Guard{
		isHardwareLoop, hasVCTP,
		noVPSELOrVPNOT, vctpsAgree, vprReadAsMask, opcodeAllowed, storeMasked, spillPrivate,
		singleBlock, notDisabled,
		vptNotJustVCTP, innerVCTPThen, memberUnderVCTP,
		laneMixingSeesZeros, vprNotLiveOut, liveOutLanes,
		countNotRedefined, countReadyAtStart, countReachesLoop, noVectorAfterStart, wideningFits, countStep,
	},
}

var (
	isHardwareLoop = &rule.Guard{ID: "is-hardware-loop", Kind: rule.Correctness,
		Needs: "The loop is kept as a hardware loop.",
		Why:   "Only the loop hardware can predicate a tail."}
	hasVCTP = &rule.Guard{ID: "has-vctp", Kind: rule.Limitation,
		Needs: "The loop holds a VCTP.",
		Why:   "The VCTP is where the element count and the lane width are read from."}
	singleBlock = &rule.Guard{ID: "single-block", Kind: rule.Limitation,
		Needs: "The loop is a single block.",
		Why:   "LLVM follows masks and lanes through straight-line code only."}
	notDisabled = &rule.Guard{ID: "not-disabled", Kind: rule.Limitation,
		Needs: "-" + disableTailPredication + " is not given.",
		Why:   "The switch asks for plain hardware loops."}
)

const disableTailPredication = "arm-loloops-disable-tailpred"

// decideTailPredicate asks, in many ways, one question. Under tail predication every vector
// instruction skips the lanes past the end, where before only masked ones did: could anyone tell?
func (l *loop) decideTailPredicate(try *rule.Attempt) {
	if !l.hasVectors || !l.kept && len(l.vctps) == 0 {
		try.Routine()
	}
	if !try.Need(isHardwareLoop, l.keptFinding()) || !try.Need(hasVCTP, l.vctpFinding()) {
		return
	}
	if !l.checkInstructions(try) || !try.Need(singleBlock, l.singleBlockFinding()) {
		return
	}
	try.Require(notDisabled, l.switchFinding(disableTailPredication))
	l.checkVPTBlocks(try)
	l.checkTailLanes(try)
	l.checkElementCount(try)
	if try.Unopposed() {
		l.noteUncheckedRisks(try)
	}
	try.Apply(fmt.Sprintf("The hardware counts the elements in %s, %d at a time. It masks the last iteration itself, so the VCTP goes.",
		l.elements, lanes(l.vctp())), func() { l.markForDeletion(l.vctps...) })
}

func (l *loop) keptFinding() rule.Finding {
	if !l.kept {
		return rule.Fails("The loop is no hardware loop, so it cannot be tail-predicated.")
	}
	return rule.Holds("The loop is kept as a hardware loop.")
}

func (l *loop) vctpFinding() rule.Finding {
	if len(l.vctps) == 0 {
		return l.noVCTPFinding()
	}
	return rule.Holds("%s masks %d lanes by the count in %s.", named(l.vctp()), lanes(l.vctp()), l.count()).At(l.vctp().Key)
}

func (l *loop) singleBlockFinding() rule.Finding {
	if len(l.blocks) == 1 {
		return rule.Holds("The loop is the single block %s.", l.header())
	}
	return rule.Fails("The loop has %d blocks, not one.", len(l.blocks)).At(l.header().Key(), l.blocks[0].Key()).
		Try("turn the branches inside the loop into masked operations, or move them out of it.")
}

// switchFinding holds unless one of LLVM's switches is on.
func (f *function) switchFinding(name string) rule.Finding {
	if f.Subtarget.Switched(name) {
		return rule.Fails("The switch -%s is given.", name).Try("leave it out.")
	}
	return rule.Holds("The switch -%s is not given.", name)
}

// assumeHeld records guards as holding before a scan, which overrules those that it finds broken.
func assumeHeld(try *rule.Attempt, guards ...*rule.Guard) {
	for _, g := range guards {
		try.Require(g, rule.Holds("%s", g.Needs))
	}
}

// giveUp makes the verdict unknown, unless a guard has failed and LLVM would not have come this far.
func giveUp(try *rule.Attempt, format string, args ...any) {
	if try.Unopposed() {
		try.GiveUp(fmt.Sprintf(format, args...) + " What LLVM does with such a loop is undefined; the model leaves it a plain hardware loop.")
	}
}
