package loops

import (
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// The remedies for a loop that is not vectorised. Each says what it gives up.
var (
	ForceVectors = trace.Remedy{Pragma: "vectorize(enable)",
		GivesUp: "LLVM may then reorder the loop's floating-point sums, and on Arm flush denormals, which changes the results."}
	AssumeIndependence = trace.Remedy{Pragma: "vectorize(assume_safety)",
		GivesUp: "It promises that no iteration touches memory that another writes; if one does, the result is wrong."}
	Reassociate = trace.Remedy{Flags: []string{"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"},
		GivesUp: "Sums in the whole file may be reordered, which changes their rounding."}
	FastMath = trace.Remedy{Flags: []string{"-ffast-math"},
		GivesUp: "In the whole file rounding changes, denormals may be flushed, and NaNs and infinities give undefined results."}
	FiniteMath = trace.Remedy{Flags: []string{"-ffinite-math-only", "-fno-signed-zeros"},
		GivesUp: "In the whole file NaNs and infinities give undefined results, and a zero may come out with either sign."}
	NoErrno = trace.Remedy{Flags: []string{"-fno-math-errno"},
		GivesUp: "Math functions no longer set errno."}
)

// Fitted is a remedy as it stands for one loop. Forcing vectors gives nothing up in a loop without strict floating-point arithmetic.
func Fitted(remedy trace.Remedy, l *ir.Cycle) trace.Remedy {
	strict := l.Find(func(in *ir.Instr) bool {
		computes := in.Op.IsBinary() || in.Intrinsic() != "" || in.Op == ir.FCmp
		onFloats := len(in.Operands) > 0 && in.Operand(0).Type().Scalar().Kind == ir.FloatKind
		return computes && onFloats && !in.Flags.Has(ir.FlagNamed("reassoc"))
	})
	switch {
	case strict == nil && remedy.GivesUp == ForceVectors.GivesUp:
		remedy.GivesUp = ""
	case strict != nil && remedy.Pragma == AssumeIndependence.Pragma: // it forces vectors too
		remedy.GivesUp += " " + ForceVectors.GivesUp
	}
	return remedy
}
