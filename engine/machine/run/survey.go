package run

import (
	"math"
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// Input is a cell that some code reads before writing it, and what the code takes it for in the end.
type Input struct {
	Name  string
	Shape machine.Shape
}

// Survey lists the inputs of some instructions, in the order of their first use. It looks through
// copies, PHIs and scalar arithmetic, so $x10 is a pointer if a copy of it, plus 16, is loaded from.
// Each instruction counts, whether or not a run would reach it.
func Survey(t *Target, f *mir.Function, instrs []*mir.Instr) []Input {
	s := surveyor{sources: map[string][]source{}, numbers: map[string]int{}}
	m := New(t, f, machine.NewState(0), s.ask)
	m.Limit, m.Surveying = math.MaxInt, true
	for _, in := range instrs {
		s.follow(s.execute(m, in))
		m.State.Calls = nil
	}
	return s.inputs
}

// Informed returns inputs that are asked with the surveyed shape, and not that of the first reader, which is often a COPY.
func Informed(inputs machine.Inputs, survey []Input) machine.Inputs {
	shapes := map[string]machine.Shape{}
	for _, input := range survey {
		shapes[input.Name] = input.Shape
	}
	return func(name string, shape machine.Shape) machine.Vector {
		if better, surveyed := shapes[name]; surveyed {
			shape = better
		}
		return inputs(name, shape)
	}
}

// source is an input that a cell's value comes from.
type source struct {
	input    int
	computed bool // by arithmetic, so it is not the same bits
	offset   bool // and not as the first operand, so it is no base address
}

const mostSources = 8

type surveyor struct {
	inputs  []Input
	numbers map[string]int // indices of inputs
	sources map[string][]source
}

func (s *surveyor) ask(name string, shape machine.Shape) machine.Vector {
	if _, asked := s.numbers[name]; !asked {
		s.numbers[name] = len(s.inputs)
		s.inputs = append(s.inputs, Input{name, shape})
	}
	s.sources[name] = []source{{input: s.numbers[name]}}
	return machine.Splat(shape.Width, shape.Lanes, machine.Bool(shape.Use != machine.Control))
}

// execute takes a PHI for a copy of each value that is there already. Without one, its result is an input.
func (s *surveyor) execute(m *Machine, in *mir.Instr) *Step {
	if in.Opcode != "PHI" {
		return m.Execute(in)
	}
	step := &Step{Machine: m, Instr: in}
	var v machine.Vector
	for i := 1; i < len(in.Operands); i += 2 {
		if r := in.Operands[i].Reg; r != nil && m.State.Regs[r.Name].Width != 0 {
			v = step.ReadRaw(i)
		}
	}
	if v.Width == 0 {
		return m.Execute(in)
	}
	step.move(v)
	return step
}

// follow tells the sources of each operand how they were used, and hands them on to the results.
func (s *surveyor) follow(step *Step) {
	var passed []source
	stores := len(step.Accesses) > 0 && step.Accesses[0].Write // what a push stores does not end up in the stack pointer
	for n, op := range step.Operands {
		for _, cell := range op.cells {
			if op.Written {
				continue
			}
			for _, from := range s.sources[cell] {
				s.learn(from, op.Shape)
				if op.Shape.Use != machine.Raw {
					from.computed, from.offset = true, from.offset || n > 0
				}
				if op.Shape.Use == machine.Raw && !stores || op.Shape.Use == machine.Integer && op.Shape.Lanes == 1 && step.Layout.Lanes == 0 {
					passed = append(passed, from)
				}
			}
		}
	}
	isCall := len(step.Machine.State.Calls) > 0
	for _, op := range step.Operands {
		if !op.Written {
			continue
		}
		if isCall {
			passed = s.sources[resultName(op.Name, step.Machine.State.Calls[0].Callee)]
		}
		for _, cell := range op.cells {
			s.sources[cell] = slices.Clip(passed[:min(len(passed), mostSources)])
		}
	}
}

// telling orders the uses by how much they say about a good value.
var telling = []machine.Use{machine.Raw, machine.Integer, machine.Index, machine.Length, machine.Float, machine.Mask, machine.Pointer, machine.Control}

func (s *surveyor) learn(from source, shape machine.Shape) {
	known := &s.inputs[from.input].Shape
	counts := shape.Lanes == 1 && (shape.Use == machine.Length || shape.Use == machine.Index || shape.Use == machine.Pointer)
	if from.computed && !counts {
		return
	}
	if from.offset && shape.Use == machine.Pointer {
		shape.Use = machine.Index
	}
	if slices.Index(telling, shape.Use) > slices.Index(telling, known.Use) {
		*known = fit(shape, known.Size())
	}
}
