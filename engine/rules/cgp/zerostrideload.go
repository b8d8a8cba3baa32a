package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var zeroStrideLoad = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.zero-stride-load",
		Models:    "RISCVCodeGenPrepare::expandVPStrideLoad",
		Summary:   "Turns a strided load with stride 0 into a scalar load and a splat, so that its users can take .vx and .vf forms.",
		Candidate: "every call of llvm.experimental.vp.strided.load",
		Effect:    "A scalar load, its splat and a vp.merge that keeps the length replace the call.",
		Guards:    []*rule.Guard{strideZero, maskAllTrue, elementFitsXLEN, evlNonZero},
	},
	looksAt: callsOf("experimental.vp.strided.load"),
	decide:  decideZeroStrideLoad,
}

var (
	strideZero = &rule.Guard{ID: "stride-zero", Kind: rule.Correctness,
		Needs:     "The stride is the constant 0.",
		Why:       "With any other stride the lanes read different addresses.",
		Otherwise: "The stride of {} is not the constant 0."}
	maskAllTrue = &rule.Guard{ID: "mask-all-true", Kind: rule.Correctness,
		Needs: "The mask is a constant with every lane true.",
		Why:   "The scalar load always runs, even where a mask of no lanes would have kept a bad pointer from being read."}
	elementFitsXLEN = &rule.Guard{ID: "element-fits-xlen", Kind: rule.Profitability,
		Needs: "An element is no wider than an integer register.",
		Why:   "The splat of a wider one is lowered to this very load again."}
	evlNonZero = &rule.Guard{ID: "evl-non-zero", Kind: rule.Correctness,
		Needs: "LLVM can prove that the length is not zero.",
		Why:   "With length 0 the call reads nothing, so its pointer need not be valid."}
)

func decideZeroStrideLoad(try *rule.Attempt, c *candidate) {
	address := c.Operand(0)
	stride := c.Operand(1)
	mask := c.Operand(2)
	length := c.Operand(3)
	if !try.Relevant(strideZero, ir.IsZero(stride)) {
		return
	}
	try.Require(maskAllTrue, allTrue(mask))
	try.Require(elementFitsXLEN, fitsRegister(c.Ty.Elem, c.function.Subtarget.PointerBits()))
	try.Require(evlNonZero, c.nonZeroLength(length))
	try.Apply(fmt.Sprintf("Every lane of %s reads the same %s at %s, so it is loaded once and splatted.", c, c.Ty.Elem, address), func() {
		b := ir.InsertBefore(c.Instr)
		splat := b.Splat(c.Ty, b.Load(c.Ty.Elem, address))
		c.ReplaceWith(merge(b, mask, splat, ir.Poison(c.Ty), length))
	})
}

func merge(b ir.Builder, mask, onTrue, onFalse, length ir.Value) ir.Value {
	return b.Intrinsic(onTrue.Type(), "vp.merge", []*ir.Type{onTrue.Type()}, mask, onTrue, onFalse, length)
}

func allTrue(mask ir.Value) rule.Finding {
	isTrue := func(lane ir.Value) bool { return ir.IntValue(lane) != nil && !ir.IsZero(lane) }
	if ir.EveryLane(mask, isTrue) {
		return rule.Holds("The mask is true in every lane.")
	}
	if ir.Lanes(mask) == nil {
		return rule.Fails("The mask %s is %s, so it may switch every lane off.", mask, describe(mask)).At(facts.KeyOf(mask)).
			Try("if the address is always valid, load with the mask splat (i1 true).")
	}
	for i, lane := range ir.Lanes(mask) {
		if !isTrue(lane) && !ir.IsConst(lane, ir.PoisonConst) {
			return rule.Fails("Lane %d of the mask is %s.", i, lane)
		}
	}
	return rule.Fails("The mask is poison in every lane, and true in none.")
}

func fitsRegister(element *ir.Type, xlen int) rule.Finding {
	if element.Kind == ir.PointerKind {
		return rule.Holds("A pointer fits a register.")
	}
	return holdsOrFails(element.Bits <= xlen, "Each %s has %d bits, which a %d-bit register holds.",
		"Each %s has %d bits, more than a %d-bit register holds.", element, element.Bits, xlen)
}

func (c *candidate) nonZeroLength(length ir.Value) rule.Finding {
	if ir.IntValue(length) != nil {
		return holdsOrFails(!ir.IsZero(length), "The length is the constant %s.", "The length is %s, so the call reads nothing.", length)
	}
	if ir.Definition(length) == nil && ir.IsConstant(length) {
		return rule.Fails("The length is %s, which may stand for 0.", length)
	}
	proof := c.prover.NonZero(length, c.Instr)
	switch {
	case proof.Holds:
		return rule.Holds("The length %s.", proof.Text).At(proof.At).Because(proof.Children...)
	case proof.Unmodelled != nil:
		return unmodelledFinding("the length "+length.String()+" is not zero", proof.Unmodelled)
	}
	remark, lines := "No branch above the call rules 0 out.", []trace.Key{proof.At}
	if in, why := proof.IgnoredEvidence(); in != nil {
		remark = why
		lines = append(lines, in.Key)
	}
	return rule.Fails("The length %s. %s", proof.Text, remark).At(lines...).Because(proof.Children...).
		Try("enter the call's block by a branch on icmp ne i32 %s, 0.", length)
}
