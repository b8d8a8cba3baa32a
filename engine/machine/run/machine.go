package run

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// DefaultLimit is how many instructions a machine runs before it gives up.
const DefaultLimit = 100_000

// Machine is one run of some of a function's code.
type Machine struct {
	Target   *Target
	Function *mir.Function
	State    *machine.State
	Inputs   machine.Inputs // if nil, inputs are undefined, and Control ones zero
	Limit    int
	Hook     func(*Step) // if not nil, sees each instruction once it has run
	// Surveying asks the target to run a conditional instruction whatever its condition.
	Surveying bool
	// Concrete makes the run go on as a processor would, with the bits that an undefined lane carries.
	Concrete bool
	// OnCall, if not nil, stands for the callee of each call: it reads the arguments, and sets all that a call changes.
	OnCall func(s *Step, callee uint64)

	Next      *mir.Instr // to be run; nil after a return
	Steps     int
	Returned  []string // the cells that the return handed back
	Uncovered []string // the opcodes met that have no semantics, each once

	incoming map[*mir.Instr]Operand // what the PHIs of the present block take
}

// New returns a machine that will change the state.
func New(t *Target, f *mir.Function, state *machine.State, inputs machine.Inputs) *Machine {
	return &Machine{Target: t, Function: f, State: state, Inputs: inputs, Limit: DefaultLimit}
}

// Clone returns a machine that goes on independently from the same point.
func (m *Machine) Clone() *Machine {
	clone := *m
	clone.State, clone.Uncovered = m.State.Clone(), slices.Clip(m.Uncovered)
	return &clone
}

// RunFunction runs from the entry to a return, or off the end of a test that has none.
func (m *Machine) RunFunction() *machine.Halt {
	if len(m.Function.Blocks) == 0 {
		return nil
	}
	m.Enter(m.Function.Blocks[0], nil)
	return m.RunWhile(func(*mir.Instr) bool { return true })
}

// RunBlocks runs from the top of the first block until control leaves them all, as for a loop.
func (m *Machine) RunBlocks(blocks ...*mir.Block) *machine.Halt {
	inside := map[*mir.Block]bool{}
	for _, block := range blocks {
		inside[block] = true
	}
	m.Enter(blocks[0], nil)
	return m.RunWhile(func(in *mir.Instr) bool { return inside[in.Block] })
}

// RunWhile goes on from Next for as long as the instruction to come is wanted.
func (m *Machine) RunWhile(wanted func(*mir.Instr) bool) *machine.Halt {
	for m.Next != nil && wanted(m.Next) {
		if step := m.Step(); step.Halt != nil {
			return step.Halt
		}
	}
	return nil
}

// RunSlice runs the instructions in the order given. Branches lead nowhere, and the result of a PHI is an input.
func (m *Machine) RunSlice(instrs []*mir.Instr) *machine.Halt {
	m.incoming = nil
	for _, in := range instrs {
		if step := m.Execute(in); step.Halt != nil {
			return step.Halt
		}
	}
	return nil
}

// Step runs Next, which must not be nil, and moves on unless it halts.
func (m *Machine) Step() *Step {
	in := m.Next
	s := m.Execute(in)
	switch {
	case s.Halt != nil:
	case s.returns:
		m.Next = nil
	case s.Taken != nil:
		m.Enter(s.Taken, in.Block)
	case in.Next != nil:
		m.Next = in.Next
	default:
		m.Enter(m.below(in.Block), in.Block)
	}
	return s
}

// Enter moves to the top of a block, coming from another. If that is nil, the results of its PHIs are inputs.
func (m *Machine) Enter(block, from *mir.Block) {
	for block != nil && block.First == nil {
		block, from = m.below(block), block
	}
	m.Next, m.incoming = nil, nil
	if block == nil {
		return
	}
	m.Next = block.First
	for phi := block.First; phi != nil && phi.Opcode == "PHI" && from != nil; phi = phi.Next {
		m.choose(phi, from)
	}
}

// below is the block that control falls into, or nil.
func (m *Machine) below(block *mir.Block) *mir.Block {
	if block.Index+1 == len(m.Function.Blocks) {
		return nil
	}
	return m.Function.Blocks[block.Index+1]
}

// choose reads a PHI's operand on entry, because all the PHIs of a block act at once.
func (m *Machine) choose(phi *mir.Instr, from *mir.Block) {
	if m.incoming == nil {
		m.incoming = map[*mir.Instr]Operand{}
	}
	for i := 1; i+1 < len(phi.Operands); i += 2 {
		if phi.Operands[i+1].Block == from {
			s := Step{Machine: m, Instr: phi}
			s.ReadRaw(i)
			if len(s.Operands) > 0 {
				m.incoming[phi] = s.Operands[0]
			}
			return
		}
	}
}

// Execute runs one instruction, wherever it is, and leaves Next alone.
func (m *Machine) Execute(in *mir.Instr) *Step {
	s := &Step{Machine: m, Instr: in}
	if in.IsDebug() { // so that -g changes no run
		s.Covered = true
		return s
	}
	m.Steps++
	if m.Steps > m.Limit {
		s.Stop(machine.Haltf(machine.OutOfSteps, "it is still running after %d instructions", m.Limit))
		return s
	}
	s.Covered = in.OperandMismatch() == "" && s.dispatch() && !s.declined
	if !s.Covered {
		s.giveUp()
	}
	if m.Hook != nil {
		m.Hook(s)
	}
	return s
}
