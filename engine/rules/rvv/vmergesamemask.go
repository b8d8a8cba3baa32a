package rvv

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	trueMasked = &rule.Guard{ID: "true-masked", Kind: rule.Correctness,
		Needs: "The true value's producer is masked.",
		Why:   "It would have computed the inactive lanes, where the merge wants the false value."}
	sameMask = &rule.Guard{ID: "same-mask", Kind: rule.Correctness,
		Needs: "The producer and the merge have the same mask, or copies of it.",
		Why:   "A lane that is on in only one of the masks would get the wrong value."}
	vlCovered = &rule.Guard{ID: "vl-covered", Kind: rule.Correctness,
		Needs: "The merge's VL is known to be at most the producer's.",
		Why:   "Past the producer's VL is its tail, which does not have to hold the false value."}
	maskedPassthruCompatible = &rule.Guard{ID: "true-passthru-compatible", Kind: rule.Correctness,
		Needs: "The producer's passthru is undefined, or is the false value.",
		Why:   "The producer would lose the source of its tail."}
	maskedSingleUse = &rule.Guard{ID: "true-single-use", Kind: rule.Limitation,
		Needs: "If the producer's passthru has to change, only the merge reads its result.",
		Why:   "LLVM does not give a passthru to a value that others read."}
	falseAvailable = &rule.Guard{ID: "false-available", Kind: rule.Correctness,
		Needs: "If the producer's passthru has to change, the false value is ready before it, or the producer can move below that.",
		Why:   "The producer would read the false value too early, or memory or frm too late."}
)

var vmergeSameMask = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vmerge-same-mask",
		Models:    "RISCVVectorPeephole::convertSameMaskVMergeToVMv",
		Summary:   "Turns a vmerge into a move if its true value was computed under the same mask.",
		Candidate: vmergeToMask.Candidate,
		Effect:    "The producer takes the false value as its passthru, and the merge becomes a vmv.v.v.",
		Guards: []*rule.Guard{
			trueSameBlock, trueMasked, mergeSameEEW, sameMask, vlCovered, maskedPassthruCompatible, maskedSingleUse, falseAvailable,
		},
	},
	looksAt:  instr.isMerge,
	attempts: once(dropRepeatedMask),
}

func dropRepeatedMask(try *rule.Attempt, merge instr) {
	trueValue, falseValue := merge.reg(trueOperand), merge.reg(falseOperand)
	if trueValue.Def() == nil {
		try.Need(trueSameBlock, undefinedValue(trueValue, merge))
		try.Routine()
		return
	}
	producer, ok := producerOf(try, trueValue)
	if !ok {
		try.Routine() // rvv.vmerge-to-mask has said so
		return
	}
	hint := maskHint(producer, merge)
	// No hint may lead to a fold that LLVM gets wrong.
	safely := func(f rule.Finding) rule.Finding {
		if whyInactiveLanesLost(producer) != "" {
			f.Hint = ""
			return withHints(f, hint)
		}
		return f
	}
	try.Require(trueSameBlock, withHints(sameBlock(producer, merge), hint))
	if !try.Need(trueMasked, masked(producer)) {
		try.Routine()
		return
	}
	try.Require(mergeSameEEW, sameWidth(producer, merge))
	try.Require(sameMask, masksAgree(producer, merge))
	try.Require(vlCovered, safely(withHints(vlAtMost(merge, producer), "give both the same VL")))
	try.Require(maskedPassthruCompatible, inactiveLanesCanBe(producer, falseValue))
	effect := fmt.Sprintf("%s already leaves %s in the lanes that the mask switches off, so the merge becomes a move.",
		vector.Capitalize(producer.String()), falseValue)
	changes := producer.reg(passthruOperand) != falseValue
	motion := motionFor(producer, "the false value", merge.Operands[falseOperand])
	if changes {
		try.Require(maskedSingleUse, safely(soleUse(trueValue, merge)))
		try.Require(falseAvailable, safely(motion.possible(merge, hint)))
		effect = fmt.Sprintf("%s takes %s as its passthru, so the merge becomes a move.%s",
			vector.Capitalize(producer.String()), falseValue, motion.effect())
	}
	if why := whyInactiveLanesLost(producer); try.Unopposed() && falseValue != nil && why != "" {
		try.Note(fmt.Sprintf(rule.Release+" is wrong here: %s is %s, so it does not have to leave %s in its inactive lanes.",
			producer, why, falseValue))
	}
	try.Apply(effect, func() {
		if at := passthruAt(producer.Desc); changes && at >= 0 {
			motion.apply()
			producer.SetRegister(at, falseValue)
			producer.constrainOperand(at)
		}
		merge.becomeMove()
	})
}

func masked(producer instr) rule.Finding {
	if producer.isMasked() {
		return rule.Holds("%s is masked.", vector.Capitalize(producer.String())).At(producer.Key)
	}
	return rule.Fails("The true value %s comes from %s, which has no mask.", producer.Name(), producer).At(producer.Key)
}

func masksAgree(producer, merge instr) rule.Finding {
	own, merges := producer.maskValue(), merge.maskValue()
	if copySource(own) == copySource(merges) {
		return rule.Holds("Both masks are %s.", copySource(own)).At(producer.Key)
	}
	return rule.Fails("%s runs under %s, and the merge under %s.",
		vector.Capitalize(producer.String()), describeCopy(own), describeCopy(merges)).At(producer.Key)
}

// inactiveLanesCanBe looks at operand 1, as LLVM does, even where that is not the passthru.
func inactiveLanesCanBe(producer instr, falseValue *mir.Register) rule.Finding {
	switch has := producer.reg(passthruOperand); {
	case has == nil || has == falseValue:
		return rule.Holds("The passthru of %s is %s.", producer, has).At(producer.Key)
	case producer.Desc.Results > 1:
		return rule.Fails("LLVM takes %s, the second result of %s, for its passthru.", has, producer).At(producer.Key)
	default:
		f := rule.Fails("%s takes its inactive lanes from %s, and the merge takes them from %s.",
			vector.Capitalize(producer.String()), has, falseValue).At(producer.Key)
		if producer.computesFromPassthru() {
			return f
		}
		return f.Try("make %s the passthru of the %s (in C, the vd of its _mu intrinsic).", falseValue, producer.mnemonic())
	}
}

// whyInactiveLanesLost is empty if p keeps its inactive lanes. That LLVM never asks is a defect.
func whyInactiveLanesLost(producer instr) string {
	switch {
	case producer.vector().DependsOnVL && producer.vector().DependsOnMask && len(readWithinVL(producer)) > 0:
		return "a reduction"
	case producer.hasPolicy() && producer.policy()&mir.MaskAgnostic != 0:
		return "mask agnostic"
	}
	return ""
}
