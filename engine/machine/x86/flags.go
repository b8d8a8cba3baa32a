package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// flagBit is a bit's position in EFLAGS.
type flagBit int

const (
	carry    flagBit = 0
	parity   flagBit = 2
	adjust   flagBit = 4
	zero     flagBit = 6
	sign     flagBit = 7
	overflow flagBit = 11
)

// flags holds the flags that an instruction writes.
type flags map[flagBit]machine.Lane

var (
	flagsShape = machine.Shape{Use: machine.Control, Width: 1, Lanes: 32}
	undefined  = machine.Lane{Kind: machine.Undefined}
	zeroLane   = machine.Of(0)
)

// allFlags gives all six the same value.
func allFlags(value machine.Lane) flags {
	return flags{carry: value, parity: value, adjust: value, zero: value, sign: value, overflow: value}
}

// resultFlags are those of a logical operation.
func resultFlags(result machine.Lane, width int) flags {
	low := result.Field(0, 8)
	return flags{
		carry: zeroLane, overflow: zeroLane, adjust: undefined, zero: isZero(result), sign: topBit(result, width),
		parity: machine.Derive(^integer.CountOnes(low.Bits, 8)&1, low),
	}
}

func (f flags) with(which flagBit, value machine.Lane) flags {
	f[which] = value
	return f
}

func isZero(lane machine.Lane) machine.Lane { return machine.Equal(lane, zeroLane, 64) }

func topBit(lane machine.Lane, width int) machine.Lane { return lane.Field(width-1, 1) }

// setFlags leaves the flags that are not given as they are.
func (in *instr) setFlags(changed flags) {
	all := machine.Splat(1, flagsShape.Lanes, zeroLane)
	if len(changed) < len(allFlags(zeroLane)) {
		all = in.Machine.Register(eflags).As(1).Clone()
	}
	for which, value := range changed {
		all.Lanes[which] = value.WithRole(machine.Active)
	}
	in.Set(eflags, machine.Control, all)
}

func (in *instr) flag(which flagBit) machine.Lane { return in.Get(eflags, flagsShape).Lanes[which] }

// condition tests the condition code in an operand. An odd code is the opposite of the one before it.
func (in *instr) condition(operand int) machine.Lane {
	code, f := in.Imm(operand), in.Get(eflags, flagsShape).Lanes
	less := machine.Xor(f[sign], f[overflow], 1)
	tests := []machine.Lane{f[overflow], f[carry], f[zero], machine.Or(f[carry], f[zero], 1), f[sign],
		f[parity], less, machine.Or(less, f[zero], 1)}
	if code < 0 || code/2 >= int64(len(tests)) {
		in.Decline()
		return undefined
	}
	return machine.Xor(tests[code/2], machine.Of(uint64(code&1)), 1)
}
