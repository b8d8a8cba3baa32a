package loops

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// Obstacle is one reason why a loop is not vectorised.
type Obstacle struct {
	Reason Reason `json:"reason"`
	Text   string `json:"text"`        // a clause: "it calls sinf, which has no vector form"
	At     Place  `json:"at,omitzero"` // the code at fault, if LLVM names any
	// Shared is set if copies of the loop were refused for different reasons. LLVM's remarks do not say which is whose.
	Shared   bool           `json:"shared,omitzero"`
	Remedies []trace.Remedy `json:"-"` // worth trying on this loop
}

// obstacles says why an innermost loop stayed scalar.
func (f *function) obstacles(l *ir.Cycle, statement Place) []Obstacle {
	if unit, on := VectorUnit(f.Subtarget); !on {
		return []Obstacle{{Reason: NoVectorUnit, Text: "the target has no " + unit + " with these flags"}}
	}
	if l.Irreducible {
		return []Obstacle{{Reason: Irreducible, Text: "it has more than one way in, so LLVM does not take it for a loop"}}
	}
	refusals := slices.DeleteFunc(f.reportsAt(statement), Report.Vectorised)
	if len(refusals) == 0 {
		return []Obstacle{f.unreported(l, statement)}
	}
	var found []Obstacle
	for _, report := range refusals {
		for _, objection := range report.Objections() {
			if !slices.ContainsFunc(found, func(o Obstacle) bool { return o.Reason == objection.Reason }) {
				o := f.obstacle(l, objection)
				o.Shared = slices.ContainsFunc(refusals, func(other Report) bool { return !other.has(objection.Name) })
				found = append(found, o)
			}
		}
	}
	if len(found) == 0 {
		return []Obstacle{{Reason: Untold, Text: "LLVM gives no reason"}}
	}
	slices.SortStableFunc(found, func(a, b Obstacle) int { return compareReasons(a.Reason, b.Reason) })
	// No flag or pragma gets around a type that the vectors lack, so none is offered.
	if in := ArithmeticWithoutLanes(l, f.Subtarget); in != nil && compareReasons(found[0].Reason, NoLaneType) > 0 {
		unit, _ := VectorUnit(f.Subtarget)
		return []Obstacle{{Reason: NoLaneType, Text: fmt.Sprintf("this %s has no arithmetic on %s", unit, in.Ty), At: f.placeOf(in)}}
	}
	return found
}

// unreported is the obstacle of a loop that the vectoriser says nothing of.
func (f *function) unreported(l *ir.Cycle, statement Place) Obstacle {
	switch {
	case !f.Optimised:
		return Obstacle{Reason: VectoriserOff, Text: "the input is IR, and the back end has no vectoriser"}
	case ir.Has(f.IR.Attributes, "optnone"):
		return Obstacle{Reason: VectoriserOff, Text: "the function is not optimised"}
	case f.heldAnotherLoop(l, statement):
		return Obstacle{Reason: NotInnermost, Text: "it held another loop when the vectoriser ran, which has been unrolled since"}
	}
	return Obstacle{Reason: Untold, Text: "the vectoriser has no remark on it"}
}

// heldAnotherLoop reports whether the vectoriser remarked on a loop of which this one has code.
func (f *function) heldAnotherLoop(l *ir.Cycle, statement Place) bool {
	lines := map[trace.Origin]bool{}
	lastLine := statement.Line
	for in := range ir.InstrsOf(l.Blocks) {
		for _, frame := range f.locationOf(in) {
			lines[frame.Origin] = true
			if frame.File == statement.File && frame.Function == f.statementOf(l)[0].Function {
				lastLine = max(lastLine, frame.Line)
			}
		}
	}
	return slices.ContainsFunc(f.reports, func(r Report) bool {
		other := r.Conclusion().Origin
		// An unrolled loop may leave no code on the line of its statement, but it does on the next.
		next := trace.Origin{File: other.File, Line: other.Line + 1}
		return lines[other] || lines[next] || other.File == statement.File && statement.Line <= other.Line && other.Line <= lastLine
	})
}

func (f *function) obstacle(l *ir.Cycle, objection Objection) Obstacle {
	o := Obstacle{Reason: objection.Reason, At: placeOf(objection.Remark)}
	line := fmt.Sprintf("line %d", o.At.Line)
	switch o.Reason {
	case VectoriserOff:
		o.Text, o.Remedies = switchedOff(objection)
	case UnknownCount:
		o.Text = "the number of iterations is not known when it starts"
	case Branch:
		o.Text = "the code under a condition on " + line + " cannot be masked"
	case Call:
		o.Text, o.Remedies = callObstacle(l.Find(func(in *ir.Instr) bool { return in.Callee != nil && f.placeOf(in).same(o.At) }), line)
	case CarriedValue:
		o.Text, o.Remedies = carriedObstacle(l)
	case Dependence:
		o.Text = dependenceText(objection)
	case PossibleDependence:
		o.Text = "the access on " + line + " may overlap another"
		if objection.Name == StoreToOneAddress {
			o.Text = "the store on " + line + " has one address in every iteration"
		} else {
			o.Remedies = []trace.Remedy{AssumeIndependence}
		}
	case FloatOrder:
		o.Text, o.Remedies = "the floating-point operations on "+line+" would be reordered", []trace.Remedy{Reassociate, ForceVectors}
		if objection.Name == "UnsafeFP" {
			o.Text, o.Remedies = "the vector unit would flush denormals", []trace.Remedy{ForceVectors, FastMath}
		}
	case RunTimeChecks:
		o.Text, o.Remedies = "the checks or the remainder that it needs would cost too much", []trace.Remedy{ForceVectors}
	case NotWorthwhile:
		o.Text, o.Remedies = "LLVM's cost model finds scalar code cheaper", []trace.Remedy{ForceVectors}
		if objection.Name == "LowTripCount" || objection.Name == "SingleIterationLoop" {
			o.Text = "it has too few iterations"
		}
	default:
		o.Text = "LLVM objects on " + line + ": " + objection.Quoted()
	}
	for i, remedy := range o.Remedies {
		o.Remedies[i] = Fitted(remedy, l)
	}
	return o
}

func switchedOff(objection Objection) (string, []trace.Remedy) {
	switch objection.Name {
	case "MissedForceOnly":
		return "these flags vectorise only loops that ask for it", []trace.Remedy{ForceVectors}
	case "NoImplicitFloat":
		return "the function may not use vector registers unasked", nil
	}
	return "a pragma turns the vectoriser off", nil
}

// callObstacle words the refusal of a call, which is nil if it was not found again.
func callObstacle(call *ir.Instr, line string) (string, []trace.Remedy) {
	switch {
	case call == nil:
		return "the call on " + line + " has no vector form", nil
	case MaySetErrno(call):
		return "its call of " + call.CalleeName() + " may set errno", []trace.Remedy{NoErrno}
	case call.Intrinsic() != "":
		return "its " + call.Intrinsic() + " has no vector form", nil
	case IsInlineAssembly(call):
		return "it holds inline assembly", nil
	case call.CalleeName() == "":
		return "it calls through a pointer on " + line, nil
	}
	return "it calls " + Demangled(call.CalleeName()), nil
}

var mathFunctions = strings.Fields(`sqrt cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
	exp exp2 exp10 expm1 log log2 log10 log1p pow fmod ldexp lround llround lrint llrint erf`)

// MaySetErrno reports whether a call is of a function of the C math library that reports errors that way.
// Under -fno-math-errno clang makes it an intrinsic, or marks it as touching no memory.
func MaySetErrno(call *ir.Instr) bool {
	name := call.CalleeName()
	isMath := slices.ContainsFunc(mathFunctions, func(base string) bool { return name == base || name == base+"f" || name == base+"l" })
	return isMath && call.Attributes["memory"] != "none"
}

// IsInlineAssembly reports whether a call is really an asm statement.
func IsInlineAssembly(call *ir.Instr) bool {
	return call.Op == ir.Call && call.CalleeName() == "" && strings.Contains(call.Text, " asm ")
}

func carriedObstacle(l *ir.Cycle) (string, []trace.Remedy) {
	if FloatExtreme(l) != nil {
		return "a floating-point minimum or maximum must keep its order, for NaNs and signed zeros", []trace.Remedy{FiniteMath}
	}
	return "an iteration needs a value from the one before, which is no counter or reduction", nil
}

// FloatExtreme finds the compare by which a loop keeps the least or greatest of some floats, if it must respect NaNs. It may be nil.
func FloatExtreme(l *ir.Cycle) *ir.Instr {
	phis := l.Phis()
	return l.Find(func(compare *ir.Instr) bool {
		if compare.Op != ir.FCmp || compare.Flags.Has(ir.FlagNamed("nnan")) {
			return false
		}
		a, b := compare.Operand(0), compare.Operand(1)
		if !slices.ContainsFunc(phis, func(phi *ir.Instr) bool { return a == ir.Value(phi) || b == ir.Value(phi) }) {
			return false
		}
		for use := range compare.Uses() {
			if pick := use.User; pick.Op == ir.Select && (pick.Operand(1) == a && pick.Operand(2) == b || pick.Operand(1) == b && pick.Operand(2) == a) {
				return true
			}
		}
		return false
	})
}

// dependenceText names the two accesses. LLVM's remark is the same for a dependence that is certain and for one that is not ruled out.
func dependenceText(objection Objection) string {
	text := "the access at " + placeOf(objection.Remark).Exact() + " may depend on "
	if other := objection.Arg("Location"); other != "" {
		return text + "that at " + other[strings.LastIndexAny(other, `/\`)+1:] + " in another iteration"
	}
	return text + "one of another iteration"
}
