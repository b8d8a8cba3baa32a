package rvv

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	trueSingleUse = &rule.Guard{ID: "true-single-use", Kind: rule.Correctness,
		Needs: "Only the merge reads the true value, and each copy of it on the way.",
		Why:   "Any other reader would get the false value in the lanes that the mask switches off."}
	trueSameBlock = &rule.Guard{ID: "true-same-block", Kind: rule.Limitation,
		Needs: "The true value is computed in the merge's block.",
		Why:   "LLVM only works out within one block which values are ready where."}
	trueMaskable = &rule.Guard{ID: "true-maskable", Kind: rule.Limitation,
		Needs: "The true value's producer is unmasked, and has a masked form.",
		Why:   "The mask needs an operand to go in, and LLVM does not combine two masks."}
	mergeSameEEW = &rule.Guard{ID: "same-eew", Kind: rule.Correctness,
		Needs: "The producer writes elements as wide as the merge reads.",
		Why:   "A mask bit would stand for other bytes of the register."}
	passthruIsFalse = &rule.Guard{ID: "passthru-is-false", Kind: rule.Correctness,
		Needs: "The merge's passthru is undefined, or is its false value.",
		Why:   "A masked instruction takes its inactive lanes and its tail from one register."}
	truePassthruCompatible = &rule.Guard{ID: "true-passthru-compatible", Kind: rule.Correctness,
		Needs: "The producer's passthru is undefined or the false value, or can be swapped for it.",
		Why:   "The producer would lose the source of its tail, and a multiply-add one of its inputs."}
	trueNoSideEffects = &rule.Guard{ID: "no-side-effects", Kind: rule.Correctness,
		Needs: "The producer has no unmodelled side effects.",
		Why:   "The inactive lanes would no longer have them."}
	trueNoException = &rule.Guard{ID: "no-fp-exception", Kind: rule.Correctness,
		Needs:    "The producer's floating-point exceptions do not matter.",
		Why:      "The inactive lanes would stop setting fflags.",
		Remedies: vector.IgnoreExceptions}
	vlOrdered = &rule.Guard{ID: "vl-ordered", Kind: rule.Limitation,
		Needs: "One of the two VLs is known to be the smaller.",
		Why:   "The folded instruction runs at the smaller VL, and LLVM adds no code to find it."}
	trueVLIndependent = &rule.Guard{ID: "vl-independent", Kind: rule.Correctness,
		Needs: "The producer keeps its VL, or its lanes do not depend on it.",
		Why:   "A reduction or a slide would give other values at a shorter VL."}
	maskIndependent = &rule.Guard{ID: "mask-independent", Kind: rule.Correctness,
		Needs: "The producer's active lanes do not depend on the mask, or the mask is all ones.",
		Why:   "A reduction or a viota leaves out the inputs that are masked off."}
	maskAvailable = &rule.Guard{ID: "mask-available", Kind: rule.Correctness,
		Needs: "The mask is ready before the producer, or the producer can move below it.",
		Why:   "The producer would read the mask too early, or memory or frm too late."}
)

var vmergeToMask = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vmerge-to-mask",
		Models:    "RISCVVectorPeephole::foldVMergeToMask",
		Summary:   "Folds a vmerge into the instruction that computes its true value, as a mask.",
		Candidate: "every vmerge.vvm",
		Effect: "The producer becomes its masked form, with the false value as passthru and the smaller VL, " +
			"and takes over the merge's result. The merge goes, with any copies of the true value.",
		Guards: []*rule.Guard{
			trueSingleUse, trueSameBlock, trueMaskable, mergeSameEEW, passthruIsFalse, truePassthruCompatible,
			trueNoSideEffects, trueNoException, vlOrdered, trueVLIndependent, maskIndependent, maskAvailable,
		},
	},
	looksAt:  instr.isMerge,
	attempts: once(foldMerge),
}

// A mergeFold is a merge, and all that is found out on the way to folding it.
type mergeFold struct {
	merge, producer       instr
	falseValue, trueValue *mir.Register
	copies                []*mir.Instr // of the true value, nearest the merge first
	commutation           commutation
	vl                    mir.Operand
	motion                codeMotion
	throughCopies         bool
}

// newMergeFold takes the false and the true value from the given operands.
func newMergeFold(merge instr, falseAt, trueAt int, seesThroughCopies bool) *mergeFold {
	m := &mergeFold{merge: merge, falseValue: merge.reg(falseAt), trueValue: merge.reg(trueAt), throughCopies: seesThroughCopies}
	if seesThroughCopies {
		m.falseValue = copySource(m.falseValue)
		m.trueValue, m.copies = throughCopies(m.trueValue, false)
	}
	return m
}

func foldMerge(try *rule.Attempt, merge instr) {
	m := newMergeFold(merge, falseOperand, trueOperand, try.Has(rule.LookThroughCopies))
	if !m.checkGuards(swapHinter{try, merge}) {
		return
	}
	if try.Unopposed() {
		m.noteEarlyReads(try)
	}
	try.Apply(m.effect(), m.rewrite)
}

// checkGuards goes through the guards, and reports whether it got to the last.
func (m *mergeFold) checkGuards(try guardChecker) bool {
	merge := m.merge
	if m.trueValue.Def() == nil {
		return try.Need(trueSingleUse, undefinedValue(m.trueValue, merge))
	}
	try.Require(trueSingleUse, m.singleUseFinding())
	producer, ok := producerOf(try, m.trueValue)
	m.producer = producer
	if !ok {
		return false
	}
	hint := maskHint(producer, merge)
	try.Require(trueSameBlock, withHints(sameBlock(producer, merge), hint))
	if !try.Need(trueMaskable, m.maskable()) {
		return false
	}
	try.Require(mergeSameEEW, sameWidth(producer, merge))
	try.Require(passthruIsFalse, m.passthruFinding())
	var compatible rule.Finding
	m.commutation, compatible = m.passthruCanBeFalse()
	try.Require(truePassthruCompatible, compatible)
	try.Require(trueNoSideEffects, noSideEffects(producer))
	try.Require(trueNoException, vector.NoException(producer.Instr, producer.String()))
	var ordered rule.Finding
	m.vl, ordered = m.smallerVL()
	try.Require(vlOrdered, ordered)
	try.Require(trueVLIndependent, m.lengthFinding())
	try.Require(maskIndependent, m.maskFinding())
	m.motion = motionFor(producer, "the mask", merge.mask())
	try.Require(maskAvailable, m.motion.possible(merge, hint))
	return true
}

func (m *mergeFold) singleUseFinding() rule.Finding {
	f := m.soleReader()
	switch producer := (instr{m.trueValue.Def()}); {
	case f.OK():
	case producer.whyUnmodelled() != "" || producer.vector() == nil || producer.vector().Masked == "":
		f.Hint = "" // with no other reader it would not fold either
	case f.Hint == "" && copySource(m.falseValue) != copySource(m.trueValue):
		return withHints(f, duplicateHint(producer, m.merge))
	}
	return f
}

func (m *mergeFold) soleReader() rule.Finding {
	reader := m.merge
	for _, c := range m.copies {
		if r := c.Operands[0].Reg; r.NonDebugUses() != 1 {
			return otherUses(r, reader)
		}
		reader = instr{c}
	}
	return soleUse(m.trueValue, reader)
}

func (m *mergeFold) maskable() rule.Finding {
	producer := m.producer
	switch {
	case producer.vector() != nil && producer.vector().Masked != "":
		return rule.Holds("%s has a masked form.", vector.Capitalize(producer.String())).At(producer.Key)
	case producer.isMasked():
		f := rule.Fails("%s already has a mask, %s.", vector.Capitalize(producer.String()), producer.mask()).At(producer.Key)
		if masksAgree(producer, m.merge).OK() || m.merge.passthru() != nil || !producer.canTakePassthru(m.falseValue) ||
			producer.vector().DependsOnMask || producer.resultWidth() != m.merge.sew() {
			return f
		}
		return f.Try("drop the merge, and give the %s the vmand of both masks and the passthru %s (in C, its _mu intrinsic).",
			producer.mnemonic(), m.falseValue)
	case producer.incomingRegister() != nil:
		return rule.Fails("The true value %s arrives in %s, so there is no instruction to put the mask on.",
			producer.Name(), producer.incomingRegister()).At(producer.Key)
	}
	return rule.Fails("The true value %s comes from %s, which has no masked form.", producer.Name(), producer).At(producer.Key)
}

func (m *mergeFold) passthruFinding() rule.Finding {
	switch passthru := m.merge.passthru(); {
	case passthru == nil:
		return rule.Holds("The merge's passthru is undefined.")
	case copySource(passthru) == copySource(m.falseValue):
		return rule.Holds("%s is both the passthru and the false value.", copySource(passthru))
	}
	return rule.Fails("The merge takes its inactive lanes from %s but its tail from %s, and a masked %s has one passthru for both.",
		describeCopy(m.merge.reg(falseOperand)), describeCopy(m.merge.passthru()), m.producer.mnemonic()).
		At(m.merge.Key).Try("leave the merge's passthru undefined (in C, drop its _tu), if nothing reads the tail.")
}

func (m *mergeFold) passthruCanBeFalse() (commutation, rule.Finding) {
	has := copySource(m.producer.passthru())
	if has != nil && has == copySource(m.falseValue) {
		has = m.falseValue
	}
	return passthruCanBe(m.producer, has, m.falseValue, "the false value")
}

// smallerVL falls back on the merge's, for a waiver.
func (m *mergeFold) smallerVL() (mir.Operand, rule.Finding) {
	switch {
	case vector.AtMost(m.producer.vl(), m.merge.vl()):
		return m.producer.vl(), vlAtMost(m.producer, m.merge)
	case vector.AtMost(m.merge.vl(), m.producer.vl()):
		return m.merge.vl(), vlAtMost(m.merge, m.producer)
	}
	return m.merge.vl(), rule.Fails("%s runs at VL %s and the merge at %s, and LLVM cannot tell which is smaller.",
		vector.Capitalize(m.producer.String()), vector.LengthName(m.producer.vl()), vector.LengthName(m.merge.vl())).
		At(m.producer.Key).Try("give both the same VL.")
}

func (m *mergeFold) lengthFinding() rule.Finding {
	if m.vl.Same(m.producer.vl()) {
		return rule.Holds("%s keeps its VL.", vector.Capitalize(m.producer.String())).At(m.producer.Key)
	}
	f := lengthIndependent(m.producer)
	if !f.OK() {
		return f.Try("give the merge the same VL as the %s.", m.producer.mnemonic())
	}
	return f
}

func (m *mergeFold) maskFinding() rule.Finding {
	mask := m.merge.maskValue()
	switch {
	case !m.producer.vector().DependsOnMask:
		return rule.Holds("No active lane of %s depends on the mask.", m.producer).At(m.producer.Key)
	case allOnesDef(mask) != nil:
		return rule.Holds("The mask %s is all ones.", mask).At(allOnesDef(mask).Key)
	}
	return rule.Fails("Under the mask %s, %s would skip the inactive inputs, and so give other values in the active lanes too.",
		mask, m.producer).
		At(m.producer.Key)
}

// noteEarlyReads warns of a defect: LLVM makes the mask available, and nothing else.
func (m *mergeFold) noteEarlyReads(try *rule.Attempt) {
	position := m.producer.Instr
	if m.motion.below != nil {
		position = m.motion.below
	}
	for _, r := range []*mir.Register{m.falseValue, m.vl.Reg} {
		if def := r.Def(); def != nil && def.Block == position.Block && position.Precedes(def) {
			try.Note(fmt.Sprintf(rule.Release+" is wrong here: the masked %s reads %s before its definition %s.",
				m.producer.mnemonic(), r, def.Place()))
		}
	}
}

func (m *mergeFold) effect() string {
	return fmt.Sprintf("%s now runs under the mask %s and takes its other lanes from %s, so the merge is not needed.%s",
		vector.Capitalize(m.producer.String()), m.merge.mask(), m.falseValue, m.motion.effect())
}

func (m *mergeFold) rewrite() {
	merge, producer := m.merge, m.producer
	// If the producer is the shorter, lanes that the merge took from the false value are now tail.
	var policy int64
	if merge.passthru() == nil && vector.AtMost(merge.vl(), m.vl) {
		policy = mir.TailAgnostic
	}
	m.motion.apply()
	m.commutation.apply(producer)
	masked := producer.opcode(producer.vector().Masked)
	producer.Edit(func() {
		if passthruAt(producer.Desc) < 0 { // a compare, which only a waiver lets through
			producer.Operands = slices.Insert(producer.Operands, masked.Results, mir.Use(nil, 0))
		}
		producer.Operands = slices.Insert(producer.Operands, masked.Vector.Mask, mir.Use(merge.mask().Reg, 0))
		producer.Opcode = masked.Name
		producer.Operands[masked.Results].Reg = m.falseValue
		producer.Operands[masked.Vector.VL] = m.vl
		if at := masked.Vector.Policy; producer.hasPolicy() {
			producer.Operands[at] = policyOperand(policy)
		} else if at >= 0 {
			producer.Operands = slices.Insert(producer.Operands, at, policyOperand(policy))
		}
	})
	m.trueValue.Rename(merge.result())
	for operand := range masked.Operands {
		producer.constrainOperand(operand)
	}
	if m.throughCopies {
		m.falseValue.ClearKills()
	}
	merge.Erase()
	for _, c := range m.copies {
		if c.Operands[0].Reg.NonDebugUses() == 0 { // a waiver may leave it other readers
			c.Erase()
		}
	}
}
