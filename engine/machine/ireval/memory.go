package ireval

import (
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// mostBytes bounds what one instruction fills or copies.
const mostBytes = ssa.MostBits / 8

// bytesPerStep makes a long copy count as several steps.
const bytesPerStep = 8

func (m *Machine) plainInMemory(t *ir.Type) bool {
	return !m.function.Layout.BigEndian && t.Kind != ir.OpaqueKind
}

func (m *Machine) address(g *ir.Global, t ssa.Type) ssa.Value {
	address := m.State.Memory.Global(g.Spelling)
	if m.Host == nil && m.constants[g.Spelling] == nil && g.Defined && ir.Has(g.Attributes, "constant") {
		m.constants[g.Spelling] = g
		if g.Init != nil {
			m.State.Memory.Preset(address, m.Value(g.Init))
		}
	}
	return t.Small(int(address))
}

func (m *Machine) allocate(in *ir.Instr, op ssa.Operation) ssa.Value {
	size := m.sizeOf(in.Elem)
	if len(op.Operands) > 0 && m.Need(op.Operands[0].Lane(), "the size of "+in.Name) {
		size *= int(min(op.Operands[0].Lane().Bits, mostBytes))
	}
	if m.Host != nil {
		return op.Result.Small(int(m.Host.Allocate(in, size, in.Align)))
	}
	address := m.State.Memory.Slot(in.Name, size)
	m.State.Memory.Preset(address, machine.Splat(8, max(0, min(size, mostBytes)), ssa.Undef))
	return op.Result.Small(int(address))
}

func (m *Machine) sizeOf(t *ir.Type) int { return m.function.Layout.Size(t) * m.scale(t) }

// byteOffset is where a member of an aggregate lies in memory.
func (m *Machine) byteOffset(t *ir.Type, member int) int {
	if t.Kind == ir.StructKind {
		return m.function.Layout.Offset(t, member)
	}
	return member * m.sizeOf(t.Elem)
}

func beyond(address machine.Lane, bytes int) machine.Lane {
	return machine.Derive(address.Bits+uint64(bytes), address)
}

func (m *Machine) load(t *ir.Type, address machine.Lane) ssa.Value {
	if t.IsAggregate() {
		return joined(m.typeOf(t), memberCount(t), func(i int) ssa.Value { return m.load(t.Member(i), beyond(address, m.byteOffset(t, i))) })
	}
	if name, _, _ := m.State.Memory.ObjectAt(address.Bits); m.constants[name] != nil && m.constants[name].Init == nil {
		return m.Decline("the table "+name, m.typeOf(t))
	}
	return m.Load(m.typeOf(t), address)
}

func (m *Machine) store(t *ir.Type, v ssa.Value, address machine.Lane) {
	if !t.IsAggregate() {
		m.Store(v, address)
		return
	}
	for i := 0; i < memberCount(t) && m.memberOffset(t, i) < v.Type.Size(); i++ {
		member := m.typeOf(t.Member(i))
		m.store(t.Member(i), member.Hold(v.Vector.Slice(m.memberOffset(t, i), member.Size())), beyond(address, m.byteOffset(t, i)))
	}
}

// elementAddress keeps the promises about wrapping, and that of inbounds where the object is known.
func (m *Machine) elementAddress(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	word, t := op.Result, ir.ArrayType(0, in.Elem)
	flags := in.Flags & ir.NUW
	if in.Flags.Has(ir.InBounds | ir.NUSW) {
		flags |= ir.NSW
	}
	address := m.apply("zext", 0, word, op.Operands[0])
	for _, index := range op.Operands[1:] {
		field := int(index.Element(0).Lane().Bits)
		member := t.Member(field)
		if member == nil || member.Kind == ir.OpaqueKind {
			return ssa.Value{}, false
		}
		var bytes ssa.Value
		if t.Kind == ir.StructKind {
			bytes = word.Small(m.byteOffset(t, field))
		} else {
			bytes = m.apply("mul", flags, word, m.apply("sext", 0, word, index), word.Small(m.sizeOf(member)))
		}
		address, t = m.apply("add", flags&ir.NUW, word, address, bytes), member
	}
	if word.Lanes == 1 && m.leavesObject(in, op.Operands[0].Lane().Bits, address.Lane().Bits) {
		return address.Poisoned(), true
	}
	return address, true
}

// leavesObject reports whether an inbounds getelementptr breaks its promise. Only Defining mode
// asks, because a pass may merge and split objects.
func (m *Machine) leavesObject(in *ir.Instr, base, address uint64) bool {
	if m.Mode != ssa.Defining || m.Host == nil || !in.Flags.Has(ir.InBounds) || base == address {
		return false
	}
	start, end, found := m.Host.Object(base)
	return !found || address < start || address > end
}

// Transfer is memcpy, memmove or memset, by that name. The operands are the destination, the source or byte, and the length.
func (m *Machine) Transfer(name string, operands []ssa.Value) {
	to, from, length := operands[0].Lane(), operands[1].Lane(), operands[2].Lane()
	size := int(length.Bits)
	m.Steps += int(min(length.Bits, mostBytes)) / bytesPerStep
	switch {
	case !m.Need(length, "the length of "+name), size == 0:
	case m.Host != nil && (length.Bits > mostBytes || m.Steps > m.Limit):
		m.Stop(machine.Haltf(machine.OutOfSteps, "%s is given %d bytes", name, length.Bits))
	case length.Bits > mostBytes:
		m.Stop(machine.Haltf(machine.CannotTell, "%s is given %d bytes, and foldstep's limit is %d", name, length.Bits, mostBytes))
	case name == "memset":
		m.Store(ssa.Int(8).Of(size).Filled(from.Field(0, 8)), to)
	default:
		distance := max(to.Bits, from.Bits) - min(to.Bits, from.Bits)
		if name == "memcpy" && m.Mode != ssa.Plain && distance != 0 && distance < length.Bits {
			m.Violate("the source and the destination of memcpy overlap")
		}
		m.Store(m.load(ir.VectorType(size, ir.I8, false), from), to)
	}
}

// One thread runs, so an atomic operation is a load and a store.

func (m *Machine) readModifyWrite(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	if len(op.Operands) < 2 {
		return ssa.Value{}, false
	}
	address, operand := op.Operands[0].Lane(), op.Operands[1]
	old, name := m.Load(op.Result, address), in.Predicate
	if name == "min" || name == "max" {
		name = "s" + name
	}
	updated, covered := operand, true
	if name != "xchg" {
		updated, covered = m.Apply(ssa.Operation{Name: name, Result: op.Result, Operands: []ssa.Value{old, operand}})
	}
	if covered {
		m.Store(updated, address)
	}
	return old, covered
}

func (m *Machine) compareExchange(op ssa.Operation) (ssa.Value, bool) {
	if len(op.Operands) < 3 {
		return ssa.Value{}, false
	}
	address, expected := op.Operands[0].Lane(), op.Operands[1]
	old := m.Load(expected.Type, address)
	equal, _ := m.Apply(ssa.Operation{Name: "icmp", Predicate: "eq", Result: ssa.Int(1), Operands: []ssa.Value{old, expected}})
	if m.Need(equal.Lane(), "the comparison of cmpxchg") && equal.Lane().Bits != 0 {
		m.Store(op.Operands[2], address)
	}
	return structOf(op.Result, old, equal), true
}
