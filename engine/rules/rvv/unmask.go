package rvv

import (
	"fmt"
	"slices"

	"foldstep/engine/rule"
)

var unmaskAllOnes = &rule.Guard{ID: "mask-all-ones", Kind: rule.Correctness,
	Needs:     "The mask comes from a vmset.",
	Why:       "Lanes that are switched off would be computed, loaded or stored.",
	Otherwise: "The mask of {} does not come from a vmset, so some lanes may be off."}

var unmask = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.unmask",
		Models:    "RISCVVectorPeephole::convertToUnmasked",
		Summary:   "Drops a mask that is all ones.",
		Candidate: "every masked instruction that has an unmasked form",
		Effect:    "The instruction becomes its unmasked form, and its result may use v0 again.",
		Guards:    []*rule.Guard{unmaskAllOnes},
	},
	looksAt:  instr.isMasked,
	attempts: once(dropMask),
}

func dropMask(try *rule.Attempt, in instr) {
	if !try.Relevant(unmaskAllOnes, allOnesDef(in.maskValue()) != nil) {
		return
	}
	try.Apply(fmt.Sprintf("%s has every lane on, so %s needs no mask.", in.mask(), in), func() {
		table, unmasked := in.Block.Function.Target, in.opcode(in.vector().Unmasked)
		drop := func(operand int) { in.Operands = slices.Delete(in.Operands, operand, operand+1) }
		in.Edit(func() {
			// Last operand first, so that the indices hold.
			if in.hasPolicy() && unmasked.Vector.Policy < 0 {
				drop(in.vector().Policy)
			}
			drop(in.vector().Mask)
			if passthruAt(in.Desc) >= 0 && passthruAt(unmasked) < 0 {
				drop(passthruAt(in.Desc))
			}
			in.Opcode = unmasked.Name
		})
		widenClass(table, in.reg(0))
		widenClass(table, in.passthru())
	})
}
