package ssa

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/fpenv"
	"foldstep/engine/target"
)

// Core is a run in progress: named values, memory and the floating-point environment.
type Core struct {
	State  *machine.State
	Inputs machine.Inputs // if nil, inputs are undefined, and the environment is as after a reset
	Arch   target.Arch
	VScale int
	// LeastVL makes a request for a vector length get the least that RISC-V allows, rather than the greatest.
	LeastVL bool
	Mode    Mode
	// MayFlush says that subnormal numbers may be taken for zero. LLVM uses ARM's vector unit, which always does that.
	MayFlush bool
	// LooseLibm leaves the result of sin, pow and the like open in Defining mode, since the optimiser may work it out otherwise.
	LooseLibm bool
	// OnAccess, if not nil, is told of each load and store before it happens.
	OnAccess func(t Type, address uint64, write bool)
	// Violation is the first undefined behaviour that a Concrete run has gone past.
	Violation *machine.Halt

	Layout    Layout   // of the last operation
	Uncovered []string // the operations met that have no semantics, each once

	halt *machine.Halt
}

// Mode is how a run treats what the language leaves open.
type Mode uint8

// The modes.
const (
	// Plain takes the usual choice wherever there is one.
	Plain Mode = iota
	// Defining is for code that other code is held against. A result that the compiler may choose, such as that of
	// an inexact fmuladd or the payload of a NaN, is frozen. Alignments and the attributes of pointers must hold.
	Defining
	// Concrete goes on as a processor would, with the bits that an undefined or poison value carries.
	Concrete
)

// Layout is how an operation with a mask or a length divides its lanes. It is zero for any other.
type Layout struct {
	Lanes, VL int
	Mask      machine.Vector
}

// VectorBlockBits is the size of a vector register at a vscale of 1.
const VectorBlockBits = 64

// NewCore returns a core whose scalable vectors fit registers of vlen bits.
func NewCore(arch target.Arch, state *machine.State, inputs machine.Inputs, vlen int) Core {
	return Core{State: state, Inputs: inputs, Arch: arch, MayFlush: arch == target.ARM, VScale: max(1, vlen/VectorBlockBits)}
}

// Stop ends the run after the present operation, unless halt is nil. The first reason stands.
func (c *Core) Stop(halt *machine.Halt) {
	if c.halt == nil {
		c.halt = halt
	}
}

// Need reports whether the run can go on with a lane's bits, and stops it if not. What names the lane: "the address".
func (c *Core) Need(lane machine.Lane, what string) bool {
	switch {
	case lane.Known(), c.Mode == Concrete && lane.Kind == machine.Frozen:
		return true
	case c.Mode == Concrete && lane.Kind != machine.Unknown:
		c.Violate("%s is %s", what, Describe(lane))
		return true
	}
	c.Stop(machine.RequireValue(lane, what))
	return false
}

// Describe words a lane that is no value, with where its poison comes from.
func Describe(lane machine.Lane) string {
	if source := lane.PoisonSource(); source != "" {
		return "poison, from `" + source + "`"
	}
	return lane.Kind.String()
}

// Violate reports undefined behaviour that a processor would not notice. It stops the run, unless that is Concrete.
func (c *Core) Violate(format string, args ...any) {
	switch {
	case c.Mode != Concrete:
		c.Stop(machine.Haltf(machine.UndefinedBehaviour, format, args...))
	case c.Violation == nil:
		c.Violation = machine.Haltf(machine.UndefinedBehaviour, format, args...)
	}
}

// Halted returns why the last operation stopped the run, if it did, and forgets it.
func (c *Core) Halted() *machine.Halt {
	halt := c.halt
	c.halt = nil
	return halt
}

// Fits reports whether values of the types are small enough to evaluate, and stops the run if not.
func (c *Core) Fits(types ...Type) bool {
	if slices.ContainsFunc(types, func(t Type) bool { return t.Size() > MostBits || t.Size() < 0 }) {
		c.Stop(machine.Haltf(machine.CannotTell, "a value has more than %d bits, which is foldstep's limit", MostBits))
		return false
	}
	return true
}

// Decline notes that an operation is not covered, and gives the unknown value that stands for its result.
func (c *Core) Decline(name string, t Type) Value {
	if !slices.Contains(c.Uncovered, name) {
		c.Uncovered = append(c.Uncovered, name)
	}
	return t.Filled(machine.Uncovered(name))
}

// Input asks for a value that the code does not compute.
func (c *Core) Input(name string, t Type) Value {
	if c.Inputs == nil || t.Size() == 0 {
		return t.Filled(Undef)
	}
	return t.Hold(c.Inputs(name, t.Shape())).whole()
}

// Read gives a named value. One that was never written is an input.
func (c *Core) Read(name string, t Type) Value {
	v, written := c.State.Regs[name]
	if !written {
		v = c.Input(name, t).Vector
		c.State.Regs[name] = v
	}
	return t.Hold(v)
}

// Write sets a named value.
func (c *Core) Write(name string, v Value) { c.State.Regs[name] = v.Vector }

// Load reads memory. Through an unknown address the value is unknown; an ill-defined one stops the run.
func (c *Core) Load(t Type, address machine.Lane) Value {
	if address.Kind == machine.Unknown || !c.Need(address, "the address") {
		return t.Filled(machine.Derive(0, address))
	}
	if c.OnAccess != nil {
		c.OnAccess(t, address.Bits, false)
	}
	if t.Bits%8 == 0 && t.Bits > 0 && t.Bits <= 64 {
		return Value{t, c.State.Memory.Load(address.Bits, t.Bits, t.Lanes)}
	}
	return t.Hold(c.State.Memory.Load(address.Bits, 8, (t.Size()+7)/8)).whole()
}

// Store writes memory.
func (c *Core) Store(v Value, address machine.Lane) {
	if !c.Need(address, "the address") {
		return
	}
	if c.OnAccess != nil {
		c.OnAccess(v.Type, address.Bits, true)
	}
	c.State.Memory.Store(address.Bits, v.Vector)
}

// Environment reads the floating-point environment as an image of so many bits.
func (c *Core) Environment(bits int) Value {
	t := Type{Bits: bits, Lanes: 1, Use: machine.Control}
	if _, written := c.State.Regs[fpenv.Cell]; !written && c.Inputs == nil {
		c.ResetEnvironment()
	}
	return c.Read(fpenv.Cell, t)
}

// SetEnvironment replaces the environment. Plain arithmetic goes on rounding to nearest, as LLVM assumes of it.
func (c *Core) SetEnvironment(image Value) { c.Write(fpenv.Cell, image) }

// ResetEnvironment sets the environment that a program starts with.
func (c *Core) ResetEnvironment() {
	c.State.Regs[fpenv.Cell] = fpenv.Reset(c.Arch)
}
