package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

var mulReduceScalable = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.mul-reduce-scalable",
		Models:    "RISCVCodeGenPrepare::expandMulReduction",
		Summary:   "Multiplies the registers of a scalable product reduction together first, so that only one is left to reduce.",
		Candidate: "every call of llvm.vector.reduce.mul on a scalable vector",
		Effect: "The vector is cut into registers, which a tree of muls joins. " +
			"If VLEN is known exactly, it is reduced as a fixed vector instead.",
		Guards: []*rule.Guard{hasVector, widerThanM1, piecesPowerOfTwo},
		Next:   true,
	},
	looksAt: func(in *ir.Instr) bool { return isProduct(in) && in.Operand(0).Type().Scalable },
	decide:  decideScalableProduct,
}

var piecesPowerOfTwo = &rule.Guard{ID: "pieces-power-of-two", Kind: rule.Limitation,
	Needs: "The number of registers is a power of two.",
	Why:   "They are multiplied in pairs, round after round."}

// blockBits is the size of a register at a vscale of 1.
const blockBits = 64

func decideScalableProduct(try *rule.Attempt, c *candidate) {
	vector, sub := c.Operand(0), c.function.Subtarget
	if !try.Need(hasVector, c.hasVectorFinding()) {
		return
	}
	if sub.MinVLEN == sub.MaxVLEN {
		fixLength(try, c, sub.MinVLEN)
		return
	}
	t := vector.Type()
	perRegister, ok := spansRegisters(try, vector, blockBits)
	if !ok {
		return
	}
	pieces := t.Len / perRegister
	if !try.Need(piecesPowerOfTwo, holdsOrFails(isPowerOfTwo(pieces), "%s fills %d registers, which pair off.",
		"%s fills %d registers, which do not pair off down to one.", vector, pieces)) {
		return
	}
	if t.Len%perRegister != 0 {
		try.GiveUp(fmt.Sprintf("%s does not fill whole registers. LLVM has no guard for that, and would lose the last lanes of %s.",
			t, vector))
	}
	try.Apply(fmt.Sprintf("The %d registers of %s are multiplied in pairs, and only the last is reduced.", pieces, vector), func() {
		c.reduceInstead(productTree(ir.InsertBefore(c.Instr), vector, perRegister))
	})
}

func fixLength(try *rule.Attempt, c *candidate, vlen int) {
	const maxLanes = 1 << 16
	vector := c.Operand(0)
	lanes := vector.Type().Len * (vlen / blockBits)
	if lanes < 1 || lanes > maxLanes {
		try.GiveUp(fmt.Sprintf("At a VLEN of %d, %s has %d lanes, and foldstep follows 1 to %d.", vlen, vector, lanes, maxLanes))
	}
	try.Apply(fmt.Sprintf("VLEN is exactly %d, so %s is reduced as a fixed vector of %d lanes.", vlen, vector, lanes), func() {
		c.revisit = c.reduceInstead(ir.InsertBefore(c.Instr).Subvector(ir.VectorType(lanes, c.Ty, false), vector, 0))
	})
}
