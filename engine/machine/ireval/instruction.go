package ireval

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// lanesPerStep makes an operation on a long vector count as several steps, so that a limit bounds the time.
const lanesPerStep = 2

// evaluate gives an instruction's result, which is unknown if the instruction is not covered.
func (m *Machine) evaluate(in *ir.Instr) (ssa.Value, bool) {
	op := ssa.Operation{Name: string(in.Op), Predicate: in.Predicate, Flags: in.Flags, Result: m.typeOf(in.Ty)}
	if op.Result.Use == machine.Float || in.Op == ir.FCmp {
		op.Flags |= m.implied
	}
	if in.Ty.IsVector() {
		m.Steps += op.Result.Lanes / lanesPerStep
	}
	fits := m.Fits(op.Result)
	for i, operand := range in.Operands {
		fits = fits && m.Fits(m.typeOf(operand.Value.Type()))
		op.Operands = append(op.Operands, m.operand(in, i))
	}
	if fits && !in.Opaque {
		if result, covered := m.dispatch(in, op); covered {
			return result, true
		}
	}
	name := op.Name
	if in.Intrinsic() != "" {
		name = "llvm." + in.Intrinsic()
	}
	if in.Callee != nil && ir.IsConst(in.Callee.Value, ir.OpaqueConst) {
		name = "inline assembly"
	}
	if mayWrite(in) {
		m.Stop(machine.Haltf(machine.CannotTell, "%s is not covered, and may write memory", name))
	}
	return m.Decline(name, op.Result), false
}

// mayWrite is for an instruction of which only the text is known.
func mayWrite(in *ir.Instr) bool {
	readsOnly := ir.Has(in.Attributes, "memory") && !strings.Contains(in.Attributes["memory"], "write")
	if readsOnly || !in.Opaque && !slices.Contains([]ir.Op{ir.Call, ir.Store, ir.AtomicRMW, ir.CmpXchg, ir.VAArg}, in.Op) {
		return false
	}
	return slices.ContainsFunc(in.Operands, func(operand *ir.Use) bool { return operand.Value.Type().Scalar().Kind == ir.PointerKind })
}

func (m *Machine) dispatch(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	switch in.Op {
	case ir.Call, ir.Invoke:
		return m.call(in, op)
	case ir.Br, ir.Switch, ir.Ret, ir.Unreachable, ir.Fence:
		return ssa.Value{}, true
	case ir.Alloca:
		return m.allocate(in, op), true
	case ir.Load:
		m.checkAlignment(in, op.Operands[0].Lane())
		return m.load(in.Ty, op.Operands[0].Lane()), m.plainInMemory(in.Ty)
	case ir.Store:
		m.checkAlignment(in, op.Operands[1].Lane())
		m.store(in.Operand(0).Type(), op.Operands[0], op.Operands[1].Lane())
		return ssa.Value{}, m.plainInMemory(in.Operand(0).Type())
	case ir.AtomicRMW:
		return m.readModifyWrite(in, op)
	case ir.CmpXchg:
		return m.compareExchange(op)
	case ir.GetElementPtr:
		return m.elementAddress(in, op)
	case ir.ExtractValue, ir.InsertValue:
		return m.member(in, op)
	case ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.AddrSpaceCast:
		op.Name = "zext" // which also cuts
	}
	return m.Apply(op)
}

func (m *Machine) member(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	if len(op.Operands) == 0 || in.Op == ir.InsertValue && len(op.Operands) < 2 {
		return ssa.Value{}, false
	}
	t, offset := in.Operand(0).Type(), 0
	for _, index := range in.Indices {
		if t.Member(index) == nil {
			return ssa.Value{}, false
		}
		t, offset = t.Member(index), offset+m.memberOffset(t, index)
	}
	whole := op.Operands[0].Vector
	if in.Op == ir.ExtractValue {
		return op.Result.Hold(whole.Slice(offset, op.Result.Size())), true
	}
	return op.Result.Hold(whole.Insert(offset, op.Operands[1].Vector)), true
}

// apply is an operation that is known to be covered.
func (m *Machine) apply(name string, flags ir.Flags, result ssa.Type, operands ...ssa.Value) ssa.Value {
	v, _ := m.Apply(ssa.Operation{Name: name, Flags: flags, Result: result, Operands: operands})
	return v
}
