package poison

import (
	"cmp"
	"math/big"

	"foldstep/engine/dag"
)

// bits is what is known of an integer, in every lane that is asked about.
type bits struct {
	width     int
	zero, one *big.Int // never changed once set
	// rough is a node of which LLVM may know more than is worked out here.
	rough *dag.Node
}

func nothingKnown(width int) bits { return bits{width: width, zero: new(big.Int), one: new(big.Int)} }

func exactly(value *big.Int, width int) bits {
	return bits{width: width, zero: not(value, width), one: and(value, dag.Ones(width))}
}

// atMost knows the leading zeros of a bound.
func atMost(bound *big.Int, width int) bits {
	return bits{width: width, zero: not(dag.Ones(min(width, bound.BitLen())), width), one: new(big.Int)}
}

func and(a, b *big.Int) *big.Int { return new(big.Int).And(a, b) }
func or(a, b *big.Int) *big.Int  { return new(big.Int).Or(a, b) }

func not(a *big.Int, width int) *big.Int { return new(big.Int).AndNot(dag.Ones(width), a) }

func (b bits) largest() *big.Int { return not(b.zero, b.width) }

func (b bits) isBlank() bool { return b.zero.Sign() == 0 && b.one.Sign() == 0 }

func (b bits) inverted() bits {
	b.zero, b.one = b.one, b.zero
	return b
}

// from marks a result as no better known than the operands that it was worked out from.
func (b bits) from(operands ...bits) bits {
	for _, operand := range operands {
		b.rough = cmp.Or(b.rough, operand.rough)
	}
	return b
}

// either is what holds whichever of the two the value is.
func (b bits) either(other bits) bits {
	return bits{width: b.width, zero: and(b.zero, other.zero), one: and(b.one, other.one)}.from(b, other)
}

func (b bits) and(other bits) bits {
	return bits{width: b.width, zero: or(b.zero, other.zero), one: and(b.one, other.one)}.from(b, other)
}

func (b bits) or(other bits) bits { return b.inverted().and(other.inverted()).inverted() }

func (b bits) xor(other bits) bits { return b.or(other).and(b.and(other).inverted()) }

// plus knows a bit of the sum where both operands' bits and the carry into it are known.
func (b bits) plus(other bits, carry int64) bits {
	sum := func(x, y *big.Int) *big.Int { return new(big.Int).Add(new(big.Int).Add(x, y), big.NewInt(carry)) }
	carries := func(x, y *big.Int) *big.Int { return new(big.Int).Xor(sum(x, y), new(big.Int).Xor(x, y)) }
	carried := bits{
		width: b.width,
		zero:  not(carries(b.largest(), other.largest()), b.width),
		one:   and(carries(b.one, other.one), dag.Ones(b.width)),
	}
	return b.xor(other).xor(carried)
}

// resized cuts the value, or extends it with bits that are not known.
func (b bits) resized(width int) bits {
	return bits{width, and(b.zero, dag.Ones(width)), and(b.one, dag.Ones(width)), b.rough}
}

func (b bits) zeroExtended(width int) bits {
	return bits{width, or(b.zero, not(dag.Ones(b.width), width)), b.one, b.rough}.resized(width)
}

func (b bits) signExtended(width int) bits {
	return bits{width, dag.Signed(b.zero, b.width), dag.Signed(b.one, b.width), b.rough}.resized(width)
}

func (b bits) shifted(op dag.Op, amount int) bits {
	if op == "shl" {
		zero := or(new(big.Int).Lsh(b.zero, uint(amount)), dag.Ones(amount))
		return bits{b.width, zero, new(big.Int).Lsh(b.one, uint(amount)), b.rough}.resized(b.width)
	}
	wide := b.zeroExtended(b.width + amount)
	if op == "sra" {
		wide = b.signExtended(b.width + amount)
	}
	return bits{b.width, new(big.Int).Rsh(wide.zero, uint(amount)), new(big.Int).Rsh(wide.one, uint(amount)), b.rough}
}

// admits reports whether the value can be that number.
func (b bits) admits(number int) bool {
	value := big.NewInt(int64(number))
	return value.BitLen() <= b.width && and(value, b.zero).Sign() == 0 && and(value, b.one).Cmp(b.one) == 0
}
