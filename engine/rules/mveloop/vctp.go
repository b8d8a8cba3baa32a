package mveloop

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vectorize"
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
		Needs:    "The mask's index goes up by the number of lanes, from a multiple of it.",
		Why:      "The VCTP's count falls by that number.",
		Remedies: []trace.Remedy{vectorize.OneVectorAtATime, keepRolled}}
	roundingVisible = &rule.Guard{ID: "rounding-visible", Kind: rule.Limitation,
		Needs:    "The constant that rounds the element count to whole vectors still stands as a constant.",
		Why:      "Constant hoisting puts a large one that is used twice into a register, and the pass no longer sees the rounding.",
		Remedies: []trace.Remedy{keepConstants, skipProof}}
	countsAgree = &rule.Guard{ID: "counts-agree", Kind: rule.Correctness,
		Needs:    "LLVM can prove that the loop runs just often enough to cover the elements.",
		Why:      "Otherwise the count of elements left could wrap around.",
		Remedies: []trace.Remedy{skipProof}}
)

// The remedies for a mask that is not converted.
var (
	skipProof = trace.Remedy{Switch: "-" + modeSwitch + "=force-enabled",
		GivesUp: "LLVM then assumes, in the whole file, that rounding an element count up to whole vectors does not overflow."}
	keepConstants = trace.Remedy{Switch: "-disable-constant-hoisting"}
	keepRolled    = trace.Remedy{Pragma: "unroll(disable)"}
)

func vctpOf(l *vectorize.Loop) *ir.Instr { return l.Intrinsic("arm.mve.vctp") }

func (l *loop) explainVCTP(try *rule.Attempt) {
	mask := l.Main.LaneMask()
	switch {
	case l.Main == nil, !l.Subtarget.Has("mve"), !l.IsByHand() && l.Widened.LaneMask() == nil:
		try.Lacks(isFolded)
		return
	case mask == nil && vctpOf(l.Main) != nil:
		try.Observe(rule.NotNeeded, "The loop has a VCTP of its own.")
		return
	case mask == nil && vctpOf(l.First()) == nil && l.IsByHand():
		try.Need(hasLaneMask, rule.Fails("The loop is written with vectors, but makes no mask from the number of elements left.").Try("%s", maskHint(l.First())))
		return
	case mask == nil:
		try.Need(hasLaneMask, rule.Fails("The optimiser takes the mask out of the loop before the back end."))
		return
	case vctpOf(l.selected) != nil && l.selected.LaneMask() == nil:
		try.Observe(rule.Accepted, "The lane mask becomes a VCTP.")
	case !countsInHardware(l.selected):
		try.Observe(rule.NotReached, "")
	}
	try.Presume(isFolded, hasLaneMask)
	if l.predicationMode() == "disabled" {
		try.Need(foldingOn, rule.Fails("The switch -%s=disabled is given.", modeSwitch).Try("leave it out."))
	}
	for in := range ir.InstrsOf(l.Main.Own()) {
		if in.Intrinsic() == mask.Intrinsic() {
			checkMask(try, l.Main, in)
		}
	}
	if try.Observed() == rule.NotReached && try.Cause() == nil {
		try.Lacks(isHardwareLoop)
		return
	}
	try.Presume(isHardwareLoop, foldingOn)
	if try.Unexplained() && !try.Undecided() {
		l.blameProof(try, mask)
	}
}

// maskHint names the VCTP for the lanes that the loop loads and stores. One of another width would let it run past the end.
func maskHint(l *vectorize.Loop) string {
	const consequence = " The loop then also does the elements after the last whole vector."
	var lanes []int
	for in := range ir.InstrsOf(l.Own()) {
		switch {
		case in.Op == ir.Load && in.Ty.IsVector():
			lanes = append(lanes, in.Ty.Len)
		case in.Op == ir.Store && in.Operand(0).Type().IsVector():
			lanes = append(lanes, in.Operand(0).Type().Len)
		case strings.HasPrefix(in.Intrinsic(), "arm.mve.vld2q"), strings.HasPrefix(in.Intrinsic(), "arm.mve.vld4q"),
			strings.HasPrefix(in.Intrinsic(), "arm.mve.vst2q"), strings.HasPrefix(in.Intrinsic(), "arm.mve.vst4q"):
			return "" // they take no mask
		}
	}
	slices.Sort(lanes)
	lanes = slices.Compact(lanes)
	if len(lanes) != 1 || !slices.Contains(vctpLanes, lanes[0]) {
		return "if all its vectors can have one number of lanes, count the elements left, and load and store under the vctp for that number." + consequence
	}
	return fmt.Sprintf("count the elements left, down by %d, and load and store under vctp%dq of that count.%s", lanes[0], mir.VectorBits/lanes[0], consequence)
}

// vctpLanes are the numbers of lanes that there is a VCTP for.
var vctpLanes = []int{2, 4, 8, 16}

func checkMask(try *rule.Attempt, l *vectorize.Loop, mask *ir.Instr) {
	lanes := mask.Ty.Len
	if !slices.Contains(vctpLanes, lanes) {
		try.Need(laneCount, l.Blame(mask, "has %d lanes, and a VCTP has 2, 4, 8 or 16.", lanes).Try("leave the vector width to LLVM."))
	}
	if l.Varies(mask.Operand(1)) {
		try.Need(elementsFixed, l.Blame(mask, "has an element count that changes in the loop.").Try("give the mask the whole count, and an index that steps through it."))
	}
	switch start, step, ok := counter(l, mask.Operand(0)); {
	case !ok:
		try.Need(indexSteps, rule.CannotTell("The model cannot tell how the mask's index %s moves, which may be why %s refused.", mask.Operand(0), maskConverter))
	case step != int64(lanes):
		try.Need(indexSteps, l.Blame(mask, "has %d lanes, but its index goes up by %d.", lanes, step).Try("do not interleave or unroll the loop."))
	case ir.IntValue(start) == nil:
		try.Need(indexSteps, rule.CannotTell("The model cannot tell whether %s knows the first index, %s, to be a multiple of %d.", maskConverter, start, lanes))
	case ir.IntValue(start).Int64()%step != 0:
		try.Need(indexSteps, l.Blame(mask, "has %d lanes, but its index starts at %s.", lanes, start).
			Try("count from 0, and take the start off the element count and add it to the addresses."))
	}
	try.Presume(laneCount, elementsFixed, indexSteps)
}

// counter reads a phi of the header that goes up by a constant, or such a phi plus a constant.
func counter(l *vectorize.Loop, v ir.Value) (start ir.Value, step int64, ok bool) {
	base, _ := lessConstants(v)
	phi := ir.As(base, ir.Phi)
	if phi == nil || phi.Block != l.Header || len(phi.Operands) != 2 {
		return nil, 0, false
	}
	start = phi.Operand(0)
	if l.Contains(phi.Target(0)) {
		start = phi.Operand(1)
	}
	next, step := lessConstants(l.Next(phi))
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
func (l *loop) blameProof(try *rule.Attempt, mask *ir.Instr) {
	line, skip := l.Main.Key(mask), l.Main.Advise(skipProof, "skips the proof")
	switch elements, constant := ir.IntValue(mask.Operand(1)), hoistedRounding(l.selected); {
	case elements != nil:
		try.Need(countsAgree, rule.Fails("The loop's trip count is not the constant that %s elements take.", elements).At(line))
	case strings.HasPrefix(l.predicationMode(), "force"):
	case constant != nil:
		try.Need(roundingVisible, rule.Fails("Constant hoisting has put %#x, which rounds the element count to whole vectors, into a register. "+
			"The function uses that constant more than once, and %s cannot see through the register.", constant, maskConverter).At(line).
			Try("give the loop a function of its own that is not inlined; or %s", skip))
	default:
		try.Need(countsAgree, rule.Fails("LLVM cannot prove that the loop runs just often enough to cover its elements. "+
			"It compares two formulas, which the optimiser may have simplified in different ways.").At(line).
			Try("have the caller work the element count out, and pass it in as an int; or %s", skip))
	}
}

// hoistedRounding finds a hoisted constant that masks a value on the way from a hardware loop's element count to its trip count.
func hoistedRounding(l *vectorize.Loop) *big.Int {
	mask := l.LaneMask()
	if mask == nil {
		return nil
	}
	seen := map[ir.Value]bool{mask.Operand(1): true}
	for pending := []ir.Value{l.Intrinsic("loop.decrement")}; len(pending) > 0; pending = pending[1:] {
		in, computed := pending[0].(*ir.Instr)
		if !computed || seen[in] || in.Op == ir.Phi && in.Block != l.Header {
			continue
		}
		if in.Op == ir.And {
			return hoisted(in.Operand(1))
		}
		seen[in] = true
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
