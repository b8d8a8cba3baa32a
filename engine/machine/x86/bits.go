package x86

import (
	"math/bits"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func shifts() table {
	return sized{
		"SHL": shiftOp(integer.Shl, true), "SHR": shiftOp(integer.Shr, false), "SAR": shiftOp(integer.Sar, false),
		"ROL": rotateOp(integer.RotateLeft, true), "ROR": rotateOp(integer.RotateRight, false),
		"SHLD": doubleShiftOp(true), "SHRD": doubleShiftOp(false),
		"SHLX": shiftWithoutFlags(integer.Shl), "SHRX": shiftWithoutFlags(integer.Shr),
		"SARX": shiftWithoutFlags(integer.Sar), "RORX": shiftWithoutFlags(integer.RotateRight),
	}.table()
}

// shiftBy moves the bits of a lane, by an amount that may be uncertain.
func shiftBy(op integer.Op, a, amount machine.Lane, width int) machine.Lane {
	if amount.Known() {
		return a.Shift(op, amount.Bits, width)
	}
	return machine.Apply(op, a, amount, width)
}

// count returns the amount of a shift, and the position of the source before it.
func (in *instr) count(width int) (amount machine.Lane, previous int) {
	switch in.suffix {
	case "1":
		amount, previous = machine.Of(1), last
	case "CL":
		amount, previous = in.get("$cl", machine.Index, 8), last
	default:
		amount, previous = in.scalar(last, machine.Index, 8), secondLast
	}
	return amount.Field(0, max(5, bits.TrailingZeros(uint(width)))), previous
}

// finishShift leaves the flags alone for a count of zero. Only a count of one defines the overflow flag.
func (in *instr) finishShift(a, result, amount machine.Lane, f flags, width int) {
	in.put(result, width)
	f[overflow] = undefined
	if amount == machine.Of(1) {
		f[overflow] = topBit(machine.Xor(a, result, width), width)
	}
	if !amount.Known() {
		f = allFlags(machine.Derive(0, amount))
	}
	if amount != zeroLane {
		in.setFlags(f)
	}
}

// lastOut is the last bit that a shift drops.
func lastOut(a, amount machine.Lane, width int, left bool) machine.Lane {
	switch n := int(amount.Bits); {
	case n == 0 || n >= width:
		return undefined
	case left:
		return a.Field(width-n, 1)
	default:
		return a.Field(n-1, 1)
	}
}

func shiftOp(op integer.Op, left bool) func(*instr, int) {
	return func(in *instr, width int) {
		amount, n := in.count(width)
		a := in.scalar(n, machine.Integer, width)
		result := shiftBy(op, a, amount, width)
		in.finishShift(a, result, amount, resultFlags(result, width).with(carry, lastOut(a, amount, width, left)), width)
	}
}

func rotateOp(op integer.Op, left bool) func(*instr, int) {
	return func(in *instr, width int) {
		amount, n := in.count(width)
		a := in.scalar(n, machine.Integer, width)
		result := shiftBy(op, a, amount, width)
		wrapped := topBit(result, width)
		if left {
			wrapped = result.Field(0, 1)
		}
		in.finishShift(a, result, amount, flags{carry: wrapped}, width)
	}
}

func doubleShiftOp(left bool) func(*instr, int) {
	return func(in *instr, width int) {
		amount, n := in.count(width)
		a := in.source(n+1, machine.Integer, width, 1)
		filler := in.source(n, machine.Integer, width, 1)
		var result machine.Lane
		switch by := int(amount.Bits); {
		case !amount.Known() || by > width:
			result = machine.Derive(0, amount, undefined)
		case left:
			result = machine.Concat(filler, a).Field(width-by, width)
		default:
			result = machine.Concat(a, filler).Field(by, width)
		}
		in.finishShift(a.Lanes[0], result, amount, resultFlags(result, width).with(carry, lastOut(a.Lanes[0], amount, width, left)), width)
	}
}

func shiftWithoutFlags(op integer.Op) func(*instr, int) {
	return func(in *instr, width int) {
		amount, n := in.count(width)
		in.put(shiftBy(op, in.scalar(n, machine.Integer, width), amount, width), width)
	}
}

func bitOps() table {
	one := machine.Of(1)
	t := sized{
		"LZCNT": countOp(integer.LeadingZeros), "TZCNT": countOp(integer.TrailingZeros),
		"POPCNT": func(in *instr, width int) {
			a := in.scalar(last, machine.Integer, width)
			in.finish(machine.Derive(integer.CountOnes(a.Bits, width), a), allFlags(zeroLane).with(zero, isZero(a)), width)
		},
		"BSF": bitScanOp(integer.TrailingZeros),
		"BSR": bitScanOp(func(a uint64, _ int) uint64 { return uint64(max(bits.Len64(a)-1, 0)) }),
		"BT":  onBit(nil),
		"BTS": onBit(machine.Or),
		"BTC": onBit(machine.Xor),
		"BTR": onBit(func(a, bit machine.Lane, width int) machine.Lane { return andNot(bit, a, width) }),
		"BLSR": onLowestBit(func(a machine.Lane, w int) (_, _ machine.Lane) {
			return machine.And(a, machine.Sub(a, one, w), w), isZero(a)
		}),
		"BLSMSK": onLowestBit(func(a machine.Lane, w int) (_, _ machine.Lane) {
			return machine.Xor(a, machine.Sub(a, one, w), w), isZero(a)
		}),
		"BLSI": onLowestBit(func(a machine.Lane, w int) (_, _ machine.Lane) {
			return machine.And(a, machine.Sub(zeroLane, a, w), w), machine.Not(isZero(a), 1)
		}),
		"ANDN": func(in *instr, width int) {
			a, b := in.pair(machine.Integer, width, 1, true)
			result := andNot(a.Lanes[0], b.Lanes[0], width)
			in.finish(result, resultFlags(result, width).with(parity, undefined), width)
		},
		"PDEP": scatterOrGatherBits(func(packed, spread int) (from, to int) { return packed, spread }),
		"PEXT": scatterOrGatherBits(func(packed, spread int) (from, to int) { return spread, packed }),
		"BZHI": func(in *instr, width int) {
			result, n := in.lowBits(in.scalar(secondLast, machine.Integer, width), 0, width)
			in.finish(result, resultFlags(result, width).with(parity, undefined).
				with(carry, machine.Apply(integer.LeU, machine.Of(uint64(width)), n, 8)), width)
		},
		"BEXTR": func(in *instr, width int) {
			shifted := shiftBy(integer.Shr, in.scalar(secondLast, machine.Integer, width), in.scalar(last, machine.Index, 8), width)
			result, _ := in.lowBits(shifted, 8, width)
			in.finish(result, resultFlags(result, width).with(parity, undefined).with(sign, undefined), width)
		},
	}.table()
	for _, width := range []string{"16", "32", "64"} { // with a register for the bit, these reach beyond their operand
		for _, name := range []string{"BT", "BTS", "BTC", "BTR"} {
			t[name+width+"mr"] = nil
		}
	}
	return t
}

// andNot inverts its first operand, as all of x86's do.
func andNot(a, b machine.Lane, width int) machine.Lane {
	return machine.And(machine.Not(a, width), b, width)
}

// lowBits keeps as many bits as a byte of the last source says, and returns that number too.
func (in *instr) lowBits(a machine.Lane, position, width int) (result, n machine.Lane) {
	n = in.scalar(last, machine.Index, width).Field(position, 8)
	return andNot(shiftBy(integer.Shl, machine.Of(integer.Ones(width)), n, width), a, width), n
}

func countOp(op func(uint64, int) uint64) func(*instr, int) {
	return func(in *instr, width int) {
		a := in.scalar(last, machine.Integer, width)
		result := machine.Derive(op(a.Bits, width), a)
		in.finish(result, allFlags(undefined).with(carry, isZero(a)).with(zero, isZero(result)), width)
	}
}

// bitScanOp leaves the destination as it was if no bit is set.
func bitScanOp(op func(uint64, int) uint64) func(*instr, int) {
	return func(in *instr, width int) {
		old := in.scalar(secondLast, machine.Integer, width)
		a := in.scalar(last, machine.Integer, width)
		in.Write(0, machine.Integer, machine.Scalar(width, machine.Select(isZero(a), old, machine.Derive(op(a.Bits, width), a), width)))
		if width == 32 && isZero(a) == zeroLane {
			in.ClearAbove(0)
		}
		in.setFlags(allFlags(undefined).with(zero, isZero(a)))
	}
}

// onBit copies a bit to the carry flag, and changes it unless op is nil.
func onBit(op machine.Op) func(*instr, int) {
	return func(in *instr, width int) {
		a := in.scalar(secondLast, machine.Integer, width)
		n := in.scalar(last, machine.Index, width).Field(0, bits.TrailingZeros(uint(width)))
		if op != nil {
			in.put(op(a, shiftBy(integer.Shl, machine.Of(1), n, width), width), width)
		}
		f := allFlags(undefined).with(carry, shiftBy(integer.Shr, a, n, width).Field(0, 1))
		delete(f, zero)
		in.setFlags(f)
	}
}

func onLowestBit(op func(a machine.Lane, width int) (result, carried machine.Lane)) func(*instr, int) {
	return func(in *instr, width int) {
		result, carried := op(in.scalar(last, machine.Integer, width), width)
		in.finish(result, resultFlags(result, width).with(parity, undefined).with(carry, carried), width)
	}
}

// scatterOrGatherBits moves bits between the low end of a word and the places that a mask names.
func scatterOrGatherBits(direction func(packed, spread int) (from, to int)) func(*instr, int) {
	return func(in *instr, width int) {
		a, mask := in.scalar(secondLast, machine.Integer, width), in.scalar(last, machine.Integer, width)
		var result uint64
		packed := 0
		for spread := range width {
			if mask.Bits>>spread&1 != 0 {
				from, to := direction(packed, spread)
				result |= a.Bits >> from & 1 << to
				packed++
			}
		}
		in.put(machine.Derive(result, a, mask), width)
	}
}
