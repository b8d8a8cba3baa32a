// Package riscv gives RISC-V instructions, scalar and vector, the meaning that the manual gives them.
package riscv

import (
	"maps"
	"sync"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/target"
)

// Hart is the processor to imitate.
type Hart struct {
	XLEN int // 32 or 64
	VLEN int // a power of two from 32 to 65536
	// LeastVL makes it grant the least vl that the specification allows, rather than the greatest.
	LeastVL bool
}

// Target returns the hooks for a runner. Many runs may share them, also at once.
func (h Hart) Target() *run.Target {
	registers := &registerFile{Hart: h}
	return &run.Target{
		PointerBits:  h.XLEN,
		StackPointer: "$x2",
		Sticky:       []string{fflags, vxsat},
		Execute:      h.execute,
		Physical:     registers.locate,
		Clobbered:    registers.clobbered,
		ClassBits:    h.classBits,
		SubRegister:  h.subRegister,
		Wired: map[string]machine.Vector{
			"$x0": machine.Values(h.XLEN, 0),
			vlenb: machine.Values(h.XLEN, uint64(h.VLEN/8)),
		},
	}
}

// instr is an instruction that is being executed.
type instr struct {
	*run.Step
	Hart
}

// scalarTable holds the instructions that are no vector pseudos, by opcode.
type scalarTable map[string]func(instr)

var scalarOps = sync.OnceValue(func() scalarTable {
	all := scalarTable{}
	for _, part := range []scalarTable{arithmetic(), scalarMemory(), control(), statusRegisters(), scalarFloat(), wholeRegisters()} {
		maps.Copy(all, part)
	}
	return all
})

func (h Hart) execute(s *run.Step) bool {
	if op, covered := scalarOps()[s.Instr.Opcode]; covered {
		op(instr{s, h})
		return true
	}
	op := vectorOp(s.Instr.Desc)
	if op != nil {
		instr{s, h}.executeVector(op)
	}
	return op != nil
}

// Covers reports whether the package gives an opcode a meaning. Calls, returns and generic opcodes are the runner's.
func Covers(op *target.Opcode) bool { return scalarOps()[op.Name] != nil || vectorOp(op) != nil }

// x reads an integer register or an immediate.
func (in instr) x(i int, use machine.Use) machine.Lane {
	return in.relocate(in.Operand(i), in.Scalar(i, use, in.XLEN))
}

// setX writes the first result, sign-extended from a width.
func (in instr) setX(use machine.Use, lane machine.Lane, width int) {
	in.Write(0, use, machine.Scalar(in.XLEN, lane.SignExtend(width, in.XLEN)))
}

// get reads a register that no operand has to name.
func (in instr) get(name string, use machine.Use) machine.Lane {
	return in.Get(name, machine.Shape{Use: use, Width: in.XLEN, Lanes: 1}).Lanes[0]
}

func (in instr) set(name string, use machine.Use, lane machine.Lane) {
	in.Set(name, use, machine.Scalar(in.XLEN, lane))
}
