package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

var countedInHardware = &rule.Rule{
	ID:        "gate.hardware-loop",
	Summary:   "hardware-loops hands the loop's count to the loop hardware.",
	Candidate: "every loop that reaches the back end; of a vectorised one, the vector loop",
	Effect:    "None: it reports whether the loop comes to count with llvm.loop.decrement.reg.",
	Guards:    []*rule.Guard{stillALoop, noneInside, loopsOn, countKnown, countFits, noCall, noLibraryCall, testsAtEnd, countComputable},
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
		Needs: "The loop holds no call and no inline assembly.",
		Why:   "A call takes LR and makes the core forget the loop."}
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

const (
	loopsSwitch = "disable-arm-loloops"
	countHint   = "count with a local int from one fixed bound to another, and leave the loop nowhere else."
)

func (l *loop) countsInHardware() bool { return l.call("loop.decrement") != nil }

func (c *course) countedInHardware() passage {
	l := c.main
	if l == nil {
		return barred(stillALoop)
	}
	p := passage{state: shut}
	if c.final.countsInHardware() {
		if p = through(opened, "The loop hardware gets the count."); l.countsInHardware() {
			return through(bypassed, "The IR counts in hardware already.")
		}
	}
	p.presume(stillALoop)
	p.check(noneInside, c.nestFinding())
	c.fitForHardware(&p, l)
	p.check(testsAtEnd, l.exitFinding())
	if p.unexplained() {
		c.readHardwareRemarks(&p)
	}
	return p
}

func (c *course) nestFinding() rule.Finding {
	for _, inner := range c.forHardware.loops {
		if inner != c.main && c.main.contains(inner.header) && c.selected(inner).countsInHardware() {
			return rule.Fails("The loop %s inside it has the loop counter.", at(inner.statement(), inner.header))
		}
	}
	return rule.Holds("%s", noneInside.Needs)
}

// fitForHardware asks what the ARM target does of a hardware loop. The vectoriser asks the same before it folds a tail.
func (f *function) fitForHardware(p *passage, l *loop) {
	p.check(loopsOn, f.loopsFinding())
	switch {
	case l.facts == nil && l.forest == f.forHardware:
		p.check(countKnown, rule.CannotTell("Without the probe the model cannot tell whether %s can count the iterations.", HardwareLoops))
	case l.facts == nil:
	case l.facts.CountBits == 0:
		p.check(countKnown, l.uncounted())
	case l.facts.CountBits > 32:
		p.check(countFits, rule.Fails("The trip count has %d bits, and LR has 32.", l.facts.CountBits).Try("count with a 32-bit type."))
	}
	p.presume(countKnown, countFits, noCall, noLibraryCall)
	for in := range ir.InstrsOf(l.blocks) {
		if in.Op == ir.Call && in.Intrinsic() == "" {
			p.check(noCall, l.blame(in, "may overwrite LR, which would hold the loop's count.").Try("%s", callHint(in)))
		} else if why, hint := f.libraryCall(in); why != "" {
			p.check(noLibraryCall, l.blame(in, "%s", why).Try("%s", hint))
		}
	}
}

func (l *loop) uncounted() rule.Finding {
	exits := l.exits()
	if len(exits) < 2 {
		return rule.Fails("LLVM cannot work out the number of iterations before the loop starts.").Try(countHint)
	}
	early := exits[slices.IndexFunc(exits, func(in *ir.Instr) bool { return in.Block != l.latch })]
	return rule.Fails("The loop has %d ways out, one of them %s, and LLVM cannot work out when it takes which.",
		len(exits), at(originOf(early), early.Block)).At(l.key(early)).Try(countHint)
}

func (f *function) loopsFinding() rule.Finding {
	switch {
	case !f.Has("lob"):
		return rule.Fails("The target has no low-overhead branches.").Try("leave the lob feature on.")
	case f.Switched(loopsSwitch):
		return rule.Fails("The switch -%s is given.", loopsSwitch).Try("leave it out.")
	case f.OptLevel == "0", f.OptLevel == "" && f.Input != nil, ir.Has(f.Dossier.Attributes, "optnone"):
		return rule.Fails("The function is not optimised.").Try("%s", f.optimiseHint())
	}
	return rule.Holds("%s", loopsOn.Needs)
}

func (l *loop) exitFinding() rule.Finding {
	if exits := l.exits(); len(exits) > 0 && !slices.ContainsFunc(exits, func(in *ir.Instr) bool { return slices.Contains(in.Targets(), l.header) }) {
		return l.blame(exits[0], "leaves the loop before the end of its body, and LE can only test at the end.").
			Try("write it as a do-while; LLVM moves the test itself, except at -Oz.")
	}
	return rule.Holds("%s", testsAtEnd.Needs)
}

// readHardwareRemarks is for the causes that only LLVM's remark can confirm.
func (c *course) readHardwareRemarks(p *passage) {
	l := c.main
	said := func(words string) bool {
		return slices.ContainsFunc(l.remarks(), func(r Remark) bool { return strings.Contains(r.Text, words) })
	}
	var transfer *ir.Instr
	for in := range ir.InstrsOf(l.blocks) {
		if isTransfer(in) && (transfer == nil || ir.IntValue(in.Operand(2)).Cmp(ir.IntValue(transfer.Operand(2))) > 0) {
			transfer = in
		}
	}
	switch {
	case said("not profitable") && transfer != nil && l.facts != nil:
		p.check(noLibraryCall, l.blame(transfer, "is of %s bytes, too many to do without a call.", transfer.Operand(2)).Try(moveOut))
	case said("safely create"):
		p.check(countComputable, rule.Fails("LLVM will not compute the trip count ahead of the loop. It refuses a formula that divides by what could be zero.").
			Try("pass the count in ready-made, and step by a constant."))
	case said("nested") && len(l.inner) > 0:
		p.check(noneInside, rule.Fails("LLVM leaves the loop counter to a loop inside it, though that one does not take it in the end."))
	case said("not a candidate"):
		p.check(testsAtEnd, rule.Fails("The branch back to the top is no exit test that LLVM can count.").At(l.key(l.latch.Terminator())).Try(countHint))
	}
}
