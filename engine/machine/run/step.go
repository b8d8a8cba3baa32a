package run

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
)

// Step is one execution of one instruction. A target works through its methods,
// and afterwards it is the record of what was read and written.
type Step struct {
	Machine *Machine
	Instr   *mir.Instr

	Operands []Operand // the registers read and written, in that order of events
	Accesses []machine.Access
	Layout   Layout     // set by the target for a vector instruction
	Taken    *mir.Block // where it branched to, if it did
	Covered  bool
	Halt     *machine.Halt

	returns, declined bool
}

// Operand is a register as one instruction saw or left it.
type Operand struct {
	Index   int    // in Instr.Operands; -1 for a register that the target named itself
	Name    string // %val, $v8m2, %pair.sub_vrm1_0
	Written bool
	Shape   machine.Shape
	Value   machine.Vector // in lanes of Shape.Width, unless the use is Raw

	cells []string
}

// Layout is how a vector instruction divides its lanes.
type Layout struct {
	Width int            // of an element
	Lanes int            // that it could work on: VLMAX. 0 for an instruction that is no vector one
	VL    int            // the lanes from here on are the tail
	Mask  machine.Vector // one bit for each lane; empty if it is not masked
	Title string         // "e16 m1 ta mu"
}

// Operand returns operand i. Asking for one that is not there makes the instruction uncovered.
func (s *Step) Operand(i int) mir.Operand {
	if i < 0 || i >= len(s.Instr.Operands) {
		s.Decline()
		return mir.Operand{}
	}
	return s.Instr.Operands[i]
}

// Imm returns an operand that has to be an immediate.
func (s *Step) Imm(i int) int64 {
	op := s.Operand(i)
	if op.Kind != mir.Immediate {
		s.Decline()
	}
	return op.Imm
}

// Decline makes the instruction uncovered after all: whatever it writes will be unknown.
func (s *Step) Decline() { s.declined = true }

// Stop ends the run after this instruction, unless halt is nil. The first reason stands.
func (s *Step) Stop(halt *machine.Halt) {
	if s.Halt == nil && halt != nil {
		s.Halt = machine.Haltf(halt.Ending, "%s, at the %s %s", halt.Reason, s.Instr.Opcode, s.Instr.Place())
	}
}

// Need reports whether the run can go on with a lane's bits, and stops it if not. What names the lane: "the address".
func (s *Step) Need(lane machine.Lane, what string) bool {
	if lane.Known() || s.Machine.Concrete && lane.Kind != machine.Unknown {
		return true
	}
	s.Stop(machine.RequireValue(lane, what))
	return false
}

// Read returns operand i in a shape. $noreg and an undef register are undefined, as are lanes beyond the register.
// An immediate gives its value in every lane, and a symbol, a stack slot or a constant its address.
func (s *Step) Read(i int, shape machine.Shape) machine.Vector {
	op := s.Operand(i)
	switch {
	case op.Kind != mir.Reg:
		lane := s.constant(op)
		lane.Bits &= integer.Ones(shape.Width)
		return machine.Splat(shape.Width, shape.Lanes, lane)
	case op.Reg == nil:
		return machine.Splat(shape.Width, shape.Lanes, undefined)
	}
	at, known := s.Machine.locateOperand(op)
	if known && op.Is(mir.Undef) && s.Machine.Target.Wired[op.Reg.Name].Width == 0 && !s.readsPartOf(at) {
		return s.note(Operand{i, op.String(), false, shape, machine.Splat(shape.Width, shape.Lanes, undefined), nil})
	}
	return s.read(i, op.String(), at, known, shape)
}

// readsPartOf reports whether an implicit operand says that some of an undef register matters after all.
func (s *Step) readsPartOf(whole Location) bool {
	for i, part := range s.implicit(0) {
		if !s.Operand(i).Is(mir.Undef) && slices.Contains(whole.Cells, part.Cells[0]) {
			return true
		}
	}
	return false
}

// Scalar is Read for one lane.
func (s *Step) Scalar(i int, use machine.Use, width int) machine.Lane {
	return s.Read(i, machine.Shape{Use: use, Width: width, Lanes: 1}).Lanes[0].WithRole(machine.Active)
}

// ReadRaw returns all of a register operand, in the lanes that it was written in.
func (s *Step) ReadRaw(i int) machine.Vector {
	size := s.Size(i)
	if size == 0 {
		size = max(s.Size(0), 1)
	}
	return s.Read(i, rawShape(size))
}

// Size is the number of bits in a register operand, or 0.
func (s *Step) Size(i int) int {
	if at, known := s.Machine.locateOperand(s.Operand(i)); known {
		return at.Size
	}
	return 0
}

// Get is Read for a register that the target names itself.
func (s *Step) Get(name string, shape machine.Shape) machine.Vector {
	at, known := s.Machine.Locate(name)
	return s.read(-1, name, at, known, shape)
}

func (s *Step) read(i int, name string, at Location, known bool, shape machine.Shape) machine.Vector {
	if !known {
		s.Decline()
		return machine.Splat(shape.Width, shape.Lanes, machine.Uncovered(s.Instr.Opcode))
	}
	v := s.Machine.fetch(at, shape)
	if shape.Use != machine.Raw || shape != rawShape(at.Size) {
		v = v.View(0, shape.Width, shape.Lanes)
	}
	return s.note(Operand{i, name, false, shape, v, at.Cells})
}

// Write sets operand i. Where v is too short, a whole virtual register is undefined and any other keeps its bits.
func (s *Step) Write(i int, use machine.Use, v machine.Vector) {
	op := s.Operand(i)
	if op.Reg == nil {
		return
	}
	if op.Reg.Virtual() && (op.SubReg == "" || op.Is(mir.Undef)) {
		size := s.Machine.Target.ClassBits(op.Reg.Class)
		if size == 0 {
			size = v.Size()
		}
		s.Machine.State.Regs[op.Reg.Name] = filled(size, undefined.WithRole(machine.Tail))
	}
	at, known := s.Machine.locateOperand(op)
	s.write(i, op.String(), at, known, use, v)
}

// ClearAbove sets the part of a cell that lies above operand i to zero.
func (s *Step) ClearAbove(i int) {
	at, known := s.Machine.locateOperand(s.Operand(i))
	if end := at.Low + at.Size; known && end < at.CellBits {
		s.Machine.store(Whole(at.CellBits, at.Cells...).Part(end, at.CellBits-end), filled(at.CellBits-end, machine.Of(0)))
	}
}

// Set is Write for a register that the target names itself.
func (s *Step) Set(name string, use machine.Use, v machine.Vector) {
	at, known := s.Machine.Locate(name)
	s.write(-1, name, at, known, use, v)
}

func (s *Step) write(i int, name string, at Location, known bool, use machine.Use, v machine.Vector) {
	if !known {
		s.Decline()
		return
	}
	s.Machine.store(at, v)
	s.note(Operand{i, name, true, machine.Shape{Use: use, Width: v.Width, Lanes: len(v.Lanes)}, v, at.Cells})
}

// note records an operand, once however often it is read.
func (s *Step) note(op Operand) machine.Vector {
	same := func(other Operand) bool {
		return other.Index == op.Index && other.Name == op.Name && other.Written == op.Written
	}
	if i := slices.IndexFunc(s.Operands, same); i >= 0 {
		s.Operands[i] = op
	} else {
		const usual = 3
		s.Operands = append(slices.Grow(s.Operands, max(usual-len(s.Operands), 0)), op)
	}
	return op.Value
}

// Jump branches to the block that operand i names.
func (s *Step) Jump(i int) {
	s.Taken = s.Operand(i).Block
	if s.Taken == nil {
		s.Decline()
	}
}

// JumpIf branches if the lane is not zero.
func (s *Step) JumpIf(cond machine.Lane, i int) {
	if s.Need(cond, "the condition") && cond.Bits != 0 {
		s.Jump(i)
	}
}
