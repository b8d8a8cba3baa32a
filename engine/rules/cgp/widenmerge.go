package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
)

var widenMerge = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.widen-merge",
		Models:    "RISCVCodeGenPrepare::widenVPMerge",
		Summary:   "Carries a loop's i1 vp.merge in bytes, since a mask instruction cannot keep its tail and a vmerge can.",
		Candidate: "every call of llvm.vp.merge",
		Effect:    "An i8 phi and an i8 merge replace the i1 ones, and a trunc gives the users their i1 lanes.",
		Guards:    widenGuards,
	},
	looksAt: callsOf("vp.merge"),
	decide:  func(try *rule.Attempt, c *candidate) { decideWidening(try, c.Instr, c.Instr) },
}

var widenGuards = []*rule.Guard{resultI1, falseIsPhi, mergePhiOneUse, phiTwoInputs, phiStartsZero, mergeLoopsBack}

var (
	resultI1 = &rule.Guard{ID: "result-i1", Kind: rule.Profitability,
		Needs:     "The merge is of i1 lanes.",
		Why:       "A merge of wider lanes is one instruction already.",
		Otherwise: "{} is no vector of i1, so its merge is one instruction already."}
	falseIsPhi = &rule.Guard{ID: "false-is-phi", Kind: rule.Profitability,
		Needs: "The merge's false operand is a phi.",
		Why:   "Only a value that goes round a loop can stay in bytes at no cost."}
	mergePhiOneUse = &rule.Guard{ID: "phi-one-use", Kind: rule.Correctness,
		Needs: "The merge has the only use of the phi.",
		Why:   "The i1 phi is cut out of the loop, so another reader would find it zero in every turn."}
	phiTwoInputs = &rule.Guard{ID: "phi-two-inputs", Kind: rule.Limitation,
		Needs: "The phi has two entries.",
		Why:   "LLVM handles one way into the loop and one way round it."}
	phiStartsZero = &rule.Guard{ID: "phi-starts-zero", Kind: rule.Limitation,
		Needs: "The phi's first entry is zero.",
		Why:   "The new phi always starts from zero: LLVM neither widens a start value nor looks for it in the other entry."}
	mergeLoopsBack = &rule.Guard{ID: "phi-loops-back", Kind: rule.Correctness,
		Needs: "The phi's second entry is the value that is being widened.",
		Why:   "The new phi is fed by the widened value, and anything that stood between them would be lost."}
)

// decideWidening decides for a merge, whose root is the merge itself or a freeze of it.
func decideWidening(try *rule.Attempt, root, call *ir.Instr) {
	mask := root.Ty.Elem.IsInt(1)
	check := prefilter{try, root.Name, mask}
	if !check.need(resultI1, mask, func() rule.Finding { return rule.Holds("%s has i1 lanes.", root) }) {
		return
	}
	kept := call.Operand(2)
	phi := ir.As(kept, ir.Phi)
	if !try.Need(falseIsPhi, holdsOrFails(phi != nil, "The false operand %s is %s.",
		"The false operand %s is %s, not a phi, so nothing is carried round a loop.", kept, describe(kept)).At(facts.KeyOf(kept))) {
		return
	}
	try.Require(mergePhiOneUse, withHint(soleUse(phi, call), "let the other reader use %s, the value after the merge.", root))
	entries := len(phi.Operands)
	if !try.Need(phiTwoInputs, holdsOrFails(entries == 2, "%s has %d entries.", "%s has %d entries, not two.", phi, entries).At(phi.Key)) {
		return
	}
	try.Require(phiStartsZero, startsAtZero(phi))
	try.Require(mergeLoopsBack, loopsBack(phi, root))
	if root != call && call.NumUses() > 1 && try.Unopposed() {
		try.Note(fmt.Sprintf("This is a defect in LLVM: %s has another user, so it stays, and from now on it finds %s zero in every turn.", call, phi))
	}
	try.Apply(fmt.Sprintf("%s and %s now go round the loop as bytes, where the merge is one vmerge. A trunc gives the users their i1 lanes.", phi, root),
		func() { widen(root, call, phi) })
}

func startsAtZero(phi *ir.Instr) rule.Finding {
	isZero := func(entry int) bool { return ir.EveryLane(phi.Operand(entry), ir.IsZero) }
	switch {
	case isZero(0):
		return rule.Holds("%s starts from zero.", phi).At(phi.Key)
	case isZero(1):
		return rule.Fails("The zero is the second entry of %s, and LLVM looks for it only in the first.", phi).At(phi.Key).
			Try("list the entry from %s first.", phi.Target(1))
	}
	return rule.Fails("The first entry of %s is %s, not zero.", phi, phi.Operand(0)).At(phi.Key).
		Try("start from zeroinitializer, and combine the start value with the result after the loop.")
}

func loopsBack(phi, root *ir.Instr) rule.Finding {
	back := phi.Operand(1)
	if back == root {
		return rule.Holds("%s comes back to %s from %s.", root, phi, phi.Target(1)).At(phi.Key)
	}
	if frozen := ir.As(back, ir.Freeze); frozen != nil && frozen.Operand(0) == root {
		return rule.Fails("What comes back to %s is not %s but its freeze, %s.", phi, root, frozen).At(frozen.Key, phi.Key).
			Try("freeze after the loop. A later LLVM widens the freeze too, as --with next shows.")
	}
	return rule.Fails("The second entry of %s is %s, not %s.", phi, back, root).At(phi.Key, facts.KeyOf(back))
}

func widen(root, call, phi *ir.Instr) {
	bytes := root.Ty.WithScalar(ir.I8)
	widePhi := ir.InsertBefore(phi).Phi(bytes, phi.Targets())
	b := ir.InsertBefore(root)
	wide := merge(b, call.Operand(0), b.Resize(call.Operand(1), bytes), widePhi, call.Operand(3))
	if root != call {
		wide = b.Freeze(wide)
	}
	widePhi.Operands[0].Set(ir.Zero(bytes))
	widePhi.Operands[1].Set(wide)
	root.ReplaceWith(b.Resize(wide, root.Ty))
	phi.Operands[1].Set(phi.Operand(0))
	for _, left := range []*ir.Instr{call, phi} {
		if left.Block != nil && left.NumUses() == 0 {
			left.Erase()
		}
	}
}
