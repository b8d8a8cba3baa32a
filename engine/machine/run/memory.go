package run

import (
	"strconv"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// Load reads n elements. Through an unknown address they are unknown; an undefined one stops the run.
func (s *Step) Load(address machine.Lane, width, n int) machine.Vector {
	if address.Kind == machine.Unknown || !s.Need(address, "the address") {
		return machine.Splat(width, n, machine.Derive(0, address))
	}
	if entry, inTable := s.jumpTableEntry(address.Bits, width); inTable && n == 1 {
		return machine.Scalar(width, entry)
	}
	s.access(machine.Access{Address: address.Bits, Size: width * n / 8})
	return s.Machine.State.Memory.Load(address.Bits, width, n)
}

// Store writes a vector. An address that is no value stops the run.
func (s *Step) Store(address machine.Lane, v machine.Vector) {
	if s.Need(address, "the address") && !s.declined {
		s.access(machine.Access{Address: address.Bits, Size: v.Size() / 8, Write: true})
		s.Machine.State.Memory.Store(address.Bits, v)
	}
}

// StoreIf writes one element if it is enabled. If that is in doubt, so is what memory then holds.
func (s *Step) StoreIf(enabled, address, element machine.Lane, width int) {
	if enabled.Known() && enabled.Bits == 0 {
		return
	}
	if s.Machine.Concrete && enabled.Kind != machine.Unknown && enabled.Bits == 0 {
		return
	}
	if !enabled.Known() {
		element = machine.Select(enabled, element, s.Machine.State.Memory.Peek(address.Bits, width, 1).Lanes[0], width)
	}
	s.Store(address, machine.Scalar(width, element))
}

func (s *Step) access(a machine.Access) {
	if n := len(s.Accesses); n == 0 || !s.Accesses[n-1].Extend(a) {
		s.Accesses = append(s.Accesses, a)
	}
}

// constant is the value of an operand that is no register. A relocation is the target's business.
func (s *Step) constant(op mir.Operand) machine.Lane {
	memory, frame := s.Machine.State.Memory, s.Machine.Function.Frame
	_, name, offset := op.Address()
	var address uint64
	switch op.Kind {
	case mir.Immediate:
		return machine.Of(uint64(op.Imm))
	case mir.StackSlot:
		address = memory.Slot("%stack."+strconv.FormatInt(op.Imm, 10), slotSize(frame.Objects[int(op.Imm)]))
	case mir.FixedSlot:
		address = machine.StackPointer + uint64(frame.Fixed[int(op.Imm)].Offset)
	case mir.ConstantIndex:
		address = s.placeConstant(int(op.Imm))
	case mir.JumpTable:
		address = jumpTables + uint64(op.Imm)*jumpTableSize
	case mir.Symbol:
		address = memory.Global(name)
	default:
		return machine.Uncovered(s.Instr.Opcode)
	}
	return machine.Of(address + uint64(offset))
}

func slotSize(object mir.StackObject) int {
	const largestScale = 1024 // at the greatest VLEN
	if object.Scalable {
		return int(object.Size) * largestScale
	}
	return int(object.Size)
}
