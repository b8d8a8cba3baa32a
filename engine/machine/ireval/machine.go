// Package ireval runs LLVM IR on lanes, by the language reference: with undef,
// poison and undefined behaviour.
package ireval

import (
	"slices"
	"strconv"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/trace"
)

// DefaultLimit is how many instructions a function may run before the machine gives up.
const DefaultLimit = 100_000

// Machine is one run of some of a function's code. It finds values by their
// names in State.Regs, so it can run copies of instructions too.
type Machine struct {
	ssa.Core
	Limit, Steps int
	Hook         func(*ir.Instr) // if not nil, sees each instruction of RunFunction once it has run
	Host         Host            // if nil, calls are only recorded, and nothing is known of objects
	Cache        *Cache          // may be nil
	Returned     machine.Vector
	// Current is the instruction in hand, and From the block that control came from.
	Current *ir.Instr
	From    *ir.Block

	function  *ir.Function
	implied   ir.Flags              // by the function's attributes, on all its floating-point operations
	constants map[string]*ir.Global // those that are read-only, by their spelling
}

// Host is the program around a function that is run as a whole.
type Host interface {
	// Call does what a callee does. It may stop the machine.
	Call(m *Machine, call *ir.Instr, callee uint64, arguments []ssa.Value) ssa.Value
	// Allocate gives the address of a new object in the frame.
	Allocate(alloca *ir.Instr, size, alignment int) uint64
	// Object gives the bounds of the object that an address points into, or just past.
	Object(address uint64) (start, end uint64, found bool)
}

// New returns a machine that will change the state. Scalable vectors fit registers of vlen bits.
func New(f *ir.Function, state *machine.State, inputs machine.Inputs, vlen int) *Machine {
	m := &Machine{
		Core: ssa.NewCore(f.Subtarget.Arch(), state, inputs, vlen), Limit: DefaultLimit,
		function: f, implied: impliedFlags(f), constants: map[string]*ir.Global{},
	}
	m.MayFlush = m.MayFlush || flushesSubnormals(f)
	return m
}

// Function is the one that the machine runs.
func (m *Machine) Function() *ir.Function { return m.function }

// Execute runs one instruction. A phi does nothing, and a terminator does not branch.
func (m *Machine) Execute(in *ir.Instr) (covered bool, halt *machine.Halt) {
	m.Layout, m.Current = ssa.Layout{}, in
	if in.Op == ir.Phi || in.Op == ir.Br || m.executeQuickly(in) {
		return true, m.Halted()
	}
	result, covered := m.evaluate(in)
	if in.Name != "" {
		m.Write(in.Name, m.checkResult(in, result))
	}
	return covered, m.Halted()
}

// RunFunction runs from the entry to a return.
func (m *Machine) RunFunction() *machine.Halt {
	for block := m.function.Blocks[0]; block != nil; {
		for in := block.First(); in != nil; in = in.Next() {
			m.Steps++
			if m.Steps > m.Limit {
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
	m.From = from
	var arriving []ssa.Value
	for phi := block.First(); phi.Op == ir.Phi; phi = phi.Next() {
		i := slices.IndexFunc(phi.Labels, func(label *ir.Use) bool { return label.Value == from })
		arriving = append(arriving, m.operand(phi, max(i, 0)))
	}
	phi := block.First()
	for _, v := range arriving {
		m.Write(phi.Name, v)
		phi = phi.Next()
	}
}

// Successor is the block that a terminator goes to, or nil after a return. No callee throws.
func (m *Machine) Successor(in *ir.Instr) (*ir.Block, *machine.Halt) {
	switch {
	case in.Op == ir.Ret:
		if len(in.Operands) > 0 {
			m.Returned = m.Checked(m.operand(in, 0), m.function.Ranges, m.function.Result, "the result").Vector
		}
		return nil, m.Halted()
	case in.Op == ir.Unreachable:
		return nil, machine.Haltf(machine.UndefinedBehaviour, "the run comes to the unreachable %s", m.place(in))
	case in.Op == ir.Invoke, in.Op == ir.Br && len(in.Operands) == 0:
		return in.Target(0), nil
	case in.Op != ir.Br && in.Op != ir.Switch:
		return nil, machine.Haltf(machine.CannotTell, "%s is not covered", in.Op)
	}
	// A frozen condition goes the way of the bits that it carries, which is one of the ways that it may go.
	// Other code cannot be held against that choice.
	condition := m.operand(in, 0)
	if lane := condition.Lane(); lane.Kind != machine.Frozen || m.Mode == ssa.Defining {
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

// place finishes a phrase such as "the assumption": "on line 7".
func (m *Machine) place(in *ir.Instr) string {
	if m.function.Generated && in.Block != nil {
		return in.Origin.Place(trace.Origin{}, in.Block.Name)
	}
	return "on line " + strconv.Itoa(in.Number)
}
