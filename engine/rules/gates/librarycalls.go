package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
)

var (
	alwaysCalled = []string{"sin", "cos", "pow", "powi", "exp", "exp2", "log", "log2", "log10"}
	conversions  = []ir.Op{ir.FPToSI, ir.FPToUI, ir.SIToFP, ir.UIToFP, ir.FPTrunc, ir.FPExt}
	// fpuRoutines are instructions wherever the FPU has the type.
	fpuRoutines = []string{"sqrt", "fabs", "copysign", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "canonicalize", "lround", "llround", "lrint", "llrint"}
)

func isTransfer(in *ir.Instr) bool {
	return slices.Contains([]string{"memcpy", "memmove", "memset"}, in.Intrinsic())
}

// libraryCall says why LLVM expects an instruction to become a call, as the end of a sentence; it is empty if it does not.
// The guess is LLVM's, and misses some calls that arm-mve-vpt-opts meets later.
func (f *function) libraryCall(in *ir.Instr) (why, hint string) {
	const called = "becomes a library call, which overwrites LR."
	name := in.Intrinsic()
	switch {
	case slices.Contains(alwaysCalled, name), in.Op == ir.FRem && !in.Ty.IsVector() && f.hasType(in.Ty):
		return called, moveOut
	case isTransfer(in) && ir.IntValue(in.Operand(2)) == nil:
		return "has no fixed length, so it " + called, moveOut
	case in.Op == ir.Call && !slices.Contains(fpuRoutines, name):
	case in.Op == ir.Call && !f.Has("vfp2sp"), slices.Contains(conversions, in.Op) && !f.Has("fp-armv8d16sp"):
		if f.softFloat() {
			return "has no FPU to run on, so it " + called, hardFloatHint
		}
		return "has no FPU to run on, so it " + called, "compile for a core with an FPU."
	case slices.Contains(conversions, in.Op):
	case in.Op.IsDivision() && in.Ty.IsVector() && in.Ty.Len*in.Ty.Elem.Bits >= 64:
		return "is on a vector, and LLVM takes any division of 64 bits or more in all for a library call.", "multiply or shift instead."
	case in.Op.IsDivision() && in.Ty.Bits >= 64:
		return "is of 64 bits, so it " + called, "divide 32-bit values, or " + moveOut
	case f.softFloat():
		if in.Ty.Scalar().Kind == ir.FloatKind && !slices.Contains([]ir.Op{ir.Load, ir.Select, ir.Phi}, in.Op) {
			return "is done in software under a soft-float ABI, so it " + called, hardFloatHint
		}
	case !f.hasType(in.Ty):
		return "gives a " + in.Ty.String() + ", which this FPU lacks, so LLVM expects a library call.", "compute in float."
	}
	return "", ""
}

// callHint advises inlining only where there is a callee to inline.
func callHint(call *ir.Instr) string {
	switch {
	case call.Intrinsic() != "":
		return moveOut
	case strings.Contains(call.Text, " asm "):
		return "write it in C or with intrinsics, or " + moveOut
	case call.CalleeName() == "":
		return "call the function by its name, so that it can be inlined; or " + moveOut
	}
	return "if " + call.CalleeName() + " is your own, define it in this file with always_inline; or " + moveOut
}

const hardFloatHint = "compile with -mfloat-abi=hard or -mfloat-abi=softfp, if the core has the hardware."

func (f *function) softFloat() bool { return f.Dossier.Attributes["use-soft-float"] == "true" }

func (f *function) hasType(t *ir.Type) bool {
	return (!t.Equal(ir.Double) || f.Has("fp64")) && (!t.Equal(ir.Half) || f.Has("fullfp16"))
}
