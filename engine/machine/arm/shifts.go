package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// shiftRows has the shifts of lanes, and the changes of width, which shift by zero.
func shiftRows() rows {
	return rows{
		"V{,R}SHL":  shiftLanes(func(x *step, a, b, _ uint64) uint64 { return x.shiftLeft(a, b).Lo }),
		"VQ{,R}SHL": shiftLanes(func(x *step, a, b, _ uint64) uint64 { return x.saturate(x.shiftLeft(a, b)) }),
		"VQSHLU":    shiftLanes(func(x *step, a, b, _ uint64) uint64 { return x.clamp(x.shiftLeft(a, b), x.width, false) }),
		"V{,R}SHR":  shiftLanes(shiftRightLane),
		"VSLI":      shiftAndInsert(integer.Shl),
		"VSRI":      shiftAndInsert(integer.Shr),

		"VMOVL VSHLL": widening(shiftLong),

		"VMOVN V{,R}SHRN": narrowing(shiftRightLane),
		"VQMOVN VQ{,R}SHRN": narrowing(func(x *step, a, b,
			_ uint64) uint64 {
			return x.clamp(x.shiftLeft(a, -b), x.width/2, x.signed())
		}),
		"VQMOVUN VQ{,R}SHRUN": narrowing(func(x *step, a, b, _ uint64) uint64 { return x.clamp(x.shiftLeft(a, -b), x.width/2, false) }),
	}
}

func shiftLanes(op laneOp) semantics {
	return func(x *step) {
		x.merge(0, x.mapLanes(op, arguments{x.lanes(0, x.width), x.lanesAs(1, machine.Index, x.width)}))
	}
}

// shiftLeft takes the low byte of the amount as signed.
func (x *step) shiftLeft(a, amount uint64) integer.Wide {
	return shiftExactly(x.exact(a), int(integer.Signed(amount, 8)), x.rounds())
}

func shiftRightLane(x *step, a, amount, _ uint64) uint64 { return x.shiftLeft(a, -amount).Lo }

func shiftLong(x *step, a, amount, _ uint64) uint64 {
	if x.has("_lw") {
		amount = uint64(x.width)
	}
	return x.shiftLeft(a, amount).Lo
}

func shiftAndInsert(op integer.Op) semantics {
	return func(x *step) {
		old := x.lanes(0, x.width)
		a := x.lanes(1, x.width)
		amount := uint64(x.immediate(2))
		x.merge(0, x.eachLane(x.width, func(i int) machine.Lane {
			return blend(op(integer.Ones(x.width), amount, x.width), a.Lane(i).Shift(op, amount, x.width), old.Lane(i), x.width)
		}))
	}
}
