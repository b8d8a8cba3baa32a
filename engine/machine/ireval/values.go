package ireval

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// typeOf takes a struct or an array as the bits of its members, with no gaps between them.
func (m *Machine) typeOf(t *ir.Type) ssa.Type {
	switch t.Kind {
	case ir.IntKind:
		return ssa.Int(t.Bits)
	case ir.FloatKind:
		return ssa.Type{Bits: t.Bits, Lanes: 1, Use: machine.Float, BFloat: t.Equal(ir.BFloat)}
	case ir.PointerKind:
		return ssa.Type{Bits: m.function.Layout.PointerBits, Lanes: 1, Use: machine.Pointer}
	case ir.VectorKind:
		vector := m.typeOf(t.Elem).Of(t.Len * m.scale(t))
		if t.Elem.IsInt(1) {
			vector.Use = machine.Mask
		}
		return vector
	case ir.StructKind, ir.ArrayKind:
		// As single bits, the members keep their poison to themselves.
		return ssa.Type{Bits: 1, Lanes: m.memberOffset(t, memberCount(t)), Use: machine.Raw}
	}
	if field, fields, isTuple := t.VectorTuple(); isTuple {
		return m.tupleType(field, fields)
	}
	return ssa.Type{}
}

func (m *Machine) scale(t *ir.Type) int {
	if t.Scalable {
		return m.VScale
	}
	return 1
}

func memberCount(t *ir.Type) int { return t.Len + len(t.Fields) }

// memberOffset is the bit at which a member starts within an aggregate's value. It stops counting past the limit.
func (m *Machine) memberOffset(t *ir.Type, member int) (offset int) {
	const tooLarge = ssa.MostBits + 1
	if t.Kind == ir.ArrayKind {
		return min(tooLarge, min(tooLarge, member)*m.typeOf(t.Elem).Size())
	}
	for _, field := range t.Fields[:min(member, len(t.Fields))] {
		offset += m.typeOf(field).Size()
	}
	return min(tooLarge, offset)
}

// TypeOf is the type of the values that hold an IR type.
func (m *Machine) TypeOf(t *ir.Type) ssa.Type { return m.typeOf(t) }

// Members lists the scalars and vectors in a type, in the order in which a value holds them.
func (m *Machine) Members(t *ir.Type) (members []*ir.Type) {
	if !t.IsAggregate() {
		return []*ir.Type{t}
	}
	for i := range min(memberCount(t), ssa.MostBits/8) {
		members = append(members, m.Members(t.Member(i))...)
	}
	return members
}

// ShapeOf is how a value of a type is kept in State.Regs.
func (m *Machine) ShapeOf(t *ir.Type) machine.Shape { return m.typeOf(t).Shape() }

// Value is what an operand holds now. One that no instruction has computed is an input.
func (m *Machine) Value(v ir.Value) machine.Vector { return m.value(v, m.typeOf(v.Type())).Vector }

func (m *Machine) operand(in *ir.Instr, i int) ssa.Value {
	t := m.typeOf(in.Operand(i).Type())
	if use := UseOf(in, i); use != machine.Raw && t.Use == machine.Integer {
		t.Use = use
	}
	return m.value(in.Operand(i), t)
}

// UseOf says what an instruction takes an integer operand for, if that is more than data. Otherwise it is Raw.
func UseOf(in *ir.Instr, i int) machine.Use {
	name, last := in.Intrinsic(), len(in.Operands)-1
	switch {
	case i == last && (strings.HasPrefix(name, "vp.") || strings.HasPrefix(name, "experimental.vp.")),
		i == 0 && (name == "experimental.get.vector.length" || name == "riscv.vsetvli"),
		i == 2 && strings.HasPrefix(name, "mem"):
		return machine.Length
	case i == last && slices.Contains([]ir.Op{ir.Shl, ir.LShr, ir.AShr, ir.ExtractElement, ir.InsertElement}, in.Op),
		i > 0 && in.Op == ir.GetElementPtr, strings.HasPrefix(name, "experimental.vp.strided.") && i == last-2:
		return machine.Index
	case name == "set.fpenv":
		return machine.Control
	}
	return machine.Raw
}

func (m *Machine) value(v ir.Value, t ssa.Type) ssa.Value {
	if !m.Fits(t) {
		return m.Decline(v.Type().String(), ssa.Int(1))
	}
	switch v := v.(type) {
	case *ir.Const:
		return m.constant(v, t)
	case *ir.Global:
		return m.address(v, t)
	case *ir.Arg:
		return m.Checked(m.Read(v.Name, t), v.Ranges, v.Attributes, v.Name)
	}
	return m.Read(v.String(), t)
}

func (m *Machine) constant(c *ir.Const, t ssa.Type) ssa.Value {
	part := func(i int) ssa.Value { return m.value(c.Lane(i), m.typeOf(c.Lane(i).Type())) }
	switch c.Kind {
	case ir.IntConst, ir.FloatConst:
		if t.Bits <= 64 {
			return ssa.Value{Type: t, Vector: machine.Values(t.Bits, c.Bits.Uint64())}
		}
		return t.Number(c.Bits)
	case ir.ZeroConst:
		return t.Filled(machine.Of(0))
	case ir.UndefConst:
		return t.Filled(ssa.Undef)
	case ir.PoisonConst:
		return t.Filled(ssa.Poison)
	case ir.ExprConst:
		result, _ := m.evaluate(c.Expr)
		return result
	case ir.ListConst, ir.SplatConst:
		if c.Ty.IsVector() {
			return t.Build(part)
		}
		return joined(t, len(c.Elems), part)
	}
	if t.Size() == 0 {
		return ssa.Value{} // metadata, which is no data
	}
	return m.Decline("a constant of this kind", t)
}

// joined is an aggregate of n members.
func joined(t ssa.Type, n int, member func(i int) ssa.Value) ssa.Value {
	var bits []machine.Lane
	for i := 0; i < n && len(bits) < t.Lanes; i++ {
		bits = append(bits, member(i).Vector.As(1).Lanes...)
	}
	return t.Hold(machine.Vector{Width: 1, Lanes: bits})
}
