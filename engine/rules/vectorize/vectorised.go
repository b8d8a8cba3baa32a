package vectorize

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Vectorised is the vectoriser's decision on a loop.
var Vectorised = &rule.Rule{
	ID:        "gate.vectorised",
	Models:    "LoopVectorizePass::processLoop",
	Summary:   "The vectoriser makes a vector loop. A loop that is written with vectors does not need it.",
	Candidate: "every loop of a function that LLVM is seen to compile",
	Effect:    "None: it reports what loop-vectorize did, by that pass's remarks.",
	Guards: []*rule.Guard{hasMVE, hasVectors, oneWayIn, innermost, vectoriserOn, CountKnown, branchesFlatten, callsWiden, instructionsWiden,
		carriedValues, noKnownDependence, independentAccesses, hasLaneType, floatOrder, noRunTimeChecks, worthwhile},
}

// CountKnown is also asked of a hardware loop.
var CountKnown = &rule.Guard{ID: string(loops.UnknownCount), Kind: rule.Limitation,
	Needs: "The number of iterations is known when the loop is entered.",
	Why:   "It is what the vector iterations, or the loop hardware, count down."}

var (
	hasMVE = &rule.Guard{ID: "has-mve", Kind: rule.Limitation,
		Needs: "On Armv8.1-M, the function is compiled with MVE.",
		Why:   "Armv8.1-M has no other vectors, and a soft-float ABI turns MVE off even on a core that has it."}
	hasVectors = &rule.Guard{ID: string(loops.NoVectorUnit), Kind: rule.Limitation,
		Needs: "The target's vector unit is switched on.",
		Why:   "Without it there is nothing to vectorise for."}
	oneWayIn = &rule.Guard{ID: string(loops.Irreducible), Kind: rule.Limitation,
		Needs: "The loop is entered only at its top.",
		Why:   "LLVM's loop passes do not see a cycle that a goto or a switch jumps into."}
	innermost = &rule.Guard{ID: string(loops.NotInnermost), Kind: rule.Limitation,
		Needs: "The loop holds no other loop.",
		Why:   "LLVM vectorises innermost loops only."}
	vectoriserOn = &rule.Guard{ID: string(loops.VectoriserOff), Kind: rule.Limitation,
		Needs:    "The vectoriser runs, and no pragma keeps it from the loop.",
		Why:      "llc has no vectoriser, and clang's is off below -O2 and at -Oz.",
		Remedies: []trace.Remedy{loops.ForceVectors}}
	branchesFlatten = &rule.Guard{ID: string(loops.Branch), Kind: rule.Limitation,
		Needs: "Each branch within the body can become a mask.",
		Why:   "All lanes run the same instructions."}
	callsWiden = &rule.Guard{ID: string(loops.Call), Kind: rule.Correctness,
		Needs:    "Each call has a vector form.",
		Why:      "A call may have effects that must happen in order.",
		Remedies: []trace.Remedy{loops.NoErrno}}
	instructionsWiden = &rule.Guard{ID: string(loops.OtherInstruction), Kind: rule.Limitation,
		Needs: "The vectoriser has no other objection to an instruction.",
		Why:   "Volatile and atomic accesses, for one, have no vector form."}
	carriedValues = &rule.Guard{ID: string(loops.CarriedValue), Kind: rule.Correctness,
		Needs:    "Each value that goes from one iteration to the next is a counter or a reduction.",
		Why:      "Lanes run at once, so none can wait for the one before.",
		Remedies: []trace.Remedy{loops.FiniteMath}}
	noKnownDependence = &rule.Guard{ID: string(loops.Dependence), Kind: rule.Correctness,
		Needs: "No iteration is known to read what a near one writes, or to overwrite what it uses.",
		Why:   "Lanes run at once. No promise about the pointers removes such a dependence."}
	independentAccesses = &rule.Guard{ID: string(loops.PossibleDependence), Kind: rule.Correctness,
		Needs:    "LLVM can prove, or check at run time, that no iteration touches what a near one writes.",
		Why:      "Vector code reorders the accesses of neighbouring iterations.",
		Remedies: []trace.Remedy{loops.AssumeIndependence}}
	hasLaneType = &rule.Guard{ID: string(loops.NoLaneType), Kind: rule.Limitation,
		Needs: "The vector unit has arithmetic on the loop's floating-point types.",
		Why:   "Otherwise each lane is done by a scalar instruction, whatever a pragma says."}
	floatOrder = &rule.Guard{ID: string(loops.FloatOrder), Kind: rule.Correctness,
		Needs:    "Floating-point operations may be reordered, and flushed if the vector unit would.",
		Why:      "A vector sum adds in another order, and MVE flushes denormals to zero.",
		Remedies: []trace.Remedy{loops.Reassociate, loops.ForceVectors}}
	noRunTimeChecks = &rule.Guard{ID: string(loops.RunTimeChecks), Kind: rule.Profitability,
		Needs:    "The loop needs no checks at run time, or can afford them.",
		Why:      "They come with a second, scalar copy of the loop.",
		Remedies: []trace.Remedy{loops.ForceVectors}}
	worthwhile = &rule.Guard{ID: string(loops.NotWorthwhile), Kind: rule.Profitability,
		Needs:    "The cost model finds a vector width that beats scalar code.",
		Why:      "Lanes that have to be handled one by one cost more than they save.",
		Remedies: []trace.Remedy{loops.ForceVectors}}
)

// ExplainVectorised is the body of Vectorised, for Recorder.Explain.
func (h *History) ExplainVectorised(try *rule.Attempt) {
	width, widthGiven := h.First().Hint("vectorize.width")
	scalable, _ := h.First().Hint("vectorize.scalable.enable")
	_, vectorsOn := loops.VectorUnit(h.Subtarget)
	switch {
	case h.Subtarget.Has("v8.1m.main") && !vectorsOn:
		try.Need(hasMVE, h.withoutMVE())
	case h.IsVectorised():
		h.observeVectorLoop(try)
	case h.IsByHand():
		try.Observe(rule.NotNeeded, "The loop is written with vectors.")
	case !vectorsOn:
		unit, _ := loops.VectorUnit(h.Subtarget)
		try.Need(hasVectors, rule.Fails("The target has no %s with these flags.", unit).Try("if your processor has one, name it with -mcpu or -march."))
	case h.First().Irreducible:
		try.Need(oneWayIn, rule.Fails("It can be entered at more than one place, so LLVM does not take it for a loop.").
			Try("enter it only at the top, and do what the jump was for before the loop."))
	case h.IsOuter():
		try.Need(innermost, rule.Fails("It is an outer loop, and only innermost ones are vectorised."))
	case h.Scalar == nil:
		h.explainUnseen(try)
	case widthGiven && width == 1 && scalable == 0:
		try.Need(vectoriserOn, rule.Fails("A pragma turns the vectoriser off for this loop.").Try("take the pragma away."))
	default:
		try.Presume(hasVectors, oneWayIn, innermost, vectoriserOn)
		h.explainObjections(try)
	}
}

func (h *History) observeVectorLoop(try *rule.Attempt) {
	if lanes := h.Lanes(); lanes > 0 {
		try.Observe(rule.Accepted, "The vectoriser takes %s at a time.", words.Count(lanes, "element"))
	} else {
		try.Observe(rule.Accepted, "The vectoriser takes as many elements at a time as the hardware's vectors hold.")
	}
	if warning := h.falsePromise(); warning != "" {
		try.Note(warning)
	}
}

// explainUnseen is for a loop that the vectoriser never got.
func (h *History) explainUnseen(try *rule.Attempt) {
	switch {
	case !h.FromSource():
		try.Need(vectoriserOn, rule.Fails("The loop is scalar, and llc has no vectoriser.").Try("give foldstep the C source, or run opt -O2 first."))
	case h.Main.Intrinsic("arm.ldrex") != nil, h.Main.Find(func(in *ir.Instr) bool { return in.Op == "cmpxchg" }) != nil:
		try.Need(vectoriserOn, rule.Fails("The back end makes this loop itself, to retry an atomic operation."))
	case h.OptimiseHint() != "":
		try.Need(vectoriserOn, rule.Fails("The vectoriser does not run on this function.").Try("%s", h.OptimiseHint()))
	case !h.beforeVectoriser.Exists() && h.Row != nil && h.Row.Verdict == loops.Scalar && slices.ContainsFunc(h.input.Loops, h.Main.sharesLine):
		try.Need(vectoriserOn, rule.Fails("The vectoriser leaves the whole function alone, without a remark."))
	}
}

func (l *Loop) sharesLine(other *Loop) bool { return l.Statement() == other.Statement() }

func (f *Function) withoutMVE() rule.Finding {
	switch {
	case f.IsSoftFloat():
		return rule.Fails("MVE is off with these flags, as it always is under -mfloat-abi=soft. That is also the default of a target that ends in -eabi.").
			Try(HardFloatHint)
	case !f.FromSource():
		return rule.Fails("MVE is off with these flags and attributes.").Try("add -mattr=+mve.fp, if the core has MVE.")
	}
	return rule.Fails("MVE is off with these flags.").Try("name a core that has it, such as -mcpu=cortex-m55, with neither +nomve nor -mfloat-abi=soft.")
}

// HardFloatHint is for code under a soft-float ABI.
const HardFloatHint = "if the core has the hardware, compile with -mfloat-abi=softfp. -mfloat-abi=hard also changes how arguments are passed, so all linked code must have it."

// IsSoftFloat reports whether the function is compiled under a soft-float ABI.
func (f *Function) IsSoftFloat() bool { return f.Set.Attributes["use-soft-float"] == "true" }

// OptimiseHint is for a function that is not optimised enough for a pass to run. It is empty for any other.
func (f *Function) OptimiseHint() string {
	switch {
	case !slices.Contains([]string{"2", "3", "s", "fast"}, f.Subtarget.OptLevel):
		return "compile with -O2."
	case ir.Has(f.Set.Attributes, "optnone"):
		return "take optnone off the function."
	}
	return ""
}
