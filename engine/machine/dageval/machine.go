// Package dageval runs the nodes of a SelectionDAG on lanes.
package dageval

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// Machine is one run of some of a graph's nodes. It finds values by their
// spelling in State.Regs, so it can run copies of nodes too.
type Machine struct {
	ssa.Core
	// Outputs lists the keys of State.Regs that code beyond the graph can see:
	// the registers written, the conditions branched on, and the environment.
	Outputs []string
	// Frame, if not nil, is that of the machine code, whose slots then have the same addresses in the graph.
	Frame *mir.Frame

	callee string // of the latest call
}

// New returns a machine that will change the state. The subtarget may be nil.
func New(sub *target.Subtarget, state *machine.State, inputs machine.Inputs, vlen int) *Machine {
	arch := target.Other
	if sub != nil {
		arch = sub.Arch()
	}
	return &Machine{Core: ssa.NewCore(arch, state, inputs, vlen)}
}

// Execute runs one node.
func (m *Machine) Execute(n *dag.Node) (covered bool, halt *machine.Halt) {
	if n.Inline() || n.Op == dag.Missing {
		return true, nil
	}
	results, covered := m.evaluate(n)
	if _, chained := n.InChain(); !covered {
		m.Decline(string(n.Op), ssa.Type{})
		if chained && n.Memory != nil {
			m.Stop(machine.Haltf(machine.CannotTell, "%s is not covered, and may write memory", n.Op))
		}
	}
	for i, t := range n.Types {
		result := m.typeOf(t).Filled(machine.Uncovered(string(n.Op)))
		if covered && i < len(results) {
			result = result.Type.Hold(results[i].Vector)
		}
		if result.Type.Size() > 0 {
			m.Write(dag.Value{Node: n, Result: i}.Spelling(), result)
		}
	}
	return covered, m.Halted()
}

// RunGraph runs all that the root depends on.
func (m *Machine) RunGraph(g *dag.Graph) *machine.Halt {
	nodes, acyclic := Order(g.Root.Node)
	if !acyclic {
		return machine.Haltf(machine.CannotTell, "the graph has a cycle, so it cannot be run")
	}
	for _, n := range nodes {
		if _, halt := m.Execute(n); halt != nil {
			return halt
		}
	}
	return nil
}

// Order lists the nodes that root depends on, operands first. A load comes as
// early as it can, so that it sees memory as its own chain leaves it.
func Order(root *dag.Node) (nodes []*dag.Node, acyclic bool) {
	// A node's turn is the number of steps that may write memory on the longest way to it.
	const visiting = -1
	turns, acyclic := map[*dag.Node]int{}, true
	var visit func(n *dag.Node)
	visit = func(n *dag.Node) {
		turns[n] = visiting
		turn := 0
		for _, operand := range n.Operands {
			if _, seen := turns[operand.Node]; !seen {
				visit(operand.Node)
			}
			acyclic = acyclic && turns[operand.Node] != visiting
			turn = max(turn, turns[operand.Node])
		}
		if mayWrite(n) {
			turn++
		}
		turns[n], nodes = turn, append(nodes, n)
	}
	visit(root)
	slices.SortStableFunc(nodes, func(a, b *dag.Node) int { return turns[a] - turns[b] })
	return nodes, acyclic
}

func (m *Machine) typeOf(t dag.Type) ssa.Type {
	result := ssa.Int(t.Bits()).Of(max(1, t.Lanes()))
	switch {
	case t.IsFloat():
		result.Use, result.BFloat = machine.Float, t.Element() == "bf16"
	case t.IsVector() && t.Bits() == 1:
		result.Use = machine.Mask
	}
	if t.IsScalable() {
		result.Lanes *= m.VScale
	}
	return result
}

// ShapeOf is how a value of a type is kept in State.Regs.
func (m *Machine) ShapeOf(t dag.Type) machine.Shape { return m.typeOf(t).Shape() }

// Value is what an operand holds now. One that no node has computed is an input.
func (m *Machine) Value(v dag.Value) machine.Vector { return m.value(v, machine.Raw).Vector }

// UseOf says what a node takes an integer operand for, if that is more than data. Otherwise it is Raw.
func UseOf(n *dag.Node, i int) machine.Use {
	switch n.Op {
	case dag.Load, dag.Store, dag.GetFPEnv, dag.SetFPEnv:
		if n.Operands[i] == n.Address() {
			return machine.Pointer
		}
	case "shl", "srl", "sra", "extract_vector_elt", "insert_vector_elt":
		if i == len(n.Operands)-1 {
			return machine.Index
		}
	case "set_fpenv":
		return machine.Control
	}
	return machine.Raw
}

func (m *Machine) operand(n *dag.Node, i int) ssa.Value { return m.value(n.Operands[i], UseOf(n, i)) }

func (m *Machine) value(v dag.Value, use machine.Use) ssa.Value {
	t := m.typeOf(v.Type())
	if use != machine.Raw && t.Use == machine.Integer {
		t.Use = use
	}
	switch {
	case t.Size() == 0:
		return ssa.Value{}
	case !m.Fits(t):
		return m.Decline(string(v.Type()), ssa.Int(1))
	case v.Node.Inline():
		return m.leaf(v, t)
	}
	return m.Read(v.Spelling(), t)
}

func (m *Machine) leaf(v dag.Value, t ssa.Type) ssa.Value {
	if number := v.Int(); number != nil {
		return t.Number(number)
	}
	if bits, ok := v.FloatBits(); ok && t.Bits <= 64 {
		return t.Number(new(big.Int).SetUint64(bits))
	}
	details := v.Node.Details
	switch dag.Op(strings.TrimPrefix(string(v.Op()), "Target")) {
	case dag.Undef:
		return t.Filled(ssa.Undef)
	case dag.Poison:
		return t.Filled(ssa.Poison)
	case dag.Register:
		return m.Read(registerName(v), t)
	case dag.FrameIndex:
		return t.Small(int(m.slot(details)))
	case dag.GlobalAddress, "ExternalSymbol":
		name, offset := symbol(details)
		return t.Small(int(m.State.Memory.Global(name)) + offset)
	}
	return m.Decline(string(v.Op()), t)
}

// slot is the address of a frame index such as "<2>". The arguments in memory have negative ones.
func (m *Machine) slot(details string) uint64 {
	const room = 1 << 12 // a graph does not say how large a slot is
	index, _ := strconv.Atoi(strings.Trim(details, "<>"))
	if m.Frame != nil && index < 0 {
		return machine.StackPointer + uint64(m.Frame.Fixed[len(m.Frame.Fixed)+index].Offset)
	}
	return m.State.Memory.Slot("%stack."+strconv.Itoa(index), room)
}

func registerName(register dag.Value) string { return strings.TrimSpace(register.Node.Details) }

// symbol reads "<ptr @table> + 8", "<ptr @table> 0" or "'memcpy'".
func symbol(details string) (name string, offset int) {
	name, rest, _ := strings.Cut(details, ">")
	if at := strings.IndexByte(name, '@'); at >= 0 {
		name = name[at:]
	}
	number, _, _ := strings.Cut(strings.TrimLeft(rest, " +"), " ")
	offset, _ = strconv.Atoi(number)
	return name, offset
}

func (m *Machine) output(name string) {
	if !slices.Contains(m.Outputs, name) {
		m.Outputs = append(m.Outputs, name)
	}
}
