package ireval

import (
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// call leaves the callee to the host. Without one the call is recorded, and its result is the input named "%r from @callee".
func (m *Machine) call(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	if in.Callee == nil || ir.IsConst(in.Callee.Value, ir.OpaqueConst) {
		return ssa.Value{}, false
	}
	callee := in.Callee.Value.String()
	op.Name = in.Intrinsic()
	for i, argument := range op.Operands {
		if attributes := in.Operands[i].Attributes; len(attributes) > 0 && (op.Name == "" || m.Mode != ssa.Plain) {
			op.Operands[i] = m.Checked(argument, nil, attributes, "argument "+strconv.Itoa(i+1)+" of "+callee)
		}
	}
	if op.Name != "" {
		return m.intrinsic(in, op)
	}
	address := m.Value(in.Callee.Value).Lane(0)
	if m.Need(address, "the callee") && m.Host != nil {
		return m.Host.Call(m, in, address.Bits, op.Operands), true
	}
	arguments := make([]machine.Vector, len(op.Operands))
	for i, argument := range op.Operands {
		arguments[i] = argument.Vector
	}
	m.State.Call(callee, arguments...)
	return m.Input(in.Name+" from "+callee, op.Result), true
}

func (m *Machine) intrinsic(in *ir.Instr, op ssa.Operation) (_ ssa.Value, covered bool) {
	count := len(op.Operands)
	if result, covered := m.genericIntrinsic(in, op); covered {
		return result, true
	}
	if result, covered := m.targetIntrinsic(in, op); covered {
		return result, true
	}
	switch name := strings.TrimSuffix(op.Name, ".inline"); {
	case strings.HasPrefix(name, "lifetime.") && count > 0:
		m.forget(op.Operands[count-1].Lane())
	case isMarker(name):
	case name == "trap", name == "ubsantrap":
		m.Stop(machine.Haltf(machine.UndefinedBehaviour, "it traps"))
	case name == "assume" && count == 1:
		if lane := op.Operands[0].Lane(); lane.Kind != machine.Unknown && m.Need(lane, "the assumption") && lane.Bits == 0 {
			m.Violate("the assumption %s is false", m.place(in))
		}
	case (name == "memcpy" || name == "memmove" || name == "memset") && count >= 3:
		m.Transfer(name, op.Operands)
	case name == "get.fpenv" && op.Result.Size() > 0:
		return m.Environment(op.Result.Size()), true
	case name == "set.fpenv" && count == 1:
		m.SetEnvironment(op.Operands[0])
	case name == "reset.fpenv":
		m.ResetEnvironment()
	case strings.HasSuffix(name, ".with.overflow") && count == 2 && len(in.Ty.Fields) == 2:
		return m.withOverflow(in, op)
	default:
		return m.Apply(m.translated(in, op))
	}
	return op.Result.Filled(ssa.Undef), true
}

// isMarker holds for the intrinsics that tell the optimiser something, and do nothing.
func isMarker(name string) bool {
	return strings.HasPrefix(name, "dbg.") || strings.HasPrefix(name, "invariant.") || name == "fake.use" || name == "stackrestore" ||
		name == "donothing" || name == "sideeffect" || name == "prefetch" || name == "experimental.noalias.scope.decl"
}

// translated puts an intrinsic in the terms of the shared operations.
func (m *Machine) translated(in *ir.Instr, op ssa.Operation) ssa.Operation {
	count := len(op.Operands)
	switch name := op.Name; {
	case name == "loop.decrement.reg":
		op.Name = "sub"
	case name == "ptrmask":
		op.Name = "and"
	case name == "trunc":
		op.Name = "ftrunc"
	case name == "expect", name == "expect.with.probability", name == "threadlocal.address", name == "arithmetic.fence", name == "ssa.copy",
		name == "start.loop.iterations", name == "launder.invariant.group", name == "strip.invariant.group":
		op.Name = "bitcast"
	case name == "vector.extract" && count == 2 && in.Ty.Scalable,
		name == "vector.insert" && count == 3 && in.Operand(1).Type().Scalable:
		op.Operands[count-1] = m.Scaled(op.Operands[count-1])
	case (name == "vp.icmp" || name == "vp.fcmp") && count > 2:
		op.Predicate = strings.Trim(in.Operand(2).String(), `!"`)
	}
	return op
}

func (m *Machine) withOverflow(in *ir.Instr, op ssa.Operation) (ssa.Value, bool) {
	name := strings.TrimSuffix(op.Name, ".with.overflow")
	flag, covered := m.Apply(ssa.Operation{Name: name + ".overflow", Result: m.typeOf(in.Ty.Fields[1]), Operands: op.Operands})
	if !covered {
		return flag, false
	}
	return structOf(op.Result, m.apply(name[1:], 0, op.Operands[0].Type, op.Operands...), flag), true
}
