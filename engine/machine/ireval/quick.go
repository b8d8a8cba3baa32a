package ireval

import (
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/ssa"
)

// A whole function is run hundreds of times, so the commonest instructions have a quick way for scalars
// that are plain values. It gives up, with nothing changed, wherever a promise might be broken.

// Cache keeps what the runs of one goroutine have worked out about instructions. The zero Cache is ready for use.
type Cache struct {
	addressing map[*ir.Instr]*addressing
}

// addressing is a getelementptr as a sum: each index times its stride, and a constant for the fields.
type addressing struct {
	strides []int64 // by operand; 0 for the base and for a field
	offset  int64
}

// executeQuickly reports whether it has run the instruction. Only a run with a Cache takes the quick way.
func (m *Machine) executeQuickly(in *ir.Instr) bool {
	if m.Cache == nil || in.Opaque || in.Ranges != nil || len(in.Operands) == 0 || in.Callee != nil {
		return false
	}
	a, width, plain := m.plainScalar(in.Operand(0))
	if !plain {
		return false
	}
	if in.Op == ir.Store {
		return m.storeQuickly(in, a, width)
	}
	resultWidth := m.scalarWidth(in.Ty)
	if resultWidth == 0 {
		return false
	}
	result, done := uint64(0), false
	switch in.Op {
	case ir.Load:
		m.checkAlignment(in, machine.Of(a))
		m.Write(in.Name, m.checkResult(in, m.Load(m.typeOf(in.Ty), machine.Of(a))))
		return true
	case ir.GetElementPtr:
		result, done = m.addressQuickly(in, a)
	case ir.PtrToInt, ir.IntToPtr:
		result, done = a&integer.Ones(resultWidth), true
	case ir.Select:
		result, _, done = m.plainScalar(in.Operand(2 - int(a)))
		done = done && in.Ty.Kind != ir.FloatKind
	default:
		if b, _, plain := m.plainScalar(in.Operand(len(in.Operands) - 1)); plain {
			result, done = ssa.Quick(in.Op, in.Predicate, in.Flags, a, b, width, resultWidth)
		}
	}
	if done {
		m.State.Regs[in.Name] = machine.Scalar(resultWidth, machine.Of(result))
	}
	return done
}

// scalarWidth is 0 for a type that does not fit one lane, and for all in a big-endian module.
func (m *Machine) scalarWidth(t *ir.Type) int {
	switch {
	case m.function.Layout.BigEndian:
	case t.Kind == ir.PointerKind:
		return m.function.Layout.PointerBits
	case (t.Kind == ir.IntKind || t.Kind == ir.FloatKind) && t.Bits <= 64:
		return t.Bits
	}
	return 0
}

// Scalar gives the bits of an operand that is a scalar of up to 64 bits, and a plain value.
func (m *Machine) Scalar(v ir.Value) (bits uint64, plain bool) {
	bits, _, plain = m.plainScalar(v)
	return bits, plain
}

func (m *Machine) plainScalar(v ir.Value) (bits uint64, width int, plain bool) {
	width = m.scalarWidth(v.Type())
	if width == 0 {
		return 0, 0, false
	}
	switch v := v.(type) {
	case *ir.Const:
		if v.Bits != nil {
			return v.Bits.Uint64(), width, true
		}
		return 0, width, v.Kind == ir.ZeroConst
	case *ir.Global:
		return m.State.Memory.Global(v.Spelling), width, m.Host != nil
	}
	lanes := m.State.Regs[v.String()].Lanes
	if len(lanes) != 1 {
		return 0, 0, false
	}
	return lanes[0].Bits, width, lanes[0].Known()
}

func (m *Machine) storeQuickly(in *ir.Instr, bits uint64, width int) bool {
	address, _, plain := m.plainScalar(in.Operand(1))
	if plain {
		m.checkAlignment(in, machine.Of(address))
		m.Store(ssa.Value{Type: m.typeOf(in.Operand(0).Type()), Vector: machine.Scalar(width, machine.Of(bits))}, machine.Of(address))
	}
	return plain
}

// addressQuickly takes only indices so small that no sum or product wraps.
func (m *Machine) addressQuickly(in *ir.Instr, base uint64) (address uint64, done bool) {
	const largest = 1 << 24
	sum := m.addressingOf(in)
	if sum == nil {
		return 0, false
	}
	offset := sum.offset
	for i, stride := range sum.strides {
		if stride == 0 {
			continue
		}
		bits, width, plain := m.plainScalar(in.Operand(i))
		index := integer.Signed(bits, max(width, 1))
		if !plain || max(index, -index) > largest/stride || index < -largest || index < 0 && in.Flags.Has(ir.NUW) {
			return 0, false
		}
		offset += index * stride
	}
	address = base + uint64(offset)
	wraps := address > integer.Ones(m.function.Layout.PointerBits) || offset > 0 && address < base
	return address, !wraps && !m.leavesObject(in, base, address)
}

// addressingOf is nil for a getelementptr that steps over a type of unknown or scalable size.
func (m *Machine) addressingOf(in *ir.Instr) *addressing {
	sum, cached := m.Cache.addressing[in]
	if cached {
		return sum
	}
	if m.Cache.addressing == nil {
		m.Cache.addressing = map[*ir.Instr]*addressing{}
	}
	m.Cache.addressing[in] = nil
	sum, t := &addressing{strides: make([]int64, len(in.Operands))}, ir.ArrayType(0, in.Elem)
	for i := 1; i < len(in.Operands); i++ {
		field, _ := m.Scalar(in.Operand(i))
		member := t.Member(int(field))
		switch {
		case member == nil, member.Kind == ir.OpaqueKind, member.Scalable:
			return nil
		case t.Kind == ir.StructKind:
			sum.offset += int64(m.byteOffset(t, int(field)))
		default:
			sum.strides[i] = int64(m.sizeOf(member))
		}
		t = member
	}
	m.Cache.addressing[in] = sum
	return sum
}
