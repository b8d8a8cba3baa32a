package cgp

import (
	"fmt"
	"math"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
)

var andMask = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.and-mask",
		Models:    "RISCVCodeGenPrepare::visitAnd",
		Summary:   "Fills the top half of an and's 32-bit mask with ones, so that it fits the immediate of andi.",
		Candidate: "every and",
		Effect:    "The mask C becomes C - 2^32, a number from -2048 to -1.",
		Guards: []*rule.Guard{
			targetRV64, typeI64, lhsZextNNeg, sourceI32, rhsConstant, maskFitsU32, maskNotSimm12, maskBecomesSimm12,
		},
	},
	looksAt: func(in *ir.Instr) bool { return in.Op == ir.And },
	decide:  decideAndMask,
}

var (
	targetRV64 = &rule.Guard{ID: "target-rv64", Kind: rule.Profitability,
		Needs:     "The target is RV64.",
		Why:       "On RV32 an i64 is split in two, and each half gets a mask of its own.",
		Otherwise: "The mask of {} is only re-encoded on RV64."}
	typeI64 = &rule.Guard{ID: "type-i64", Kind: rule.Limitation,
		Needs:     "The and is of type i64.",
		Why:       "Only a mask that fills a whole register has a top half to choose.",
		Otherwise: "{} is no i64."}
	lhsZextNNeg = &rule.Guard{ID: "lhs-zext-nneg", Kind: rule.Correctness,
		Needs:     "The first operand is a zext nneg.",
		Why:       "The new mask lets the top bits through, and this flag is the only proof that LLVM takes of their being zero.",
		Otherwise: "The first operand of {} is no zext nneg."}
	sourceI32 = &rule.Guard{ID: "source-i32", Kind: rule.Correctness,
		Needs:     "The zext extends an i32.",
		Why:       "A wider source has bits above 31, which the new mask would no longer clear.",
		Otherwise: "The first operand of {} is not extended from an i32."}
	rhsConstant = &rule.Guard{ID: "rhs-constant", Kind: rule.Limitation,
		Needs:     "The second operand is a constant.",
		Why:       "Only a constant can become an immediate.",
		Otherwise: "The mask of {} is no constant."}
	maskFitsU32 = &rule.Guard{ID: "mask-fits-u32", Kind: rule.Limitation,
		Needs:     "The top 32 bits of the mask are zero.",
		Why:       "LLVM considers no other masks.",
		Otherwise: "The mask of {} has bits set above bit 31."}
	maskNotSimm12 = &rule.Guard{ID: "mask-not-simm12", Kind: rule.Profitability,
		Needs:     "The mask is above 2047.",
		Why:       "A smaller one fits andi as it is.",
		Otherwise: "The mask of {} fits andi already."}
	maskBecomesSimm12 = &rule.Guard{ID: "mask-becomes-simm12", Kind: rule.Profitability,
		Needs:     "Read as a signed i32, the mask lies between -2048 and -1.",
		Why:       "Any other mask would need a register after the change too.",
		Otherwise: "The mask of {} would not fit andi with its top half filled either."}
)

// The range of andi's immediate.
const leastImmediate, greatestImmediate = -2048, 2047

func decideAndMask(try *rule.Attempt, c *candidate) {
	lhs, rhs := c.Operand(0), c.Operand(1)
	nearMatch := c.Ty.IsInt(64) && (extendsUnderWideMask(lhs, rhs) || extendsUnderWideMask(rhs, lhs))
	check := prefilter{try, c.Name, nearMatch}

	rv64 := c.function.Subtarget.PointerBits() == 64
	targetFinding := func() rule.Finding {
		return holdsOrFails(rv64, "The target is RV64, where %s is one register.",
			"The target is RV32, where %s is split in two anyway.", c)
	}
	if !check.require(targetRV64, rv64, targetFinding) {
		return
	}
	if !check.need(typeI64, c.Ty.IsInt(64), func() rule.Finding { return rule.Holds("%s is an i64.", c) }) {
		return
	}
	zext := ir.As(lhs, ir.ZExt)
	if !check.require(lhsZextNNeg, zext != nil && zext.Flags.Has(ir.NNeg), func() rule.Finding { return nonNegativeExtension(lhs) }) {
		return
	}
	if zext != nil && !check.require(sourceI32, zext.Operand(0).Type().IsInt(32), func() rule.Finding { return extendsI32(zext) }) {
		return
	}
	mask := ir.IntValue(rhs)
	constantFinding := func() rule.Finding {
		return holdsOrFails(mask != nil, "The mask is the constant %s.", "The second operand, %s, is no constant.", rhs)
	}
	if check.need(rhsConstant, mask != nil, constantFinding) {
		refillMask(check, c, mask.Uint64())
	}
}

func extendsI32(zext *ir.Instr) rule.Finding {
	from := zext.Operand(0).Type()
	return holdsOrFails(from.IsInt(32), "%s extends an %s.", "%s extends an %s, and only an i32 is accepted.", zext, from).At(zext.Key)
}

// refillMask checks the guards on the mask itself, and sets its top 32 bits.
func refillMask(check prefilter, c *candidate, mask uint64) {
	has32Bits := func() rule.Finding { return rule.Holds("The mask, %#x, has 32 bits.", mask) }
	if !check.require(maskFitsU32, mask <= math.MaxUint32, has32Bits) {
		return
	}
	tooLarge := func() rule.Finding { return rule.Holds("%#x does not fit the 12 bits of andi.", mask) }
	if !check.require(maskNotSimm12, mask > greatestImmediate, tooLarge) {
		return
	}
	filled := int64(int32(mask))
	fits := filled >= leastImmediate && filled < 0
	fitsWhenFilled := func() rule.Finding {
		return holdsOrFails(fits, "With its top half filled, %#x is %d, which andi takes.",
			"With its top half filled, %#x is %d, and andi takes nothing below -2048.", mask, filled)
	}
	if !check.require(maskBecomesSimm12, fits, fitsWhenFilled) {
		return
	}
	check.Apply(fmt.Sprintf("The mask %#x becomes %d, which fits andi and needs no register.", mask, filled), func() {
		c.Operands[1].Set(ir.Int(c.Ty, filled))
	})
}

// extendsUnderWideMask reports whether an and is near enough to the pattern for its refusal to be of interest.
func extendsUnderWideMask(value, mask ir.Value) bool {
	in, isInstr := value.(*ir.Instr)
	constant := ir.IntValue(mask)
	return isInstr && (in.Op == ir.ZExt || in.Op == ir.SExt) && constant != nil && constant.BitLen() == 32
}

func nonNegativeExtension(lhs ir.Value) rule.Finding {
	zext := ir.As(lhs, ir.ZExt)
	switch {
	case ir.IsConstant(lhs):
		return rule.Fails("The first operand is the constant %s, and LLVM does not swap the operands.", lhs).
			Try("write the constant second, as instcombine would.")
	case zext == nil:
		return rule.Fails("%s is %s, not a zext nneg, so its top bits may be set.", lhs, describe(lhs)).At(facts.KeyOf(lhs)).
			Try("if its source is never negative, extend it with zext nneg.")
	case !zext.Flags.Has(ir.NNeg):
		return rule.Fails("%s is a zext without nneg, and LLVM takes no other proof that %s is not negative.", zext, zext.Operand(0)).
			At(zext.Key).Try("if %s is never negative, write zext nneg.", zext.Operand(0))
	}
	return rule.Holds("%s is a zext nneg of %s.", zext, zext.Operand(0)).At(zext.Key)
}
