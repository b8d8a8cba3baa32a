package machine

import "foldstep/engine/machine/integer"

// The operations in this file keep track of single bits, so that masking away
// the undefined part of a lane leaves a value.

// And is a & b.
func And(a, b Lane, width int) Lane {
	sure := a.Certain()&b.Certain() | a.Certain()&^a.Bits | b.Certain()&^b.Bits
	return Partly(a.Bits&b.Bits, sure, width, a, b)
}

// Or is a | b.
func Or(a, b Lane, width int) Lane {
	sure := a.Certain()&b.Certain() | a.Certain()&a.Bits | b.Certain()&b.Bits
	return Partly(a.Bits|b.Bits, sure, width, a, b)
}

// Xor is a ^ b.
func Xor(a, b Lane, width int) Lane {
	return Partly(a.Bits^b.Bits, a.Certain()&b.Certain(), width, a, b)
}

// Not is ^a.
func Not(a Lane, width int) Lane { return Partly(^a.Bits, a.Certain(), width, a) }

// Field returns width bits of the lane, from bit low upwards. Field(0, n) truncates.
func (l Lane) Field(low, width int) Lane {
	return Partly(l.Bits>>low, l.Certain()>>low, width, l).In(l.Role)
}

// ZeroExtend widens the low from bits with zeros.
func (l Lane) ZeroExtend(from, to int) Lane {
	return Partly(l.Bits&integer.Ones(from), l.Certain()|^integer.Ones(from), to, l)
}

// SignExtend widens the low from bits with copies of the topmost.
func (l Lane) SignExtend(from, to int) Lane {
	return Partly(integer.SignExtend(l.Bits, from, to), integer.SignExtend(l.Certain(), from, to), to, l)
}

// Shift applies an operation that only moves bits (a shift or a rotation) by a known amount.
func (l Lane) Shift(op integer.Op, amount uint64, width int) Lane {
	doubtful := op(^l.Certain()&integer.Ones(width), amount, width)
	return Partly(op(l.Bits, amount, width), ^doubtful, width, l)
}

// Select picks by the lowest bit of cond. If that is in doubt, only what both sides agree on is certain.
func Select(cond, ifSet, ifClear Lane, width int) Lane {
	chosen := ifClear
	if cond.Bits&1 != 0 {
		chosen = ifSet
	}
	if cond.Certain()&1 != 0 {
		return chosen
	}
	agreed := ifSet.Certain() & ifClear.Certain() &^ (ifSet.Bits ^ ifClear.Bits)
	return Partly(chosen.Bits, agreed, width, cond, ifSet, ifClear)
}
