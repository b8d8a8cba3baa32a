package rvv

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

var passthruUndefined = &rule.Guard{ID: "passthru-undefined", Kind: rule.Correctness,
	Needs:     "The move's passthru is $noreg.",
	Why:       "The tail would come from the source, where the move takes it from the passthru.",
	Otherwise: "{} takes its tail from a passthru, so the move is more than a copy."}

var vmvUndefPassthru = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vmv-undef-passthru",
		Models:    "RISCVVectorPeephole::foldUndefPassthruVMV_V_V",
		Summary:   "Removes a vmv.v.v that has no passthru.",
		Candidate: "every vmv.v.v",
		Effect:    "The move's readers read its source. If the source's tail is of no other use, its producer becomes tail agnostic.",
		Guards:    []*rule.Guard{passthruUndefined},
	},
	looksAt:  instr.isMove,
	attempts: once(removeMove),
}

func removeMove(try *rule.Attempt, move instr) {
	if !try.Relevant(passthruUndefined, move.passthru() == nil) {
		return
	}
	source := move.reg(sourceOperand)
	if source == nil {
		try.GiveUp("The move's source is $noreg, which " + rule.Release + " does not expect here.")
		return
	}
	producer, ok := producerOf(try, source)
	freesTail := ok && tailIsUnread(producer, move)
	effect := fmt.Sprintf("The move adds nothing to %s, so what read %s now reads %s.", source, move.result(), source)
	if freesTail {
		effect += fmt.Sprintf(" %s becomes tail agnostic.", vector.Capitalize(producer.String()))
	}
	try.Apply(effect, func() {
		if freesTail {
			producer.Set(producer.vector().Policy, policyOperand(producer.policy()|mir.TailAgnostic))
		}
		constrainLike(move.Block.Function.Target, source, move.result())
		move.result().Rename(source)
		source.ClearKills()
		move.Erase()
	})
}

// tailIsUnread reports whether p keeps a tail that nothing reads.
func tailIsUnread(producer, move instr) bool {
	return producer.hasVL() && producer.hasPolicy() && producer.policy()&mir.TailAgnostic == 0 && !producer.Is(target.SideEffects) &&
		move.reg(sourceOperand).Uses() == 1 && producer.resultWidth() == move.sew() && vector.AtMost(move.vl(), producer.vl())
}
