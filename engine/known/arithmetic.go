package known

import "math/big"

// Flags are an operation's flags. Where one is broken the result is poison, of which anything may be assumed.
type Flags struct{ NUW, NSW, Exact bool }

func sum(a, b *big.Int) *big.Int        { return new(big.Int).Add(a, b) }
func difference(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }

func clamp(x, least, most *big.Int) *big.Int {
	switch {
	case x.Cmp(least) < 0:
		return least
	case x.Cmp(most) > 0:
		return most
	}
	return x
}

// zeroIfConflict settles a result that can only be poison, as LLVM does.
func (b Bits) zeroIfConflict() Bits {
	if b.HasConflict() {
		return Constant(new(big.Int), b.Width)
	}
	return b
}

// addWithCarry knows a bit of the sum where both operands' bits and the carry into it are known.
func (b Bits) addWithCarry(other Bits, carry int64) Bits {
	carries := func(x, y *big.Int) *big.Int {
		return new(big.Int).Xor(sum(sum(x, y), big.NewInt(carry)), new(big.Int).Xor(x, y))
	}
	carried := Bits{b.Width, not(carries(b.Max(), other.Max()), b.Width), and(carries(b.One, other.One), Ones(b.Width))}
	return b.Xor(other).Xor(carried)
}

// Add is b + other.
func (b Bits) Add(other Bits, flags Flags) Bits {
	result, all := b.addWithCarry(other, 0), Ones(b.Width)
	if flags.NUW {
		least := clamp(sum(b.Min(), other.Min()), new(big.Int), all)
		result = result.UnionWith(Between(least, all, b.Width))
		if flags.NSW {
			result = result.UnionWith(Between(and(least, Ones(b.Width-1)), Ones(b.Width-1), b.Width-1).Resize(b.Width))
		}
	}
	if flags.NSW {
		least, most := b.signedBounds()
		otherLeast, otherMost := other.signedBounds()
		result = result.UnionWith(signedBetween(sum(least, otherLeast), sum(most, otherMost), b.Width))
	}
	return result.zeroIfConflict()
}

// Sub is b - other.
func (b Bits) Sub(other Bits, flags Flags) Bits {
	result := b.addWithCarry(other.Not(), 1)
	if flags.NUW {
		most := clamp(difference(b.Max(), other.Min()), new(big.Int), Ones(b.Width))
		result = result.UnionWith(AtMost(most, b.Width))
		if flags.NSW {
			result = result.UnionWith(AtMost(and(most, Ones(b.Width-1)), b.Width-1).Resize(b.Width))
		}
	}
	if flags.NSW {
		least, most := b.signedBounds()
		otherLeast, otherMost := other.signedBounds()
		result = result.UnionWith(signedBetween(difference(least, otherMost), difference(most, otherLeast), b.Width))
	}
	return result.zeroIfConflict()
}

// signedBetween is what a result that does not overflow owes to bounds that lie on one side of zero.
func signedBetween(least, most *big.Int, width int) Bits {
	top := Ones(width - 1)
	bottom := new(big.Int).Not(top)
	switch {
	case least.Sign() >= 0:
		return Between(clamp(least, bottom, top), top, width)
	case most.Sign() < 0:
		return Between(and(bottom, Ones(width)), and(clamp(most, bottom, top), Ones(width)), width)
	}
	return Unknown(width)
}

// Mul is b * other.
func (b Bits) Mul(other Bits, flags Flags) Bits {
	zeros, _ := b.TrailingZeros()
	otherZeros, _ := other.TrailingZeros()
	low := Ones(min(b.Width, zeros+otherZeros+min(b.knownLowBits()-zeros, other.knownLowBits()-otherZeros)))
	product := new(big.Int).Mul(b.One, other.One)
	result := Bits{b.Width, and(not(product, b.Width), low), and(product, low)}.
		UnionWith(AtMost(new(big.Int).Mul(b.Max(), other.Max()), b.Width))

	positive := func(x Bits) bool { return x.NonNegative() && x.NonZero() }
	aboveOne := func(x Bits) bool { least, _ := x.signedBounds(); return least.Cmp(big.NewInt(1)) > 0 }
	switch {
	case !flags.NSW, result.Negative(), result.NonNegative():
	case b.Negative() && other.Negative(), b.NonNegative() && other.NonNegative(), flags.NUW && (aboveOne(b) || aboveOne(other)):
		return result.UnionWith(Sign(false, b.Width))
	case b.Negative() && positive(other), other.Negative() && positive(b):
		return result.UnionWith(Sign(true, b.Width))
	}
	return result
}

// knownLowBits counts the known bits below the lowest unknown one.
func (b Bits) knownLowBits() int { return trailingZeros(not(or(b.Zero, b.One), b.Width), b.Width) }

// UDiv is b / other, unsigned.
func (b Bits) UDiv(other Bits, flags Flags) Bits {
	if other.Max().Sign() == 0 {
		return Constant(new(big.Int), b.Width)
	}
	result := AtMost(new(big.Int).Div(b.Max(), clamp(other.Min(), big.NewInt(1), other.Max())), b.Width)
	if !flags.Exact || b.Max().Sign() == 0 {
		return result
	}
	least, most := b.TrailingZeros()
	otherLeast, otherMost := other.TrailingZeros()
	least, most = least-otherMost, most-otherLeast
	if most < 0 {
		return Constant(new(big.Int), b.Width)
	}
	result = result.UnionWith(MultipleOf(max(0, least), b.Width))
	if b.Odd() || least == most {
		result.One = new(big.Int).SetBit(result.One, most, 1)
	}
	return result.zeroIfConflict()
}

// URem is b % other, unsigned.
func (b Bits) URem(other Bits) Bits {
	result := AtMost(b.Max(), b.Width).UnionWith(AtMost(other.Max(), b.Width))
	zeros, _ := other.TrailingZeros()
	if zeros == b.Width {
		return result
	}
	if other.IsConstant() && other.One.BitLen() == zeros+1 {
		return b.And(Constant(Ones(zeros), b.Width))
	}
	return result.UnionWith(Bits{b.Width, and(b.Zero, Ones(zeros)), and(b.One, Ones(zeros))})
}

// UMax is the greater of the two, unsigned.
func (b Bits) UMax(other Bits) Bits {
	switch {
	case b.Min().Cmp(other.Max()) >= 0:
		return b
	case other.Min().Cmp(b.Max()) >= 0:
		return other
	}
	return b.atLeast(other.Min()).IntersectWith(other.atLeast(b.Min()))
}

// atLeast adds the leading ones that the value needs to reach a bound.
func (b Bits) atLeast(bound *big.Int) Bits {
	free := not(or(b.Zero, bound), b.Width).BitLen()
	return Bits{b.Width, b.Zero, or(b.One, and(bound, not(Ones(free), b.Width)))}
}

// UMin is the lesser of the two, unsigned.
func (b Bits) UMin(other Bits) Bits { return b.Not().UMax(other.Not()).Not() }

// SMax is the greater of the two, signed.
func (b Bits) SMax(other Bits) Bits { return b.signFlipped().UMax(other.signFlipped()).signFlipped() }

// SMin is the lesser of the two, signed.
func (b Bits) SMin(other Bits) Bits { return b.Not().SMax(other.Not()).Not() }

// Direction is a kind of shift.
type Direction uint8

// The shifts.
const (
	Left Direction = iota
	Right
	RightSigned
)

// ShiftBy shifts by a known amount.
func (b Bits) ShiftBy(d Direction, amount int) Bits {
	wide := b.ZeroExtend(b.Width + amount)
	switch d {
	case Left:
		zero := or(new(big.Int).Lsh(b.Zero, uint(amount)), Ones(amount))
		return Bits{b.Width, zero, new(big.Int).Lsh(b.One, uint(amount))}.Resize(b.Width)
	case RightSigned:
		wide = b.SignExtend(b.Width + amount)
	}
	return Bits{b.Width, new(big.Int).Rsh(wide.Zero, uint(amount)), new(big.Int).Rsh(wide.One, uint(amount))}
}

// Shift tries every amount from least upwards that fits the bits and keeps the promises.
func (b Bits) Shift(d Direction, amount Bits, least int, flags Flags) Bits {
	result := Bits{b.Width, Ones(b.Width), Ones(b.Width)}
	for n := least; n < b.Width && !result.IsUnknown(); n++ {
		if !amount.Allows(big.NewInt(int64(n))) {
			continue
		}
		if source := b.assumingFlags(d, n, flags); !source.HasConflict() {
			result = result.IntersectWith(source.ShiftBy(d, n))
		}
	}
	return result.zeroIfConflict()
}

// assumingFlags adds what the promises say of the bits that a shift by n drops.
func (b Bits) assumingFlags(d Direction, n int, flags Flags) Bits {
	if d != Left {
		if flags.Exact {
			return b.UnionWith(MultipleOf(n, b.Width))
		}
		return b
	}
	if flags.NUW {
		b = b.UnionWith(AtMost(Ones(b.Width-n), b.Width))
	}
	if signs := AtMost(Ones(b.Width-n-1), b.Width); flags.NSW && b.UnionWith(signs.Not()).HasConflict() {
		return b.UnionWith(signs)
	} else if flags.NSW && b.UnionWith(signs).HasConflict() {
		return b.UnionWith(signs.Not())
	}
	return b
}
