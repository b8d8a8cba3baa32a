package ssa

import (
	"math/bits"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// The general definitions use math/big, which costs a microsecond a lane. Most of what a whole function
// does is arithmetic on plain values of up to 64 bits that keeps its promises, and this file does just that.

// quickly applies the operation in hand, if Quick can.
func (l *lane) quickly() (machine.Lane, bool) {
	var x [2]uint64
	if len(l.Operands) > len(x) || l.Result.Bits > 64 {
		return machine.Lane{}, false
	}
	for i, operand := range l.Operands {
		if operand.Type.Bits > 64 || !operand.Lane().Known() {
			return machine.Lane{}, false
		}
		x[i] = operand.Lane().Bits
	}
	result, done := Quick(ir.Op(l.Name), l.Predicate, l.Flags, x[0], x[1], l.bits(), l.Result.Bits)
	return machine.Of(result), done
}

// Quick applies an integer instruction to operands of one width, for a result of another.
// It is false for any other operation, and wherever the result would be poison or undefined behaviour.
func Quick(op ir.Op, predicate string, flags ir.Flags, a, b uint64, width, resultWidth int) (result uint64, done bool) {
	ones, sa, sb := integer.Ones(width), integer.Signed(a, width), integer.Signed(b, width)
	var broken ir.Flags
	breaks := func(flag ir.Flags, does bool) {
		if does {
			broken |= flag
		}
	}
	switch op {
	case ir.Add:
		result = (a + b) & ones
		breaks(ir.NUW, result < a)
		breaks(ir.NSW, integer.Signed((a^result)&(b^result), width) < 0)
	case ir.Sub:
		result = (a - b) & ones
		breaks(ir.NUW, a < b)
		breaks(ir.NSW, integer.Signed((a^b)&(a^result), width) < 0)
	case ir.Mul:
		high, low := bits.Mul64(a, b)
		result = low & ones
		breaks(ir.NUW, high != 0 || low > ones)
		breaks(ir.NSW, integer.MulHighS(a, b, width) != integer.Sar(result, uint64(width-1), width))
	case ir.And:
		result = a & b
	case ir.Or:
		result = a | b
		breaks(ir.Disjoint, a&b != 0)
	case ir.Xor:
		result = a ^ b
	case ir.Shl, ir.LShr, ir.AShr:
		return quickShift(op, flags, a, b, width)
	case ir.Trunc:
		result = a & integer.Ones(resultWidth)
		breaks(ir.NUW, result != a)
		breaks(ir.NSW, integer.Signed(result, resultWidth) != sa)
	case ir.ZExt:
		result = a & integer.Ones(resultWidth)
		breaks(ir.NNeg, sa < 0)
	case ir.SExt:
		result = uint64(sa) & integer.Ones(resultWidth)
	case ir.ICmp:
		holds, known := quickCompare(predicate, a, b, sa, sb)
		return integer.Bit(holds), known && (!flags.Has(ir.SameSign) || sa < 0 == (sb < 0))
	default:
		return 0, false
	}
	return result, flags&broken == 0
}

func quickShift(op ir.Op, flags ir.Flags, a, amount uint64, width int) (result uint64, done bool) {
	if amount >= uint64(width) {
		return 0, false
	}
	if op == ir.Shl {
		result = integer.Shl(a, amount, width)
		wrapsUnsigned, wrapsSigned := result>>amount != a, integer.Sar(result, amount, width) != a
		return result, (!flags.Has(ir.NUW) || !wrapsUnsigned) && (!flags.Has(ir.NSW) || !wrapsSigned)
	}
	result = a >> amount
	if op == ir.AShr {
		result = integer.Sar(a, amount, width)
	}
	return result, !flags.Has(ir.Exact) || a>>amount<<amount == a
}

func quickCompare(predicate string, a, b uint64, sa, sb int64) (holds, known bool) {
	switch predicate {
	case "eq":
		return a == b, true
	case "ne":
		return a != b, true
	case "ult":
		return a < b, true
	case "ule":
		return a <= b, true
	case "ugt":
		return a > b, true
	case "uge":
		return a >= b, true
	case "slt":
		return sa < sb, true
	case "sle":
		return sa <= sb, true
	case "sgt":
		return sa > sb, true
	case "sge":
		return sa >= sb, true
	}
	return false, false
}
