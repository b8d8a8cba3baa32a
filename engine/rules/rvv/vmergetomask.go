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
		Needs: "The producer's floating-point exceptions do not matter.",
		Why:   "The inactive lanes would stop setting fflags."}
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
	merge, p              instr
	falseValue, trueValue *mir.Register
	copies                []*mir.Instr // of the true value, nearest the merge first
	commutation           commutation
	vl                    mir.Operand
	sinking               sinking
	throughCopies         bool
}

// newMergeFold takes the false and the true value from the given operands.
func newMergeFold(merge instr, falseAt, trueAt int, seesThroughCopies bool) *mergeFold {
	m := &mergeFold{merge: merge, falseValue: merge.reg(falseAt), trueValue: merge.reg(trueAt), throughCopies: seesThroughCopies}
	if seesThroughCopies {
		m.falseValue = root(m.falseValue)
		m.trueValue, m.copies = throughCopies(m.trueValue, false)
	}
	return m
}

func foldMerge(try *rule.Attempt, merge instr) {
	m := newMergeFold(merge, falseOperand, trueOperand, try.Has(rule.LookThroughCopies))
	if !m.examine(swapAdviser{try, merge}) {
		return
	}
	if try.Unopposed() {
		m.noteEarlyReads(try)
	}
	try.Apply(m.effect(), m.rewrite)
}

// examine goes through the guards, and reports whether it got to the last.
func (m *mergeFold) examine(try judge) bool {
	merge := m.merge
	if m.trueValue.Def() == nil {
		return try.Need(trueSingleUse, undefinedValue(m.trueValue, merge))
	}
	try.Require(trueSingleUse, m.trueIsPrivate())
	p, ok := producer(try, m.trueValue)
	if m.p = p; !ok {
		return false
	}
	byHand := maskByHand(p, merge)
	try.Require(trueSameBlock, suggest(sameBlock(p, merge), byHand))
	if !try.Need(trueMaskable, m.maskable()) {
		return false
	}
	try.Require(mergeSameEEW, sameWidth(p, merge))
	try.Require(passthruIsFalse, m.oneSourceForRest())
	var compatible rule.Finding
	m.commutation, compatible = m.passthruCanBeFalse()
	try.Require(truePassthruCompatible, compatible)
	try.Require(trueNoSideEffects, noSideEffects(p))
	try.Require(trueNoException, vector.NoException(p.Instr, p.String()))
	var ordered rule.Finding
	m.vl, ordered = m.smallerVL()
	try.Require(vlOrdered, ordered)
	try.Require(trueVLIndependent, m.lengthHarmless())
	try.Require(maskIndependent, m.maskHarmless())
	m.sinking = sinkingFor(p, "the mask", merge.mask())
	try.Require(maskAvailable, m.sinking.possible(merge, byHand))
	return true
}

func (m *mergeFold) trueIsPrivate() rule.Finding {
	f := m.soleReader()
	switch p := (instr{m.trueValue.Def()}); {
	case f.OK():
	case p.beyondModel() != "" || p.vector() == nil || p.vector().Masked == "":
		f.Hint = "" // with no other reader it would not fold either
	case f.Hint == "" && root(m.falseValue) != root(m.trueValue):
		return suggest(f, maskASecond(p, m.merge))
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
	p := m.p
	switch {
	case p.vector() != nil && p.vector().Masked != "":
		return rule.Holds("%s has a masked form.", vector.Capitalize(p.String())).At(p.Key)
	case p.isMasked():
		f := rule.Fails("%s already has a mask, %s.", vector.Capitalize(p.String()), p.mask()).At(p.Key)
		if masksAgree(p, m.merge).OK() || m.merge.passthru() != nil || !p.canTakePassthru(m.falseValue) || p.vector().DependsOnMask || p.resultWidth() != m.merge.sew() {
			return f
		}
		return f.Try("drop the merge, and give the %s the vmand of both masks and the passthru %s (in C, its _mu intrinsic).", p.mnemonic(), m.falseValue)
	case p.receives() != nil:
		return rule.Fails("The true value %s arrives in %s, so there is no instruction to put the mask on.", p.Name(), p.receives()).At(p.Key)
	}
	return rule.Fails("The true value %s comes from %s, which has no masked form.", p.Name(), p).At(p.Key)
}

func (m *mergeFold) oneSourceForRest() rule.Finding {
	switch passthru := m.merge.passthru(); {
	case passthru == nil:
		return rule.Holds("The merge's passthru is undefined.")
	case root(passthru) == root(m.falseValue):
		return rule.Holds("%s is both the passthru and the false value.", root(passthru))
	}
	return rule.Fails("The merge takes its inactive lanes from %s but its tail from %s, and a masked %s has one passthru for both.",
		via(m.merge.reg(falseOperand)), via(m.merge.passthru()), m.p.mnemonic()).
		At(m.merge.Key).Try("leave the merge's passthru undefined (in C, drop its _tu), if nothing reads the tail.")
}

func (m *mergeFold) passthruCanBeFalse() (commutation, rule.Finding) {
	has := root(m.p.passthru())
	if has != nil && has == root(m.falseValue) {
		has = m.falseValue
	}
	return passthruCanBe(m.p, has, m.falseValue, "the false value")
}

// smallerVL falls back on the merge's, for a waiver.
func (m *mergeFold) smallerVL() (mir.Operand, rule.Finding) {
	switch {
	case vector.AtMost(m.p.vl(), m.merge.vl()):
		return m.p.vl(), noLonger(m.p, m.merge)
	case vector.AtMost(m.merge.vl(), m.p.vl()):
		return m.merge.vl(), noLonger(m.merge, m.p)
	}
	return m.merge.vl(), rule.Fails("%s runs at VL %s and the merge at %s, and LLVM cannot tell which is smaller.",
		vector.Capitalize(m.p.String()), vector.LengthName(m.p.vl()), vector.LengthName(m.merge.vl())).At(m.p.Key).Try("give both the same VL.")
}

func (m *mergeFold) lengthHarmless() rule.Finding {
	if m.vl.Same(m.p.vl()) {
		return rule.Holds("%s keeps its VL.", vector.Capitalize(m.p.String())).At(m.p.Key)
	}
	f := lengthIndependent(m.p)
	if !f.OK() {
		return f.Try("give the merge the same VL as the %s.", m.p.mnemonic())
	}
	return f
}

func (m *mergeFold) maskHarmless() rule.Finding {
	mask := m.merge.maskValue()
	switch {
	case !m.p.vector().DependsOnMask:
		return rule.Holds("No active lane of %s depends on the mask.", m.p).At(m.p.Key)
	case allOnes(mask) != nil:
		return rule.Holds("The mask %s is all ones.", mask).At(allOnes(mask).Key)
	}
	return rule.Fails("Under the mask %s, %s would skip the inactive inputs, and so give other values in the active lanes too.", mask, m.p).
		At(m.p.Key)
}

// noteEarlyReads warns of a defect: LLVM makes the mask available, and nothing else.
func (m *mergeFold) noteEarlyReads(try *rule.Attempt) {
	lands := m.p.Instr
	if m.sinking.below != nil {
		lands = m.sinking.below
	}
	for _, r := range []*mir.Register{m.falseValue, m.vl.Reg} {
		if def := r.Def(); def != nil && def.Block == lands.Block && lands.Precedes(def) {
			try.Note(fmt.Sprintf("LLVM 22.1 is wrong here: the masked %s reads %s before its definition %s.", m.p.mnemonic(), r, def.Place()))
		}
	}
}

func (m *mergeFold) effect() string {
	return fmt.Sprintf("%s now runs under the mask %s and takes its other lanes from %s, so the merge is not needed.%s",
		vector.Capitalize(m.p.String()), m.merge.mask(), m.falseValue, m.sinking.effect())
}

func (m *mergeFold) rewrite() {
	merge, p := m.merge, m.p
	// If the producer is the shorter, lanes that the merge took from the false value are now tail.
	var policy int64
	if merge.passthru() == nil && vector.AtMost(merge.vl(), m.vl) {
		policy = mir.TailAgnostic
	}
	m.sinking.do()
	m.commutation.do(p)
	masked := p.opcode(p.vector().Masked)
	p.Edit(func() {
		if passthruAt(p.Desc) < 0 { // a compare, which only a waiver lets through
			p.Operands = slices.Insert(p.Operands, masked.Results, mir.Use(nil, 0))
		}
		p.Operands = slices.Insert(p.Operands, masked.Vector.Mask, mir.Use(merge.mask().Reg, 0))
		p.Opcode, p.Operands[masked.Results].Reg, p.Operands[masked.Vector.VL] = masked.Name, m.falseValue, m.vl
		if at := masked.Vector.Policy; p.hasPolicy() {
			p.Operands[at] = policyOperand(policy)
		} else if at >= 0 {
			p.Operands = slices.Insert(p.Operands, at, policyOperand(policy))
		}
	})
	m.trueValue.Rename(merge.result())
	for operand := range masked.Operands {
		p.constrainOperand(operand)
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
