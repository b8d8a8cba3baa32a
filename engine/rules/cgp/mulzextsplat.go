package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
)

var mulZextSplat = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.mul-zext-splat",
		Models:    "RISCVCodeGenPrepare::visitMul",
		Summary:   "Narrows a splat from another block and extends it beside its mul, so that selection finds the widening multiply.",
		Candidate: "every mul",
		Effect:    "The scalar is truncated and splatted where the old splat stood, and a zext of that stands above the mul.",
		Guards: []*rule.Guard{
			hasVector, splatsNotSunk, operandZext, otherIsSplat, splatOneUse, zextSameBlock,
			widthDoubles, elementLegal, hasVectorI64, splatOtherBlock, scalarFitsNarrow,
		},
		Next: true,
	},
	looksAt: func(in *ir.Instr) bool { return in.Op == ir.Mul },
	decide:  decideMulZextSplat,
}

var (
	splatsNotSunk = &rule.Guard{ID: "splats-not-sunk", Kind: rule.Profitability,
		Needs:     "The target is tuned with no-sink-splat-operands.",
		Why:       "Otherwise a later pass moves the splat beside the mul, where selection sees it.",
		Otherwise: "This target moves splats beside their users, so {} needs no help."}
	operandZext = &rule.Guard{ID: "operand-zext", Kind: rule.Limitation,
		Needs:     "One operand is a zext.",
		Why:       "Signed and mixed widening multiplies are not handled.",
		Otherwise: "Neither operand of {} is a zext."}
	otherIsSplat = &rule.Guard{ID: "other-is-splat", Kind: rule.Limitation,
		Needs:     "The other operand is a shuffle that spreads a scalar from lane 0.",
		Why:       "The scalar itself is what gets narrowed.",
		Otherwise: "The other operand of {} is no splat of a scalar."}
	splatOneUse = &rule.Guard{ID: "splat-one-use", Kind: rule.Correctness,
		Needs: "The mul has the only use of the splat.",
		Why:   "The splat is erased, and its replacement stands only above the mul."}
	zextSameBlock = &rule.Guard{ID: "zext-same-block", Kind: rule.Profitability,
		Needs: "The zext is in the block of the mul.",
		Why:   "Selection sees one block at a time, and needs both extensions."}
	widthDoubles = &rule.Guard{ID: "width-doubles", Kind: rule.Limitation,
		Needs: "The zext doubles the width of the elements.",
		Why:   "That is the only widening that the instruction does."}
	elementLegal = &rule.Guard{ID: "element-legal", Kind: rule.Profitability,
		Needs: "The product has elements of 16, 32 or 64 bits.",
		Why:   "There is no other widening multiply."}
	hasVectorI64 = &rule.Guard{ID: "has-vector-i64", Kind: rule.Profitability,
		Needs: "For a product of 64 bits, the target has zve64x.",
		Why:   "Without it no vector instruction has such elements."}
	splatOtherBlock = &rule.Guard{ID: "splat-other-block", Kind: rule.Profitability,
		Needs: "The splat is not in the block of the mul.",
		Why:   "Within one block selection narrows the splat by itself."}
	scalarFitsNarrow = &rule.Guard{ID: "scalar-fits-narrow", Kind: rule.Correctness,
		Needs: "The upper half of the scalar is known to be zero.",
		Why:   "The trunc would drop bits that the product depends on."}
)

func decideMulZextSplat(try *rule.Attempt, c *candidate) {
	extended, other := c.Operand(0), c.Operand(1)
	if ir.As(other, ir.ZExt) != nil || ir.As(other, ir.SExt) != nil && ir.As(extended, ir.ZExt) == nil {
		extended, other = other, extended
	}
	zext := ir.As(extended, ir.ZExt)
	splat := ir.As(other, ir.ShuffleVector)
	nearMatch := splat != nil && (zext != nil || ir.As(extended, ir.SExt) != nil)
	check := prefilter{try, c.Name, nearMatch}

	if !check.require(hasVector, c.function.Subtarget.Has("zve32x"), c.hasVectorFinding) {
		return
	}
	keepsSplats := c.function.Subtarget.Has("no-sink-splat-operands")
	sinkFinding := func() rule.Finding {
		return holdsOrFails(keepsSplats, "This target leaves %s where it is.",
			"On this target a later pass moves %s beside the mul, so selection will see it anyway.", splat)
	}
	if !check.require(splatsNotSunk, keepsSplats, sinkFinding) {
		return
	}
	zextFinding := func() rule.Finding {
		return holdsOrFails(zext != nil, "%s is %s.", "%s is %s, and only a zext is handled.", extended, describe(extended)).
			At(facts.KeyOf(extended))
	}
	if !check.need(operandZext, zext != nil, zextFinding) {
		return
	}
	isSplat := ir.SplatOf(splat) != nil
	splatFinding := func() rule.Finding {
		return holdsOrFails(isSplat, "%s spreads a scalar over all lanes.",
			"%s is not a shuffle of lane 0 of an insertelement into lane 0.", splat).At(splat.Key)
	}
	if check.need(otherIsSplat, isSplat, splatFinding) {
		narrowSplat(try, c, zext, splat)
	}
}

func narrowSplat(try *rule.Attempt, c *candidate, zext, splat *ir.Instr) {
	narrow, scalar := zext.Operand(0).Type(), ir.SplatOf(splat)
	half, bits := narrow.Elem.Bits, c.Ty.Elem.Bits
	try.Require(splatOneUse, withHint(soleUse(splat, c.Instr), "give the mul a splat of its own."))
	try.Require(zextSameBlock, withHint(holdsOrFails(zext.Block == c.Block, "%[1]s is in %[2]s with the mul.",
		"%s is in %s, and the mul is in %s.", zext, zext.Block, c.Block), "extend in %s.", c.Block).At(zext.Key))
	try.Require(widthDoubles, holdsOrFails(bits == 2*half, "%s goes from %d to %d bits.",
		"%s goes from %d to %d bits, which is not double.", zext, half, bits).At(zext.Key))
	try.Require(elementLegal, holdsOrFails(bits == 16 || bits == 32 || bits == 64, "A widening multiply can give %d bits.",
		"No widening multiply gives %d bits.", bits))
	try.Require(hasVectorI64, holdsOrFails(bits != 64 ||
		c.function.Subtarget.Has("zve64x"), "Elements of %d bits need nothing that the target lacks.",
		"The target lacks zve64x, so it has no elements of %d bits.", bits))
	try.Require(splatOtherBlock, holdsOrFails(splat.Block != c.Block, "%s is in another block, %s.",
		"%s is in %s with the mul, where selection narrows it by itself.", splat, splat.Block).At(splat.Key))
	try.Require(scalarFitsNarrow, c.fitsIn(scalar, half))
	try.Apply(fmt.Sprintf("%s is splatted as %s and extended beside %s, which can now be a widening multiply.",
		scalar, narrow.Elem, c), func() {
		b := ir.InsertBefore(splat)
		splat.ReplaceWith(ir.InsertBefore(c.Instr).Resize(b.Splat(narrow, b.Resize(scalar, narrow.Elem)), c.Ty))
	})
}

func (c *candidate) fitsIn(scalar ir.Value, width int) rule.Finding {
	bits, unmodelled := c.prover.Bits(scalar)
	needed := bits.Max().BitLen()
	if needed > width && unmodelled != nil {
		return unmodelledFinding(fmt.Sprintf("%s fits in %d bits", scalar, width), unmodelled)
	}
	return withHint(holdsOrFails(needed <= width, "%s has at most %d bits, and the narrow splat holds %d.",
		"%s may have %d bits, and the narrow splat holds only %d.", scalar, needed, width),
		"make %s a zext from i%d, or mask it. Branches and assumptions do not count here.", scalar, width).At(facts.KeyOf(scalar))
}
