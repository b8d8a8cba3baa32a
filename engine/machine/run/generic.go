package run

import (
	"fmt"
	"iter"
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// dispatch runs the instruction, and reports whether anyone knew how.
func (s *Step) dispatch() bool {
	switch in := s.Instr; {
	case s.generic() || s.Machine.Target.Execute(s):
	case in.Is(target.Call):
		s.Call()
	case in.Is(target.Return):
		s.Return()
	default:
		return false
	}
	return true
}

// generic runs the opcodes that all targets share.
func (s *Step) generic() bool {
	switch s.Instr.Opcode {
	case "BUNDLE", "CFI_INSTRUCTION", "EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL", "LIFETIME_START", "LIFETIME_END",
		"PSEUDO_PROBE", "MEMBARRIER", "FAKE_USE", "JUMP_TABLE_DEBUG_INFO":
	case "ADJCALLSTACKDOWN", "tADJCALLSTACKDOWN", "ADJCALLSTACKDOWN32", "ADJCALLSTACKDOWN64":
		s.moveStack(s.Imm(1) - s.Imm(0)) // the second is what pushes will add
	case "ADJCALLSTACKUP", "tADJCALLSTACKUP", "ADJCALLSTACKUP32", "ADJCALLSTACKUP64":
		s.moveStack(s.Imm(0))
	case "KILL":
		if s.Operand(0).Reg.Virtual() {
			s.move(s.ReadRaw(1))
		}
	case "COPY", "COPY_TO_REGCLASS":
		v := s.ReadRaw(1)
		if clears := s.Machine.Target.CopyClears; clears != nil && v.Size() > 0 && v.Size() < s.Size(0) && clears(s.Operand(1).Reg) {
			v = filled(s.Size(0), machine.Of(0)).Insert(0, v).As(min(s.Size(0), 64))
		}
		s.move(v)
	case "IMPLICIT_DEF", "INIT_UNDEF":
		s.move(filled(s.Size(0), undefined))
	case "PHI":
		if chosen, entered := s.Machine.incoming[s.Instr]; entered {
			s.move(s.note(chosen))
		} else {
			s.ReadRaw(0)
		}
	case "INSERT_SUBREG":
		s.move(s.insert(s.ReadRaw(1), 2))
	case "SUBREG_TO_REG":
		s.move(s.insert(filled(s.Size(0), machine.Of(0)), 2))
	case "REG_SEQUENCE":
		whole := filled(s.Size(0), undefined)
		for i := 1; i+1 < len(s.Instr.Explicit()); i += 2 {
			whole = s.insert(whole, i)
		}
		s.move(whole)
	case "EXTRACT_SUBREG":
		low, size := s.subRegister(2)
		s.move(s.ReadRaw(1).Slice(low, size))
	default:
		return false
	}
	return true
}

// move writes the result. What a narrower source does not reach is undefined.
func (s *Step) move(v machine.Vector) {
	if v.Size() == 0 {
		s.Decline()
		return
	}
	s.Write(0, machine.Raw, v.Slice(0, max(v.Size(), s.Size(0))))
}

// moveStack makes room for a call's arguments, which would otherwise land on the function's own.
func (s *Step) moveStack(bytes int64) {
	if name := s.Machine.Target.StackPointer; bytes != 0 {
		size := s.Machine.Register(name).Size()
		moved := machine.Add(s.Machine.Register(name).Field(0, size), machine.Of(uint64(bytes)), size)
		s.Set(name, machine.Pointer, machine.Scalar(size, moved))
	}
}

// insert puts operand i into the part of whole that the next operand names.
func (s *Step) insert(whole machine.Vector, i int) machine.Vector {
	low, size := s.subRegister(i + 1)
	return whole.Insert(low, s.ReadRaw(i).Slice(0, size))
}

func (s *Step) subRegister(i int) (low, size int) {
	low, size, known := s.Machine.Target.SubRegister(s.Operand(i).SubReg)
	if !known {
		s.Decline()
		return 0, 1
	}
	return low, size
}

// Call records a call with its argument registers, and returns from the function if it is a tail call.
// No callee runs: a result is the input named "$x10 from @callee".
func (s *Step) Call() {
	operands := s.Instr.Explicit()
	if i := slices.IndexFunc(operands, func(op mir.Operand) bool { return op.Kind == mir.Symbol }); i >= 0 {
		_, name, _ := operands[i].Address()
		s.CallTo(name)
		return
	}
	i := slices.IndexFunc(operands, func(op mir.Operand) bool { return op.Reg != nil && !op.Is(mir.Def) })
	s.CallAt(s.Scalar(i, machine.Pointer, s.Machine.Target.PointerBits))
}

// CallTo is Call for a target that finds the callee's name itself.
func (s *Step) CallTo(callee string) {
	s.returns = s.Instr.Is(target.Return)
	if s.Machine.OnCall == nil {
		s.recordCall(callee)
		return
	}
	s.Machine.OnCall(s, s.Machine.State.Memory.Global(callee))
}

// CallAt is Call for a target that finds the callee's address itself.
func (s *Step) CallAt(address machine.Lane) {
	s.returns = s.Instr.Is(target.Return)
	if known := s.Need(address, "the callee"); s.Machine.OnCall == nil {
		s.recordCall(fmt.Sprintf("%#x", address.Bits))
	} else if known {
		s.Machine.OnCall(s, address.Bits)
	}
}

func (s *Step) recordCall(callee string) {
	var arguments []machine.Vector
	for i := range s.implicit(0) {
		arguments = append(arguments, s.ReadRaw(i))
	}
	s.Machine.State.Call(callee, arguments...)
	s.clobber()
	for i, at := range s.implicit(mir.Def) {
		result := filled(at.Size, undefined)
		if op := s.Operand(i); !op.Is(mir.Dead) && op.Reg.Name != s.Machine.Target.ReturnAddress {
			result = s.Machine.input(resultName(op.Reg.Name, callee), rawShape(at.Size)).Slice(0, at.Size)
		}
		s.Write(i, machine.Raw, result)
	}
}

func resultName(register, callee string) string { return register + " from " + callee }

func (s *Step) clobber() {
	t := s.Machine.Target
	for _, op := range s.Instr.Operands {
		if op.Kind != mir.RegisterMask || t.Clobbered == nil {
			continue
		}
		for _, cell := range t.Clobbered(op.Text) {
			at, _ := t.Physical(cell)
			s.Machine.State.Regs[cell] = filled(at.Size, undefined)
		}
	}
}

// Return leaves the function, handing back the registers that the instruction reads implicitly.
func (s *Step) Return() {
	s.returns, s.Machine.Returned = true, nil
	for i, at := range s.implicit(0) {
		s.ReadRaw(i)
		s.Machine.Returned = append(s.Machine.Returned, at.Cells...)
	}
}

// implicit yields the implicit and variadic reads, or with mir.Def the writes, but for the stack pointer and registers without a place.
func (s *Step) implicit(def mir.Flag) iter.Seq2[int, Location] {
	return func(yield func(int, Location) bool) {
		for i, op := range s.Instr.Operands {
			if op.Flags&mir.Def != def || !op.Is(mir.Implicit) && i < len(s.Instr.Desc.Operands) {
				continue
			}
			at, known := s.Machine.locateOperand(op)
			if known && at.Cells[0] != s.Machine.Target.StackPointer && !yield(i, at) {
				return
			}
		}
	}
}

// giveUp makes all results unknown. It stops the run if the instruction may do more than set registers.
func (s *Step) giveUp() {
	in, m := s.Instr, s.Machine
	if !slices.Contains(m.Uncovered, in.Opcode) {
		m.Uncovered = append(m.Uncovered, in.Opcode)
	}
	s.Operands, s.Layout, s.Halt = nil, Layout{}, nil
	unknown := machine.Uncovered(in.Opcode)
	for i, op := range in.Operands {
		if op.Reg == nil || !op.Is(mir.Def) {
			continue
		}
		size := s.Size(i)
		if size == 0 {
			size = m.Target.PointerBits
		}
		s.Write(i, machine.Raw, filled(size, unknown))
		if slices.Contains(m.Target.Sticky, op.Reg.Name) {
			m.State.Raise(op.Reg.Name, unknown)
		}
	}
	if in.MayRaise() {
		m.State.Raise("the exception flags", unknown)
	}
	if in.Is(target.MayStore | target.Branch | target.IndirectBranch | target.Call | target.Return) {
		s.Halt = machine.Haltf(machine.CannotTell, "the %s %s is not covered", in.Opcode, in.Place())
	}
}
