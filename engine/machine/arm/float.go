package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// The operations in this file serve VFP and MVE alike.

func formatOf(width int) float.Format {
	format, _ := float.OfWidth(width)
	return format
}

func (x *step) format() float.Format { return formatOf(x.width) }

func rounded(op func(e *float.Env, f float.Format, a, b uint64) uint64) laneOp {
	return func(x *step, a, b, _ uint64) uint64 { return op(x.environment(x.width), x.format(), a, b) }
}

var (
	floatAdd = rounded((*float.Env).Add)
	floatSub = rounded((*float.Env).Sub)
	floatMul = rounded((*float.Env).Mul)
)

func floatMin(x *step, a, b, _ uint64) uint64 {
	return x.environment(x.width).Min(x.format(), float.QuietNumber, a, b)
}

func floatMax(x *step, a, b, _ uint64) uint64 {
	return x.environment(x.width).Max(x.format(), float.QuietNumber, a, b)
}

func floatAbs(x *step, a, _, _ uint64) uint64 { return x.format().Abs(a) }

func floatNeg(x *step, a, _, _ uint64) uint64 { return x.format().Neg(a) }

// sign is +1 or -1.
type sign int

func (s sign) of(x *step, a uint64) uint64 {
	if s < 0 {
		return x.format().Neg(a)
	}
	return a
}

// fused is ±addend ± a × b, rounded once.
func fused(addendSign, productSign sign) laneOp {
	return func(x *step, addend, a, b uint64) uint64 {
		return x.environment(x.width).FMA(x.format(), productSign.of(x, a), b, addendSign.of(x, addend))
	}
}

// rounding is a letter of a mnemonic that names a rounding mode. Any other leaves the choice to FPSCR.
type rounding byte

var roundings = map[rounding]float.Mode{'A': float.NearestAway, 'N': float.NearestEven, 'P': float.Up,
	'M': float.Down, 'Z': float.TowardZero}

func (r rounding) environment(x *step, width int) *float.Env {
	e := x.environment(width)
	if mode, named := roundings[r]; named {
		e.Mode = mode
	}
	return e
}

func (r rounding) toIntegral(x *step, a, _, _ uint64) uint64 {
	if r == 'X' {
		return r.environment(x, x.width).RoundToIntegralExact(x.format(), a)
	}
	return r.environment(x, x.width).RoundToIntegral(x.format(), a)
}

// changeFormat never flushes half precision to zero. Its alternative format is not covered.
func changeFormat(to, from int) laneOp {
	return func(x *step, a, _, _ uint64) uint64 {
		e := x.environment(wordBits)
		e.FlushInputs = e.FlushInputs && from != 16
		e.FlushResults = e.FlushResults && to != 16
		if min(to, from) == 16 && x.controls.Bits>>fpscrAHP&1 != 0 {
			x.Decline()
		}
		return e.Convert(formatOf(to), formatOf(from), a)
	}
}

// compareFloats gives the flags NZCV.
func (x *step) compareFloats(active, a, b machine.Lane, signaling bool) machine.Lane {
	compare := (*float.Env).Compare
	if signaling {
		compare = (*float.Env).CompareSignaling
	}
	flags := [...]uint64{float.Less: 0b1000, float.Equal: 0b0110, float.Greater: 0b0010, float.Unordered: 0b0011}
	return x.compute(active, func() uint64 { return flags[compare(x.environment(x.width), x.format(), a.Bits, b.Bits)] }, a, b)
}

// floatConstant expands eight bits: a sign, an exponent from -3 to 4, and four bits of fraction.
func floatConstant(f float.Format, code int) machine.Lane {
	exponent := f.Bias() + 1 + int(integer.Signed(uint64(code>>4), 3))
	return machine.Of(uint64(code>>7&1)*f.SignBit() | uint64(exponent<<4|code&0xf)<<(f.FractionBits()-4))
}
