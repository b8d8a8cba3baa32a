package harness

import (
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// The bounds of a graph's slice. LLVM's own analyses look six nodes deep.
const (
	deepestNode = 8
	mostNodes   = 150
)

// dagCutter cuts a slice of a graph for each step.
type dagCutter struct {
	graph *dag.Graph
	nodes map[trace.Key]*dag.Node

	// The rest is about the step in hand.
	subject *dag.Node
	depths  map[*dag.Node]int // of the members
	copies  map[*dag.Node]*dag.Node
	ends    []dagEnd
	slice   *dagSlice
}

// A dagEnd is a value that leaves the slice. Its user will hold whatever replaces it.
type dagEnd struct {
	was dag.Value
	now func() dag.Value
}

func (c *dagCutter) find(key trace.Key) *dag.Node {
	if c.nodes[key] == nil {
		c.nodes = map[trace.Key]*dag.Node{}
		for n := range c.graph.Nodes() {
			c.nodes[n.Key] = n
		}
	}
	return c.nodes[key]
}

func isChained(n *dag.Node) bool { return slices.Contains(n.Types, dag.Chain) }

func (c *dagCutter) before(step *trace.Step) {
	c.subject = c.find(step.At)
	if c.subject == nil {
		return
	}
	c.slice = &dagSlice{subtarget: c.graph.Target, fragile: map[string]bool{}, aliases: map[string]string{}, distant: map[trace.Key]bool{}}
	c.copies, c.ends = map[*dag.Node]*dag.Node{}, nil
	members := c.gather(step.Kind == trace.Decision && isChained(c.subject))
	for _, n := range members {
		c.copyBefore(n)
		c.slice.distant[n.Key] = c.depths[n] > 1
		for result := range n.Types {
			c.noteEnd(dag.Value{Node: n, Result: result})
		}
	}
	c.slice.roots[Before] = []dag.Value{c.copies[c.subject].Value()}
	for _, end := range c.ends {
		c.slice.roots[Before] = append(c.slice.roots[Before], end.was)
	}
}

// gather takes the data that feeds the subject or, for one that has effects, all that is near it on the chain.
func (c *dagCutter) gather(effects bool) (members []*dag.Node) {
	c.depths, members = map[*dag.Node]int{c.subject: 0}, []*dag.Node{c.subject}
	for i := 0; i < len(members); i++ {
		from := members[i]
		add := func(n *dag.Node) {
			_, seen := c.depths[n]
			if !seen && !n.Inline() && n.Op != dag.Missing && len(members) < mostNodes && (effects || !isChained(n) && c.depths[from] < deepestNode) {
				c.depths[n], members = c.depths[from]+1, append(members, n)
			}
		}
		for _, operand := range from.Operands {
			add(operand.Node)
		}
		if effects && isChained(from) && from.Op != dag.EntryToken {
			for use := range from.Uses() {
				if add(use.User); len(members) >= mostNodes {
					break
				}
			}
		}
	}
	return members
}

// copyBefore copies a node with its operands. One that is no member becomes an input.
func (c *dagCutter) copyBefore(n *dag.Node) *dag.Node {
	if c.copies[n] != nil {
		return c.copies[n]
	}
	twin := copyNode(n)
	c.copies[n] = twin
	_, isMember := c.depths[n]
	if !n.Inline() && (!isMember || n.Op == dag.CopyFromReg) {
		twin.Op, twin.Memory = dag.Missing, nil
		c.slice.fragile[n.Name] = n.Op != dag.CopyFromReg && (isChained(n) || len(c.depths) < mostNodes)
		if n.Location.Value != "" {
			c.slice.aliases[n.Location.Value] = n.Name
		}
	}
	for i, operand := range n.Operands {
		if isMember {
			twin.Operands = append(twin.Operands, dag.Value{Node: c.copyBefore(operand.Node), Result: operand.Result})
		}
		if isMember && n.Memory != nil && n.Op != dag.Missing {
			c.slice.notePointer(twin, i)
		}
	}
	return twin
}

func copyNode(n *dag.Node) *dag.Node {
	twin := &dag.Node{Shape: n.Shape, Name: n.Name, Key: n.Key, Location: n.Location}
	twin.Operands = nil
	return twin
}

func (c *dagCutter) noteEnd(v dag.Value) {
	was := dag.Value{Node: c.copies[v.Node], Result: v.Result}
	if c.graph.Root == v {
		c.ends = append(c.ends, dagEnd{was, func() dag.Value { return c.graph.Root }})
		return
	}
	for use := range v.Uses() {
		if _, isMember := c.depths[use.User]; !isMember {
			c.ends = append(c.ends, dagEnd{was, use.Value})
			return
		}
	}
}

func (c *dagCutter) after(step *trace.Step) *Case {
	if c.subject == nil {
		return nil
	}
	lenient := *c.slice
	s := &Case{Form: trace.DAG, Subtarget: c.graph.Target, Subject: step.At, Focus: []trace.Key{step.At}, cuts: []cut{c.slice, &lenient}}
	for _, operand := range c.copies[c.subject].Operands {
		if operand.Type() != dag.Chain && !isChained(c.subject) {
			s.Focus = append(s.Focus, operand.Node.Key)
		}
	}
	if isChained(c.subject) {
		for _, check := range step.Explain().Checks {
			s.Focus = append(s.Focus, check.Lines...)
		}
	}
	s.Rewrite = step.Kind == trace.Decision && step.Verdict == trace.Applied
	if s.Rewrite {
		c.finishRewrite(s)
	}
	lenient, lenient.lenient = *c.slice, true
	return s
}

func (c *dagCutter) finishRewrite(s *Case) {
	later := map[*dag.Node]*dag.Node{}
	for _, end := range c.ends {
		now := end.now()
		now.Node = c.copyAfter(now.Node, later, s)
		c.slice.roots[After] = append(c.slice.roots[After], now)
		if now.Type().Bits() > 0 && (now != end.was || isChained(c.subject)) && end.was.Op() != dag.Missing {
			c.slice.outputs[Before] = append(c.slice.outputs[Before], end.was)
			c.slice.outputs[After] = append(c.slice.outputs[After], now)
		}
	}
	if len(later) > 4*mostNodes {
		s.UnknownReason = "the step changes more of the graph than a slice holds"
	}
	if subject := c.copies[c.subject]; subject.Memory != nil && strings.HasSuffix(string(subject.Address().Op()), string(dag.FrameIndex)) {
		c.slice.scratch = subject.Address()
	}
}

// copyAfter is the copy that was made before, unless the node or anything that it reads has changed.
func (c *dagCutter) copyAfter(n *dag.Node, later map[*dag.Node]*dag.Node, s *Case) *dag.Node {
	old := c.copies[n]
	if _, isMember := c.depths[n]; old != nil && !isMember {
		return old
	}
	if later[n] != nil {
		return later[n]
	}
	twin := copyNode(n)
	later[n] = twin
	if old != nil {
		twin.Op, twin.Memory = old.Op, old.Memory
	}
	for _, operand := range n.Operands {
		if len(later) <= 4*mostNodes {
			twin.Operands = append(twin.Operands, dag.Value{Node: c.copyAfter(operand.Node, later, s), Result: operand.Result})
		}
	}
	switch {
	case old == nil:
		s.Focus = append(s.Focus, n.Key)
	case old.Flags == twin.Flags && slices.Equal(old.Operands, twin.Operands):
		later[n] = old
	}
	return later[n]
}
