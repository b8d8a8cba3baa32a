package gates

import (
	"math/big"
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
	Guards:    []*rule.Guard{isFolded, hasLaneMask, isHardwareLoop, foldingOn, laneCount, elementsFixed, indexSteps, roundingVisible, countsAgree},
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
	roundingVisible = &rule.Guard{ID: "rounding-visible", Kind: rule.Limitation,
		Needs: "The constant that rounds the element count to whole vectors still stands as a constant.",
		Why:   "Constant hoisting puts a large one that is used twice into a register, and the pass no longer sees the rounding."}
	countsAgree = &rule.Guard{ID: "counts-agree", Kind: rule.Correctness,
		Needs: "LLVM can prove that the loop runs just often enough to cover the elements.",
		Why:   "Otherwise the count of elements left could wrap around."}
)

const forceVCTP = "-mllvm -" + modeSwitch + "=force-enabled skips the proof."

func (c *course) maskedByVCTP() passage {
	l := c.main
	switch {
	case l == nil, !c.Has("mve"), !c.byHand() && c.widened.laneMask() == nil:
		return barred(isFolded)
	case l.vctp() != nil && l.laneMask() == nil:
		return through(bypassed, "The loop has a VCTP of its own.")
	}
	p, mask := passage{state: shut}, l.laneMask()
	switch {
	case mask == nil && c.source.vctp() == nil && c.byHand():
		p.check(hasLaneMask, rule.Fails("The loop is written with vectors, but makes no mask from the number of elements left.").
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
	for in := range ir.InstrsOf(l.own()) {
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

// counter reads a phi of the header that goes up by a constant, or such a phi plus a constant.
func (l *loop) counter(v ir.Value) (start ir.Value, step int64, ok bool) {
	base, _ := lessConstants(v)
	phi := ir.As(base, ir.Phi)
	if phi == nil || phi.Block != l.header || len(phi.Operands) != 2 {
		return nil, 0, false
	}
	start, next := phi.Operand(0), phi.Operand(1)
	if l.contains(phi.Target(0)) {
		start, next = next, start
	}
	next, step = lessConstants(next)
	return start, step, next == base
}

// lessConstants splits a sum into a value and the constants that are added to it.
func lessConstants(v ir.Value) (rest ir.Value, sum int64) {
	add := ir.As(v, ir.Add)
	if add == nil || ir.IntValue(add.Operand(1)) == nil {
		return v, 0
	}
	rest, sum = lessConstants(add.Operand(0))
	return rest, sum + add.Operand(1).(*ir.Const).Signed().Int64()
}

// blameProof names the pass's last condition, which is all that is left once the others hold.
func (c *course) blameProof(p *passage, mask *ir.Instr) {
	line := c.main.key(mask)
	if elements := ir.IntValue(mask.Operand(1)); elements != nil {
		p.check(countsAgree, rule.Fails("The loop's trip count is not the constant that %s elements take.", elements).At(line))
	} else if strings.HasPrefix(c.predicationMode(), "force") {
		return
	} else if constant := c.final.hoistedRounding(); constant != nil {
		p.check(roundingVisible, rule.Fails("Constant hoisting has put %#x, which rounds the element count to whole vectors, into a register. "+
			"The function uses that constant more than once, and %s cannot see through the register.", constant, MaskConverter).At(line).
			Try("give the loop a function of its own; or "+forceVCTP))
	} else {
		p.check(countsAgree, rule.Fails("LLVM cannot prove that the loop runs just often enough to cover its elements. "+
			"It compares two formulas, which the optimiser may have simplified in different ways.").At(line).
			Try("pass the element count in as a plain int; or "+forceVCTP))
	}
}

// hoistedRounding finds a hoisted constant that masks a value on the way from a hardware loop's element count to its trip count.
func (l *loop) hoistedRounding() *big.Int {
	mask := l.laneMask()
	if mask == nil {
		return nil
	}
	pending, seen := []ir.Value{l.call("loop.decrement")}, map[ir.Value]bool{mask.Operand(1): true}
	for ; len(pending) > 0; pending = pending[1:] {
		in, computed := pending[0].(*ir.Instr)
		if !computed || seen[in] || in.Op == ir.Phi && in.Block != l.header {
			continue
		}
		if seen[in] = true; in.Op == ir.And {
			return hoisted(in.Operand(1))
		}
		for _, use := range in.Operands {
			pending = append(pending, use.Value)
		}
	}
	return nil
}

// hoisted is the constant that consthoist keeps in a register, or derives from one there; otherwise nil.
func hoisted(v ir.Value) *big.Int {
	base, offset := lessConstants(v)
	if cast := ir.As(base, ir.BitCast); cast != nil && ir.IntValue(cast.Operand(0)) != nil {
		return new(big.Int).Add(ir.IntValue(cast.Operand(0)), big.NewInt(offset))
	}
	return nil
}
