package mveloop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

var tailFolded = &rule.Rule{
	ID:        "gate.tail-folded",
	Summary:   "The vectoriser masks the last iteration, in place of a scalar remainder loop. Unless a pragma, a switch or -Os settles it, the ARM target's hook is asked, which leaves no remark.",
	Candidate: "every loop that the vectoriser gets; for one that stays scalar it is a forecast",
	Effect:    "None: it reports whether the vector loop calls llvm.get.active.lane.mask.",
	Guards: []*rule.Guard{isVectorLoop, hasTail, foldingOn, singleBlock, loopsOn, vectorize.CountKnown, countFits, noCall, noLibraryCall,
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
		Needs:    "The scalar loop has no branch but its exit test.",
		Why:      "A condition needs a mask of its own, and MVE has one mask register.",
		Remedies: folding}
	liveOutTypes = &rule.Guard{ID: "live-out-types", Kind: rule.Limitation,
		Needs: "Only integers, floats and halves are used after the loop.",
		Why:   "Those are what MVE can reduce under a mask."}
	oneCompare = &rule.Guard{ID: "one-compare", Kind: rule.Profitability,
		Needs:    "The exit test is the only integer compare, minimum or maximum.",
		Why:      "A compare competes with the tail's mask for the one mask register, and LLVM counts minima and maxima with them.",
		Remedies: folding}
	noFloatCompare = &rule.Guard{ID: "no-float-compare", Kind: rule.Profitability,
		Needs:    "The loop compares no floating-point values.",
		Why:      "The result competes with the tail's mask for the one mask register.",
		Remedies: folding}
	noFloatResize = &rule.Guard{ID: "no-float-resize", Kind: rule.Profitability,
		Needs:    "The loop converts no floating-point value to another width.",
		Why:      "LLVM's code for that under a mask is poor.",
		Remedies: folding}
	extendsLoads = &rule.Guard{ID: "extends-loads", Kind: rule.Limitation,
		Needs:    "Each integer that is widened comes straight from a load, which has no other use.",
		Why:      "A widening load keeps one lane width throughout the loop; a separate extension may not.",
		Remedies: folding}
	truncatesStores = &rule.Guard{ID: "truncates-stores", Kind: rule.Limitation,
		Needs:    "Each integer that is narrowed goes straight to one store.",
		Why:      "A narrowing store keeps one lane width throughout the loop; a separate truncation may not.",
		Remedies: folding}
	narrowValues = &rule.Guard{ID: "narrow-values", Kind: rule.Limitation,
		Needs:    "No value is wider than 32 bits.",
		Why:      "MVE has next to no arithmetic on 64-bit lanes.",
		Remedies: folding}
	plainStrides = &rule.Guard{ID: "plain-strides", Kind: rule.Limitation,
		Needs:    "Each address moves by a fixed step, which is not -1, 2 or 4 elements.",
		Why:      "A reversal moves the tail to other lanes, and VLD2 and VLD4 take no mask.",
		Remedies: folding}
)

// The remedies for a tail that is not folded. The pragma also asks for vectors, with all that this allows.
var (
	foldTail      = trace.Remedy{Pragma: "vectorize_predicate(enable)", GivesUp: loops.ForceVectors.GivesUp}
	foldEveryTail = trace.Remedy{Switch: "-" + preferSwitch + "=predicate-else-scalar-epilogue"}
	folding       = []trace.Remedy{foldTail, foldEveryTail}
)

const (
	modeSwitch   = "tail-predication"
	preferSwitch = "prefer-predicate-over-epilogue"
	shortLoop    = 16 // below so many iterations the vectoriser allows no remainder
)

// predicationMode is the value of -tail-predication.
func (l *loop) predicationMode() string {
	mode, _ := l.Subtarget.Flag(modeSwitch)
	return mode
}

// overrule is the hint for an objection of the target's, which a pragma passes over. The alternative may be empty.
func overrule(scalar *vectorize.Loop, alternative string) string {
	return words.Join("; or ", alternative, scalar.Advise(foldTail, "overrules this"))
}

func (l *loop) explainTailFolded(try *rule.Attempt) {
	scalar := l.Scalar
	switch {
	case !l.Subtarget.Has("mve"):
		try.Lacks(isVectorLoop)
		return
	case l.IsByHand():
		try.Observe(rule.NotNeeded, "The loop is written with vectors, so masking its tail is up to the source.")
		return
	case scalar == nil, l.IsOuter(), !l.IsVectorised() && !l.mayBeVectorised():
		try.Lacks(isVectorLoop)
		return
	case !l.IsVectorised():
		try.Observe(rule.NotReached, "")
	case l.Widened.LaneMask() != nil:
		try.Observe(rule.Accepted, "The vectoriser masks the last iteration, and needs no remainder loop.")
	case scalar.Facts != nil && l.Lanes() > 0 && scalar.Facts.Multiple%l.Lanes() == 0:
		try.Need(hasTail, rule.Fails("The trip count is a multiple of %d, so there is no tail.", l.Lanes()))
		return
	}
	if l.IsVectorised() {
		try.Presume(isVectorLoop, hasTail)
	}
	try.Need(foldingOn, l.foldingFinding())
	folded := try.Observed() == rule.Accepted
	if insister := l.insistsOnFolding(); insister == "" {
		l.checkTargetsConditions(try)
	} else if folded {
		try.Observe(rule.Accepted, "The vectoriser masks the last iteration, as %s demands.", insister)
	}
	if folded && scalar.Facts == nil {
		try.Forget() // a pragma, of which only the probe would know, may have overruled the guards
	}
	if !l.IsVectorised() && try.Cause() == nil {
		try.Lacks(isVectorLoop)
	}
}

// mayBeVectorised reports whether a forecast for a scalar loop is of any use.
func (l *loop) mayBeVectorised() bool {
	return !l.Scalar.Irreducible && loops.ArithmeticWithoutLanes(l.Scalar.Cycle, l.Subtarget) == nil
}

func (l *loop) foldingFinding() rule.Finding {
	preference, _ := l.Subtarget.Flag(preferSwitch)
	switch enabled, given := l.Scalar.Hint("vectorize.predicate.enable"); {
	case l.predicationMode() == "disabled":
		return rule.Fails("The switch -%s=disabled is given.", modeSwitch).Try("leave it out.")
	case l.Set.ForSize:
	case preference == "scalar-epilogue":
		return rule.Fails("The switch -%s asks for a scalar remainder.", preferSwitch).Try("leave it out.")
	case preference == "" && given && enabled == 0 && !l.isShort():
		return rule.Fails("The loop's pragma vectorize_predicate(disable) asks for a scalar remainder.").Try("take it away.")
	}
	return rule.Holds("%s", foldingOn.Needs)
}

func (l *loop) isShort() bool {
	facts := l.Scalar.Facts
	_, forced := l.Scalar.Hint("vectorize.enable")
	return facts != nil && facts.MostTrips > 0 && facts.MostTrips < shortLoop && !forced
}

// insistsOnFolding names what makes the vectoriser fold without asking the target, if anything does.
func (l *loop) insistsOnFolding() string {
	preference, _ := l.Subtarget.Flag(preferSwitch)
	switch enabled, _ := l.Scalar.Hint("vectorize.predicate.enable"); {
	case l.Set.ForSize:
		return "optimising for size"
	case strings.HasPrefix(preference, "predicate"):
		return "-" + preferSwitch
	case enabled == 1:
		return "the pragma"
	case l.isShort():
		return "so short a loop"
	}
	return ""
}

// checkTargetsConditions goes through what the ARM target asks of a scalar loop before it wants the tail folded.
func (l *loop) checkTargetsConditions(try *rule.Attempt) {
	scalar := l.Scalar
	try.Presume(singleBlock, liveOutTypes, oneCompare, noFloatCompare, noFloatResize, extendsLoads, truncatesStores, narrowValues, plainStrides)
	if len(scalar.Blocks) > 1 {
		isCondition := func(in *ir.Instr) bool { return len(in.Labels) > 1 && in.Op != ir.Phi && in.Block != scalar.Latch }
		branch := cmp.Or(scalar.Find(isCondition), scalar.Header.Terminator())
		try.Need(singleBlock, scalar.Blame(branch, "makes part of the body conditional, and LLVM folds the tail only of a straight body.").Try("%s", overrule(scalar, "")))
	}
	l.checkFitForHardware(try, scalar)
	var compares []*ir.Instr
	for in := range ir.InstrsOf(scalar.Blocks) {
		if scalar.Escapes(in) {
			try.Need(liveOutTypes, l.liveOutFinding(in))
		}
		if countsAsCompare(in) {
			compares = append(compares, in)
		}
		if g, finding := objectionToKind(scalar, in); g != nil {
			try.Need(g, finding)
		}
	}
	if len(compares) > 1 {
		try.Need(oneCompare, secondCompareFinding(scalar, compares))
	}
	l.checkStrides(try)
}

func secondCompareFinding(scalar *vectorize.Loop, compares []*ir.Instr) rule.Finding {
	extra := compares[0]
	if back := scalar.Latch.Terminator(); len(back.Operands) > 0 && back.Operand(0) == ir.Value(extra) {
		extra = compares[1]
	}
	verb := "is"
	if extra.Op != ir.ICmp {
		verb = "counts as"
	}
	return scalar.Blame(extra, "%s a second compare beside the exit test, and LLVM allows only one.", verb).Try("%s", overrule(scalar, ""))
}

func countsAsCompare(in *ir.Instr) bool {
	return in.Op == ir.ICmp || slices.Contains([]string{"smin", "smax", "umin", "umax"}, in.Intrinsic())
}

// objectionToKind gives the guard that an instruction fails by its kind alone, or nil.
func objectionToKind(scalar *vectorize.Loop, in *ir.Instr) (*rule.Guard, rule.Finding) {
	const oneWidth = "if the values fit, compute in one width"
	blame := func(predicate, alternative string) rule.Finding {
		return scalar.Blame(in, "%s", predicate).Try("%s", overrule(scalar, alternative))
	}
	switch bits := in.Ty.Scalar().Bits; {
	case in.Op == ir.FCmp:
		return noFloatCompare, blame("needs a mask of its own.", "")
	case in.Op == ir.FPExt, in.Op == ir.FPTrunc:
		return noFloatResize, blame("changes the lane width.", "if its precision is enough, compute in one floating-point type")
	case in.Op != ir.Phi && bits > 32:
		return narrowValues, blame(fmt.Sprintf("gives a value of %d bits, and LLVM allows at most 32.", bits), "if the values fit, compute in 32 bits")
	case in.Op == ir.SExt, in.Op == ir.ZExt:
		load := ir.As(in.Operand(0), ir.Load)
		if load == nil {
			return extendsLoads, blame("widens a computed value, and LLVM allows that only as part of a load.", oneWidth)
		}
		if load.NumUses() > 1 {
			return extendsLoads, blame("cannot be part of its load, whose narrow value is used as well.", oneWidth)
		}
	case in.Op == ir.Trunc && !feedsOneStore(in):
		return truncatesStores, blame("narrows a value for more than a store, and LLVM allows that only as part of one.", oneWidth)
	}
	return nil, rule.Finding{}
}

func feedsOneStore(in *ir.Instr) bool {
	for use := range in.Uses() {
		return in.NumUses() == 1 && use.User.Op == ir.Store
	}
	return false
}

func (l *loop) liveOutFinding(in *ir.Instr) rule.Finding {
	switch {
	case in.Ty.Kind != ir.IntKind && !in.Ty.Equal(ir.Float) && !in.Ty.Equal(ir.Half):
		finding := l.Scalar.Blame(in, "is used after the loop, and LLVM allows that only for an integer, a float or a half.")
		if in.Op == ir.GetElementPtr && !slices.ContainsFunc(in.Operands[1:], func(u *ir.Use) bool { return l.Scalar.Varies(u.Value) }) {
			return finding.Try("work out the pointer's final value after the loop, from its start and the count.")
		}
		return finding
	case strings.HasSuffix(l.predicationMode(), "no-reductions"):
		return l.Scalar.Blame(in, "is used after the loop, which -%s=%s forbids.", modeSwitch, l.predicationMode()).Try("leave the switch out.")
	}
	return rule.Holds("%s", liveOutTypes.Needs)
}
