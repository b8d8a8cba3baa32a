package float

import "slices"

// Mode is a rounding mode. The first five are numbered as in RISC-V's frm.
type Mode uint8

// The rounding modes.
const (
	NearestEven Mode = iota
	TowardZero
	Down
	Up
	NearestAway
	ToOdd
)

// Flags is a set of exceptions. The first five are placed as in RISC-V's fflags.
type Flags uint8

// The exceptions.
const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
	// Denormal is ARM's IDC or x86's DE. It is never raised under the RISCV choices.
	Denormal
)

// NaNRule says which NaN an operation on NaNs gives.
type NaNRule uint8

// The rules.
const (
	// CanonicalNaN always gives the default NaN.
	CanonicalNaN NaNRule = iota
	// SignalingFirst gives the first signaling NaN, else the first quiet one. An addend counts as first.
	SignalingFirst
	// FirstNaN gives the first NaN of either kind. Its default NaN is negative.
	FirstNaN
)

// InvalidInteger says what a conversion gives when no integer will do.
type InvalidInteger uint8

// The answers.
const (
	SaturateNaNHigh InvalidInteger = iota // the nearest integer; the greatest for a NaN
	SaturateNaNZero                       // the nearest integer; zero for a NaN
	Indefinite                            // the least signed integer, or the greatest unsigned one
)

// Choices are what IEEE 754 leaves to the processor.
type Choices struct {
	NaNs     NaNRule
	Integers InvalidInteger
	// TinyBeforeRounding detects underflow on the exact result.
	TinyBeforeRounding bool
	// FlushIsInexact raises Inexact beside Underflow for a flushed result.
	FlushIsInexact bool
	// DenormalWhenFlushed and DenormalWhenUsed say when a subnormal operand raises Denormal.
	DenormalWhenFlushed, DenormalWhenUsed bool
}

// The choices of each family. For ARM's default-NaN mode, set NaNs to CanonicalNaN.
var (
	RISCV = Choices{}
	ARM   = Choices{NaNs: SignalingFirst, Integers: SaturateNaNZero, TinyBeforeRounding: true, DenormalWhenFlushed: true}
	X86   = Choices{NaNs: FirstNaN, Integers: Indefinite, FlushIsInexact: true, DenormalWhenUsed: true}
)

// Env is what operations run under, and gathers their exceptions.
// The zero Env is RISC-V's, rounding to nearest.
type Env struct {
	Choices
	Mode Mode
	// FlushInputs and FlushResults take subnormals for zero.
	FlushInputs, FlushResults bool
	Flags                     Flags
}

// operand is a value taken apart.
type operand struct {
	bits     uint64
	class    Class
	negative bool
	format   Format
}

func (x operand) isNaN() bool { return x.class >= SignalingNaN }

func (e *Env) read(f Format, a uint64) operand {
	x := operand{f.signed(f.Negative(a), f.Abs(a)), f.Class(a), f.Negative(a), f}
	if x.class == Subnormal && e.FlushInputs {
		x.bits = f.signed(x.negative, 0)
		x.class = Zero
		e.raiseIf(e.DenormalWhenFlushed, Denormal)
	}
	return x
}

// use notes that the result depends on the operands' values.
func (e *Env) use(operands ...operand) {
	e.raiseIf(e.DenormalWhenUsed && firstOf(Subnormal, operands) >= 0, Denormal)
}

func (e *Env) raiseIf(condition bool, flags Flags) {
	if condition {
		e.Flags |= flags
	}
}

func firstOf(class Class, operands []operand) int {
	return slices.IndexFunc(operands, func(x operand) bool { return x.class == class })
}

func (e *Env) defaultNaN(f Format) uint64 { return f.signed(e.NaNs == FirstNaN, f.NaN()) }

func (e *Env) invalid(f Format) uint64 {
	e.Flags |= Invalid
	return e.defaultNaN(f)
}

// propagate gives the result of an operation that has a NaN among its operands.
func (e *Env) propagate(f Format, operands ...operand) uint64 {
	chosen := firstOf(SignalingNaN, operands)
	e.raiseIf(chosen >= 0, Invalid)
	if e.NaNs == CanonicalNaN {
		return f.NaN()
	}
	if chosen < 0 || e.NaNs == FirstNaN {
		chosen = slices.IndexFunc(operands, operand.isNaN)
	}
	x := operands[chosen]
	payload := x.bits << (64 - x.format.fractionBits) >> (64 - f.fractionBits)
	return f.signed(x.negative, f.NaN()|payload)
}
