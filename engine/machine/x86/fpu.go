package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// The fields of MXCSR.
const (
	exceptionBits    = 6
	denormalsAreZero = 6
	roundingControl  = 13
	flushToZero      = 15
)

var (
	// roundingModes and exceptions are in the order of MXCSR.
	roundingModes = []float.Mode{float.NearestEven, float.Down, float.Up, float.TowardZero}
	exceptions    = []float.Flags{float.Invalid, float.Denormal, float.DivideByZero, float.Overflow, float.Underflow, float.Inexact}
)

// fpu runs the floating-point operations of one instruction, and gathers their exceptions. None of them traps.
type fpu struct {
	in      *instr
	control machine.Lane // MXCSR without its flags
	env     float.Env
	raised  machine.Lane
}

// withMXCSR returns an instruction that computes under MXCSR, and sets its flags afterwards.
func withMXCSR(op func(*instr, *fpu)) func(*instr) {
	return func(in *instr) {
		status := in.get(mxcsr, machine.Control, 32)
		u := fpu{in: in, control: status.Field(exceptionBits, 16-exceptionBits), env: float.Env{
			Choices: float.X86, Mode: roundingModes[status.Bits>>roundingControl&3],
			FlushInputs: status.Bits>>denormalsAreZero&1 != 0, FlushResults: status.Bits>>flushToZero&1 != 0,
		}}
		op(in, &u)
		if u.raised == zeroLane {
			return
		}
		in.Set(mxcsr, machine.Control, machine.Scalar(32, machine.Or(status, u.raised, 32)))
		if in.Instr.MayRaise() {
			in.Machine.State.Raise(mxcsr, u.raised)
		}
	}
}

// apply runs the operation of element i, which has been given the bits of the inputs.
func (u *fpu) apply(i int, op func(*float.Env) uint64, inputs ...machine.Lane) machine.Lane {
	env := u.env
	result := machine.Derive(op(&env), machine.Derive(0, inputs...), u.control)
	var raised uint64
	for bit, exception := range exceptions {
		if env.Flags&exception != 0 {
			raised |= 1 << bit
		}
	}
	u.raised = machine.AccumulateFlags(u.raised, machine.Derive(raised, result), u.in.active(i), exceptionBits)
	return result
}

func (e elementType) format() float.Format {
	f, _ := float.OfWidth(e.width)
	return f
}

func loadMXCSR(in *instr) {
	status := in.source(last, machine.Control, 32, 1)
	in.Set(mxcsr, machine.Control, status)
	in.Machine.State.Sticky[mxcsr] = status.Field(0, exceptionBits).ZeroExtend(exceptionBits, 64)
}

func storeMXCSR(in *instr) { in.put(in.get(mxcsr, machine.Control, 32), 32) }
