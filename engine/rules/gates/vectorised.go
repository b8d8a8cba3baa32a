package gates

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

var vectorised = &rule.Rule{
	ID:        "gate.vectorised",
	Summary:   "The vectoriser makes a vector loop. A loop that is written with vectors needs neither this gate nor the next.",
	Candidate: "every loop of a function for Armv8.1-M that LLVM is seen to compile",
	Effect:    "None: it reports what loop-vectorize did, by that pass's remarks.",
	Guards: []*rule.Guard{hasMVE, innermost, vectoriserOn, countKnown, branchesFlatten, callsWiden, instructionsWiden,
		carriedValues, noKnownDependence, independentAccesses, floatOrder, noRunTimeChecks, worthwhile},
}

var (
	hasMVE = &rule.Guard{ID: "has-mve", Kind: rule.Limitation,
		Needs: "The function is compiled with MVE.",
		Why:   "Armv8.1-M has no other vectors, and a soft-float ABI turns MVE off even on a core that has it."}
	innermost = &rule.Guard{ID: "innermost", Kind: rule.Limitation,
		Needs: "The loop holds no other loop.",
		Why:   "LLVM vectorises innermost loops only."}
	vectoriserOn = &rule.Guard{ID: "vectoriser-on", Kind: rule.Limitation,
		Needs: "The vectoriser runs, and no pragma keeps it from the loop.",
		Why:   "llc has no vectoriser, and clang's is off below -O2 and at -Oz."}
	countKnown = &rule.Guard{ID: "count-known", Kind: rule.Limitation,
		Needs: "The number of iterations is known when the loop is entered.",
		Why:   "It is what the vector iterations, or the loop hardware, count down."}
	branchesFlatten = &rule.Guard{ID: "branches-flatten", Kind: rule.Limitation,
		Needs: "Each branch within the body can become a mask.",
		Why:   "All lanes run the same instructions."}
	callsWiden = &rule.Guard{ID: "calls-widen", Kind: rule.Correctness,
		Needs: "Each call has a vector form.",
		Why:   "A call may have effects that must happen in order."}
	instructionsWiden = &rule.Guard{ID: "instructions-widen", Kind: rule.Limitation,
		Needs: "The vectoriser has no other objection to an instruction.",
		Why:   "Volatile and atomic accesses, for one, have no vector form."}
	carriedValues = &rule.Guard{ID: "carried-values", Kind: rule.Correctness,
		Needs: "Each value that goes from one iteration to the next is a counter or a reduction.",
		Why:   "Lanes run at once, so none can wait for the one before."}
	noKnownDependence = &rule.Guard{ID: "no-known-dependence", Kind: rule.Correctness,
		Needs: "No iteration is known to read what a near one writes, or to overwrite what it uses.",
		Why:   "Lanes run at once. No promise about the pointers removes such a dependence."}
	independentAccesses = &rule.Guard{ID: "independent-accesses", Kind: rule.Correctness,
		Needs: "LLVM can prove, or check at run time, that no iteration touches what a near one writes.",
		Why:   "Vector code reorders the accesses of neighbouring iterations."}
	floatOrder = &rule.Guard{ID: "float-order", Kind: rule.Correctness,
		Needs: "Floating-point operations may be reordered and flushed as MVE would.",
		Why:   "A vector sum adds in another order, and MVE flushes denormals to zero."}
	noRunTimeChecks = &rule.Guard{ID: "no-run-time-checks", Kind: rule.Profitability,
		Needs: "The loop needs no checks at run time, or can afford them.",
		Why:   "They come with a second, scalar copy of the loop."}
	worthwhile = &rule.Guard{ID: "worthwhile", Kind: rule.Profitability,
		Needs: "The cost model finds a vector width that beats scalar code.",
		Why:   "Lanes that MVE has to handle one by one cost more than they save."}
)

const forceVectors = "#pragma clang loop vectorize(enable)"

// An objection turns one kind of the vectoriser's remarks into a finding.
type objection struct {
	guard      *rule.Guard
	signs      []string // of which the remark holds one
	text, hint string   // the text has {} for the place
}

// objections are tried in order, so the general ones come last.
var objections = []objection{
	{vectoriserOn, []string{"explicitly request"}, "The flags have the vectoriser take only loops that ask for it.", ""},
	{vectoriserOn, []string{"explicitly disabled"}, "The loop is marked as not to be vectorised.", "take the loop's pragma away."},
	{guard: countKnown, signs: []string{"early exit", "Early exit", "faulting load", "number of loop iterations", "uncountable", "induction variable could not"}},
	{branchesFlatten, []string{"ontrol flow", "switch"}, "The code {} runs under a condition, and cannot be done under a mask.", "move it out of the condition, or out of the loop."},
	{callsWiden, []string{"library call"}, "The library call {} may set errno.", "compile with -fno-math-errno."},
	{callsWiden, []string{"call instruction", "intrinsic instruction"}, "The call {} has no vector form.", moveOut},
	{carriedValues, []string{"identified as reduction", "used outside the loop"}, "A value {} depends on the iteration before or outlives the loop, and is no counter or reduction that LLVM knows.",
		"carry only sums, products, minima and the like, and use them only after the loop."},
	{independentAccesses, []string{unsafeDependence}, "The access {} may depend on one of an earlier iteration, to the same array.", promiseHint},
	{independentAccesses, []string{"array bounds", "memory dependencies", "reorder memory"}, "LLVM cannot tell what memory the access {} covers, so it cannot rule out an overlap.", promiseHint},
	{independentAccesses, []string{"invariant address"}, "The store {} writes one address in every iteration.", "keep the value in a local variable, and store it after the loop."},
	{floatOrder, []string{"reorder floating-point"}, "The floating-point operations {} would be done in another order.", floatHint},
	{floatOrder, []string{"unsafe FP"}, "The floating-point operations {} would flush denormals.", floatHint},
	{noRunTimeChecks, []string{"checks needed", "check needed", "check is required", "SCEV assumptions"}, "The loop would need checks at run time, which LLVM will not spend code on here.", forceVectors + " overrules it."},
	{worthwhile, []string{"vectorization is not beneficial", "interleaved loop", "invalid costs"}, "LLVM's cost model finds scalar code cheaper.", forceVectors + " overrules it."},
}

const (
	unsafeDependence = "unsafe dependent"
	moveOut          = "move it out of the loop."
	promiseHint      = "#pragma clang loop vectorize(assume_safety), but only if no iteration ever touches an element that another writes."
	floatHint        = "compile with -ffast-math, or put " + forceVectors + " above the loop."
)

// isVector reports whether the vectoriser's loop has vectors: it may only have interleaved.
func (c *course) isVector() bool { return c.widened != nil && c.widened.hasVectors() }

// byHand reports whether the loop has vectors before any vectoriser sees it.
func (c *course) byHand() bool {
	if c.scalar == nil || c.source.call("arm.mve.") != nil {
		return c.source.hasVectors() && !c.isOuter()
	}
	return !c.isVector() && !c.isOuter() && c.source.hasVectors()
}

// lanes is how many elements the vectoriser's loop takes at a time, or 0.
func (c *course) lanes() int {
	step := c.widened.find(func(in *ir.Instr) bool { return strings.HasPrefix(in.Name, "%index.next") && in.Op == ir.Add })
	if step == nil || ir.IntValue(step.Operand(1)) == nil {
		return 0
	}
	return int(ir.IntValue(step.Operand(1)).Int64())
}

func (c *course) vectorised() passage {
	p := passage{state: shut}
	switch width, given := c.source.hint("vectorize.width"); {
	case !c.Has("mve"):
		p.check(hasMVE, c.withoutMVE())
	case c.isVector():
		p = through(opened, "The vectoriser takes %s at a time.", words.Count(c.lanes(), "element"))
		p.notes = c.brokenPromise()
	case c.byHand():
		return through(bypassed, "The loop is written with vectors.")
	case c.isOuter():
		p.check(innermost, rule.Fails("It is an outer loop, and only innermost ones are vectorised."))
	case c.scalar == nil && c.Input == nil:
		p.check(vectoriserOn, rule.Fails("The loop is scalar, and llc has no vectoriser.").Try("give foldstep the C source, or run opt -O2 first."))
	case c.ForVectoriser == nil:
		p.check(vectoriserOn, rule.Fails("The vectoriser does not run on this function.").Try("%s", c.optimiseHint()))
	case c.scalar == nil && c.source.call("arm.ldrex") != nil:
		p.check(vectoriserOn, rule.Fails("The back end makes this loop itself, to retry an atomic operation."))
	case c.scalar == nil:
	case given && width == 1:
		p.check(vectoriserOn, rule.Fails("A pragma turns the vectoriser off for this loop.").Try("take the pragma away."))
	default:
		p.presume(hasMVE, innermost, vectoriserOn)
		c.readObjections(&p)
	}
	return p
}

func (f *function) withoutMVE() rule.Finding {
	switch {
	case f.softFloat():
		return rule.Fails("MVE is off with these flags, as it always is under -mfloat-abi=soft. That is also the default of a target that ends in -eabi.").
			Try(hardFloatHint)
	case f.Input == nil:
		return rule.Fails("MVE is off with these flags and attributes.").Try("add -mattr=+mve.fp, if the core has MVE.")
	}
	return rule.Fails("MVE is off with these flags.").Try("name a core that has it, such as -mcpu=cortex-m55, with neither +nomve nor -mfloat-abi=soft.")
}

// optimiseHint is for a function that a pass leaves alone.
func (f *function) optimiseHint() string {
	switch {
	case !slices.Contains([]string{"2", "3", "s", "fast"}, f.OptLevel):
		return "compile with -O2."
	case ir.Has(f.Dossier.Attributes, "optnone"):
		return "take optnone off the function."
	}
	return ""
}

func (c *course) readObjections(p *passage) {
	l := c.scalar
	for _, remark := range l.remarks() {
		i := slices.IndexFunc(objections, func(o objection) bool {
			return slices.ContainsFunc(o.signs, func(sign string) bool { return strings.Contains(remark.Text, sign) })
		})
		said, objects := strings.CutPrefix(remark.Text, "loop not vectorized: ")
		switch {
		case i >= 0 && objections[i].guard == worthwhile && p.cause() != nil: // LLVM adds this one to other refusals
		case i >= 0 && objections[i].hint == promiseHint && l.checkKnownDependence(p, remark):
		case i >= 0:
			p.check(objections[i].guard, c.finding(objections[i], remark))
		case objects && (p.cause() == nil || said != "instruction cannot be vectorized"): // which it adds to a call's
			p.check(instructionsWiden, rule.Fails("LLVM objects %s: %s.", at(remark.Origin, l.header), strings.TrimSuffix(said, ".")).At(c.remarked(remark, nil)...))
		}
	}
	// LLVM reports in the order of its checks, and what it checks first often fails only for a later reason.
	slices.SortStableFunc(p.checks, inOrderOf(vectorised))
	if slices.ContainsFunc(l.loops, func(other *loop) bool {
		return other != l && len(other.inner) == 0 && other.remarkPlace() == l.remarkPlace()
	}) &&
		!repeats(l.remarks()) {
		p.notes = append(p.notes, "LLVM's remarks do not tell the loops from this line apart, so some of these causes may be another's.")
	}
}

// repeats reports whether every objection is made more than once, as it is if copies of a loop fare alike.
func repeats(remarks []Remark) bool {
	times := map[Remark]int{}
	for _, remark := range remarks {
		times[remark]++
	}
	return !slices.ContainsFunc(remarks, func(r Remark) bool { return times[r] == 1 && strings.HasPrefix(r.Text, "loop not vectorized: ") })
}

func (c *course) finding(o objection, remark Remark) rule.Finding {
	var fits func(*ir.Instr) bool
	switch o.guard {
	case countKnown:
		return c.scalar.uncounted()
	case worthwhile:
		if forced, _ := c.scalar.hint("vectorize.enable"); forced == 1 {
			return rule.Fails("LLVM's cost model finds no vector form, even under the pragma.")
		}
		if c.scalar.facts == nil { // LLVM's remark is the same for both
			return rule.Fails("LLVM's cost model finds scalar code cheaper, or a pragma asks for it.").Try("%s", o.hint)
		}
		return rule.Fails("%s", o.text).Try("%s", o.hint)
	case callsWiden:
		fits = func(in *ir.Instr) bool { return in.Op == ir.Call }
		if call := c.scalar.find(func(in *ir.Instr) bool { return fits(in) && in.Origin == remark.Origin }); call != nil && o.hint == moveOut {
			o.hint = callHint(call)
		}
	case independentAccesses:
		fits = isAccess
		if o.hint == promiseHint && !strings.Contains(remark.Text, unsafeDependence) {
			o.hint = c.scalar.overlapHint(o.hint)
		}
		if o.hint == promiseHint && slices.ContainsFunc(c.scalar.dependences(), dependence.breaksVectors) {
			o.hint = ""
		}
	case noRunTimeChecks:
		return rule.Fails("%s", o.text).Try("%s", c.scalar.overlapHint(o.hint))
	case vectoriserOn:
		return rule.Fails("%s", o.text).Try("%s", cmp.Or(o.hint, c.optimiseHint(), "leave out -fno-vectorize, or put "+forceVectors+" above the loop."))
	case carriedValues:
		if update := c.scalar.soleRecurrence(); update != nil && strings.Contains(remark.Text, "reduction") {
			return c.scalar.blame(update, "hands a value to the next iteration that is no counter, and no reduction that LLVM knows.")
		}
	}
	place := "in the loop"
	if remark.Origin.Line > 0 && (remark.Origin != c.scalar.remarkPlace() || fits != nil) {
		place = at(remark.Origin, c.scalar.header)
	}
	return rule.Fails("%s", strings.ReplaceAll(o.text, "{}", place)).Try("%s", o.hint).At(c.remarked(remark, fits)...)
}

// soleRecurrence is what updates the one value that goes round the loop and is no counter; nil unless there is just one.
func (l *loop) soleRecurrence() *ir.Instr {
	var updates []*ir.Instr
	for phi := range l.header.Instrs() {
		if phi.Op != ir.Phi {
			break
		}
		next, computed := phi.Operand(slices.Index(phi.Targets(), l.latch)).(*ir.Instr)
		if !computed {
			return nil
		}
		steps := (next.Op == ir.Add || next.Op == ir.GetElementPtr) && len(next.Operands) == 2 && next.Operand(0) == ir.Value(phi)
		if !steps || l.varies(next.Operand(1), 0) {
			updates = append(updates, next)
		}
	}
	if len(updates) != 1 || updates[0].Op == ir.Phi || !l.contains(updates[0].Block) {
		return nil
	}
	return updates[0]
}

// remarked finds the instruction that a remark is about, if its line and its kind leave only one.
func (c *course) remarked(remark Remark, fits func(*ir.Instr) bool) (keys []trace.Key) {
	for in := range ir.InstrsOf(c.scalar.blocks) {
		if in.Origin == remark.Origin && (fits == nil || fits(in)) {
			keys = append(keys, c.scalar.key(in))
		}
	}
	if len(keys) > 1 {
		return nil
	}
	return keys
}

func isAccess(in *ir.Instr) bool { return in.Op == ir.Load || in.Op == ir.Store }
