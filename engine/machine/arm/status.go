package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// The fields of FPSCR, by their lowest bit, and sets of its bits.
const (
	fpscrFZ16 = 19
	fpscrMode = 22
	fpscrFZ   = 24
	fpscrDN   = 25
	fpscrAHP  = 26
	fpscrQC   = 27
	fpscrNZCV = 28

	fpscrExceptions = 0x9f
	fpscrControls   = 1<<fpscrFZ16 | 0x1f<<fpscrMode
	fpscrWritable   = 0x1f<<fpscrQC | fpscrControls | fpscrExceptions
)

// exceptionBits has the exception that each low bit of FPSCR stands for.
var exceptionBits = [...]float.Flags{float.Invalid, float.DivideByZero, float.Overflow, float.Underflow, float.Inexact, 7: float.Denormal}

// status gathers what an instruction's lanes add to FPSCR.
type status struct {
	env       float.Env // of the current lane
	saturated bool      // the current lane
	controls  machine.Lane
	possible  uint64 // the bits that the instruction could set
	raised    machine.Lane
}

func (x *step) fpscr() machine.Lane {
	return x.Get("$fpscr", machine.Shape{Use: machine.Control, Width: wordBits, Lanes: 1}).Lane(0)
}

func (x *step) setFPSCR(value machine.Lane) {
	x.Set("$fpscr", machine.Control, machine.Scalar(wordBits, value))
}

// environment is what floats of a width are worked on under. MVE ignores most of FPSCR:
// it always rounds to nearest, gives the default NaN, and flushes single precision to zero.
func (x *step) environment(width int) *float.Env {
	if x.possible&fpscrExceptions == 0 {
		x.possible |= fpscrExceptions
		x.controls = machine.And(x.fpscr(), machine.Of(fpscrControls), wordBits)
	}
	controls, flush := x.controls.Bits, fpscrFZ
	if x.Instr.Desc.MVE != nil {
		controls = controls&(1<<fpscrFZ16) | 1<<fpscrFZ | 1<<fpscrDN
	}
	e := &x.env
	e.Choices = float.ARM
	e.Mode = [...]float.Mode{float.NearestEven, float.Up, float.Down, float.TowardZero}[controls>>fpscrMode&3]
	if width == 16 {
		flush = fpscrFZ16
		e.DenormalWhenFlushed = false
	}
	if controls>>fpscrDN&1 != 0 {
		e.NaNs = float.CanonicalNaN
	}
	e.FlushInputs = controls>>flush&1 != 0
	e.FlushResults = e.FlushInputs
	return e
}

// clamp saturates a result to a width.
func (x *step) clamp(exact integer.Wide, width int, signed bool) uint64 {
	result, saturated := exact.Clamp(width, signed)
	x.possible |= 1 << fpscrQC
	x.saturated = x.saturated || saturated
	return result
}

// compute works out one lane from its inputs. What that raises counts only if the lane is active.
func (x *step) compute(active machine.Lane, work func() uint64, inputs ...machine.Lane) machine.Lane {
	x.env.Flags = 0
	x.saturated = false
	bits := work()
	result := machine.Derive(bits, machine.Derive(0, inputs...), x.controls)
	if x.possible != 0 {
		raised := integer.Bit(x.saturated) << fpscrQC
		for bit, flag := range exceptionBits {
			raised |= integer.Bit(x.env.Flags&flag != 0) << bit
		}
		x.raised = machine.Or(x.raised, machine.Select(active, machine.DerivePartial(raised, ^x.possible, wordBits, result),
			zero, wordBits), wordBits)
	}
	return result
}

func (x *step) writeStatus() {
	if x.raised == zero {
		return
	}
	x.setFPSCR(machine.Or(x.fpscr(), x.raised, wordBits))
	if x.Instr.MayRaise() {
		x.Machine.State.Raise("$fpscr", x.raised)
	}
}
