package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

var mulReduceFixed = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.mul-reduce-fixed",
		Models:    "RISCVCodeGenPrepare::expandMulReduction",
		Summary:   "Narrows a fixed product reduction to one register first, which saves registers and vsetvli instructions.",
		Candidate: "every call of llvm.vector.reduce.mul on a fixed vector",
		Effect: "With an exact VLEN and up to eight registers, a tree of muls joins the registers. " +
			"Otherwise the upper half is multiplied into the lower, again and again.",
		Guards: []*rule.Guard{hasVector, lanesPowerOfTwo, widerThanM1},
		Next:   true,
	},
	looksAt: func(in *ir.Instr) bool { return isProduct(in) && !in.Operand(0).Type().Scalable },
	decide:  decideFixedProduct,
}

var lanesPowerOfTwo = &rule.Guard{ID: "lanes-power-of-two", Kind: rule.Limitation,
	Needs: "The number of lanes is a power of two.",
	Why:   "The vector is halved again and again."}

// maxLMUL is the most registers that one vector value can occupy.
const maxLMUL = 8

func decideFixedProduct(try *rule.Attempt, c *candidate) {
	vector, sub := c.Operand(0), c.function.Subtarget
	lanes := vector.Type().Len
	halves := holdsOrFails(isPowerOfTwo(lanes), "%s has %d lanes.",
		"%s has %d lanes, which cannot be halved down to one register.", vector, lanes)
	if !try.Need(hasVector, c.hasVectorFinding()) || !try.Need(lanesPowerOfTwo, withHint(halves, "pad the vector with ones.")) {
		return
	}
	perRegister, ok := spansRegisters(try, vector, sub.MinVLEN)
	if !ok {
		return
	}
	b := ir.InsertBefore(c.Instr)
	if sub.MinVLEN == sub.MaxVLEN && lanes <= maxLMUL*perRegister {
		try.Apply(fmt.Sprintf("VLEN is exactly %d, so the %d registers of %s are multiplied in pairs, and only the last is reduced.",
			sub.MinVLEN, lanes/perRegister, vector), func() { c.reduceInstead(productTree(b, vector, perRegister)) })
		return
	}
	try.Apply(fmt.Sprintf("%s is folded in half until its %d lanes are down to the %d of one register, which is then reduced.",
		vector, lanes, perRegister), func() {
		for live := lanes; live > perRegister; live /= 2 {
			vector = b.Named("bin.rdx").Mul(vector, b.Named("rdx.shuf").SlideDown(vector, live/2))
		}
		c.reduceInstead(b.Named("rdx.sub").Subvector(ir.VectorType(perRegister, c.Ty, false), vector, 0))
	})
}
