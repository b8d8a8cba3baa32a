package float

import "math/big"

// exact is the number ±digits × 2^exponent.
type exact struct {
	negative bool
	digits   *big.Int
	exponent int
}

// exact is the value of a finite operand.
func (x operand) exact() exact {
	f := x.format
	digits, exponent := f.Abs(x.bits), f.leastExponent()
	if x.class == Normal {
		above := digits>>f.fractionBits - 1
		digits -= above << f.fractionBits
		exponent += int(above)
	}
	return exact{x.negative, new(big.Int).SetUint64(digits), exponent}
}

// top is the exponent of the leading bit.
func (x exact) top() int { return x.exponent + x.digits.BitLen() - 1 }

// signedAt is the value in units of 2^exponent, which is no coarser than its own.
func (x exact) signedAt(exponent int) *big.Int {
	n := new(big.Int).Lsh(x.digits, uint(x.exponent-exponent))
	if x.negative {
		n.Neg(n)
	}
	return n
}

// withSticky appends a bit that says whether something was left over.
func (x exact) withSticky(leftOver bool) exact {
	x.digits.Lsh(x.digits, 1)
	x.exponent--
	if leftOver {
		x.digits.SetBit(x.digits, 0, 1)
	}
	return x
}

// roundAt rounds the magnitude to a whole number of 2^exponent.
func (x exact) roundAt(exponent int, mode Mode) (units *big.Int, inexact bool) {
	dropped := exponent - x.exponent
	if dropped <= 0 {
		return new(big.Int).Lsh(x.digits, uint(-dropped)), false
	}
	units = new(big.Int).Rsh(x.digits, uint(dropped))
	lowest := int(x.digits.TrailingZeroBits())
	if x.digits.Sign() == 0 || lowest >= dropped {
		return units, false
	}
	half := x.digits.Bit(dropped-1) == 1
	more := lowest < dropped-1
	odd := units.Bit(0) == 1
	if mode == NearestEven && half && (more || odd) || mode == NearestAway && half ||
		mode == ToOdd && !odd || mode.awayFromZero(x.negative) {
		units.Add(units, big.NewInt(1))
	}
	return units, true
}

// awayFromZero reports whether a directed mode enlarges numbers of this sign.
func (m Mode) awayFromZero(negative bool) bool { return m == Up && !negative || m == Down && negative }

// round fits x to the format and raises what that costs.
func (e *Env) round(f Format, x exact) uint64 {
	if x.digits.Sign() == 0 {
		return f.signed(x.negative, 0)
	}
	if x.top() > f.Bias() {
		return e.overflow(f, x.negative)
	}
	tiny := e.tiny(f, x)
	if tiny && e.FlushResults {
		e.Flags |= Underflow
		e.raiseIf(e.FlushIsInexact, Inexact)
		return f.signed(x.negative, 0)
	}
	last := max(x.top()-f.fractionBits, f.leastExponent())
	units, inexact := x.roundAt(last, e.Mode)
	// The leading bit, and any carry out of it, adds itself to the exponent field.
	magnitude := uint64(last-f.leastExponent())<<f.fractionBits + units.Uint64()
	if magnitude >= f.Infinity() {
		return e.overflow(f, x.negative)
	}
	e.raiseIf(inexact, Inexact)
	e.raiseIf(inexact && tiny, Underflow)
	return f.signed(x.negative, magnitude)
}

func (e *Env) tiny(f Format, x exact) bool {
	top, leastNormal := x.top(), 1-f.Bias()
	if top == leastNormal-1 && !e.TinyBeforeRounding {
		units, _ := x.roundAt(top-f.fractionBits, e.Mode)
		return units.BitLen() == f.fractionBits+1
	}
	return top < leastNormal
}

func (e *Env) overflow(f Format, negative bool) uint64 {
	e.Flags |= Overflow | Inexact
	if e.Mode == NearestEven || e.Mode == NearestAway || e.Mode.awayFromZero(negative) {
		return f.signed(negative, f.Infinity())
	}
	return f.signed(negative, f.Infinity()-1)
}
