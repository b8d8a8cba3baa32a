package riscv

import (
	"math/bits"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

var (
	add = machine.Add
	sub = machine.Sub
	mul = machine.Mul
	sll = shift(integer.Shl)
	srl = shift(integer.Shr)
	sra = shift(integer.Sar)
)

// sharedOps are named as the scalar instruction is. The vector one has a V in front.
func sharedOps() map[string]machine.Op {
	return map[string]machine.Op{
		"ADD": add, "SUB": sub, "SLL": sll, "SRL": srl, "SRA": sra,
		"AND": machine.And, "OR": machine.Or, "XOR": machine.Xor, "ANDN": withSecondInverted(machine.And),
		"MUL": mul, "MULH": machine.Lift(integer.MulHighS), "MULHU": machine.Lift(integer.MulHighU),
		"MULHSU": machine.Lift(integer.MulHighSU),
		"DIV":    machine.Lift(integer.DivS), "DIVU": machine.Lift(integer.DivU), "REM": machine.Lift(integer.RemS),
		"REMU": machine.Lift(integer.RemU),
		"MIN":  machine.Lift(integer.MinS), "MINU": machine.Lift(integer.MinU), "MAX": machine.Lift(integer.MaxS),
		"MAXU": machine.Lift(integer.MaxU),
		"ROL":  shift(integer.RotateLeft), "ROR": shift(integer.RotateRight),
	}
}

// sharedUnaryOps is sharedOps for one operand.
func sharedUnaryOps() map[string]func(a uint64, width int) uint64 {
	return map[string]func(uint64, int) uint64{
		"CLZ": integer.LeadingZeros, "CTZ": integer.TrailingZeros, "CPOP": integer.CountOnes,
		"BREV8": func(a uint64, _ int) uint64 { return bits.ReverseBytes64(bits.Reverse64(a)) },
	}
}

// shiftAmount is the low bits of a lane, which are all that a shift looks at.
func shiftAmount(lane machine.Lane, width int) machine.Lane {
	return lane.Field(0, bits.TrailingZeros(uint(width)))
}

func shift(op integer.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane {
		b = shiftAmount(b, width)
		if !b.Known() {
			return machine.Apply(op, a, b, width)
		}
		return a.Shift(op, b.Bits, width)
	}
}

func withSecondInverted(op machine.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane { return op(a, machine.Not(b, width), width) }
}

// extension widens a lane.
type extension func(lane machine.Lane, from, to int) machine.Lane

var (
	signed   extension = machine.Lane.SignExtend
	unsigned extension = machine.Lane.ZeroExtend
)
