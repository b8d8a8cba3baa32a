package riscv

import (
	"math/bits"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// laneOp is an integer operation that scalar and vector instructions share.
type laneOp func(a, b machine.Lane, width int) machine.Lane

var (
	add = lift(integer.Add)
	sub = lift(integer.Sub)
	mul = lift(integer.Mul)
	sll = shift(integer.Shl)
	srl = shift(integer.Shr)
	sra = shift(integer.Sar)
)

// sharedOps are named as the scalar instruction is. The vector one has a V in front.
func sharedOps() map[string]laneOp {
	return map[string]laneOp{
		"ADD": add, "SUB": sub, "SLL": sll, "SRL": srl, "SRA": sra,
		"AND": machine.And, "OR": machine.Or, "XOR": machine.Xor, "ANDN": withSecondInverted(machine.And),
		"MUL": mul, "MULH": lift(integer.MulHighS), "MULHU": lift(integer.MulHighU), "MULHSU": lift(integer.MulHighSU),
		"DIV": lift(integer.DivS), "DIVU": lift(integer.DivU), "REM": lift(integer.RemS), "REMU": lift(integer.RemU),
		"MIN": lift(integer.MinS), "MINU": lift(integer.MinU), "MAX": lift(integer.MaxS), "MAXU": lift(integer.MaxU),
		"ROL": shift(integer.RotateLeft), "ROR": shift(integer.RotateRight),
	}
}

// sharedUnaryOps is sharedOps for one operand.
func sharedUnaryOps() map[string]func(a uint64, width int) uint64 {
	return map[string]func(uint64, int) uint64{
		"CLZ": integer.LeadingZeros, "CTZ": integer.TrailingZeros, "CPOP": integer.CountOnes,
		"BREV8": func(a uint64, _ int) uint64 { return bits.ReverseBytes64(bits.Reverse64(a)) },
	}
}

func lift(op integer.Op) laneOp {
	return func(a, b machine.Lane, width int) machine.Lane { return machine.Apply(op, a, b, width) }
}

// shiftAmount is the low bits of a lane, which are all that a shift looks at.
func shiftAmount(lane machine.Lane, width int) machine.Lane {
	return lane.Field(0, bits.TrailingZeros(uint(width)))
}

func shift(op integer.Op) laneOp {
	return func(a, b machine.Lane, width int) machine.Lane {
		if b = shiftAmount(b, width); !b.Known() {
			return machine.Apply(op, a, b, width)
		}
		return a.Shift(op, b.Bits, width)
	}
}

func withSecondInverted(op laneOp) laneOp {
	return func(a, b machine.Lane, width int) machine.Lane { return op(a, machine.Not(b, width), width) }
}

func inverted(op laneOp) laneOp {
	return func(a, b machine.Lane, width int) machine.Lane { return machine.Not(op(a, b, width), width) }
}

// extension widens a lane.
type extension func(lane machine.Lane, from, to int) machine.Lane

var (
	signed   extension = machine.Lane.SignExtend
	unsigned extension = machine.Lane.ZeroExtend
)
