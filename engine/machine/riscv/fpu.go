package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// dynamicRounding is the rounding operand that defers to frm.
const dynamicRounding = 7

// fpu runs the floating-point operations of one instruction, and gathers their exceptions.
type fpu struct {
	mode    machine.Lane
	flags   machine.Lane
	enabled *machine.Lane // the mask bit of the current element; nil for a scalar
}

// round takes the rounding mode from an operand.
func (u *fpu) round(in instr, operand int) { u.roundBy(in, in.Imm(operand)) }

func (u *fpu) roundBy(in instr, mode int64) {
	u.mode = machine.Of(uint64(mode))
	if mode == dynamicRounding {
		u.mode = in.readCSR(roundingCSR)
	}
	if u.mode.Bits > uint64(float.NearestAway) {
		if u.mode.Known() {
			in.Stop(machine.Haltf(machine.UndefinedBehaviour, "%d is no rounding mode", u.mode.Bits))
		}
		u.mode.Bits = 0
	}
}

// apply runs an operation that has been given the bits of the inputs.
func (u *fpu) apply(op func(*float.Env) uint64, inputs ...machine.Lane) machine.Lane {
	env := float.Env{Mode: float.Mode(u.mode.Bits)}
	result := machine.Derive(op(&env), machine.Derive(0, inputs...), u.mode)
	enabled := machine.Of(1)
	if u.enabled != nil {
		enabled = *u.enabled
	}
	u.flags = machine.AccumulateFlags(u.flags, machine.Derive(uint64(env.Flags), result), enabled, flagsCSR[0].width)
	return result
}

// floatOp is a floating-point operation that scalar and vector instructions share.
type floatOp func(e *float.Env, f float.Format, a, b uint64) uint64

func (u *fpu) binary(op floatOp, f float.Format, a, b machine.Lane) machine.Lane {
	return u.apply(func(e *float.Env) uint64 { return op(e, f, a.Bits, b.Bits) }, a, b)
}

func (u *fpu) sqrt(f float.Format, a machine.Lane) machine.Lane {
	return u.apply(func(e *float.Env) uint64 { return e.Sqrt(f, a.Bits) }, a)
}

// sharedFloatOps are named as the scalar instruction is.
func sharedFloatOps() map[string]floatOp {
	return map[string]floatOp{
		"FADD": (*float.Env).Add, "FSUB": (*float.Env).Sub, "FMUL": (*float.Env).Mul, "FDIV": (*float.Env).Div,
		"FMIN": func(e *float.Env, f float.Format, a, b uint64) uint64 { return e.Min(f, float.Number, a, b) },
		"FMAX": func(e *float.Env, f float.Format, a, b uint64) uint64 { return e.Max(f, float.Number, a, b) },
	}
}

// signInjections give a the sign that follows from both signs. They raise nothing.
func signInjections() map[string]machine.Op {
	inject := func(sign machine.Op) machine.Op {
		return func(a, b machine.Lane, width int) machine.Lane {
			bit := machine.Of(integer.MinSigned(width))
			return machine.Or(machine.And(a, machine.Not(bit, width), width), machine.And(sign(a, b, width), bit, width), width)
		}
	}
	second := func(_, b machine.Lane, _ int) machine.Lane { return b }
	return map[string]machine.Op{"FSGNJ": inject(second), "FSGNJN": inject(machine.Inverted(second)), "FSGNJX": inject(machine.Xor)}
}

// ordered returns the comparison that holds for the given orders. Only equality and its opposite are quiet.
func ordered(holds float.Order) floatOp {
	return func(e *float.Env, f float.Format, a, b uint64) uint64 {
		compare := e.CompareSignaling
		if (holds&float.Less == 0) == (holds&float.Greater == 0) {
			compare = e.Compare
		}
		return integer.Bit(compare(f, a, b)&holds != 0)
	}
}

// fusion is ±(a × b) ± c.
type fusion struct{ negateProduct, negateAddend bool }

// fusions are named as the scalar instruction is.
func fusions() map[string]fusion {
	return map[string]fusion{"FMADD": {false, false}, "FMSUB": {false, true}, "FNMSUB": {true, false}, "FNMADD": {true, true}}
}

func (u *fpu) fuse(how fusion, f float.Format, a, b, c machine.Lane) machine.Lane {
	return u.apply(func(e *float.Env) uint64 {
		return e.FMA(f, a.Bits^integer.Bit(how.negateProduct)*f.SignBit(), b.Bits, c.Bits^integer.Bit(how.negateAddend)*f.SignBit())
	}, a, b, c)
}

// number is a type that a conversion reads or writes.
type number struct {
	width           int
	isFloat, signed bool
}

func (n number) use() machine.Use {
	if n.isFloat {
		return machine.Float
	}
	return machine.Integer
}

func (u *fpu) convert(to, from number, a machine.Lane) machine.Lane {
	toFormat, _ := float.OfWidth(to.width)
	fromFormat, _ := float.OfWidth(from.width)
	return u.apply(func(e *float.Env) uint64 {
		switch {
		case !to.isFloat:
			return e.ToInteger(float.Integer{Bits: to.width, Signed: to.signed}, fromFormat, a.Bits)
		case !from.isFloat:
			return e.FromInteger(toFormat, float.Integer{Bits: from.width, Signed: from.signed}, a.Bits)
		}
		return e.Convert(toFormat, fromFormat, a.Bits)
	}, a)
}

// classify sets one of ten bits: from negative infinity up to positive infinity, then the two kinds of NaN.
func classify(f float.Format, a machine.Lane) machine.Lane {
	const positiveZero, signalingNaN = 4, 8
	class := int(f.Class(a.Bits))
	bit := positiveZero + class
	if f.IsNaN(a.Bits) {
		bit = signalingNaN + class - int(float.SignalingNaN)
	} else if f.Negative(a.Bits) {
		bit = positiveZero - 1 - class
	}
	return machine.Derive(1<<bit, a)
}
