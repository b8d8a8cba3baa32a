// Package known works out which bits of a result follow from the known bits of
// its operands, as far as LLVM does. It knows no form of program.
package known

import (
	"math/big"
	"math/bits"
)

// Bits is what is known of an integer. Its numbers are never changed once set.
type Bits struct {
	Width     int
	Zero, One *big.Int
}

// Unknown knows no bit.
func Unknown(width int) Bits { return Bits{width, new(big.Int), new(big.Int)} }

// Constant knows every bit. The value may be negative.
func Constant(value *big.Int, width int) Bits {
	return Bits{width, not(value, width), and(value, Ones(width))}
}

// Between knows the leading bits that two unsigned bounds share, and nothing if they are out of order.
func Between(least, most *big.Int, width int) Bits {
	if least.Cmp(most) > 0 {
		return Unknown(width)
	}
	shared := not(Ones(new(big.Int).Xor(least, most).BitLen()), width)
	return Bits{width, and(not(least, width), shared), and(least, shared)}
}

// AtMost knows the leading zeros of a bound.
func AtMost(bound *big.Int, width int) Bits {
	return Bits{width, not(Ones(bound.BitLen()), width), new(big.Int)}
}

// MultipleOf knows that the n lowest bits are zero.
func MultipleOf(n, width int) Bits { return Bits{width, Ones(min(n, width)), new(big.Int)} }

// Sign knows the top bit alone.
func Sign(negative bool, width int) Bits {
	clear := AtMost(Ones(width-1), width)
	if negative {
		return clear.Not()
	}
	return clear
}

// Ones is the number whose n lowest bits are set.
func Ones(n int) *big.Int {
	x := new(big.Int).Lsh(big.NewInt(1), uint(n))
	return x.Sub(x, big.NewInt(1))
}

// Signed reads the low bits of x as two's complement.
func Signed(x *big.Int, width int) *big.Int {
	if x.Bit(width-1) == 0 {
		return and(x, Ones(width))
	}
	return or(x, new(big.Int).Not(Ones(width)))
}

func and(a, b *big.Int) *big.Int         { return new(big.Int).And(a, b) }
func or(a, b *big.Int) *big.Int          { return new(big.Int).Or(a, b) }
func not(a *big.Int, width int) *big.Int { return new(big.Int).AndNot(Ones(width), a) }

// Min is the least unsigned value that fits the bits.
func (b Bits) Min() *big.Int { return b.One }

// Max is the greatest unsigned value that fits the bits.
func (b Bits) Max() *big.Int { return not(b.Zero, b.Width) }

// IsUnknown reports whether no bit is known.
func (b Bits) IsUnknown() bool { return b.Zero.Sign() == 0 && b.One.Sign() == 0 }

// IsConstant reports whether every bit is known.
func (b Bits) IsConstant() bool { return b.Min().Cmp(b.Max()) == 0 }

// NonZero reports whether some bit is known to be set.
func (b Bits) NonZero() bool { return b.One.Sign() != 0 }

// Odd reports whether the lowest bit is known to be set.
func (b Bits) Odd() bool { return b.One.Bit(0) == 1 }

// Negative reports whether the top bit is known to be set.
func (b Bits) Negative() bool { return b.One.Bit(b.Width-1) == 1 }

// NonNegative reports whether the top bit is known to be clear.
func (b Bits) NonNegative() bool { return b.Not().Negative() }

// HasConflict reports whether a bit is known both ways, so that no value fits.
func (b Bits) HasConflict() bool { return and(b.Zero, b.One).Sign() != 0 }

// Allows reports whether an unsigned value fits the bits.
func (b Bits) Allows(value *big.Int) bool {
	return value.BitLen() <= b.Width && !b.UnionWith(Constant(value, b.Width)).HasConflict()
}

// TrailingZeros gives the least and the most that the value can have.
func (b Bits) TrailingZeros() (least, most int) {
	return trailingZeros(b.Max(), b.Width), trailingZeros(b.One, b.Width)
}

// LeadingZeros gives the least and the most that the value can have.
func (b Bits) LeadingZeros() (least, most int) {
	return b.Width - b.Max().BitLen(), b.Width - b.One.BitLen()
}

func trailingZeros(x *big.Int, width int) int {
	if x.Sign() == 0 {
		return width
	}
	return int(x.TrailingZeroBits())
}

// IntersectWith is what holds whichever of the two the value is.
func (b Bits) IntersectWith(other Bits) Bits {
	return Bits{b.Width, and(b.Zero, other.Zero), and(b.One, other.One)}
}

// UnionWith joins two things that are known of one value.
func (b Bits) UnionWith(other Bits) Bits {
	return Bits{b.Width, or(b.Zero, other.Zero), or(b.One, other.One)}
}

// Not is ^b.
func (b Bits) Not() Bits { return Bits{b.Width, b.One, b.Zero} }

// And is b & other.
func (b Bits) And(other Bits) Bits {
	return Bits{b.Width, or(b.Zero, other.Zero), and(b.One, other.One)}
}

// Or is b | other.
func (b Bits) Or(other Bits) Bits { return b.Not().And(other.Not()).Not() }

// Xor is b ^ other.
func (b Bits) Xor(other Bits) Bits { return b.Or(other).And(b.And(other).Not()) }

// Resize cuts the value, or extends it with bits that are not known.
func (b Bits) Resize(width int) Bits {
	return Bits{width, and(b.Zero, Ones(width)), and(b.One, Ones(width))}
}

// ZeroExtend widens the value with zeros, or cuts it.
func (b Bits) ZeroExtend(width int) Bits {
	return Bits{width, or(b.Zero, not(Ones(b.Width), width)), b.One}.Resize(width)
}

// SignExtend widens the value with copies of its top bit, or cuts it.
func (b Bits) SignExtend(width int) Bits {
	return Bits{width, Signed(b.Zero, b.Width), Signed(b.One, b.Width)}.Resize(width)
}

// Permute moves each bit i to place(i).
func (b Bits) Permute(place func(i int) int) Bits {
	moved := Unknown(b.Width)
	for i := range b.Width {
		moved.Zero.SetBit(moved.Zero, place(i), b.Zero.Bit(i))
		moved.One.SetBit(moved.One, place(i), b.One.Bit(i))
	}
	return moved
}

// signFlipped orders signed values as unsigned ones.
func (b Bits) signFlipped() Bits {
	return b.Xor(Constant(new(big.Int).Not(Ones(b.Width-1)), b.Width))
}

// signedBounds are the least and the greatest signed value that fit the bits.
func (b Bits) signedBounds() (least, most *big.Int) {
	flipped, bias := b.signFlipped(), new(big.Int).Not(Ones(b.Width-1))
	return sum(flipped.Min(), bias), sum(flipped.Max(), bias)
}

// CountOnes counts the bits that are set in a number that is not negative.
func CountOnes(x *big.Int) (n int) {
	for _, word := range x.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return n
}
