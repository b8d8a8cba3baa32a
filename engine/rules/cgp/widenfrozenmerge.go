package cgp

import (
	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

var widenFrozenMerge = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.widen-frozen-merge",
		Models:    "RISCVCodeGenPrepare::visitFreezeInst",
		Summary:   "Carries a loop's i1 vp.merge in bytes where a freeze stands between the merge and its phi.",
		Candidate: "every freeze of a call of llvm.vp.merge",
		Effect:    "An i8 phi, merge and freeze replace the i1 ones, and a trunc gives the users their i1 lanes.",
		Guards:    widenGuards,
		Next:      true,
	},
	looksAt: func(in *ir.Instr) bool { return frozenMerge(in) != nil },
	decide:  func(try *rule.Attempt, c *candidate) { decideWidening(try, c.Instr, frozenMerge(c.Instr)) },
}

// frozenMerge is the merge that an instruction freezes, or nil.
func frozenMerge(in *ir.Instr) *ir.Instr {
	if in.Op != ir.Freeze {
		return nil
	}
	return ir.AsIntrinsic(in.Operand(0), "vp.merge")
}
