package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// widths are the letters that end the mnemonic of a mask or packed integer instruction.
func widths() map[string]int { return map[string]int{"B": 8, "W": 16, "D": 32, "Q": 64} }

func maskOps() table {
	t := table{"KUNPCKBW": unpackMasks(8), "KUNPCKWD": unpackMasks(16), "KUNPCKDQ": unpackMasks(32)}
	for letter, width := range widths() {
		for name, op := range (sized{
			"KAND": maskLogic(machine.And, false), "KANDN": maskLogic(andNot, true), "KOR": maskLogic(machine.Or, false),
			"KXOR": maskLogic(machine.Xor, true), "KXNOR": maskLogic(machine.Inverted(machine.Xor), true),
			"KADD":    maskLogic(machine.Add, false),
			"KSHIFTL": shiftMask(integer.Shl), "KSHIFTR": shiftMask(integer.Shr),
			"KNOT":  func(in *instr, width int) { in.putMask(machine.Not(in.maskSource(last, width), width), width) },
			"KSET0": func(in *instr, width int) { in.putMask(zeroLane, width) },
			"KSET1": func(in *instr, width int) { in.putMask(machine.Not(zeroLane, width), width) },
			"KMOV":  moveMask,
			"KORTEST": func(in *instr, width int) {
				either := machine.Or(in.maskSource(secondLast, width), in.maskSource(last, width), width)
				in.setTestFlags(isZero(either), isZero(machine.Not(either, width)))
			},
			"KTEST": func(in *instr, width int) {
				a, b := in.maskSource(secondLast, width), in.maskSource(last, width)
				in.setTestFlags(isZero(machine.And(a, b, width)), isZero(andNot(a, b, width)))
			},
		}) {
			t[name+letter] = func(in *instr) { op(in, width) }
		}
	}
	return t
}

func (in *instr) setTestFlags(zeroFlag, carryFlag machine.Lane) {
	in.setFlags(allFlags(zeroLane).with(zero, zeroFlag).with(carry, carryFlag))
}

func (in *instr) maskSource(n, width int) machine.Lane {
	if i := in.sourceOperand(n); i < 0 || !isMask(in.Instr.Desc.Operands[i].Class) {
		return in.scalar(n, machine.Integer, width)
	}
	return in.source(n, machine.Mask, 1, width).Field(0, width)
}

func (in *instr) putMask(bits machine.Lane, width int) {
	in.Layout.Width = 1
	in.Layout.Lanes = width
	in.Layout.VL = width
	in.Layout.Title = "mask"
	in.writeResult(machine.Mask, machine.Scalar(width, bits).As(1))
}

func maskLogic(op machine.Op, isZeroIdiom bool) func(*instr, int) {
	return func(in *instr, width int) {
		a, b := in.pair(machine.Mask, 1, width, isZeroIdiom)
		in.putMask(op(a.Field(0, width), b.Field(0, width), width), width)
	}
}

func shiftMask(op integer.Op) func(*instr, int) {
	return func(in *instr, width int) {
		in.putMask(shiftBy(op, in.maskSource(secondLast, width), in.scalar(last, machine.Index, 8), width), width)
	}
}

func moveMask(in *instr, width int) {
	switch bits := in.maskSource(last, width); {
	case in.Instr.Desc.Results == 0:
		in.put(bits, width)
	case isMask(in.resultClass()):
		in.putMask(bits, width)
	default:
		in.put(bits.ZeroExtend(width, max(width, 32)), max(width, 32))
	}
}

func unpackMasks(half int) func(*instr) {
	return func(in *instr) {
		high, low := in.pair(machine.Mask, 1, half, false)
		in.putMask(machine.Concat(low, high).Field(0, 2*half), 2*half)
	}
}
