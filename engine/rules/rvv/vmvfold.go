package rvv

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	movedSingleUse = &rule.Guard{ID: "src-single-use", Kind: rule.Correctness,
		Needs: "Only the move reads its source.",
		Why:   "Another reader would get the move's tail."}
	movedNoSideEffects = &rule.Guard{ID: "no-side-effects", Kind: rule.Limitation,
		Needs: trueNoSideEffects.Needs,
		Why:   "LLVM leaves such instructions as they are."}
	movedSameBlock = &rule.Guard{ID: "src-same-block", Kind: rule.Limitation,
		Needs: "The source is computed in the move's block.",
		Why:   trueSameBlock.Why}
	movedHasPassthru = &rule.Guard{ID: "src-has-passthru", Kind: rule.Limitation,
		Needs: "The producer has a passthru operand.",
		Why:   "It would have no way to take over the move's tail."}
	movedHasVL = &rule.Guard{ID: "src-has-vl", Kind: rule.Correctness,
		Needs: shortenedHasVL.Needs,
		Why:   "Without a VL, a tied operand is no source for a tail."}
	movedSameEEW = &rule.Guard{ID: "same-eew", Kind: rule.Correctness,
		Needs: "The producer writes elements as wide as the move reads.",
		Why:   "The two tails would start at different bytes."}
	movedPassthruCompatible = &rule.Guard{ID: "src-passthru-compatible", Kind: rule.Correctness,
		Needs: "The producer's passthru is undefined or the move's, or can be swapped for it.",
		Why:   "The producer would lose the source of its other lanes, and a multiply-add one of its inputs."}
	vlWithin = &rule.Guard{ID: "vl-within", Kind: rule.Correctness,
		Needs: "The producer's VL is known to be at most the move's.",
		Why:   "The producer would compute lanes that the move takes from its passthru."}
	passthruAvailable = &rule.Guard{ID: "passthru-available", Kind: rule.Correctness,
		Needs: "The move's passthru is ready before the producer, or the producer can move below it.",
		Why:   "The producer would read the passthru too early, or memory or frm too late."}
)

var vmvFold = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vmv-fold",
		Models:    "RISCVVectorPeephole::foldVMV_V_V",
		Summary:   "Folds a vmv.v.v into the instruction that computes its source, as a passthru.",
		Candidate: "every vmv.v.v that has a passthru",
		Effect:    "The producer takes the move's passthru and keeps its tail. The move goes, and its readers read the producer's result.",
		Guards: []*rule.Guard{
			movedSingleUse, movedNoSideEffects, movedSameBlock, movedHasPassthru, movedHasVL, movedSameEEW,
			movedPassthruCompatible, vlWithin, passthruAvailable,
		},
	},
	looksAt:  instr.isMove,
	attempts: once(foldMove),
}

func foldMove(try *rule.Attempt, move instr) {
	source, passthru := move.reg(sourceOperand), move.passthru()
	if source.Def() == nil {
		try.Need(movedSingleUse, undefinedValue(source, move))
		return
	}
	try.Require(movedSingleUse, soleUse(source, move))
	producer, ok := producerOf(try, source)
	if !ok {
		return
	}
	try.Require(movedNoSideEffects, noSideEffects(producer))
	hint := passthruHint(producer, move)
	try.Require(movedSameBlock, withHints(sameBlock(producer, move), hint))
	if !try.Need(movedHasPassthru, hasPassthru(producer)) || !try.Need(movedHasVL, hasLength(producer)) {
		return
	}
	try.Require(movedSameEEW, sameWidth(producer, move))
	commutation, compatible := passthruCanBe(producer, producer.passthru(), passthru, "the move's passthru")
	try.Require(movedPassthruCompatible, compatible)
	try.Require(vlWithin, withHints(vlAtMost(producer, move), "give both the same VL"))
	motion := motionFor(producer, "the passthru", move.Operands[passthruOperand])
	try.Require(passthruAvailable, motion.possible(move, hint))
	effect := fmt.Sprintf("%s takes its tail from %s itself, so the move is not needed.%s",
		vector.Capitalize(producer.String()), passthru, motion.effect())
	try.Apply(effect, func() {
		motion.apply()
		commutation.apply(producer)
		absorbMove(producer, move)
	})
}

func hasPassthru(producer instr) rule.Finding {
	if passthruAt(producer.Desc) >= 0 {
		return rule.Holds("%s has a passthru operand.", vector.Capitalize(producer.String())).At(producer.Key)
	}
	return rule.Fails("%s comes from %s, which has no passthru to take the tail from.", producer.Name(), producer).At(producer.Key)
}

func absorbMove(producer, move instr) {
	if at := passthruAt(producer.Desc); producer.passthru() != move.passthru() {
		producer.SetRegister(at, move.passthru())
		producer.constrainOperand(at)
	}
	if producer.hasPolicy() {
		var policy int64
		if vector.AtMost(move.vl(), producer.vl()) {
			policy = move.policy() & mir.TailAgnostic
		}
		if policy != producer.policy() {
			producer.Set(producer.vector().Policy, policyOperand(policy))
		}
	}
	constrainLike(producer.Block.Function.Target, producer.result(), move.result())
	move.result().Rename(producer.result())
	move.Erase()
}
