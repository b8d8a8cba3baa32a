package ssa

import (
	"math"
	"math/big"

	"foldstep/engine/ir"
	"foldstep/engine/machine/float"
)

// The functions whose last digits differ from one C library to the next. Go's serve for both sides of a comparison.
var (
	unaryFunctions = map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "cbrt": math.Cbrt,
		"exp": math.Exp, "exp2": math.Exp2, "exp10": func(x float64) float64 { return math.Pow(10, x) },
		"log": math.Log, "log2": math.Log2, "log10": math.Log10,
	}
	binaryFunctions = map[string]func(x, y float64) float64{"pow": math.Pow, "atan2": math.Atan2, "hypot": math.Hypot}
)

func libmOperations() map[string]laneOperation {
	all := map[string]laneOperation{
		"ldexp": {2, scaleByPowerOfTwo}, "powi": {2, integerPower}, "is.fpclass": {2, testClass},
		"lround": {1, roundToInteger(float.NearestAway)}, "llround": {1, roundToInteger(float.NearestAway)},
		"lrint": {1, roundToInteger(float.NearestEven)}, "llrint": {1, roundToInteger(float.NearestEven)},
	}
	for name, f := range unaryFunctions {
		all[name] = laneOperation{1, approximate(func(x []float64) float64 { return f(x[0]) })}
	}
	for name, f := range binaryFunctions {
		all[name] = laneOperation{2, approximate(func(x []float64) float64 { return f(x[0], x[1]) })}
	}
	return all
}

// approximate is not covered in Plain mode, where its result would be shown as a fact.
func approximate(f func(x []float64) float64) func(*lane) Value {
	return func(l *lane) Value {
		format, bits, ok := l.floats()
		if !ok || l.core.Mode == Plain {
			return l.decline()
		}
		x := make([]float64, len(bits))
		for i := range x {
			x[i] = format.Float64(bits[i])
		}
		result := l.giveFloat(format, format.FromFloat64(f(x)))
		if l.core.Mode == Defining && (l.core.LooseLibm || l.Flags.Has(ir.AFn)) {
			return result.frozenBut(0)
		}
		return l.leaveOpen(result, format, bits, float.Inexact)
	}
}

func scaleByPowerOfTwo(l *lane) Value {
	const farthest = 1 << 12 // past the range of any format
	format, ok := l.Result.format()
	if !ok {
		return l.decline()
	}
	x, exponent := l.Operands[0].Lane().Bits, int(max(-farthest, min(l.signed(1).Int64(), farthest)))
	result := l.giveFloat(format, format.FromFloat64(math.Ldexp(format.Float64(x), exponent)))
	return l.leaveOpen(result, format, []uint64{x}, 0)
}

// integerPower is llvm.powi, which may multiply in any order.
func integerPower(l *lane) Value {
	format, ok := l.Result.format()
	if !ok || l.core.Mode == Plain {
		return l.decline()
	}
	power := math.Pow(format.Float64(l.Operands[0].Lane().Bits), float64(l.signed(1).Int64()))
	return l.giveFloat(format, format.FromFloat64(power)).frozenBut(0)
}

// FloatClass is the bit that llvm.is.fpclass and nofpclass have for a number.
func FloatClass(format float.Format, x uint64) uint64 {
	const negativeZero, positiveZero = 5, 6
	switch class := format.Class(x); {
	case class == float.SignalingNaN:
		return 1 << 0
	case class == float.QuietNaN:
		return 1 << 1
	case format.Negative(x):
		return 1 << (negativeZero - class)
	default:
		return 1 << (positiveZero + class)
	}
}

func testClass(l *lane) Value {
	format, ok := l.Operands[0].Type.format()
	if !ok {
		return l.decline()
	}
	return l.giveBool(FloatClass(format, l.Operands[0].Lane().Bits)&l.Operands[1].Lane().Bits != 0)
}

// roundToInteger gives some fixed value for a number that is out of range.
func roundToInteger(mode float.Mode) func(*lane) Value {
	return func(l *lane) Value {
		format, x, ok := l.floats()
		if !ok || l.Result.Bits > 64 {
			return l.decline()
		}
		env := &float.Env{Mode: mode}
		result := l.give(new(big.Int).SetUint64(env.ToInteger(float.Integer{Bits: l.Result.Bits, Signed: true}, format, x[0])))
		if env.Flags&float.Invalid != 0 {
			return result.frozenBut(0)
		}
		return result
	}
}
