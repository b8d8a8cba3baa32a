package ssa

import (
	"math/big"

	"foldstep/engine/ir"
	"foldstep/engine/known"
	"foldstep/engine/machine"
)

// Most operations here only move or mask bits, and leave those certain that were.

func bitOperations() map[string]laneOperation {
	return map[string]laneOperation{
		"and": {2, func(l *lane) Value { return l.bitwise(machine.And) }},
		"xor": {2, func(l *lane) Value { return l.bitwise(machine.Xor) }},
		"or": {2, func(l *lane) Value {
			l.promise(ir.Disjoint, new(big.Int).And(l.unsigned(0), l.unsigned(1)).Sign() == 0)
			return l.bitwise(machine.Or)
		}},
		"shl": {2, shiftLeft}, "lshr": {2, shiftRight(unsigned)}, "ashr": {2, shiftRight(signed)},
		"fshl": {3, funnelShift(true)}, "fshr": {3, funnelShift(false)},
		"trunc": {1, func(l *lane) Value {
			l.promise(ir.NUW, unsigned.fits(l.unsigned(0), l.Result.Bits))
			l.promise(ir.NSW, signed.fits(l.signed(0), l.Result.Bits))
			return l.window(l.Operands[0].Vector, 0)
		}},
		"zext": {1, func(l *lane) Value {
			l.promise(ir.NNeg, l.signed(0).Sign() >= 0)
			return l.window(l.extended(unsigned, l.Result.Bits), 0)
		}},
		"sext":   {1, func(l *lane) Value { return l.window(l.extended(signed, l.Result.Bits), 0) }},
		"anyext": {1, func(l *lane) Value { return l.window(l.Operands[0].Vector, 0) }},
		"freeze": {1, func(l *lane) Value { return l.Operands[0].each(machine.Lane.Freeze) }},
		"select": {3, choose},
		"bswap":  {1, reversed(8)}, "bitreverse": {1, reversed(1)},
		"ctpop":  {1, func(l *lane) Value { return l.giveInt(known.CountOnes(l.unsigned(0))) }},
		"parity": {1, func(l *lane) Value { return l.giveInt(known.CountOnes(l.unsigned(0)) % 2) }},
		"ctlz":   {2, countZeros(func(x *big.Int, width int) int { return width - x.BitLen() })},
		"cttz":   {2, countZeros(func(x *big.Int, _ int) int { return int(x.TrailingZeroBits()) })},
	}
}

func (l *lane) bitwise(op func(a, b machine.Lane, width int) machine.Lane) Value {
	a, b := l.Result.Hold(l.Operands[0].Vector).Vector, l.Result.Hold(l.Operands[1].Vector).Vector
	return Value{l.Result, machine.Build(a.Width, len(a.Lanes), func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], a.Width) })}
}

// window is a result cut out of some bits. Poison in any operand spoils it, also outside the cut.
func (l *lane) window(source machine.Vector, low int) Value {
	l.poisonIf(l.worst().Kind == machine.Poison)
	return l.Result.Hold(source.Slice(low, l.Result.Bits))
}

// extended is operand 0 with so many more bits above it.
func (l *lane) extended(r reading, more int) machine.Vector {
	x := l.Operands[0].Vector
	fill := Int(more).Filled(machine.Of(0)).Vector
	if r == signed {
		fill = machine.Splat(fill.Width, len(fill.Lanes), x.Field(x.Size()-1, 1).SignExtend(1, fill.Width))
	}
	return machine.Concat(x, fill)
}

// shiftAmount is operand 1. One of the width or more gives poison.
func (l *lane) shiftAmount() int {
	amount, inRange := l.Operands[1].below(l.bits())
	if !inRange {
		l.poisonIf(true)
		return 0
	}
	return amount
}

func shiftLeft(l *lane) Value {
	amount := l.shiftAmount()
	l.promise(ir.NUW, unsigned.fits(new(big.Int).Lsh(l.unsigned(0), uint(amount)), l.bits()))
	l.promise(ir.NSW, signed.fits(new(big.Int).Lsh(l.signed(0), uint(amount)), l.bits()))
	x := l.Operands[0]
	return l.window(machine.Concat(x.Type.Filled(machine.Of(0)).Vector, x.Vector), l.bits()-amount).limitedBy(l.Operands[1].Lane())
}

func shiftRight(r reading) func(*lane) Value {
	return func(l *lane) Value {
		amount, x := l.shiftAmount(), l.unsigned(0)
		l.promise(ir.Exact, x.Sign() == 0 || int(x.TrailingZeroBits()) >= amount)
		return l.window(l.extended(r, l.bits()), amount).limitedBy(l.Operands[1].Lane())
	}
}

func funnelShift(left bool) func(*lane) Value {
	return func(l *lane) Value {
		low := int(new(big.Int).Mod(l.unsigned(2), big.NewInt(int64(l.bits()))).Int64())
		if left {
			low = l.bits() - low
		}
		return l.window(machine.Concat(l.Operands[1].Vector, l.Operands[0].Vector), low).limitedBy(l.Operands[2].Lane())
	}
}

func choose(l *lane) Value {
	result := pick(l.Operands[0].Lane(), l.Result.Hold(l.Operands[1].Vector), l.Result.Hold(l.Operands[2].Vector))
	if format, ok := l.Result.format(); ok {
		l.broken = result.Lane().Kind != machine.Unknown && breaksFloatPromise(l.Flags, format, result.Lane().Bits)
		result = l.leaveZeroSignOpen(result, format)
	}
	return result
}

// pick selects by the lowest bit of a lane. Poison on the side that is not taken does no harm.
func pick(condition machine.Lane, ifSet, ifClear Value) Value {
	if condition.Kind == machine.Unknown && condition.CertainBits&1 == 0 {
		return ifSet.limitedBy(condition)
	}
	a, b := ifSet.Vector, ifClear.Vector
	return Value{ifSet.Type, machine.Build(a.Width, len(a.Lanes), func(i int) machine.Lane {
		chosen := machine.Select(machine.Of(condition.Bits), a.Lanes[i], b.Lane(i), a.Width)
		if either := machine.Select(condition, a.Lanes[i], b.Lane(i), a.Width); either.Kind != machine.Poison {
			return either
		}
		return machine.Derive(chosen.Bits, chosen, condition)
	})}
}

func reversed(unit int) func(*lane) Value {
	return func(l *lane) Value {
		parts := l.Operands[0].Vector.As(unit)
		last := len(parts.Lanes) - 1
		return l.window(machine.Build(unit, last+1, func(i int) machine.Lane { return parts.Lanes[last-i] }), 0)
	}
}

// countZeros is ctlz or cttz, whose second operand makes the count for zero poison.
func countZeros(count func(x *big.Int, width int) int) func(*lane) Value {
	return func(l *lane) Value {
		x := l.unsigned(0)
		if x.Sign() != 0 {
			return l.giveInt(count(x, l.bits()))
		}
		l.poisonIf(l.unsigned(1).Sign() != 0)
		return l.giveInt(l.bits())
	}
}
