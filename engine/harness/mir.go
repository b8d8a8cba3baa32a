package harness

import (
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/targets"
	"foldstep/engine/mir"
)

// start gives the run a machine for a function.
func (r *Run) start(f *mir.Function) *run.Machine {
	m := run.New(targets.For(f.Subtarget, r.vlen, r.leastVL), f, r.State, r.inputs)
	m.Hook = r.noteStep
	r.locate, r.Stack = m.Target.Physical, Stack{m.Target.StackPointer, machine.StackPointer}
	if initial, differs := m.Target.Initial[r.Stack.Register]; differs {
		r.Stack.Top = initial.Lane(0).Bits
	}
	r.Register = func(name string) machine.Vector {
		if strings.HasPrefix(name, "%") { // looking an unknown one up would add it to the function
			return r.State.Regs[name]
		}
		return m.Register(name)
	}
	return m
}

func (r *Run) noteStep(s *run.Step) {
	if !r.note(Event{Key: s.Instr.Key, Opcode: s.Instr.Opcode, Operands: s.Operands, Layout: s.Layout, Accesses: s.Accesses}) {
		s.Stop(machine.Haltf(machine.OutOfSteps, "it is still running after %d instructions", s.Machine.Steps))
	}
}

// output adds registers to what later code may read. One that the machine has no place for is undefined.
func (r *Run) output(names ...string) {
	for _, name := range names {
		v := r.Register(name)
		if v.Size() == 0 {
			v = machine.Scalar(1, machine.Lane{Kind: machine.Undefined})
		}
		r.Outputs = append(r.Outputs, Value{Name: name, Vector: v})
	}
}

// enterFrame puts the stack pointer where it could be in the middle of a function.
func (r *Run) enterFrame(m *run.Machine) {
	const frameSize = 1 << 16
	r.Stack.Top -= frameSize
	m.SetRegister(r.Stack.Register, machine.Values(m.Target.PointerBits, r.Stack.Top))
}

func surveyMIR(f *mir.Function, instrs []*mir.Instr, vlen int) outline {
	const mostConstants = 32
	o := outline{inputs: run.Survey(targets.For(f.Subtarget, vlen, false), f, instrs), aliases: map[string]string{}}
	origins := map[string]string{}
	for _, input := range o.inputs {
		origins[input.Name] = input.Name
	}
	for _, in := range instrs {
		if from := copied(in); from != nil && in.Operands[0].Reg.Virtual() && in.Operands[0].Reg.Defs() <= 1 && (origins[from.Name] != "" || !from.Virtual()) {
			origin := origins[from.Name]
			if origin == "" {
				origin = from.Name // a group of registers
			}
			origins[in.Name()], o.aliases[in.Name()] = origin, origin
		}
		for _, op := range in.Operands {
			if op.Kind == mir.Immediate && len(o.constants) < mostConstants && !slices.Contains(o.constants, op.Imm) {
				o.constants = append(o.constants, op.Imm)
			}
		}
	}
	return o
}

// copied is the register that an instruction copies whole, or nil.
func copied(in *mir.Instr) *mir.Register {
	if in.Opcode != "COPY" || len(in.Operands) < 2 || in.Operands[0].Reg == nil || in.Operands[0].SubReg+in.Operands[1].SubReg != "" {
		return nil
	}
	return in.Operands[1].Reg
}

func instrsOf(blocks ...*mir.Block) (instrs []*mir.Instr) {
	for _, block := range blocks {
		instrs = slices.AppendSeq(instrs, block.Instrs())
	}
	return instrs
}
