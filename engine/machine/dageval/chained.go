package dageval

import (
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/machine"
	"foldstep/engine/machine/fpenv"
	"foldstep/engine/machine/ssa"
)

func isCall(op dag.Op) bool {
	_, name, _ := strings.Cut(string(op), "::")
	return name == "CALL" || name == "CALL_NOLINK" || name == "TC_RETURN" || name == "TAIL"
}

func isReturn(op dag.Op) bool { return strings.HasSuffix(string(op), "RET_GLUE") }

// chained evaluates the nodes that wait for a chain: registers, memory, calls and the environment.
func (m *Machine) chained(n *dag.Node) (results []ssa.Value, covered bool) {
	count := len(n.Operands)
	switch op := n.Op; {
	case op == dag.EntryToken, op == dag.TokenFactor, op == "callseq_start", op == "callseq_end", op == "lifetime.start", op == "lifetime.end", op == "br", isReturn(op):
	case op == dag.CopyFromReg && count > 1:
		return []ssa.Value{m.copyFrom(n)}, true
	case op == dag.CopyToReg && count > 2:
		m.Write(registerName(n.Operands[1]), m.operand(n, 2))
		m.output(registerName(n.Operands[1]))
	case op == "brcond" && count > 1:
		m.branch(m.operand(n, 1))
	case op == "br_cc" && count > 3:
		e := &node{Node: n, m: m, x: []ssa.Value{m.operand(n, 2), m.operand(n, 3)}}
		m.branch(e.compare(n.Operands[1].Op()))
		return nil, !e.declined
	case isCall(op) && count > 1:
		m.call(n)
	case n.Memory != nil && n.Memory.Indexed:
		return nil, false
	case op == dag.Load, op == "AtomicLoad" && count == 2 && n.Memory != nil:
		return m.load(n)
	case op == dag.Store, op == "AtomicStore" && count == 3 && n.Memory != nil:
		stored, covered := m.resized(m.operand(n, 1), m.memoryType(n, n.Operands[1].Type()), "trunc", "fptrunc")
		if covered {
			m.Store(stored, m.operand(n, 2).Lane())
		}
		return nil, covered
	default:
		return m.environment(n)
	}
	return nil, true
}

// BranchCell is the key of State.Regs that holds the condition of the block's branch.
const BranchCell = "branch"

func (m *Machine) branch(condition ssa.Value) {
	m.Write(BranchCell, ssa.Int(1).Hold(condition.Vector))
	m.output(BranchCell)
}

// copyFrom reads a register. One that a call has just left is the input named "$eax from @callee".
func (m *Machine) copyFrom(n *dag.Node) ssa.Value {
	name, t := registerName(n.Operands[1]), m.typeOf(n.Type())
	switch glued := n.Operands[len(n.Operands)-1].Type() == dag.Glue; {
	case glued && m.callee != "":
		return m.Input(name+" from "+m.callee, t)
	case name == "$sp", name == "$esp", name == "$rsp", name == "$x2":
		return t.Small(machine.StackPointer)
	}
	return m.Read(name, t)
}

func (m *Machine) call(n *dag.Node) {
	callee := n.Operands[1]
	m.callee = callee.Spelling()
	if callee.Node.Inline() {
		m.callee, _ = symbol(callee.Node.Details)
	}
	var arguments []machine.Vector
	for i, operand := range n.Operands {
		if operand.Op() == dag.Register {
			arguments = append(arguments, m.operand(n, i).Vector)
		}
	}
	m.State.Call(m.callee, arguments...)
}

func (m *Machine) memoryType(n *dag.Node, otherwise dag.Type) ssa.Type {
	if t := m.typeOf(n.Memory.Type); t.Size() > 0 && m.Fits(t) {
		return t
	}
	return m.typeOf(otherwise)
}

func (m *Machine) load(n *dag.Node) ([]ssa.Value, bool) {
	extension := n.Memory.Extension
	if extension == "" {
		extension = "anyext"
	}
	v, covered := m.resized(m.Load(m.memoryType(n, n.Type()), m.operand(n, 1).Lane()), m.typeOf(n.Type()), extension, "fpext")
	return []ssa.Value{v}, covered
}

// resized converts between a value and its form in memory, by one operation for integers and another for floats.
func (m *Machine) resized(v ssa.Value, to ssa.Type, integers, floats string) (ssa.Value, bool) {
	op := ssa.Operation{Name: integers, Result: to, Operands: []ssa.Value{v}}
	switch {
	case v.Type.Size() == to.Size():
		op.Name = "bitcast"
	case to.Use == machine.Float:
		op.Name = floats
	}
	return m.Apply(op)
}

func (m *Machine) environment(n *dag.Node) (results []ssa.Value, covered bool) {
	switch natural := dag.Integer(fpenv.Reset(m.Arch).Size()); {
	case n.Op == dag.GetFPEnv:
		m.Store(m.Environment(m.memoryType(n, natural).Size()), m.operand(n, 1).Lane())
		return nil, true
	case n.Op == "get_fpenv" && n.Type().IsInteger():
		return []ssa.Value{m.Environment(n.Type().Size())}, true
	case n.Op == dag.SetFPEnv:
		m.SetEnvironment(m.Load(m.memoryType(n, natural), m.operand(n, 1).Lane()))
	case n.Op == "set_fpenv" && len(n.Operands) == 2:
		m.SetEnvironment(m.operand(n, 1))
	case n.Op == "reset_fpenv":
		m.ResetEnvironment()
	default:
		return nil, false
	}
	m.output(fpenv.Cell)
	return nil, true
}
