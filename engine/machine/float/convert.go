package float

import "math/big"

// Convert changes the format of a.
func (e *Env) Convert(to, from Format, a uint64) uint64 {
	x := e.read(from, a)
	switch {
	case x.isNaN():
		return e.propagate(to, x)
	case x.class == Infinite:
		return to.signed(x.negative, to.Infinity())
	}
	e.use(x)
	return e.round(to, x.exact())
}

// Integer is an integer type of up to 64 bits.
type Integer struct {
	Bits   int
	Signed bool
	// Scale makes it a fixed-point type with that many bits below the point.
	Scale int
}

func (t Integer) mask() uint64 { return ^uint64(0) >> (64 - t.Bits) }

// limit is the greatest magnitude of that sign, and also the bit pattern of that value.
func (t Integer) limit(negative bool) uint64 {
	switch {
	case t.Signed && negative:
		return t.mask()>>1 + 1
	case t.Signed:
		return t.mask() >> 1
	case negative:
		return 0
	}
	return t.mask()
}

// FromInteger converts the low bits of n.
func (e *Env) FromInteger(to Format, from Integer, n uint64) uint64 {
	negative := n&from.mask() > from.limit(false)
	if negative {
		n = -n
	}
	return e.round(to, exact{negative, new(big.Int).SetUint64(n & from.mask()), -from.Scale})
}

// ToInteger rounds a by the mode. The result is not extended beyond its width.
func (e *Env) ToInteger(to Integer, from Format, a uint64) uint64 {
	x := e.read(from, a)
	if x.class >= Infinite {
		return e.invalidInteger(to, x)
	}
	units, inexact := x.exact().roundAt(-to.Scale, e.Mode)
	if !units.IsUint64() || units.Uint64() > to.limit(x.negative) {
		return e.invalidInteger(to, x)
	}
	e.raiseIf(inexact, Inexact)
	if x.negative {
		return -units.Uint64() & to.mask()
	}
	return units.Uint64()
}

func (e *Env) invalidInteger(to Integer, x operand) uint64 {
	e.Flags |= Invalid
	switch {
	case e.Integers == Indefinite:
		return to.limit(to.Signed)
	case x.isNaN() && e.Integers == SaturateNaNZero:
		return 0
	}
	return to.limit(x.negative && !x.isNaN())
}

// RoundToIntegral rounds a to a whole number by the mode, and does not raise Inexact.
func (e *Env) RoundToIntegral(f Format, a uint64) uint64 {
	before := e.Flags
	result := e.RoundToIntegralExact(f, a)
	e.Flags = before | e.Flags&^Inexact
	return result
}

// RoundToIntegralExact also raises Inexact if a was not whole.
func (e *Env) RoundToIntegralExact(f Format, a uint64) uint64 {
	x := e.read(f, a)
	switch {
	case x.isNaN():
		return e.propagate(f, x)
	case x.class == Infinite:
		return x.bits
	}
	units, inexact := x.exact().roundAt(0, e.Mode)
	e.raiseIf(inexact, Inexact)
	return e.round(f, exact{x.negative, units, 0})
}
