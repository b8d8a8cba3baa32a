package ssa

import (
	"math"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// The language lets a compiler choose some floating-point results. In Defining mode the bits
// that it may choose are frozen, so that no choice of its counts as a difference.

// leaveOpen freezes what is open in the result of arithmetic on operands x of a format, which raised the given flags.
func (l *lane) leaveOpen(result Value, format float.Format, x []uint64, raised float.Flags) Value {
	resultFormat, isFloat := result.Type.format()
	if l.core.Mode != Defining || !isFloat {
		return result
	}
	bits := result.Lane().Bits
	movesBits := l.Name == "fneg" || l.Name == "fabs" || l.Name == "copysign"
	switch {
	case movesBits:
	case l.mayFlush(format, x...), l.mayFlush(resultFormat, bits), l.mayRoundOtherwise(format, x, bits, raised):
		return result.frozenBut(0)
	case l.isExtremum() && slices.ContainsFunc(x, func(bits uint64) bool { return format.Class(bits) == float.SignalingNaN }):
		return result.frozenBut(0)
	case resultFormat.IsNaN(bits):
		return result.frozenBut(resultFormat.Infinity())
	case l.isExtremum() && format.Abs(x[0]) == 0 && format.Abs(x[1]) == 0:
		return result.frozenBut(^format.SignBit())
	}
	return l.leaveZeroSignOpen(result, resultFormat)
}

func (l *lane) isExtremum() bool {
	return strings.HasPrefix(l.Name, "min") || strings.HasPrefix(l.Name, "max")
}

func (l *lane) leaveZeroSignOpen(result Value, format float.Format) Value {
	if l.core.Mode == Defining && l.Flags.Has(ir.NSZ) && format.Abs(result.Lane().Bits) == 0 {
		return result.frozenBut(^format.SignBit())
	}
	return result
}

// mayFlush reports whether any of the numbers is subnormal, and may be taken for zero.
func (l *lane) mayFlush(format float.Format, x ...uint64) bool {
	return (l.core.MayFlush || l.Flags.Has(ir.Reassoc|ir.AFn)) &&
		slices.ContainsFunc(x, func(bits uint64) bool { return format.Class(bits) == float.Subnormal })
}

// mayRoundOtherwise reports whether another way to compute the result is allowed, and might give another one.
func (l *lane) mayRoundOtherwise(format float.Format, x []uint64, result uint64, raised float.Flags) bool {
	switch {
	case l.Flags.Has(ir.ARcp) && l.Name == "fdiv", l.Flags.Has(ir.AFn) && l.Name == "sqrt":
		return true // an estimate may stand in
	case l.Flags.Has(ir.NSZ) && l.Name == "fdiv" && format.Abs(x[1]) == 0:
		return true
	case l.Flags.Has(ir.Reassoc):
		return raised != 0 || !isShort(format, result) || slices.ContainsFunc(x, func(bits uint64) bool { return !isShort(format, bits) })
	case l.Name == "fmuladd":
		var env float.Env
		return env.Add(format, env.Mul(format, x[0], x[1]), x[2]) != result
	}
	return l.Flags.Has(ir.Contract) && raised != 0 && (l.Name == "fmul" || l.Name == "fptrunc")
}

// isShort holds for a number with so few digits on either side of the point that sums of such are exact in any order.
func isShort(format float.Format, bits uint64) bool {
	digits := float64(int64(1) << (format.FractionBits() / 3))
	x := format.Float64(bits)
	return math.Abs(x) <= digits && x*digits == math.Trunc(x*digits)
}

// frozenBut is the value with all but the certain bits left to the compiler.
func (v Value) frozenBut(certain uint64) Value {
	return v.each(func(l machine.Lane) machine.Lane {
		return machine.DerivePartial(l.Bits, certain&l.Certain(), v.Vector.Width, l, machine.Lane{Kind: machine.Frozen})
	})
}
