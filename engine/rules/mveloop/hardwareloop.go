package mveloop

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/trace"
)

var countedInHardware = &rule.Rule{
	ID:        "gate.hardware-loop",
	Summary:   "hardware-loops hands the loop's count to the loop hardware.",
	Candidate: "every loop that reaches the back end; of a vectorised one, the vector loop",
	Effect:    "None: it reports whether the loop comes to count with llvm.loop.decrement.reg.",
	Guards:    []*rule.Guard{stillALoop, noneInside, loopsOn, vectorize.CountKnown, countFits, noCall, noLibraryCall, testsAtEnd, countComputable},
}

var (
	stillALoop = &rule.Guard{ID: "still-a-loop", Kind: rule.Limitation,
		Needs: "The loop reaches the back end.", Why: "Straight code has nothing to count.", Otherwise: "The loop is gone before the back end."}
	noneInside = &rule.Guard{ID: "none-inside", Kind: rule.Correctness,
		Needs: "No loop inside it is a hardware loop.",
		Why:   "There is one loop counter, LR."}
	loopsOn = &rule.Guard{ID: "loops-on", Kind: rule.Limitation,
		Needs: "The target has low-overhead branches, the function is optimised and -" + loopsSwitch + " is not given.",
		Why:   "Otherwise LLVM makes no hardware loops at all."}
	countFits = &rule.Guard{ID: "count-fits", Kind: rule.Correctness,
		Needs: "The trip count is of a type of at most 32 bits.",
		Why:   "It has to fit into LR."}
	noCall = &rule.Guard{ID: "no-call", Kind: rule.Profitability,
		Needs:    "The loop holds no call and no inline assembly.",
		Why:      "A call takes LR and makes the core forget the loop.",
		Remedies: []trace.Remedy{loops.NoErrno}}
	noLibraryCall = &rule.Guard{ID: "no-library-call", Kind: rule.Profitability,
		Needs: "The loop holds no operation that LLVM expects to become a library call.",
		Why:   "Such a call takes LR like any other."}
	testsAtEnd = &rule.Guard{ID: "tests-at-end", Kind: rule.Limitation,
		Needs: "The branch that goes back to the top is a counted exit test.",
		Why:   "LE is that test and that branch in one."}
	countComputable = &rule.Guard{ID: "count-computable", Kind: rule.Correctness,
		Needs: "The trip count can safely be computed ahead of the loop.",
		Why:   "Its formula may divide by a value that could be zero."}
)

const loopsSwitch = "disable-arm-loloops"

func countsInHardware(l *vectorize.Loop) bool { return l.Intrinsic("loop.decrement") != nil }

func (l *loop) explainHardwareLoop(try *rule.Attempt) {
	switch {
	case l.Main == nil:
		try.Lacks(stillALoop)
		return
	case countsInHardware(l.Main):
		try.Observe(rule.NotNeeded, "The IR counts in hardware already.")
		return
	case l.Main.Irreducible:
		try.Need(vectorize.CountKnown, rule.Fails("It can be entered at more than one place, so LLVM does not count its iterations."))
		return
	case countsInHardware(l.selected):
		try.Observe(rule.Accepted, "The loop hardware gets the count.")
	}
	try.Presume(stillALoop)
	try.Need(noneInside, l.nestFinding())
	if l.Main.Facts == nil {
		try.Need(vectorize.CountKnown, rule.CannotTell("Without the probe the model cannot tell whether %s can count the iterations.", hardwareLoops))
	}
	l.checkFitForHardware(try, l.Main)
	try.Need(testsAtEnd, exitFinding(l.Main))
	if try.Unexplained() {
		l.explainHardwareRemarks(try)
	}
}

func (l *loop) nestFinding() rule.Finding {
	for _, inner := range l.Late.Loops {
		if inner != l.Main && l.Main.Contains(inner.Header) && countsInHardware(l.in.atSelection(inner)) {
			return rule.Fails("The loop %s inside it has the loop counter.", vectorize.At(inner.Statement(), inner.Header))
		}
	}
	return rule.Holds("%s", noneInside.Needs)
}

// checkFitForHardware asks what the ARM target does of a hardware loop. The vectoriser asks the same of the scalar loop before it folds a tail.
func (l *loop) checkFitForHardware(try *rule.Attempt, asked *vectorize.Loop) {
	try.Need(loopsOn, l.loopsFinding())
	switch facts := asked.Facts; {
	case facts == nil:
	case facts.CountBits == 0:
		try.Need(vectorize.CountKnown, l.uncountedFinding(asked))
	case facts.CountBits > 32:
		try.Need(countFits, rule.Fails("The trip count has %d bits, and LR has 32.", facts.CountBits).Try("if it always fits, count with a 32-bit type."))
	}
	try.Presume(vectorize.CountKnown, countFits, noCall, noLibraryCall)
	for in := range ir.InstrsOf(asked.Blocks) {
		if in.Op == ir.Call && in.Intrinsic() == "" {
			try.Need(noCall, asked.Blame(in, "may overwrite LR, which would hold the loop's count.").Try("%s", vectorize.CallHint(in)))
		} else if why, hint := l.libraryCall(in); why != "" {
			try.Need(noLibraryCall, asked.Blame(in, "%s", why).Try("%s", hint))
		}
	}
}

// uncountedFinding goes back to the loop before it was unrolled, since the exits that the unroller adds are not the user's.
func (l *loop) uncountedFinding(asked *vectorize.Loop) rule.Finding {
	early := l.Scalar
	if early == nil || early == asked {
		return asked.UncountedFinding()
	}
	switch stepFinding, stepVaries := early.VariableStepFinding(); {
	case early.Facts == nil || early.Facts.CountBits == 0:
		return early.UncountedFinding()
	case stepVaries:
		return stepFinding
	case len(asked.Exits()) > len(early.Exits()):
		return rule.Fails("The unroller has given each copy of the body an exit, and LLVM can no longer count the iterations.").
			Try("%s", early.Advise(keepRolled, "above the loop"))
	}
	return rule.Fails("LLVM could count the iterations at the vectoriser, and no longer can after the passes that follow it.")
}

func (l *loop) loopsFinding() rule.Finding {
	s := l.Subtarget
	switch {
	case !s.Has("lob"):
		return rule.Fails("The target has no low-overhead branches.").Try("if the core has them, leave the lob feature on.")
	case s.Switched(loopsSwitch):
		return rule.Fails("The switch -%s is given.", loopsSwitch).Try("leave it out.")
	case s.OptLevel == "0", s.OptLevel == "" && l.FromSource(), ir.Has(l.Set.Attributes, "optnone"):
		return rule.Fails("The function is not optimised.").Try("%s", l.OptimiseHint())
	}
	return rule.Holds("%s", loopsOn.Needs)
}

func exitFinding(l *vectorize.Loop) rule.Finding {
	exits := l.Exits()
	if len(exits) > 0 && !slices.ContainsFunc(exits, func(in *ir.Instr) bool { return slices.Contains(in.Targets(), l.Header) }) {
		return l.Blame(exits[0], "leaves the loop before the end of its body, and LE can only test at the end.").
			Try("write it as a do-while inside an if that skips it when there is nothing to do. LLVM does so itself, except at -Oz.")
	}
	return rule.Holds("%s", testsAtEnd.Needs)
}

// explainHardwareRemarks is for the causes that only LLVM's remark can confirm.
func (l *loop) explainHardwareRemarks(try *rule.Attempt) {
	main := l.Main
	remarks := func(name string) bool {
		return slices.ContainsFunc(l.Set.Remarks[hardwareLoops], func(r trace.Remark) bool { return r.Name == name && main.IsAbout(&r) })
	}
	switch transfer := longestTransfer(main); {
	case remarks("HWLoopNotProfitable") && transfer != nil && main.Facts != nil:
		try.Need(noLibraryCall, main.Blame(transfer, "is of %s bytes, too many to do without a call.", transfer.Operand(2)).Try(vectorize.MoveOut))
	case remarks("HWLoopNotSafe"):
		try.Need(countComputable, rule.Fails("LLVM will not compute the trip count ahead of the loop. It refuses a formula that divides by what could be zero.").
			Try("have the caller work the count out and pass it in, and step by a constant."))
	case remarks("HWLoopNested") && len(main.Inner) > 0:
		try.Need(noneInside, rule.Fails("LLVM leaves the loop counter to a loop inside it, though that one does not take it in the end."))
	case remarks("HWLoopNoCandidate"):
		try.Need(testsAtEnd, rule.Fails("The branch back to the top is no exit test that LLVM can count.").At(main.Key(main.Latch.Terminator())))
	}
}

// longestTransfer finds the memcpy, memmove or memset with the greatest fixed length, or nil.
func longestTransfer(l *vectorize.Loop) (longest *ir.Instr) {
	for in := range ir.InstrsOf(l.Blocks) {
		if !isTransfer(in) || ir.IntValue(in.Operand(2)) == nil {
			continue
		}
		if longest == nil || ir.IntValue(in.Operand(2)).Cmp(ir.IntValue(longest.Operand(2))) > 0 {
			longest = in
		}
	}
	return longest
}
