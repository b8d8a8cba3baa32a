package harness

import (
	"maps"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/machine"
	"foldstep/engine/machine/dageval"
	"foldstep/engine/machine/fpenv"
	"foldstep/engine/machine/run"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// dagSlice is copies of some nodes on each side. Its inputs are nodes with the opcode Missing.
type dagSlice struct {
	subtarget      *target.Subtarget
	roots, outputs [2][]dag.Value
	scratch        dag.Value // the slot that an fpenv node goes through, which nothing else can see
	pointers       []dag.Value
	fragile        map[string]bool
	aliases        map[string]string
	distant        map[trace.Key]bool // the nodes that the step is not about
	lenient        bool               // a distant node that is not covered counts as an input
}

// notePointer follows an address back through additions, to the input that it starts from.
func (s *dagSlice) notePointer(n *dag.Node, operand int) {
	if operand == 0 || operand != 1 && n.Op != dag.Store || operand != 2 && n.Op == dag.Store {
		return
	}
	v := n.Operands[operand]
	for steps := 0; steps < deepestNode && len(v.Node.Operands) == 2 && slices.Contains([]dag.Op{"add", "or", "ptradd"}, v.Op()); steps++ {
		v = v.Operand(0)
	}
	if v.Op() == dag.Missing && v.Type().IsInteger() && v.Type().Size() <= 64 {
		s.pointers = append(s.pointers, v)
	}
}

func (s *dagSlice) survey(int) outline {
	o := outline{aliases: s.aliases, fragile: s.fragile}
	for _, v := range s.pointers {
		o.inputs = append(o.inputs, run.Input{Name: v.Spelling(), Shape: machine.Shape{Use: machine.Pointer, Width: v.Type().Size(), Lanes: 1}})
	}
	for _, n := range lazyOrder(s.root(Before)) {
		if number := n.Value().Int(); number != nil && number.IsInt64() {
			o.constants = append(o.constants, number.Int64())
		}
	}
	return o
}

func (s *dagSlice) root(side Side) *dag.Node {
	return &dag.Node{Shape: dag.Shape{Op: dag.TokenFactor, Types: []dag.Type{dag.Chain}, Operands: s.roots[side]}}
}

// lazyOrder runs each node as late as it can, where dageval.Order runs loads as early. A graph has to be right in both.
func lazyOrder(root *dag.Node) (nodes []*dag.Node) {
	seen := map[*dag.Node]bool{}
	var visit func(*dag.Node)
	visit = func(n *dag.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, chainsFirst := range []bool{true, false} {
			for _, operand := range n.Operands {
				if (operand.Type() == dag.Chain) == chainsFirst {
					visit(operand.Node)
				}
			}
		}
		nodes = append(nodes, n)
	}
	visit(root)
	return nodes
}

func (s *dagSlice) run(side Side, r *Run) {
	nodes, acyclic := dageval.Order(s.root(side))
	if !acyclic {
		r.Halt = machine.Haltf(machine.UndefinedBehaviour, "the graph has a cycle, so no order of its nodes is right")
		return
	}
	if r.seed%2 == 0 {
		s.runInOrder(nodes, side, r)
		return
	}
	eager := *r
	eager.State, eager.watched = r.State.Clone(), false
	s.runInOrder(lazyOrder(s.root(side)), side, r)
	if side == Before && r.Halt == nil && len(r.State.Memory.Log) > 1 {
		s.runInOrder(nodes, side, &eager)
		if both := (Result{Before: r, After: &eager}); eager.Halt != nil || both.Difference().Verdict == machine.Differs {
			r.Halt = machine.Haltf(machine.UndefinedBehaviour, "accesses that the graph leaves in any order overlap")
		}
	}
}

func (s *dagSlice) runInOrder(nodes []*dag.Node, side Side, r *Run) {
	m := dageval.New(s.subtarget, r.State, r.inputs, r.vlen)
	for _, n := range nodes {
		logged := len(r.State.Memory.Log)
		covered, halt := m.Execute(n)
		switch {
		case !covered && s.lenient && s.distant[n.Key]:
			for result := range n.Types {
				delete(r.State.Regs, dag.Value{Node: n, Result: result}.Spelling())
			}
		case halt != nil:
			r.Halt = halt
			return
		case !n.Inline() && n.Op != dag.Missing:
			r.note(nodeEvent(m, n, r.State.Memory.Log[logged:]))
		}
	}
	for _, v := range s.outputs[side] {
		r.Outputs = append(r.Outputs, Value{v.String(), m.ShapeOf(v.Type()).Use, m.Value(v)})
	}
	r.output(s.registers()...)
	r.OwnStack = true
	if s.scratch.Node != nil {
		const largestImage = 64
		r.State.Memory.Preset(m.Value(s.scratch).Lane(0).Bits, machine.Splat(8, largestImage, machine.Lane{Kind: machine.Undefined}))
	}
}

// registers lists what the side before writes for later blocks to read.
func (s *dagSlice) registers() []string {
	names := map[string]bool{}
	for _, n := range lazyOrder(s.root(Before)) {
		switch {
		case n.Op == dag.CopyToReg && len(n.Operands) > 2:
			names[strings.TrimSpace(n.Operands[1].Node.Details)] = true
		case n.Op == "brcond":
			names[dageval.BranchCell] = true
		case setsEnvironment(string(n.Op)):
			names[fpenv.Cell] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func setsEnvironment(op string) bool {
	return strings.Contains(op, "fpenv") && strings.Contains(op, "set")
}

func nodeEvent(m *dageval.Machine, n *dag.Node, accesses []machine.Access) Event {
	e := Event{Key: n.Key, Opcode: string(n.Op), Accesses: slices.Clone(accesses)}
	add := func(v dag.Value, use machine.Use, written bool) {
		if t := v.Type(); t.Bits() > 0 && (!v.Node.Inline() || v.IsUndef() && n.Memory == nil) {
			e.addValue(v.String(), m.ShapeOf(t), use, written, m.Value(v))
			if t.IsVector() && (written || e.Layout.Lanes == 0) {
				e.layOut(string(t), m.ShapeOf(t), m.Layout)
			}
		}
	}
	for i, operand := range n.Operands {
		use := machine.Raw
		if n.Memory != nil || !isChained(n) {
			use = dageval.UseOf(n, i)
		}
		add(operand, use, false)
	}
	for result := range n.Types {
		add(dag.Value{Node: n, Result: result}, machine.Raw, true)
	}
	e.addEnvironment(m.State)
	return e
}

// dagGraph runs a whole graph.
type dagGraph struct{ *dag.Graph }

func (dagGraph) survey(int) outline { return outline{} }

func (g dagGraph) run(_ Side, r *Run) {
	m := dageval.New(g.Target, r.State, r.inputs, r.vlen)
	r.Halt = m.RunGraph(g.Graph)
	r.output(m.Outputs...)
}
