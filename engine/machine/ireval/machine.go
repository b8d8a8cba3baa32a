// Package ireval runs LLVM IR on lanes, by the language reference: with undef,
// poison and undefined behaviour.
package ireval

import (
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// DefaultLimit is how many instructions a function may run before the machine gives up.
const DefaultLimit = 100_000

// Machine is one run of some of a function's code. It finds values by their
// names in State.Regs, so it can run copies of instructions too.
type Machine struct {
	ssa.Core
	Limit    int
	Hook     func(*ir.Instr) // if not nil, sees each instruction of RunFunction once it has run
	Returned machine.Vector

	function  *ir.Function
	constants map[string]*ir.Global // those that are read-only, by their spelling
}

// New returns a machine that will change the state. Scalable vectors fit registers of vlen bits.
func New(f *ir.Function, state *machine.State, inputs machine.Inputs, vlen int) *Machine {
	return &Machine{
		Core: ssa.NewCore(f.Subtarget.Arch(), state, inputs, vlen), Limit: DefaultLimit,
		function: f, constants: map[string]*ir.Global{},
	}
}

// Execute runs one instruction. A phi does nothing, and a terminator does not branch.
func (m *Machine) Execute(in *ir.Instr) (covered bool, halt *machine.Halt) {
	m.Layout = ssa.Layout{}
	if in.Op == ir.Phi {
		return true, nil
	}
	result, covered := m.evaluate(in)
	if in.Name != "" {
		m.Write(in.Name, m.vetted(result, in.Ranges, ir.Has(in.Result, "noundef") || in.Metadata["noundef"] != "", in.Name))
	}
	return covered, m.Halted()
}

// RunFunction runs from the entry to a return.
func (m *Machine) RunFunction() *machine.Halt {
	steps := 0
	for block := m.function.Blocks[0]; block != nil; {
		for in := range block.Instrs() {
			if steps++; steps > m.Limit {
				return machine.Haltf(machine.OutOfSteps, "the function has not returned after %d instructions", m.Limit)
			}
			_, halt := m.Execute(in)
			if m.Hook != nil {
				m.Hook(in)
			}
			if halt != nil {
				return halt
			}
		}
		next, halt := m.Successor(block.Terminator())
		if halt != nil {
			return halt
		}
		if next != nil {
			m.Enter(next, block)
		}
		block = next
	}
	return nil
}

// Enter sets a block's phis, all at once, for a run that comes from another block.
func (m *Machine) Enter(block, from *ir.Block) {
	arriving := map[string]ssa.Value{}
	for phi := block.First(); phi.Op == ir.Phi; phi = phi.Next() {
		for i := range phi.Labels {
			if phi.Target(i) == from {
				arriving[phi.Name] = m.operand(phi, i)
				break
			}
		}
	}
	for name, v := range arriving {
		m.Write(name, v)
	}
}

// Successor is the block that a terminator goes to, or nil after a return. No callee throws.
func (m *Machine) Successor(in *ir.Instr) (*ir.Block, *machine.Halt) {
	switch {
	case in.Op == ir.Ret:
		if len(in.Operands) > 0 {
			m.Returned = m.vetted(m.operand(in, 0), m.function.Ranges, ir.Has(m.function.Result, "noundef"), "the result").Vector
		}
		return nil, m.Halted()
	case in.Op == ir.Unreachable:
		return nil, machine.Haltf(machine.UndefinedBehaviour, "the run comes to the unreachable on line %d", in.Number)
	case in.Op == ir.Invoke, in.Op == ir.Br && len(in.Operands) == 0:
		return in.Target(0), nil
	case in.Op != ir.Br && in.Op != ir.Switch:
		return nil, machine.Haltf(machine.CannotTell, "%s is not covered", in.Op)
	}
	// A frozen condition goes the way of the bits that it carries, which is one of the ways that it may go.
	condition := m.operand(in, 0)
	if lane := condition.Lane(); lane.Kind != machine.Frozen {
		m.Need(lane, "the condition of the branch")
	}
	if halt := m.Halted(); halt != nil {
		return nil, halt
	}
	if in.Op == ir.Br {
		return in.Target(1 - int(condition.Lane().Bits)), nil
	}
	for i := 1; i < len(in.Operands); i++ {
		if ir.IntValue(in.Operand(i)).Cmp(condition.Unsigned()) == 0 {
			return in.Target(i), nil
		}
	}
	return in.Target(0), nil
}
