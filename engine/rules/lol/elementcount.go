package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

// The guards of lol.tail-predicate that look at the element count, which moves from the VCTP to the start.
var (
	countNotRedefined = &rule.Guard{ID: "count-not-redefined", Kind: rule.Correctness,
		Needs: "The loop does not write the count above the VCTP.",
		Why:   "The first VCTP would read another value than the one that enters the loop."}
	countReadyAtStart = &rule.Guard{ID: "count-ready-at-start", Kind: rule.Correctness,
		Needs: "The count already has its value where the start stands.",
		Why:   "The start would load LR from a count that is not finished."}
	countReachesLoop = &rule.Guard{ID: "count-reaches-loop", Kind: rule.Correctness,
		Needs: "No block between the start and the loop changes the count.",
		Why:   "The start would load LR with a value that the VCTP never sees."}
	noVectorAfterStart = &rule.Guard{ID: "no-vector-after-start", Kind: rule.Correctness,
		Needs: "No vector instruction follows the start in its block.",
		Why:   "Predication begins at the start, so with a short count that instruction would skip lanes too."}
	wideningFits = &rule.Guard{ID: "widening-fits", Kind: rule.Correctness,
		Needs: "No unmasked instruction widens to lanes larger than the VCTP's.",
		Why:   "The last element could end halfway through such a lane."}
	countStep = &rule.Guard{ID: "count-step", Kind: rule.Correctness,
		Needs: "The count falls by the number of lanes in each iteration.",
		Why:   "That is the step that LETP takes, so any other would give different masks."}
)

func (l *loop) checkElementCount(try *rule.Attempt) {
	if carriesElements(l.start) {
		l.elements = l.start.Operands[2]
		given := rule.Holds("%s names the count itself: %s.", named(l.start), l.elements).At(l.start.Key)
		try.Require(countNotRedefined, given)
		try.Require(countReadyAtStart, given)
		try.Require(countReachesLoop, given)
	} else {
		l.elements = l.vctp().Operands[1]
		try.Require(countNotRedefined, l.redefinedFinding())
		try.Require(countReadyAtStart, l.findCountAtStart())
		if l.natural.Contains(l.start.Block) {
			giveUp(try, "%s stands inside the loop that it starts.", named(l.start))
			return
		}
		try.Require(countReachesLoop, l.reachesLoopFinding())
	}
	try.Require(noVectorAfterStart, l.afterStartFinding())
	try.Require(wideningFits, l.wideningFinding())
	try.Require(countStep, l.stepFinding())
}

func (l *loop) redefinedFinding() rule.Finding {
	if writer := l.defs.LocalDef(l.vctp(), l.count()); writer != nil {
		return rule.Fails("%s writes the count %s above %s.", named(writer), l.count(), named(l.vctp())).At(writer.Key, l.vctp().Key).
			Try("give vctp the loop's own count of remaining elements, and lower that count afterwards.")
	}
	return rule.Holds("Nothing above the VCTP writes %s.", l.count()).At(l.vctp().Key)
}

// findCountAtStart looks for a register that holds the count at the start, and makes that the elements.
func (l *loop) findCountAtStart() rule.Finding {
	late := l.defs.ExitDef(l.start.Block, l.count())
	if late == nil || l.defs.ReachesBlockEnd(l.start, l.count()) {
		return rule.Holds("Nothing below the start in its block writes %s.", l.count()).At(l.start.Key)
	}
	if isCopy(late) {
		if source := late.Operands[1]; l.defs.UniqueDef(late, source.Reg) == l.defs.UniqueDef(l.start, source.Reg) {
			l.elements = source
			return rule.Holds("%s only copies the count from %s, which the start can read.", named(late), source).At(late.Key, l.start.Key)
		}
	}
	return rule.Fails("%s sets the count %s below %s, which would need it.", named(late), l.count(), named(l.start)).
		At(late.Key, l.start.Key).Try("compute the count above the start.")
}

func (l *loop) reachesLoopFinding() rule.Finding {
	for block := range l.entryPath() {
		if block == l.start.Block {
			break
		}
		if block.Last == nil {
			continue
		}
		if writer := l.defs.LocalDef(block.Last, l.elements.Reg); writer != nil {
			return rule.Fails("%s changes the count %s between the start and the loop.", named(writer), l.elements).
				At(writer.Key, l.start.Key).Try("compute the count above the start.")
		}
	}
	return rule.Holds("No block between the start and the loop writes %s.", l.elements)
}

func (l *loop) afterStartFinding() rule.Finding {
	for in := l.start; in != nil; in = in.Next {
		if l.vectorRelated(in) {
			return rule.Fails("%s stands below %s, so it would be predicated too.", named(in), named(l.start)).
				At(in.Key, l.start.Key).Try("move it above the start.")
		}
	}
	return rule.Holds("No vector instruction follows the start in %s.", l.start.Block).At(l.start.Key)
}

func (l *loop) wideningFinding() rule.Finding {
	counted := mve(l.vctp()).LaneBits
	for _, in := range l.widening {
		if wide := mve(in).LaneBits; wide > counted {
			return rule.Fails("%s widens to %d-bit lanes, but %s counts %d-bit ones.", named(in), wide, named(l.vctp()), counted).
				At(in.Key, l.vctp().Key).Try("count in the wide lanes (vctp%dq), and widen as you load.", wide)
		}
	}
	return rule.Holds("Nothing unmasked widens past the VCTP's %d-bit lanes.", counted)
}

// countUpdate is the instruction that gives the count its value for the next iteration, or nil.
func (l *loop) countUpdate() *mir.Instr { return l.defs.UniqueDef(l.header().Last, l.count()) }

func (l *loop) stepFinding() rule.Finding {
	update := l.countUpdate()
	if update == nil {
		return rule.Holds("LLVM finds no one instruction that steps %s, and does not check the step.", l.count())
	}
	removal := l.planRemoval(update, l.vctps)
	if !removal.possible() {
		return rule.Holds("%s has to stay, and then LLVM does not check the step.", named(update)).At(update.Key)
	}
	const hint = "lower the count by exactly %d, once per iteration, and use it for nothing but vctp."
	var step *mir.Instr
	want := lanes(l.vctp())
	for _, in := range removal.instrs {
		switch amount, subtracts := subtracted(in); {
		case isCopy(in):
		case !subtracts:
			return rule.Fails("%s has a part in the count %s, and is neither a copy nor the subtraction of a constant.",
				named(in), l.count()).
				At(in.Key, l.vctp().Key).Try(hint, want)
		case amount != want:
			return rule.Fails("%s lowers the count by %d, but %s covers %d lanes.", named(in), amount, named(l.vctp()), want).
				At(in.Key, l.vctp().Key).Try(hint, want)
		case step != nil:
			return rule.Fails("%s lowers the count, and so does %s.", named(in), named(step)).At(in.Key, step.Key).Try(hint, want)
		default:
			step = in
		}
	}
	if step == nil {
		return rule.Holds("%s is only copied, which LLVM accepts.", l.count()).At(update.Key)
	}
	return rule.Holds("%s lowers the count by %d, the number of lanes.", named(step), want).At(step.Key)
}

// noteUncheckedRisks points out what LLVM accepts although the loop may then compute something else.
func (l *loop) noteUncheckedRisks(try *rule.Attempt) {
	main := l.vctp()
	if i := slices.IndexFunc(l.vctps, func(other *mir.Instr) bool { return lanes(other) != lanes(main) }); i >= 0 {
		try.Note(fmt.Sprintf("LLVM does not compare the widths of VCTPs: %s has %d lanes, but the whole loop will run with %d.",
			named(l.vctps[i]), lanes(l.vctps[i]), lanes(main)))
	}
	writer := l.defs.ExitDef(l.header(), l.count())
	if writer == nil {
		try.Note(fmt.Sprintf("The loop never lowers %s, but LETP will count down by %d. LLVM does not notice.", l.count(), lanes(main)))
	} else if amount, subtracts := subtracted(writer); subtracts && amount != lanes(main) && !l.planRemoval(writer, l.vctps).possible() {
		try.Note(fmt.Sprintf("%s lowers the count by %d, but LETP will count down by %d. LLVM does not notice.",
			named(writer), amount, lanes(main)))
	}
}
