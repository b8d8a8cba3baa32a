package vectorize

import (
	"cmp"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// explainObjections turns the vectoriser's remarks on a loop into findings.
func (h *History) explainObjections(try *rule.Attempt) {
	l := h.Scalar
	refusals := slices.DeleteFunc(slices.Clone(h.reports), func(r loops.Report) bool { return r.Vectorised() || !l.IsAbout(r.Conclusion()) })
	withoutLanes := loops.ArithmeticWithoutLanes(l.Cycle, h.Subtarget)
	for _, report := range refusals {
		for _, objection := range report.Objections() {
			if withoutLanes != nil && slices.Contains([]loops.Reason{loops.FloatOrder, loops.RunTimeChecks, loops.NotWorthwhile}, objection.Reason) {
				unit, _ := loops.VectorUnit(h.Subtarget)
				try.Need(hasLaneType, l.Blame(withoutLanes, "is on %s, and this %s has no arithmetic on that type.", withoutLanes.Ty, unit).Try("%s", laneTypeHint(withoutLanes)))
				continue
			}
			h.explainObjection(try, objection)
		}
	}
	if slices.ContainsFunc(refusals, func(r loops.Report) bool { return !slices.EqualFunc(r, refusals[0], sameRemark) }) {
		try.Note("LLVM's remarks do not tell the loops from this line apart, so some of these causes may be another's.")
	}
}

func sameRemark(a, b trace.Remark) bool { return a.Name == b.Name && a.Origin == b.Origin }

func laneTypeHint(in *ir.Instr) string {
	if in.Ty.Equal(ir.Double) {
		return "compute in float, if its precision and range are enough. A constant such as 0.5 is a double unless it ends in f."
	}
	return ""
}

func (h *History) explainObjection(try *rule.Attempt, o loops.Objection) {
	l := h.Scalar
	switch o.Reason {
	case loops.VectoriserOff:
		try.Need(vectoriserOn, h.switchedOffFinding(o))
	case loops.UnknownCount:
		try.Need(CountKnown, l.UncountedFinding())
	case loops.Branch:
		try.Need(branchesFlatten, rule.Fails("The code %s runs under a condition, and cannot be done under a mask.", l.placeOf(o)).At(l.remarked(o, nil)...).
			Try("if it does not depend on the rest of the body, give it a loop of its own."))
	case loops.Call:
		try.Need(callsWiden, l.callFinding(o))
	case loops.CarriedValue:
		try.Need(carriedValues, l.carriedFinding(o))
	case loops.Dependence, loops.PossibleDependence:
		h.explainMemory(try, o)
	case loops.FloatOrder:
		try.Need(floatOrder, l.floatFinding(o))
	case loops.RunTimeChecks:
		try.Need(noRunTimeChecks, rule.Fails("The loop would need checks at run time, or a remainder, which LLVM will not spend code on here.").
			Try("%s", cmp.Or(l.restrictHint(), l.Advise(loops.ForceVectors, "overrules it"))))
	case loops.NotWorthwhile:
		try.Need(worthwhile, l.costFinding(o))
	default:
		try.Need(instructionsWiden, rule.Fails("LLVM objects %s: %s.", At(o.Origin, l.Header), o.Quoted()).At(l.remarked(o, nil)...))
	}
}

func (h *History) switchedOffFinding(o loops.Objection) rule.Finding {
	switch o.Name {
	case "MissedForceOnly":
		return rule.Fails("The flags have the vectoriser take only loops that ask for it.").
			Try("%s", cmp.Or(h.OptimiseHint(), "leave out -fno-vectorize; or "+h.Scalar.Advise(loops.ForceVectors, "asks for this loop")))
	case "NoImplicitFloat":
		return rule.Fails("The function may not use vector registers unless the source does.")
	}
	return rule.Fails("The loop is marked as not to be vectorised.").Try("take the loop's pragma away.")
}

func (l *Loop) callFinding(o loops.Objection) rule.Finding {
	isCall := func(in *ir.Instr) bool { return in.Callee != nil && in.Origin == o.Origin }
	// Of several calls on the line, an intrinsic is the least likely to be at fault.
	call := cmp.Or(l.Find(func(in *ir.Instr) bool { return isCall(in) && in.Intrinsic() == "" }), l.Find(isCall))
	switch {
	case call == nil:
		return rule.Fails("The call %s has no vector form.", At(o.Origin, l.Header))
	case loops.MaySetErrno(call):
		return l.Blame(call, "may set errno.").Try("%s", l.Advise(loops.NoErrno, ""))
	}
	return l.Blame(call, "has no vector form.").Try("%s", CallHint(call))
}

// MoveOut is the hint for an operation that a loop is better without.
const MoveOut = "if it does not depend on the rest of the body, do it before the loop or in a loop of its own."

// CallHint advises inlining only where there is a callee to inline.
func CallHint(call *ir.Instr) string {
	switch {
	case call.Intrinsic() != "":
		return MoveOut
	case loops.IsInlineAssembly(call):
		return "write it in C; or, " + MoveOut
	case call.CalleeName() == "":
		return "call the function by its name, so that it can be inlined; or, " + MoveOut
	}
	return "if " + loops.Demangled(call.CalleeName()) + " is your own, define it in this file with always_inline."
}

func (l *Loop) carriedFinding(o loops.Objection) rule.Finding {
	if compare := loops.FloatExtreme(l.Cycle); compare != nil {
		return l.Blame(compare, "keeps a minimum or maximum, whose result depends on the order if there are NaNs or zeros of both signs.").
			Try("%s", l.Advise(loops.FiniteMath, ""))
	}
	recurrences := l.recurrences()
	if i := slices.IndexFunc(recurrences, l.isForwardedStore); i >= 0 {
		return l.Blame(recurrences[i], "gives a value that is stored, and that the next iteration needs, so the two cannot run side by side.")
	}
	if len(recurrences) == 1 && o.Name != "ValueUsedOutsideLoop" {
		return l.Blame(recurrences[0], "hands a value to the next iteration that is no counter, and no reduction that LLVM knows.")
	}
	return rule.Fails("A value %s depends on the iteration before or outlives the loop, and is no counter or reduction that LLVM knows.", l.placeOf(o)).
		At(l.remarked(o, nil)...)
}

// recurrences lists what updates each value that goes round the loop and is no counter.
func (l *Loop) recurrences() (updates []*ir.Instr) {
	for _, phi := range l.Phis() {
		next, computed := l.Next(phi).(*ir.Instr)
		if !computed || !l.Contains(next.Block) || next.Op == ir.Phi && next.Block == l.Header {
			continue
		}
		if step := stepOf(next, phi); step == nil || l.Varies(step) {
			updates = append(updates, next)
		}
	}
	return updates
}

// stepOf is what next adds to a phi, or nil if it is no such sum.
func stepOf(next, phi *ir.Instr) ir.Value {
	switch {
	case len(next.Operands) != 2 || !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.GetElementPtr}, next.Op):
	case next.Operand(0) == ir.Value(phi):
		return next.Operand(1)
	case next.Operand(1) == ir.Value(phi) && next.Op == ir.Add:
		return next.Operand(0)
	}
	return nil
}

// isForwardedStore holds for the value of y[i] = f(y[i-1]), which the optimiser keeps in a register in place of loading it again.
func (l *Loop) isForwardedStore(update *ir.Instr) bool {
	stored := l.Find(func(in *ir.Instr) bool {
		return in.Op == ir.Store && in.Operand(0) == ir.Value(update) && l.Varies(in.Operand(1))
	})
	return stored != nil && update.Op != ir.Load && update.Op != ir.Phi
}

func (l *Loop) floatFinding(o loops.Objection) rule.Finding {
	finding := rule.Fails("The floating-point operations %s would be done in another order.", l.placeOf(o))
	flags := loops.Reassociate
	if o.Name == "UnsafeFP" {
		finding, flags = rule.Fails("The floating-point operations %s would flush denormals.", l.placeOf(o)), loops.FastMath
	}
	return finding.At(l.remarked(o, nil)...).Try("%s", l.Advise(loops.ForceVectors, "above the loop, or "+flags.String()+" for the whole file"))
}

func (l *Loop) costFinding(o loops.Objection) rule.Finding {
	hint := l.Advise(loops.ForceVectors, "overrules it, though the result may be slower")
	switch forced, _ := l.Hint("vectorize.enable"); {
	case forced == 1:
		return rule.Fails("LLVM's cost model finds no vector form, even under the pragma.")
	case o.Name == "LowTripCount", o.Name == "SingleIterationLoop":
		return rule.Fails("The loop has too few iterations for vectors to pay.")
	case l.Facts == nil: // LLVM's remark is the same for both
		return rule.Fails("LLVM's cost model finds scalar code cheaper, or a pragma asks for it.").Try("%s", hint)
	}
	return rule.Fails("LLVM's cost model finds scalar code cheaper.").Try("%s", hint)
}

// placeOf says where a remark stands, unless that is only the loop's own line.
func (l *Loop) placeOf(o loops.Objection) string {
	if o.Origin.Line == 0 || l.IsAbout(o.Remark) {
		return "in the loop"
	}
	return At(o.Origin, l.Header)
}

// remarked finds the instruction that a remark is about, if its line and its kind leave only one.
func (l *Loop) remarked(o loops.Objection, fits func(*ir.Instr) bool) (keys []trace.Key) {
	for in := range ir.InstrsOf(l.Blocks) {
		if in.Origin == o.Origin && (fits == nil || fits(in)) {
			keys = append(keys, l.Key(in))
		}
	}
	if len(keys) > 1 {
		return nil
	}
	return keys
}
