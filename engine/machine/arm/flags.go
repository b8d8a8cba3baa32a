package arm

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/target"
)

// The condition codes that are named here. An odd code is the opposite of the one before it.
const (
	equal          = 0
	overflowed     = 6
	greaterOrEqual = 10
	greater        = 12
	always         = 14
)

// The places of the flags.
const (
	flagV = iota
	flagC
	flagZ
	flagN
)

// holds evaluates a condition code. Flags that it does not look at may be undefined.
func holds(code int64, flags machine.Lane) machine.Lane {
	n := flags.Field(flagN, 1)
	z := flags.Field(flagZ, 1)
	c := flags.Field(flagC, 1)
	v := flags.Field(flagV, 1)
	nonzero, notLess := machine.Not(z, 1), machine.Not(machine.Xor(n, v, 1), 1)
	even := [...]machine.Lane{z, c, n, v, machine.And(c, nonzero, 1), notLess, machine.And(notLess, nonzero, 1), one}
	return machine.Xor(even[code>>1&7], machine.Of(uint64(code&1)), 1)
}

func (x *step) flags() machine.Lane {
	return x.Get("$cpsr", machine.Shape{Use: machine.Control, Width: 4, Lanes: 1}).Lane(0)
}

func (x *step) setFlags(flags machine.Lane) {
	x.Set("$cpsr", machine.Control, machine.Scalar(4, flags))
}

// setsFlags reports whether the instruction is a comparison or has its S bit.
func (x *step) setsFlags() bool {
	i := slices.IndexFunc(x.Instr.Desc.Operands, func(op target.Operand) bool { return op.OptionalDef })
	return x.Instr.Desc.Results == 0 || i >= 0 && x.Operand(i).Reg != nil
}

func isZero(a machine.Lane) machine.Lane {
	if a.Bits&a.Certain() != 0 {
		return zero
	}
	return machine.Apply(integer.Eq, a, zero, 64)
}

// addWithCarry returns a + b + carry and its flags.
func addWithCarry(a, b, carry machine.Lane, width int) (sum, flags machine.Lane) {
	exact := a.Bits + b.Bits + carry.Bits
	sum = machine.Derive(exact&integer.Ones(width), a, b, carry)
	overflow := (a.Bits ^ exact) & (b.Bits ^ exact) >> (width - 1) & 1
	return sum, join(1, machine.Derive(overflow, sum), machine.Derive(exact>>width, sum), isZero(sum), sum.Field(width-1, 1))
}
