package loops

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// The passes whose remarks are read, as the remarks name them.
const (
	vectoriser = "loop-vectorize"
	unroller   = "loop-unroll"
	deleter    = "loop-delete"
	// unnamedPass is what the vectoriser calls itself when a pragma has asked for its remarks.
	unnamedPass = ""
)

// RemarkPasses lists the passes whose remarks Read needs.
var RemarkPasses = []string{vectoriser, unnamedPass, unroller, deleter}

// A Report is the vectoriser's remarks on one loop: its reasons, and last its conclusion, which stands at the loop's statement.
type Report []trace.Remark

// Reports splits a function's remarks into the vectoriser's reports, and leaves out those of other passes.
func Reports(remarks []trace.Remark) (reports []Report) {
	var open Report
	for _, r := range remarks {
		if r.Pass != vectoriser && r.Pass != unnamedPass {
			continue
		}
		open = append(open, r)
		if concludes(r) {
			reports = append(reports, open)
			open = nil
		}
	}
	return reports
}

// concludes reports whether a remark is the vectoriser's last on a loop. A refusal for cost is followed by a word on interleaving.
func concludes(r trace.Remark) bool {
	if r.Kind == trace.RemarkAnalysis {
		return slices.Contains([]string{"AllDisabled", "UncountableEarlyExitLoopsDisabled", "InterleavingUnsafe"}, r.Name)
	}
	return r.Name != "VectorizationNotBeneficial"
}

// Conclusion is the report's last remark.
func (r Report) Conclusion() *trace.Remark { return &r[len(r)-1] }

// Vectorised reports whether the vectoriser made a vector loop.
func (r Report) Vectorised() bool { return r.Conclusion().Name == "Vectorized" }

func (r Report) has(names ...string) bool {
	return slices.ContainsFunc(r, func(remark trace.Remark) bool { return slices.Contains(names, remark.Name) })
}

// MeetsVectors reports whether the vectoriser gave up on an instruction because of its type, as it does if that is a vector already.
func (r Report) MeetsVectors() bool {
	return r.has("CantVectorizeInstructionReturnType", "CantVectorizeStore", "CFGNotUnderstood")
}

func placeOf(r *trace.Remark) Place { return Place{r.Origin.File, r.Origin.Line, r.Column} }

// Reason is a kind of obstacle to vectorising. Each is also the id of a guard of gate.vectorised.
type Reason string

// The reasons, the most basic first. LLVM reports all that it meets, and a later one is often only the result of an earlier.
const (
	NoVectorUnit       Reason = "has-vectors"
	Irreducible        Reason = "one-way-in"
	NotInnermost       Reason = "innermost"
	VectoriserOff      Reason = "vectoriser-on"
	UnknownCount       Reason = "count-known"
	Branch             Reason = "branches-flatten"
	Call               Reason = "calls-widen"
	OtherInstruction   Reason = "instructions-widen"
	CarriedValue       Reason = "carried-values"
	Dependence         Reason = "no-known-dependence"
	PossibleDependence Reason = "independent-accesses"
	NoLaneType         Reason = "has-lane-type"
	FloatOrder         Reason = "float-order"
	RunTimeChecks      Reason = "no-run-time-checks"
	NotWorthwhile      Reason = "worthwhile"
	// Untold stands in where LLVM gives no reason. It is no guard.
	Untold Reason = "unknown"
)

var reasonOrder = []Reason{NoVectorUnit, Irreducible, NotInnermost, VectoriserOff, UnknownCount, Branch, Call, OtherInstruction, CarriedValue,
	Dependence, PossibleDependence, NoLaneType, FloatOrder, RunTimeChecks, NotWorthwhile, Untold}

// StoreToOneAddress is the name of the remark on a store whose address does not move.
const StoreToOneAddress = "CantVectorizeStoreToLoopInvariantAddress"

// reasonByName has the remarks of LLVM 19 to 23, but for those on early exits, of which each release has more.
var reasonByName = map[string]Reason{
	"AllDisabled": VectoriserOff, "MissedExplicitlyDisabled": VectoriserOff, "MissedForceOnly": VectoriserOff,
	"MissedTransformsDisabled": VectoriserOff, "NoImplicitFloat": VectoriserOff,

	"CantComputeNumberOfIterations": UnknownCount, "UnknownLoopCountComplexCFG": UnknownCount, "TripCountWrapped": UnknownCount,
	"PotentiallyFaultingLoadsNotSupported": UnknownCount,

	"NoCFGForSelect": Branch, "CFGNotUnderstood": Branch, "LoopContainsSwitch": Branch, "LoopContainsUnsupportedSwitch": Branch,
	"LoopContainsUnsupportedTerminator": Branch, "ConditionalStore": Branch,

	"CantVectorizeLibcall": Call, "CantVectorizeIntrinsic": Call,

	"NonReductionValueUsedOutsideLoop": CarriedValue, "ValueUsedOutsideLoop": CarriedValue,

	"UnsafeDep": Dependence,

	"CantIdentifyArrayBounds": PossibleDependence, "CantCheckMemDepsAtRunTime": PossibleDependence,
	StoreToOneAddress: PossibleDependence,

	"CantReorderFPOps": FloatOrder, "UnsafeFP": FloatOrder,

	"CantReorderMemOps": RunTimeChecks, "CantVersionLoopWithOptForSize": RunTimeChecks, "NoTailLoopWithOptForSize": RunTimeChecks,
	"TooManySCEVRunTimeChecks": RunTimeChecks, "TooManySCEVRuntimeChecks": RunTimeChecks, "TooManyMemoryRuntimeChecks": RunTimeChecks,

	"VectorizationNotBeneficial": NotWorthwhile, "InvalidCost": NotWorthwhile, "LowTripCount": NotWorthwhile, "SingleIterationLoop": NotWorthwhile,
}

// sideRemarks are made along the way, and refuse nothing.
var sideRemarks = []string{"ScalableVFUnfeasible", "ScalableVectorizationDisabled", "VectorizationFactor", "VectorizationCodeSize", "VectorMixedPrecision"}

// echoes are what LLVM adds to another refusal: a call is also an instruction that it cannot take. They count only on their own.
var echoes = map[string]Reason{
	"CantVectorizeInstruction": OtherInstruction, "NoInductionVariable": UnknownCount, "NoIntegerInductionVariable": UnknownCount,
	"VectorizationNotBeneficial": NotWorthwhile,
}

// Objection is a remark that refuses a loop.
type Objection struct {
	Reason Reason
	*trace.Remark
}

// Objections lists the report's refusals, the most basic first.
func (r Report) Objections() []Objection {
	var found, echoed []Objection
	for i := range r {
		remark := &r[i]
		if reason, isEcho := echoes[remark.Name]; isEcho {
			echoed = append(echoed, Objection{reason, remark})
		} else if reason := reasonOf(remark); reason != "" {
			found = append(found, Objection{reason, remark})
		}
	}
	if found == nil {
		found = echoed
	}
	slices.SortStableFunc(found, func(a, b Objection) int { return compareReasons(a.Reason, b.Reason) })
	return found
}

func compareReasons(a, b Reason) int {
	return slices.Index(reasonOrder, a) - slices.Index(reasonOrder, b)
}

// reasonOf is empty for a remark that refuses nothing.
func reasonOf(r *trace.Remark) Reason {
	if reason, known := reasonByName[r.Name]; known {
		return reason
	}
	switch {
	case strings.Contains(r.Name, "EarlyExit"), strings.Contains(r.Name, "Uncountable"):
		return UnknownCount
	case r.Kind != trace.RemarkAnalysis, strings.HasPrefix(r.Name, "Interleav"), slices.Contains(sideRemarks, r.Name):
		return ""
	}
	return OtherInstruction
}

// Quoted is LLVM's own account of the refusal, for one that has no wording here.
func (o Objection) Quoted() string {
	return strings.TrimSuffix(strings.TrimPrefix(o.Text, "loop not vectorized: "), ".")
}
