// Package dag holds a SelectionDAG: nodes that are shared when equal, with their
// chains and flags. It prints as LLVM's debug text.
package dag

import (
	"encoding/binary"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/known"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Graph is the DAG of one basic block.
type Graph struct {
	Block  string // as a heading shows it: "%bb.0 entry"
	Phase  Phase
	Target *target.Subtarget // nil if it is not known
	Root   Value
	// BuiltByModel is set if foldstep made the graph from IR, and LLVM's own was never seen.
	BuiltByModel bool
	// NextLocation is the location given to the nodes that are made next.
	NextLocation Location
	// OnOrphan, if set, is called with each node that is made or loses a use.
	OnOrphan func(*Node)

	nodes      []*Node // deleted ones too
	cseMap     map[string]*Node
	nextNumber int
	lastKey    *trace.Key
	journal    *trace.Journal
}

// New makes an empty graph. Graphs that share lastKey never give two lines the same key; it may be nil.
func New(lastKey *trace.Key) *Graph {
	if lastKey == nil {
		lastKey = new(trace.Key)
	}
	return &Graph{cseMap: map[string]*Node{}, lastKey: lastKey}
}

// Nodes yields the nodes in list order, which is that of their creation.
func (g *Graph) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, n := range g.nodes {
			if !n.deleted && !yield(n) {
				return
			}
		}
	}
}

// Find returns the node of that name, or nil.
func (g *Graph) Find(name string) *Node {
	for n := range g.Nodes() {
		if n.Name == name {
			return n
		}
	}
	return nil
}

// Declare appends a node that LLVM made, even if it has an equal. Its operands
// may not exist yet, so they are given later, by Connect.
func (g *Graph) Declare(name string, shape Shape) *Node {
	if digits, ok := strings.CutPrefix(name, "t"); ok {
		number, _ := strconv.ParseUint(digits, 10, 31)
		g.nextNumber = max(g.nextNumber, int(number)+1)
	}
	*g.lastKey++
	shape.Operands = nil
	n := &Node{Shape: shape, Name: name, Key: *g.lastKey, Location: g.NextLocation, index: len(g.nodes),
		useCounts: make([]int, len(shape.Types))}
	g.nodes = append(g.nodes, n)
	return n
}

// Connect gives a declared node its operands. It is called once for each node.
func (g *Graph) Connect(n *Node, operands ...Value) {
	n.Operands = slices.Clone(operands)
	n.useLinks = make([]useLink, len(operands))
	for i := range operands {
		n.link(i)
	}
	g.addToCSEMap(n)
}

// Get returns the node of that shape. If there is one already, it keeps only the flags that both have.
func (g *Graph) Get(shape Shape) Value {
	if equal := g.cseMap[shape.cseKey()]; equal != nil {
		g.KeepFlags(equal, shape.Flags)
		return equal.Value()
	}
	n := g.Declare("t"+strconv.Itoa(g.nextNumber), shape)
	g.Connect(n, shape.Operands...)
	g.noteInserted(n)
	g.noteOrphan(n)
	return n.Value()
}

// Make is Get for a node with one result and no flags.
func (g *Graph) Make(op Op, t Type, operands ...Value) Value {
	return g.Get(Shape{Op: op, Types: []Type{t}, Operands: operands})
}

// Leaf is Get for a node with no operands.
func (g *Graph) Leaf(op Op, t Type, details string) Value {
	return g.Get(Shape{Op: op, Types: []Type{t}, Details: details})
}

// Entry is the chain that everything starts from.
func (g *Graph) Entry() Value {
	return g.Get(Shape{Op: EntryToken, Types: []Type{Chain, Glue}})
}

// Constant is an integer constant, or a vector with it in every lane.
func (g *Graph) Constant(t Type, value *big.Int) Value {
	return g.Splat(t, g.Leaf(Constant, t.Element(), "<"+known.Signed(value, t.Bits()).String()+">"))
}

// Splat puts a scalar in every lane of t. If t is no vector, it is the scalar.
func (g *Graph) Splat(t Type, scalar Value) Value {
	switch {
	case t.IsScalable():
		return g.Make("splat_vector", t, scalar)
	case t.IsVector():
		return g.Make(BuildVector, t, slices.Repeat([]Value{scalar}, t.Lanes())...)
	}
	return scalar
}

// Join is the chain that waits for all of the chains.
func (g *Graph) Join(chains ...Value) Value {
	switch len(chains) {
	case 0:
		return g.Entry()
	case 1:
		return chains[0]
	}
	return g.Make(TokenFactor, Chain, chains...)
}

// cseKey gives equal shapes equal strings. It is empty for one that is never shared.
func (s *Shape) cseKey() string {
	switch {
	case s.Op == EntryToken:
		return string(s.Op)
	case s.Op == Missing, slices.Contains(s.Types, Glue):
		return ""
	}
	id := append(make([]byte, 0, 64), s.Op...)
	for _, t := range s.Types {
		id = append(append(id, ' '), t...)
	}
	id = binary.AppendUvarint(append(id, 0), uint64(len(s.Operands)))
	for _, v := range s.Operands {
		id = binary.AppendUvarint(binary.AppendUvarint(id, uint64(v.Node.index)), uint64(v.Result))
	}
	if m := s.Memory; m != nil && m.Plain() {
		// Two accesses are equal whatever names their memory operands use for the address.
		return string(append(append(id, m.Type...), m.Extension...))
	}
	return string(append(id, s.Details...))
}

// addToCSEMap enters a node in the table of shared nodes, or returns the equal that is there.
func (g *Graph) addToCSEMap(n *Node) (equal *Node) {
	key := n.cseKey()
	equal = g.cseMap[key]
	if equal == nil && key != "" {
		g.cseMap[key] = n
		n.cseKeyInUse = key
	}
	return equal
}

func (g *Graph) removeFromCSEMap(n *Node) {
	delete(g.cseMap, n.cseKeyInUse)
	n.cseKeyInUse = ""
}

func (g *Graph) noteOrphan(n *Node) {
	if g.OnOrphan != nil {
		g.OnOrphan(n)
	}
}
