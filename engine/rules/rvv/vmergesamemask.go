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
	p, ok := producer(try, trueValue)
	if !ok {
		try.Routine() // rvv.vmerge-to-mask has said so
		return
	}
	byHand := maskByHand(p, merge)
	// No hint may lead to a fold that LLVM gets wrong.
	safely := func(f rule.Finding) rule.Finding {
		if whyLanesAreUnkept(p) != "" {
			f.Hint = ""
			return suggest(f, byHand)
		}
		return f
	}
	try.Require(trueSameBlock, suggest(sameBlock(p, merge), byHand))
	if !try.Need(trueMasked, masked(p)) {
		try.Routine()
		return
	}
	try.Require(mergeSameEEW, sameWidth(p, merge))
	try.Require(sameMask, masksAgree(p, merge))
	try.Require(vlCovered, safely(suggest(noLonger(merge, p), "give both the same VL")))
	try.Require(maskedPassthruCompatible, inactiveLanesCanBe(p, falseValue))
	effect := fmt.Sprintf("%s already leaves %s in the lanes that the mask switches off, so the merge becomes a move.", vector.Capitalize(p.String()), falseValue)
	changes := p.reg(passthruOperand) != falseValue
	sink := sinkingFor(p, "the false value", merge.Operands[falseOperand])
	if changes {
		try.Require(maskedSingleUse, safely(soleUse(trueValue, merge)))
		try.Require(falseAvailable, safely(sink.possible(merge, byHand)))
		effect = fmt.Sprintf("%s takes %s as its passthru, so the merge becomes a move.%s", vector.Capitalize(p.String()), falseValue, sink.effect())
	}
	if why := whyLanesAreUnkept(p); try.Unopposed() && falseValue != nil && why != "" {
		try.Note(fmt.Sprintf("LLVM 22.1 is wrong here: %s is %s, so it does not have to leave %s in its inactive lanes.", p, why, falseValue))
	}
	try.Apply(effect, func() {
		if at := passthruAt(p.Desc); changes && at >= 0 {
			sink.do()
			p.SetRegister(at, falseValue)
			p.constrainOperand(at)
		}
		merge.becomeMove()
	})
}

func masked(p instr) rule.Finding {
	if p.isMasked() {
		return rule.Holds("%s is masked.", vector.Capitalize(p.String())).At(p.Key)
	}
	return rule.Fails("The true value %s comes from %s, which has no mask.", p.Name(), p).At(p.Key)
}

func masksAgree(p, merge instr) rule.Finding {
	own, merges := p.maskValue(), merge.maskValue()
	if root(own) == root(merges) {
		return rule.Holds("Both masks are %s.", root(own)).At(p.Key)
	}
	return rule.Fails("%s runs under %s, and the merge under %s.", vector.Capitalize(p.String()), via(own), via(merges)).At(p.Key)
}

// inactiveLanesCanBe looks at operand 1, as LLVM does, even where that is not the passthru.
func inactiveLanesCanBe(p instr, falseValue *mir.Register) rule.Finding {
	switch has := p.reg(passthruOperand); {
	case has == nil || has == falseValue:
		return rule.Holds("The passthru of %s is %s.", p, has).At(p.Key)
	case p.Desc.Results > 1:
		return rule.Fails("LLVM takes %s, the second result of %s, for its passthru.", has, p).At(p.Key)
	default:
		f := rule.Fails("%s takes its inactive lanes from %s, and the merge takes them from %s.", vector.Capitalize(p.String()), has, falseValue).At(p.Key)
		if p.computesFromPassthru() {
			return f
		}
		return f.Try("make %s the passthru of the %s (in C, the vd of its _mu intrinsic).", falseValue, p.mnemonic())
	}
}

// whyLanesAreUnkept is empty if p keeps its inactive lanes. That LLVM never asks is a defect.
func whyLanesAreUnkept(p instr) string {
	switch {
	case p.vector().DependsOnVL && p.vector().DependsOnMask && len(readWithinVL(p)) > 0:
		return "a reduction"
	case p.hasPolicy() && p.policy()&mir.MaskAgnostic != 0:
		return "mask agnostic"
	}
	return ""
}
