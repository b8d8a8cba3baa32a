package arm

import (
	"strconv"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

func permuteRows() rows {
	return rows{
		"VMOV{,.f}": moveVector,
		"VDUP":      func(x *step) { x.merge(0, x.lanes(0, x.width)) },
		"VI{,W}DUP": sequence(countUp),
		"VD{,W}DUP": sequence(countDown),
		"VREV":      reverse,
		"VSHLC":     shiftWithCarry,
	}
}

func moveVector(x *step) {
	switch {
	case x.has("imm"):
		x.merge(0, x.vectorConstant(0))
	case x.has("from_lane"):
		x.setResult(extend(x.lanes(0, x.width).Lane(x.laneNumber(1)), x.width, wordBits, x.signed()), wordBits)
	case x.has("rr_q"):
		v := x.lanes(0, wordBits)
		x.setResult(join(wordBits, v.Lane(x.laneNumber(2)), v.Lane(x.laneNumber(1))), 64)
	default: // one or two registers, then their lanes in the opposite order
		v, count := x.lanes(0, x.width).Clone(), x.sources()/2
		for n := 1; n <= count; n++ {
			v.Lanes[x.laneNumber(x.sources()-n)] = x.scalar(n, machine.Integer, x.width)
		}
		x.merge(0, v)
	}
}

func (x *step) laneNumber(n int) int { return x.within(n, 0, vectorBits/x.width-1) }

// vectorConstant expands the nth source: a byte, and above it four bits that say where in a lane it goes.
func (x *step) vectorConstant(n int) machine.Vector {
	code := x.immediate(n)
	value, place := uint64(code&0xff), code>>8&0xf
	switch {
	case x.kind == "f":
		value = floatConstant(float.Single, code).Bits
	case x.width == 64:
		value = machine.Build(8, 8, func(i int) machine.Lane { return machine.Of(value >> i & 1 * 0xff) }).Field(0, 64).Bits
	case x.width == wordBits && place >= 0b1100: // ones are shifted in
		shift := 8 << (place & 1)
		value = value<<shift | integer.Ones(shift)
	default:
		value <<= place >> 1 * 8 % x.width
	}
	return machine.Splat(x.width, vectorBits/x.width, machine.Of(value))
}

// A counting gives the number after n. It wraps at the limit, which for zero is as any word does.
type counting func(n, stride, limit uint32) uint32

func countUp(n, stride, limit uint32) uint32 {
	if n+stride == limit {
		return 0
	}
	return n + stride
}

func countDown(n, stride, limit uint32) uint32 {
	if n == 0 {
		return limit - stride
	}
	return n - stride
}

// sequence fills the lanes by counting. The register counts on whether or not a lane is active.
func sequence(next counting) semantics {
	return func(x *step) {
		n := x.scalar(0, machine.Index, wordBits)
		limit := zero
		stride := x.immediate(x.sources() - 1)
		if x.sources() == 3 {
			limit = x.counter(1)
		}
		x.merge(0, x.eachLane(x.width, func(int) machine.Lane {
			lane := n.Field(0, x.width)
			n = machine.Derive(uint64(next(uint32(n.Bits), uint32(stride), uint32(limit.Bits))), n, limit)
			return lane
		}))
		x.setWord(1, machine.Index, n)
	}
}

// reverse has two sizes in its name: that of a group, then that of the lanes to mirror in it.
func reverse(x *step) {
	group := x.width
	x.width, _ = strconv.Atoi(strings.TrimPrefix(x.form, "_"))
	v := x.lanes(0, x.width)
	x.merge(0, x.eachLane(x.width, func(i int) machine.Lane { return v.Lane(i ^ (group/x.width - 1)) }))
}

// shiftWithCarry shifts the whole vector left, through a general register.
func shiftWithCarry(x *step) {
	v := x.lanes(0, wordBits)
	carry := x.word(1)
	amount := x.within(2, 1, wordBits)
	x.merge(1, x.eachLane(wordBits, func(i int) machine.Lane {
		wide := v.Lane(i).ZeroExtend(wordBits, 64).Shift(integer.Shl, uint64(amount), 64)
		lane := blend(integer.Ones(amount), carry, wide.Field(0, wordBits), wordBits)
		carry = machine.Select(x.active(i, wordBits), wide.Field(wordBits, wordBits), carry, wordBits)
		return lane
	}))
	x.setResult(carry, wordBits)
}
