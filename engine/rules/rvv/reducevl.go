package rvv

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	userVLLimited = &rule.Guard{ID: "user-vl-limited", Kind: rule.Profitability,
		Needs:     "The reader's VL is not VLMAX.",
		Why:       "No lane could be dropped.",
		Otherwise: "Every lane of {} is read here, so there is nothing to shorten."}
	shortenedSingleUse = &rule.Guard{ID: "src-single-use", Kind: rule.Correctness,
		Needs: "Nothing else reads the value.",
		Why:   "Another reader might want the lanes that are dropped."}
	shortenedNoSideEffects = &rule.Guard{ID: "no-side-effects", Kind: rule.Correctness,
		Needs: "The producer has no unmodelled side effects.",
		Why:   "The dropped lanes would no longer have them."}
	shortenedSameBlock = &rule.Guard{ID: "src-same-block", Kind: rule.Limitation,
		Needs: "The value is computed in the reader's block.",
		Why:   trueSameBlock.Why}
	shortenedSingleDef = &rule.Guard{ID: "src-single-def", Kind: rule.Correctness,
		Needs: "The producer writes nothing but the value.",
		Why:   "The dropped lanes also count towards vxsat, or towards the length that a fault-only-first load reports."}
	shortenedHasVL = &rule.Guard{ID: "src-has-vl", Kind: rule.Limitation,
		Needs: "The producer has a VL operand.",
		Why:   "There would be no length to change."}
	shortenedSameEEW = &rule.Guard{ID: "same-eew", Kind: rule.Correctness,
		Needs: "The producer writes elements as wide as the reader reads.",
		Why:   "The reader's VL would stand for another number of bytes in the producer."}
	shortenedVLIndependent = &rule.Guard{ID: "vl-independent", Kind: rule.Correctness,
		Needs: "The producer's lanes do not depend on its VL.",
		Why:   trueVLIndependent.Why}
	shortenedNoException = &rule.Guard{ID: "no-fp-exception", Kind: rule.Correctness,
		Needs:    trueNoException.Needs,
		Why:      "The dropped lanes would stop setting fflags.",
		Remedies: vector.IgnoreExceptions}
	vlDiffers = &rule.Guard{ID: "vl-differs", Kind: rule.Profitability,
		Needs: "The two VL operands differ.",
		Why:   "The rewrite would change nothing."}
	vlShrinks = &rule.Guard{ID: "vl-shrinks", Kind: rule.Correctness,
		Needs: "The reader's VL is known to be at most the producer's.",
		Why:   "The producer would write over its tail, or load memory that it did not touch."}
	vlAvailable = &rule.Guard{ID: "vl-available", Kind: rule.Correctness,
		Needs: "The reader's VL is ready before the producer, or the producer can move below it.",
		Why:   "The producer would read the length too early, or memory or frm too late."}
)

var reduceVL = peephole{
	Rule: &rule.Rule{
		ID:           "rvv.reduce-vl",
		SecondChance: "vlopt.shorten",
		Models:       "RISCVVectorPeephole::tryToReduceVL",
		Summary:      "Shortens an instruction to the lanes that its only reader reads.",
		Candidate:    "what a unit-stride store, a vmv.v.v, a reduction or a vmerge.vvm reads",
		Effect:       "The producer takes the reader's VL. Its passthru and policy stay.",
		Guards: []*rule.Guard{
			userVLLimited, shortenedSingleUse, shortenedNoSideEffects, shortenedSameBlock, shortenedSingleDef, shortenedHasVL,
			shortenedSameEEW, shortenedVLIndependent, shortenedNoException, vlDiffers, vlShrinks, vlAvailable,
		},
	},
	looksAt: func(in instr) bool { return len(readWithinVL(in)) > 0 },
	attempts: func(user instr, try try) {
		for _, operand := range readWithinVL(user) {
			r := user.reg(operand)
			try(r.String(), func(attempt *rule.Attempt) { shorten(attempt, r, user) })
		}
	},
}

// readWithinVL lists the operands of which LLVM knows that no lane past the VL is read.
func readWithinVL(in instr) []int {
	base := in.vector().Base
	switch {
	case slices.Contains([]string{"VSE8_V", "VSE16_V", "VSE32_V", "VSE64_V"}, base):
		return []int{0}
	case in.isMove(), strings.Contains(base, "RED") && strings.HasSuffix(base, "_VS"):
		return []int{sourceOperand}
	case in.isMerge():
		return []int{falseOperand, trueOperand}
	}
	return nil
}

func shorten(try *rule.Attempt, r *mir.Register, user instr) {
	if !try.Relevant(userVLLimited, !user.vl().IsImm(mir.VLMax)) {
		return
	}
	if r.Def() == nil {
		try.Need(shortenedSingleUse, undefinedValue(r, user))
		try.Routine()
		return
	}
	try.Require(shortenedSingleUse, soleUse(r, user))
	producer, ok := producerOf(try, r)
	if !ok {
		return
	}
	try.Require(shortenedNoSideEffects, noSideEffects(producer))
	hint := shortenHint(producer, user)
	try.Require(shortenedSameBlock, withHints(sameBlock(producer, user), hint))
	try.Require(shortenedSingleDef, oneResult(producer))
	if !try.Need(shortenedHasVL, hasLength(producer)) {
		try.Routine()
		return
	}
	try.Require(shortenedSameEEW, sameWidth(producer, user))
	try.Require(shortenedVLIndependent, lengthIndependent(producer))
	try.Require(shortenedNoException, vector.NoException(producer.Instr, producer.String()))
	if !try.Need(vlDiffers, differentLengths(producer, user)) {
		try.Routine()
		return
	}
	try.Require(vlShrinks, withHints(vlAtMost(user, producer), hint))
	vl := user.vl()
	motion := motionFor(producer, "the VL", vl)
	try.Require(vlAvailable, motion.possible(user, hint))
	effect := fmt.Sprintf("%s runs at VL %s instead of %s, since %s reads no more.%s",
		vector.Capitalize(producer.String()), vector.LengthName(vl), vector.LengthName(producer.vl()), user, motion.effect())
	try.Apply(effect, func() {
		motion.apply()
		vl.Flags = 0
		producer.Set(producer.vector().VL, vl)
	})
}

func oneResult(producer instr) rule.Finding {
	switch table := producer.Block.Function.Target; {
	case len(producer.Desc.ImplicitDefs) > 0:
		return rule.Fails("%s also writes $%s, and the dropped lanes have a say in that.",
			vector.Capitalize(producer.String()), table.RegName(producer.Desc.ImplicitDefs[0])).At(producer.Key)
	case len(producer.Results()) > 1:
		return rule.Fails("%s has a second result, %s, and the dropped lanes have a say in that.",
			vector.Capitalize(producer.String()), producer.Operands[1]).At(producer.Key)
	}
	return rule.Holds("%s writes only %s.", vector.Capitalize(producer.String()), producer.Name()).At(producer.Key)
}

func differentLengths(producer, user instr) rule.Finding {
	if producer.vl().Same(user.vl()) {
		return rule.Fails("%s already runs at VL %s.", vector.Capitalize(producer.String()), vector.LengthName(producer.vl())).
			At(producer.Key)
	}
	return rule.Holds("%s runs at VL %s, and %s at %s.",
		vector.Capitalize(producer.String()), vector.LengthName(producer.vl()), user, vector.LengthName(user.vl())).At(producer.Key)
}
