package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var hardwareLoop = &rule.Rule{
	ID:        "lol.hardware-loop",
	Models:    "ARMLowOverheadLoops::ProcessLoop",
	Summary:   "Keeps a counted loop for the loop hardware, which branches back without a subtraction or a compare.",
	Candidate: "every natural loop, inner ones first",
	Effect:    "The start and the end go on to become DLS or WLS and LE. If a guard fails they are reverted to ordinary code.",
	Guards: []*rule.Guard{hasPreheader, hasStart, hasEnd, noCall, decrementFeedsEnd,
		endTargetsHeader, endBackward, endInRange, whileForward, whileInRange},
}

var (
	hasPreheader = &rule.Guard{ID: "has-preheader", Kind: rule.Limitation,
		Needs: "The loop is entered from a single block.",
		Why:   "Every way into the loop has to pass the one instruction that loads LR."}
	hasStart = &rule.Guard{ID: "has-start", Kind: rule.Limitation,
		Needs: "A start pseudo-instruction stands in the preheader, or on the only path to it.",
		Why:   "This pass finishes hardware loops that earlier passes began; it begins none."}
	hasEnd = &rule.Guard{ID: "has-end", Kind: rule.Limitation,
		Needs: "The loop holds the pseudo-instructions for its decrement and its end.",
		Why:   "They are what LE is made from."}
	noCall = &rule.Guard{ID: "no-call", Kind: rule.Profitability,
		Needs: "The loop calls nothing.",
		Why:   "Each call takes LR and makes the core forget the loop, which leaves LE with little to save."}
	decrementFeedsEnd = &rule.Guard{ID: "decrement-feeds-end", Kind: rule.Correctness,
		Needs: "The end, and nothing else in the block, reads the decremented counter.",
		Why:   "LE counts down at the branch, so an earlier reader would get the count from before."}
	endTargetsHeader = &rule.Guard{ID: "end-targets-header", Kind: rule.Limitation,
		Needs: "The end branches to the loop's header.",
		Why:   "LLVM has not worked out whether any other target is safe."}
	endBackward = &rule.Guard{ID: "end-backward", Kind: rule.Correctness,
		Needs: "The header comes before the end in the layout.",
		Why:   "LE has no encoding for a forward branch."}
	endInRange = &rule.Guard{ID: "end-in-range", Kind: rule.Correctness,
		Needs:    "The end is within 4094 bytes of the header.",
		Why:      "A longer distance does not fit into LE.",
		Remedies: []trace.Remedy{{Pragma: "unroll(disable)"}, {Pragma: "interleave_count(1)"}}}
	whileForward = &rule.Guard{ID: "while-forward", Kind: rule.Correctness,
		Needs: "The block that a while start skips to comes after it in the layout.",
		Why:   "WLS has no encoding for a backward branch."}
	whileInRange = &rule.Guard{ID: "while-in-range", Kind: rule.Correctness,
		Needs: "A while start is within 4094 bytes of the block that it skips to.",
		Why:   "A longer distance does not fit into WLS."}
)

const (
	loopReach = 4094 // bytes, for LE and WLS
	pcAhead   = 4    // a Thumb branch counts from this far past itself
)

func (l *loop) decideHardwareLoop(try *rule.Attempt) {
	if !try.Need(hasPreheader, l.preheaderFinding()) || !try.Need(hasStart, l.startFinding()) || !try.Need(hasEnd, l.endFinding()) {
		return
	}
	try.Require(noCall, l.callFinding())
	try.Require(decrementFeedsEnd, l.decrementFinding())
	try.Require(endTargetsHeader, l.targetFinding())
	try.Require(endBackward, l.backwardFinding())
	try.Require(endInRange, l.reachFinding(l.end, l.header(), "LE"))
	opener := "DLS"
	if isWhileStart(l.start) {
		opener = "WLS"
		try.Require(whileForward, l.forwardFinding())
		try.Require(whileInRange, l.reachFinding(l.start, destination(l.start).Block, opener))
	} else {
		doStart := rule.Holds("%s does not branch.", named(l.start)).At(l.start.Key)
		try.Require(whileForward, doStart)
		try.Require(whileInRange, doStart)
	}
	try.Apply(fmt.Sprintf("The loop is kept for %s and LE, with %s iterations.", opener, l.start.Operands[1]), nil)
}

func (l *loop) hasNoPseudos() bool { return l.dec == nil && l.end == nil }

func (l *loop) preheaderFinding() rule.Finding {
	switch entries := l.natural.Entries(); {
	case l.preheader != nil:
		return rule.Holds("The loop is entered from %s.", l.preheader).At(l.preheader.Key())
	case l.hasNoPseudos():
		return l.noPseudosFinding()
	case len(entries) == 1:
		return rule.Fails("%s cannot be the preheader. It may also go elsewhere, and %s has several back edges or its address is taken.",
			entries[0], l.header()).At(entries[0].Key())
	default:
		return rule.Fails("The loop is entered from %d blocks, not from one.", len(entries)).At(l.header().Key())
	}
}

func (l *loop) startFinding() rule.Finding {
	switch {
	case l.start != nil:
		return rule.Holds("The start is %s.", named(l.start)).At(l.start.Key)
	case l.hasNoPseudos():
		return l.noPseudosFinding()
	}
	return rule.Fails("No start stands in %s, or on a single path to it.", l.preheader).At(l.preheader.Key())
}

func (l *loop) endFinding() rule.Finding {
	switch {
	case l.hasNoPseudos():
		return l.noPseudosFinding()
	case l.end == nil:
		return rule.Fails("%s has no t2LoopEnd to go with it.", named(l.dec)).At(l.dec.Key)
	case l.dec == nil:
		return rule.Fails("%s has no t2LoopDec to go with it.", named(l.end)).At(l.end.Key)
	}
	return rule.Holds("The end is %s.", named(l.end)).At(l.end.Key, l.dec.Key)
}

func (l *loop) callFinding() rule.Finding {
	if l.call == nil {
		return rule.Holds("The loop calls nothing.")
	}
	callee := "through a register"
	if i := slices.IndexFunc(l.call.Operands, func(op mir.Operand) bool { return op.Kind == mir.Symbol }); i >= 0 {
		_, callee, _ = l.call.Operands[i].Address()
	}
	return rule.Fails("%s calls %s inside the loop.", named(l.call), callee).At(l.call.Key).
		Try("inline the callee, or move the call out of the loop.")
}

func (l *loop) decrementFinding() rule.Finding {
	if l.dec == l.end {
		return rule.Holds("%s both decrements and branches.", named(l.end)).At(l.end.Key)
	}
	readers := slices.Collect(l.defs.LocalUses(l.dec, l.lr))
	for _, reader := range readers {
		if reader != l.end {
			return rule.Fails("%s reads the decremented $lr. LE would only decrement as it branches.", named(reader)).
				At(reader.Key, l.dec.Key, l.end.Key).Try("keep the decrement directly above the end.")
		}
	}
	if len(readers) == 0 {
		return rule.Fails("%s does not read $lr straight from %s.", named(l.end), named(l.dec)).At(l.end.Key, l.dec.Key)
	}
	return rule.Holds("Only the end reads $lr from %s.", named(l.dec)).At(l.dec.Key, l.end.Key)
}

func (l *loop) targetFinding() rule.Finding {
	if to := destination(l.end).Block; to != l.header() {
		return rule.Fails("%s branches to %s, but the header is %s.", named(l.end), to, l.header()).At(l.end.Key, to.Key())
	}
	return rule.Holds("The end branches to the header, %s.", l.header()).At(l.end.Key)
}

func (l *loop) backwardFinding() rule.Finding {
	from, to := l.offsets.Instr(l.end), l.offsets.Block(l.header())
	if from < to {
		return rule.Fails("%s would branch forwards, from byte %d to byte %d.", named(l.end), from, to).At(l.end.Key, l.header().Key())
	}
	return rule.Holds("The end branches back, from byte %d to byte %d.", from, to).At(l.end.Key)
}

func (l *loop) forwardFinding() rule.Finding {
	exit := destination(l.start).Block
	from, to := l.offsets.Instr(l.start), l.offsets.Block(exit)
	if from > to {
		return rule.Fails("%s would branch backwards, from byte %d to %s at byte %d.", named(l.start), from, exit, to).
			At(l.start.Key, exit.Key())
	}
	return rule.Holds("The start branches ahead, from byte %d to byte %d.", from, to).At(l.start.Key)
}

func (l *loop) reachFinding(branch *mir.Instr, to *mir.Block, becomes string) rule.Finding {
	distance := l.distance(branch, to)
	if distance > loopReach {
		return rule.Fails("%s is %d bytes from %s, and %s reaches only %d.", named(branch), distance, to, becomes, loopReach).
			At(branch.Key, to.Key()).Try("make the loop at least %d bytes shorter: unroll it less, or split it.", distance-loopReach)
	}
	return rule.Holds("%s is %d bytes away, and %s reaches %d.", to, distance, becomes, loopReach).At(branch.Key)
}

// distance is how far a branch has to reach, in bytes.
func (f *function) distance(branch *mir.Instr, to *mir.Block) int {
	d := f.offsets.Instr(branch) + pcAhead - f.offsets.Block(to)
	return max(d, -d)
}
