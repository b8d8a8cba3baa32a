package rvv

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var mergeAllOnes = &rule.Guard{ID: "mask-all-ones", Kind: rule.Correctness,
	Needs:     unmaskAllOnes.Needs,
	Why:       "Lanes that are switched off would get the true value.",
	Otherwise: unmaskAllOnes.Otherwise}

var vmergeAllOnes = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vmerge-all-ones",
		Models:    "RISCVVectorPeephole::convertAllOnesVMergeToVMv",
		Summary:   "Turns a vmerge whose mask is all ones into a move of the true value.",
		Candidate: vmergeToMask.Candidate,
		Effect:    "The merge becomes a vmv.v.v, and loses its false value and mask.",
		Guards:    []*rule.Guard{mergeAllOnes},
	},
	looksAt: instr.isMerge,
	attempts: once(func(try *rule.Attempt, merge instr) {
		if try.Relevant(mergeAllOnes, allOnesDef(merge.maskValue()) != nil) {
			effect := fmt.Sprintf("%s has every lane on, so the merge only ever picks %s, and becomes a move.",
				merge.mask(), merge.reg(trueOperand))
			try.Apply(effect, merge.becomeMove)
		}
	}),
}

// becomeMove turns a merge into a move of its true value.
func (in instr) becomeMove() {
	in.Edit(func() {
		kept := []mir.Operand{in.Operands[resultOperand], in.Operands[passthruOperand],
			in.Operands[trueOperand], in.vl(), in.Operands[in.vector().SEW]}
		in.Operands = slices.Concat(kept, []mir.Operand{policyOperand(0)}, in.Operands[len(in.Desc.Operands):])
		in.Opcode = strings.Replace(in.Opcode, "VMERGE_VVM", "VMV_V_V", 1)
	})
	widenClass(in.Block.Function.Target, in.result())
	widenClass(in.Block.Function.Target, in.passthru())
}
