package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var maskedByVCTP = &rule.Rule{
	ID:        "gate.vctp",
	Summary:   "mve-tail-predication turns the lane mask into a VCTP. A loop that is written with one needs no more.",
	Candidate: "every vector loop",
	Effect:    "None: it reports whether the loop calls llvm.arm.mve.vctp when instructions are selected.",
	Guards:    []*rule.Guard{isFolded, hasLaneMask, isHardwareLoop, foldingOn, laneCount, elementsFixed, indexSteps, elementsVisible, countsAgree},
}

var (
	isFolded = &rule.Guard{ID: "is-folded", Kind: rule.Limitation,
		Needs: "The loop is tail-folded, or written with vectors.", Why: "Otherwise it has no mask to convert.", Otherwise: "The loop has no lane mask to convert."}
	hasLaneMask = &rule.Guard{ID: "has-lane-mask", Kind: rule.Limitation,
		Needs: "The loop computes a lane mask or a VCTP in each iteration.",
		Why:   "That is the only sign that the last iteration may be partial."}
	isHardwareLoop = &rule.Guard{ID: "is-hardware-loop", Kind: rule.Limitation,
		Needs: "hardware-loops took the loop.", Why: "Only the loop hardware can predicate a tail.", Otherwise: "The loop is no hardware loop."}
	laneCount = &rule.Guard{ID: "lane-count", Kind: rule.Limitation,
		Needs: "The mask has 2, 4, 8 or 16 lanes.",
		Why:   "There is a VCTP for those only."}
	elementsFixed = &rule.Guard{ID: "elements-fixed", Kind: rule.Correctness,
		Needs: "The mask's element count does not change in the loop.",
		Why:   "The VCTP counts down from its value on entry."}
	indexSteps = &rule.Guard{ID: "index-steps", Kind: rule.Correctness,
		Needs: "The mask's index goes up by the number of lanes, from a multiple of it.",
		Why:   "The VCTP's count falls by that number."}
	elementsVisible = &rule.Guard{ID: "elements-visible", Kind: rule.Limitation,
		Needs: "An element count that is a constant still stands as one.",
		Why:   "Constant hoisting hides a large constant behind a cast, and the pass then takes it for a variable that it can prove nothing of."}
	countsAgree = &rule.Guard{ID: "counts-agree", Kind: rule.Correctness,
		Needs: "LLVM can prove that the loop runs just often enough to cover the elements.",
		Why:   "Otherwise the count of elements left could wrap around."}
)

const forceVCTP = "-mllvm -" + modeSwitch + "=force-enabled skips the proof."

func (c *course) maskedByVCTP() passage {
	l := c.main
	switch {
	case l == nil, !c.byHand() && c.widened.laneMask() == nil:
		return barred(isFolded)
	case l.vctp() != nil && l.laneMask() == nil:
		return through(bypassed, "The loop has a VCTP of its own.")
	}
	p, mask := passage{state: shut}, l.laneMask()
	switch {
	case mask == nil && c.source.vctp() == nil && c.byHand():
		p.check(hasLaneMask, rule.Fails("The loop is written with vectors, and none of its masks is a vctp of the elements left.").
			Try("make a mask with vctp32q(n) or its kin in each iteration, and load and store under it."))
		return p
	case mask == nil:
		p.check(hasLaneMask, rule.Fails("The optimiser takes the mask out of the loop before the back end."))
		return p
	case c.final.vctp() != nil && c.final.laneMask() == nil:
		p = through(opened, "The lane mask becomes a VCTP.")
	case !c.final.countsInHardware():
		p.state = unreached
	}
	p.presume(isFolded, hasLaneMask)
	if c.predicationMode() == "disabled" {
		p.check(foldingOn, rule.Fails("The switch -%s=disabled is given.", modeSwitch).Try("leave it out."))
	}
	for in := range instrsOf(l.own()) {
		if in.Intrinsic() == mask.Intrinsic() {
			l.checkMask(&p, in)
		}
	}
	if p.state == unreached && p.cause() == nil {
		return barred(isHardwareLoop)
	}
	p.presume(isHardwareLoop, foldingOn)
	if p.unexplained() && !slices.ContainsFunc(p.checks, func(c trace.Check) bool { return !c.OK() }) {
		c.blameProof(&p, mask)
	}
	return p
}

func (l *loop) checkMask(p *passage, mask *ir.Instr) {
	lanes := mask.Ty.Len
	if !slices.Contains([]int{2, 4, 8, 16}, lanes) {
		p.check(laneCount, l.blame(mask, "has %d lanes, and a VCTP has 2, 4, 8 or 16.", lanes).Try("leave the vector width to LLVM."))
	}
	if l.varies(mask.Operand(1), 0) {
		p.check(elementsFixed, l.blame(mask, "has an element count that changes in the loop.").Try("keep the count fixed, and step the index."))
	}
	switch start, step, ok := l.counter(mask.Operand(0)); {
	case !ok:
		p.check(indexSteps, rule.CannotTell("The model cannot tell how the mask's index %s moves, which may be why %s refused.", mask.Operand(0), MaskConverter))
	case step != int64(lanes):
		p.check(indexSteps, l.blame(mask, "has %d lanes, but its index goes up by %d.", lanes, step).Try("do not interleave or unroll the loop."))
	case ir.IntValue(start) == nil:
		p.check(indexSteps, rule.CannotTell("The model cannot tell whether %s knows the first index, %s, to be a multiple of %d.", MaskConverter, start, lanes))
	case ir.IntValue(start).Int64()%step != 0:
		p.check(indexSteps, l.blame(mask, "has %d lanes, but its index starts at %s.", lanes, start).Try("count from 0."))
	}
	p.presume(laneCount, elementsFixed, indexSteps)
}

// varies reports whether a value may differ from one iteration to the next.
func (l *loop) varies(v ir.Value, depth int) bool {
	const deepest = 8
	in, computed := v.(*ir.Instr)
	if !computed || !l.contains(in.Block) {
		return false
	}
	return in.Op == ir.Phi || in.Op == ir.Load || depth == deepest ||
		slices.ContainsFunc(in.Operands, func(u *ir.Use) bool { return l.varies(u.Value, depth+1) })
}

// counter reads a phi of the header that goes up by a constant.
func (l *loop) counter(v ir.Value) (start ir.Value, step int64, ok bool) {
	phi := ir.As(v, ir.Phi)
	if phi == nil || phi.Block != l.header || len(phi.Operands) != 2 {
		return nil, 0, false
	}
	start, next := phi.Operand(0), phi.Operand(1)
	if l.contains(phi.Target(0)) {
		start, next = next, start
	}
	add := ir.As(next, ir.Add)
	if add == nil || add.Operand(0) != v || ir.IntValue(add.Operand(1)) == nil {
		return nil, 0, false
	}
	return start, add.Operand(1).(*ir.Const).Signed().Int64(), true
}

// blameProof names the pass's last condition, which is all that is left once the others hold.
func (c *course) blameProof(p *passage, mask *ir.Instr) {
	l, elements := c.main, mask.Operand(1)
	switch {
	case strings.HasPrefix(c.predicationMode(), "force") && ir.IntValue(elements) == nil:
	case isHoisted(elements):
		p.check(elementsVisible, rule.Fails("Constant hoisting has hidden the loop's element count, so %s cannot match it with the trip count.", MaskConverter).
			At(l.key(mask)).Try(forceVCTP))
	case ir.IntValue(elements) != nil:
		p.check(countsAgree, rule.Fails("LLVM does not find that the loop runs just often enough to cover %s elements.", elements).At(l.key(mask)))
	default:
		p.check(countsAgree, rule.Fails("LLVM cannot prove that the loop runs just often enough to cover the %s elements of its mask.", elements).
			At(l.key(mask)).Try(forceVCTP))
	}
}

// isHoisted holds for a constant that consthoist keeps in a register, and for one that it derives from such.
func isHoisted(v ir.Value) bool {
	if add := ir.As(v, ir.Add); add != nil && ir.IntValue(add.Operand(1)) != nil {
		v = add.Operand(0)
	}
	cast := ir.As(v, ir.BitCast)
	return cast != nil && ir.IntValue(cast.Operand(0)) != nil
}
