package mveloop

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/rules/vectorize"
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
func (l *loop) libraryCall(in *ir.Instr) (why, hint string) {
	const called = "becomes a library call, which overwrites LR."
	name := in.Intrinsic()
	switch {
	case slices.Contains(alwaysCalled, name), in.Op == ir.FRem && !in.Ty.IsVector() && l.hasType(in.Ty):
		return called, vectorize.MoveOut
	case isTransfer(in) && ir.IntValue(in.Operand(2)) == nil:
		return "has no fixed length, so it " + called, vectorize.MoveOut
	case in.Op == ir.Call && !slices.Contains(fpuRoutines, name):
	case in.Op == ir.Call && !l.Subtarget.Has("vfp2sp"), slices.Contains(conversions, in.Op) && !l.Subtarget.Has("fp-armv8d16sp"):
		if l.IsSoftFloat() {
			return "has no FPU to run on, so it " + called, vectorize.HardFloatHint
		}
		return "has no FPU to run on, so it " + called, "if the core has an FPU, name it with -mcpu or -mfpu."
	case slices.Contains(conversions, in.Op):
	case in.Op.IsDivision() && in.Ty.IsVector() && in.Ty.Len*in.Ty.Elem.Bits >= 64:
		return "is on a vector, and LLVM takes any division of 64 bits or more in all for a library call.", "if the divisor is a power of two and the values are not negative, shift instead."
	case in.Op.IsDivision() && in.Ty.Bits >= 64:
		return "is of 64 bits, so it " + called, "if the values fit, divide in 32 bits."
	case l.IsSoftFloat():
		if in.Ty.Scalar().Kind == ir.FloatKind && !slices.Contains([]ir.Op{ir.Load, ir.Select, ir.Phi}, in.Op) {
			return "is done in software under a soft-float ABI, so it " + called, vectorize.HardFloatHint
		}
	case !l.hasType(in.Ty):
		return "gives a " + in.Ty.String() + ", which this FPU lacks, so LLVM expects a library call.", "compute in float, if its precision and range are enough."
	}
	return "", ""
}

// hasType reports whether the FPU has instructions for a type, or the type needs none.
func (l *loop) hasType(t *ir.Type) bool {
	return (!t.Equal(ir.Double) || l.Subtarget.Has("fp64")) && (!t.Equal(ir.Half) || l.Subtarget.Has("fullfp16"))
}
