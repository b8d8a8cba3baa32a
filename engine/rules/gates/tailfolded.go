package gates

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

var tailFolded = &rule.Rule{
	ID:        "gate.tail-folded",
	Summary:   "The vectoriser masks the last iteration, in place of a scalar remainder loop. Unless a pragma, a switch or -Os settles it, the ARM target's hook is asked, which leaves no remark.",
	Candidate: "every loop that the vectoriser gets; for one that stays scalar it is a forecast",
	Effect:    "None: it reports whether the vector loop calls llvm.get.active.lane.mask.",
	Guards: []*rule.Guard{isVectorLoop, hasTail, foldingOn, singleBlock, loopsOn, countKnown, countFits, noCall, noLibraryCall,
		liveOutTypes, oneCompare, noFloatCompare, noFloatResize, extendsLoads, truncatesStores, narrowValues, plainStrides},
}

var (
	isVectorLoop = &rule.Guard{ID: "is-vector-loop", Kind: rule.Limitation,
		Needs: "The loop is vectorised.", Why: "A scalar loop has no tail.", Otherwise: "The loop is not vectorised, so it has no tail."}
	hasTail = &rule.Guard{ID: "has-tail", Kind: rule.Profitability,
		Needs: "The trip count is not known to be a multiple of the number of lanes.",
		Why:   "Without a partial last iteration a mask gains nothing."}
	foldingOn = &rule.Guard{ID: "folding-on", Kind: rule.Limitation,
		Needs: "No pragma or switch rules tail predication out.",
		Why:   "They ask for a scalar remainder."}
	singleBlock = &rule.Guard{ID: "single-block", Kind: rule.Limitation,
		Needs: "The scalar loop has no branch but its exit test.",
		Why:   "A condition needs a mask of its own, and MVE has one mask register."}
	liveOutTypes = &rule.Guard{ID: "live-out-types", Kind: rule.Limitation,
		Needs: "Only integers, floats and halves are used after the loop.",
		Why:   "Those are what MVE can reduce under a mask."}
	oneCompare = &rule.Guard{ID: "one-compare", Kind: rule.Profitability,
		Needs: "The exit test is the only integer compare, minimum or maximum.",
		Why:   "A compare competes with the tail's mask for the one mask register, and LLVM counts minima and maxima with them."}
	noFloatCompare = &rule.Guard{ID: "no-float-compare", Kind: rule.Profitability,
		Needs: "The loop compares no floating-point values.",
		Why:   "The result competes with the tail's mask for the one mask register."}
	noFloatResize = &rule.Guard{ID: "no-float-resize", Kind: rule.Profitability,
		Needs: "The loop converts no floating-point value to another width.",
		Why:   "LLVM's code for that under a mask is poor."}
	extendsLoads = &rule.Guard{ID: "extends-loads", Kind: rule.Limitation,
		Needs: "Each integer that is widened comes straight from a load, which has no other use.",
		Why:   "A widening load keeps one lane width throughout the loop; a separate extension may not."}
	truncatesStores = &rule.Guard{ID: "truncates-stores", Kind: rule.Limitation,
		Needs: "Each integer that is narrowed goes straight to one store.",
		Why:   "A narrowing store keeps one lane width throughout the loop; a separate truncation may not."}
	narrowValues = &rule.Guard{ID: "narrow-values", Kind: rule.Limitation,
		Needs: "No value is wider than 32 bits.",
		Why:   "MVE has next to no arithmetic on 64-bit lanes."}
	plainStrides = &rule.Guard{ID: "plain-strides", Kind: rule.Limitation,
		Needs: "Each address moves by a fixed step, which is not -1, 2 or 4 elements.",
		Why:   "A reversal moves the tail to other lanes, and VLD2 and VLD4 take no mask."}
)

const (
	forceFolding = "#pragma clang loop vectorize_predicate(enable)"
	overrule     = forceFolding + " overrules this."
	modeSwitch   = "tail-predication"
	preferSwitch = "prefer-predicate-over-epilogue"
	shortLoop    = 16 // below so many iterations the vectoriser allows no remainder
)

// predicationMode is the value of -tail-predication.
func (f *function) predicationMode() string {
	mode, _ := f.Flag(modeSwitch)
	return mode
}

func (c *course) tailFolded() passage {
	switch {
	case !c.Has("mve"):
		return barred(isVectorLoop)
	case c.byHand():
		return through(bypassed, "The loop is written with vectors, so masking its tail is up to the source.")
	case c.scalar == nil, c.isOuter():
		return barred(isVectorLoop)
	}
	p := passage{state: shut}
	switch {
	case !c.isVector():
		p.state = unreached
	case c.widened.laneMask() != nil:
		p = through(opened, "The vectoriser masks the last iteration, and needs no remainder loop.")
	case c.scalar.facts != nil && c.lanes() > 0 && c.scalar.facts.Multiple%c.lanes() == 0:
		p.check(hasTail, rule.Fails("The trip count is a multiple of %d, so there is no tail.", c.lanes()))
		return p
	}
	if p.state != unreached {
		p.presume(isVectorLoop, hasTail)
	}
	p.check(foldingOn, c.foldingFinding())
	switch insister := c.insistsOnFolding(); {
	case insister == "":
		c.askTarget(&p)
	case p.state == opened:
		p.text = "The vectoriser masks the last iteration, as " + insister + " demands."
	}
	if p.state == opened && c.scalar.facts == nil {
		p.checks = nil // a pragma, of which only the probe would know, may have overruled them
	}
	if p.state == unreached && p.cause() == nil {
		return barred(isVectorLoop)
	}
	return p
}

func (c *course) foldingFinding() rule.Finding {
	preference, _ := c.Flag(preferSwitch)
	switch enabled, given := c.scalar.hint("vectorize.predicate.enable"); {
	case c.predicationMode() == "disabled":
		return rule.Fails("The switch -%s=disabled is given.", modeSwitch).Try("leave it out.")
	case c.ForSize:
	case preference == "scalar-epilogue":
		return rule.Fails("The switch -%s asks for a scalar remainder.", preferSwitch).Try("leave it out.")
	case preference == "" && given && enabled == 0 && !c.isShort():
		return rule.Fails("The loop's pragma vectorize_predicate(disable) asks for a scalar remainder.").Try("take it away.")
	}
	return rule.Holds("%s", foldingOn.Needs)
}

func (c *course) isShort() bool {
	facts := c.scalar.facts
	_, forced := c.scalar.hint("vectorize.enable")
	return facts != nil && facts.MostTrips > 0 && facts.MostTrips < shortLoop && !forced
}

// insistsOnFolding names what makes the vectoriser fold without asking the target, if anything does.
func (c *course) insistsOnFolding() string {
	preference, _ := c.Flag(preferSwitch)
	switch enabled, _ := c.scalar.hint("vectorize.predicate.enable"); {
	case c.ForSize:
		return "optimising for size"
	case strings.HasPrefix(preference, "predicate"):
		return "-" + preferSwitch
	case enabled == 1:
		return "the pragma"
	case c.isShort():
		return "so short a loop"
	}
	return ""
}

// askTarget goes through what the ARM target asks of a scalar loop before it wants the tail folded.
func (c *course) askTarget(p *passage) {
	l := c.scalar
	if branch := l.find(func(in *ir.Instr) bool { return len(in.Labels) > 1 && in.Op != ir.Phi && in.Block != l.latch }); len(l.blocks) > 1 {
		if branch == nil {
			branch = l.header.Terminator()
		}
		p.check(singleBlock, l.blame(branch, "makes part of the body conditional, and LLVM folds the tail only of a straight body.").Try(overrule))
	}
	p.presume(singleBlock)
	c.fitForHardware(p, l)
	p.presume(liveOutTypes, oneCompare, noFloatCompare, noFloatResize, extendsLoads, truncatesStores, narrowValues, plainStrides)
	for in := range ir.InstrsOf(l.blocks) {
		if l.escapes(in) {
			p.check(liveOutTypes, c.liveOutFinding(in))
		}
	}
	compares := 0
	for in := range ir.InstrsOf(l.blocks) {
		if countsAsCompare(in) {
			compares++
		}
		if g, finding := l.unwelcome(in); g != nil {
			p.check(g, finding)
		}
	}
	if compares > 1 {
		extra := l.find(func(in *ir.Instr) bool { return countsAsCompare(in) && !l.isExitTest(in) })
		if extra == nil {
			extra = l.find(countsAsCompare)
		}
		verb := "is"
		if extra.Op != ir.ICmp {
			verb = "counts as"
		}
		p.check(oneCompare, l.blame(extra, "%s a second compare beside the exit test, and LLVM allows only one.", verb).Try(overrule))
	}
	c.checkStrides(p)
	slices.SortStableFunc(p.checks, inOrderOf(tailFolded))
}

func countsAsCompare(in *ir.Instr) bool {
	return in.Op == ir.ICmp || slices.Contains([]string{"smin", "smax", "umin", "umax"}, in.Intrinsic())
}

func (l *loop) isExitTest(in *ir.Instr) bool {
	back := l.latch.Terminator()
	return len(back.Operands) > 0 && back.Operand(0) == ir.Value(in)
}

// unwelcome gives the guard that an instruction fails by its kind alone, or nil.
func (l *loop) unwelcome(in *ir.Instr) (*rule.Guard, rule.Finding) {
	switch {
	case in.Op == ir.FCmp:
		return noFloatCompare, l.blame(in, "needs a mask of its own.").Try(overrule)
	case in.Op == ir.FPExt, in.Op == ir.FPTrunc:
		return noFloatResize, l.blame(in, "changes the lane width.").Try("compute in one floating-point type; or " + overrule)
	case in.Op != ir.Phi && in.Ty.Scalar().Bits > 32:
		return narrowValues, l.blame(in, "gives a value of %d bits, and LLVM allows at most 32.", in.Ty.Scalar().Bits).Try("compute in 32 bits; or " + overrule)
	case in.Op == ir.SExt, in.Op == ir.ZExt:
		if load := ir.As(in.Operand(0), ir.Load); load == nil {
			return extendsLoads, l.blame(in, "widens a computed value, and LLVM allows that only as part of a load.").Try("compute in one width; or " + overrule)
		} else if load.NumUses() > 1 {
			return extendsLoads, l.blame(in, "cannot be part of its load, whose narrow value is used as well.").Try("compute in one width; or " + overrule)
		}
	case in.Op == ir.Trunc && !feedsOneStore(in):
		return truncatesStores, l.blame(in, "narrows a value for more than a store, and LLVM allows that only as part of one.").Try("compute in one width; or " + overrule)
	}
	return nil, rule.Finding{}
}

func feedsOneStore(in *ir.Instr) bool {
	for use := range in.Uses() {
		return in.NumUses() == 1 && use.User.Op == ir.Store
	}
	return false
}

func (c *course) liveOutFinding(in *ir.Instr) rule.Finding {
	switch {
	case in.Ty.Kind != ir.IntKind && !in.Ty.Equal(ir.Float) && !in.Ty.Equal(ir.Half):
		return c.scalar.blame(in, "is used after the loop, and LLVM allows that only for an integer, a float or a half.").
			Try("work out the final value after the loop, from the count.")
	case strings.HasSuffix(c.predicationMode(), "no-reductions"):
		return c.scalar.blame(in, "is used after the loop, which -%s=%s forbids.", modeSwitch, c.predicationMode()).Try("leave the switch out.")
	}
	return rule.Holds("%s", liveOutTypes.Needs)
}

// checkStrides goes by LLVM's own analysis of the addresses. Some have a stride only if the vectoriser
// checks at run time that they do not wrap; whether it does is not known, so they are blamed last.
func (c *course) checkStrides(p *passage) {
	l := c.scalar
	accesses, described := l.accesses()
	if !described {
		p.check(plainStrides, rule.CannotTell("Without the probe the model cannot tell why %s refused the loop. It may be a stride, a pragma or a count that leaves no tail.", Vectoriser))
		return
	}
	for _, provisional := range []bool{false, true} {
		for i, access := range l.facts.Accesses {
			if access.Provisional == provisional && (!provisional || p.unexplained()) {
				p.check(plainStrides, c.strideFinding(accesses[i], access))
			}
		}
	}
}

func (c *course) strideFinding(in *ir.Instr, access Access) rule.Finding {
	l := c.scalar
	interleaving := 2
	if factor, given := c.Flag("mve-max-interleave-factor"); given {
		interleaving, _ = strconv.Atoi(factor)
	}
	_, gathersSet := c.Flag("enable-arm-maskedgatscat")
	switch {
	case access.Stride == 1 && access.Even:
	case access.Stride == -1:
		return l.blame(in, "walks backwards, and a reversal would move the tail to other lanes.").Try("walk forwards; or " + overrule)
	case (access.Stride == 2 || access.Stride == 4) && access.Stride <= interleaving:
		return l.blame(in, "moves by %d elements, and the VLD%[1]d or VST%[1]d for that takes no mask.", access.Stride).Try("keep the interleaved parts in arrays of their own; or " + overrule)
	case !access.Even && access.Fixed:
		return l.blame(in, "stays at one address, and LLVM wants every address to move by a fixed step.").Try("do it outside the loop, through a local variable; or " + overrule)
	case !access.Even:
		return l.blame(in, "has an address that does not move by a fixed step.").Try(overrule)
	case gathersSet && !c.Switched("enable-arm-maskedgatscat"):
		return l.blame(in, "needs a gather or scatter, which -enable-arm-maskedgatscat turns off.").Try("leave the switch out.")
	}
	return rule.Holds("%s", plainStrides.Needs)
}
