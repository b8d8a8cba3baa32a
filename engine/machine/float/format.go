// Package float is IEEE 754 binary arithmetic on bit patterns, with every
// rounding mode, the exception flags, and the choices that the standard leaves
// to a processor. Each operation is worked out exactly and rounded once.
package float

import "math"

// Format is a binary format. Its values are bit patterns in the low bits of a uint64.
type Format struct {
	exponentBits, fractionBits int
}

// The formats.
var (
	Half   = Format{5, 10}
	BFloat = Format{8, 7}
	Single = Format{8, 23}
	Double = Format{11, 52}
)

// OfWidth returns the IEEE format of 16, 32 or 64 bits.
func OfWidth(bits int) (Format, bool) {
	switch bits {
	case 16:
		return Half, true
	case 32:
		return Single, true
	case 64:
		return Double, true
	}
	return Format{}, false
}

// Bits is the width of a value.
func (f Format) Bits() int { return 1 + f.exponentBits + f.fractionBits }

// FractionBits is the width of the stored fraction.
func (f Format) FractionBits() int { return f.fractionBits }

// Bias is what the stored exponent exceeds the true one by.
func (f Format) Bias() int { return 1<<(f.exponentBits-1) - 1 }

// SignBit is the mask of the sign, and so also negative zero.
func (f Format) SignBit() uint64 { return 1 << (f.Bits() - 1) }

// Infinity is positive infinity.
func (f Format) Infinity() uint64 { return (1<<f.exponentBits - 1) << f.fractionBits }

// NaN is the positive quiet NaN with no payload.
func (f Format) NaN() uint64 { return f.Infinity() | f.quietBit() }

// Abs clears the sign.
func (f Format) Abs(a uint64) uint64 { return a & (f.SignBit() - 1) }

// Neg flips the sign, of a NaN too.
func (f Format) Neg(a uint64) uint64 { return a ^ f.SignBit() }

// Negative reports whether the sign is set.
func (f Format) Negative(a uint64) bool { return a&f.SignBit() != 0 }

// IsNaN reports whether a is a NaN of either kind.
func (f Format) IsNaN(a uint64) bool { return f.Abs(a) > f.Infinity() }

// Class is the kind of a value, whatever its sign.
type Class uint8

// The classes.
const (
	Zero Class = iota
	Subnormal
	Normal
	Infinite
	SignalingNaN
	QuietNaN
)

// Class classifies a.
func (f Format) Class(a uint64) Class {
	a = f.Abs(a)
	switch {
	case a == 0:
		return Zero
	case a < 1<<f.fractionBits:
		return Subnormal
	case a < f.Infinity():
		return Normal
	case a == f.Infinity():
		return Infinite
	case a < f.NaN():
		return SignalingNaN
	}
	return QuietNaN
}

// Float64 is the number that a stands for.
func (f Format) Float64(a uint64) float64 {
	env := Env{Choices: ARM}
	return math.Float64frombits(env.Convert(Double, f, a))
}

// FromFloat64 is the value nearest to x.
func (f Format) FromFloat64(x float64) uint64 {
	env := Env{Choices: ARM}
	return env.Convert(f, Double, math.Float64bits(x))
}

func (f Format) quietBit() uint64 { return 1 << (f.fractionBits - 1) }

func (f Format) signed(negative bool, magnitude uint64) uint64 {
	if negative {
		return magnitude | f.SignBit()
	}
	return magnitude
}

// leastExponent is that of the last bit of a subnormal.
func (f Format) leastExponent() int { return 1 - f.Bias() - f.fractionBits }
