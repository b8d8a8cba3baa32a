package machine

import "foldstep/engine/machine/integer"

// The operations in this file keep track of single bits, so that masking away
// the undefined part of a lane leaves a value.

// And is a & b.
func And(a, b Lane, width int) Lane {
	certain := a.Certain()&b.Certain() | a.Certain()&^a.Bits | b.Certain()&^b.Bits
	return DerivePartial(a.Bits&b.Bits, certain, width, a, b)
}

// Or is a | b.
func Or(a, b Lane, width int) Lane {
	certain := a.Certain()&b.Certain() | a.Certain()&a.Bits | b.Certain()&b.Bits
	return DerivePartial(a.Bits|b.Bits, certain, width, a, b)
}

// Xor is a ^ b.
func Xor(a, b Lane, width int) Lane {
	return DerivePartial(a.Bits^b.Bits, a.Certain()&b.Certain(), width, a, b)
}

// Not is ^a.
func Not(a Lane, width int) Lane { return DerivePartial(^a.Bits, a.Certain(), width, a) }

// Field returns width bits of the lane, from bit low upwards. Field(0, n) truncates.
func (l Lane) Field(low, width int) Lane {
	return DerivePartial(l.Bits>>low, l.Certain()>>low, width, l).WithRole(l.Role)
}

// ZeroExtend widens the low from bits with zeros.
func (l Lane) ZeroExtend(from, to int) Lane {
	return DerivePartial(l.Bits&integer.Ones(from), l.Certain()|^integer.Ones(from), to, l)
}

// SignExtend widens the low from bits with copies of the topmost.
func (l Lane) SignExtend(from, to int) Lane {
	return DerivePartial(integer.SignExtend(l.Bits, from, to), integer.SignExtend(l.Certain(), from, to), to, l)
}

// Shift applies an operation that only moves bits (a shift or a rotation) by a known amount.
func (l Lane) Shift(op integer.Op, amount uint64, width int) Lane {
	uncertain := op(^l.Certain()&integer.Ones(width), amount, width)
	return DerivePartial(op(l.Bits, amount, width), ^uncertain, width, l)
}

// Select picks by the lowest bit of cond. If that is uncertain, only what both sides agree on is certain.
func Select(cond, ifSet, ifClear Lane, width int) Lane {
	chosen := ifClear
	if cond.Bits&1 != 0 {
		chosen = ifSet
	}
	if cond.Certain()&1 != 0 {
		return chosen
	}
	agreed := ifSet.Certain() & ifClear.Certain() &^ (ifSet.Bits ^ ifClear.Bits)
	return DerivePartial(chosen.Bits, agreed, width, cond, ifSet, ifClear)
}

// Equal is 1 or 0. One bit that certainly differs settles it.
func Equal(a, b Lane, _ int) Lane {
	differs := (a.Bits^b.Bits)&a.Certain()&b.Certain() != 0
	return DerivePartial(integer.Bit(a.Bits == b.Bits), integer.Bit(differs), 1, a, b)
}

// Unequal is the opposite of Equal.
func Unequal(a, b Lane, width int) Lane { return Not(Equal(a, b, width), 1) }

// Add is a + b. Like Sub and Mul it is certain up to the lowest bit that is uncertain.
func Add(a, b Lane, width int) Lane { return withCarries(a.Bits+b.Bits, a, b, width) }

// Sub is a - b.
func Sub(a, b Lane, width int) Lane { return withCarries(a.Bits-b.Bits, a, b, width) }

// Mul is a * b.
func Mul(a, b Lane, width int) Lane { return withCarries(a.Bits*b.Bits, a, b, width) }

func withCarries(bits uint64, a, b Lane, width int) Lane {
	certain := a.Certain() & b.Certain()
	return DerivePartial(bits, certain&^(certain+1), width, a, b)
}

// Op is an operation on two lanes of a width.
type Op func(a, b Lane, width int) Lane

// Lift turns an operation on bits into one on lanes.
func Lift(op integer.Op) Op {
	return func(a, b Lane, width int) Lane { return Apply(op, a, b, width) }
}

// Inverted returns op with its result inverted.
func Inverted(op Op) Op {
	return func(a, b Lane, width int) Lane { return Not(op(a, b, width), width) }
}

// AccumulateFlags adds the exception flags of one element to those so far, if the element is enabled.
func AccumulateFlags(soFar, flags, enabled Lane, width int) Lane {
	return Or(soFar, Select(enabled, flags, Of(0), width).ZeroExtend(width, 64), 64)
}
