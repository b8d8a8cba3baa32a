package dag

import "foldstep/engine/trace"

func (n *Node) hasLine() bool { return n.At() != trace.NoKey }

// Line is the node as the debugger shows it.
func (n *Node) Line() *trace.Line {
	line := &trace.Line{
		Key: n.Key, Number: n.Location.Line, Origin: n.Location.Origin,
		Text: n.Text(), Opcode: string(n.Op), Defines: []string{n.Name}, Margin: n.Location.Value,
	}
	if n.Location.Value != "" {
		line.Defines = append(line.Defines, n.Location.Value)
	}
	for _, operand := range n.Operands {
		if t := operand.Type(); operand.Node.hasLine() {
			line.Reads = append(line.Reads, trace.Read{Key: operand.Node.Key, Chain: t == Chain || t == Glue})
		}
	}
	return line
}

// Listing gives one line for each node, operands first. Unlike a dump it is not
// indented, so an edit changes only the lines that it is about.
func (g *Graph) Listing() *trace.Listing {
	g.journal = &trace.Journal{}
	listing := &trace.Listing{Form: trace.DAG}
	seen := make([]bool, len(g.nodes))
	var list func(n *Node)
	list = func(n *Node) {
		if seen[n.index] || !n.hasLine() {
			return
		}
		seen[n.index] = true
		for _, operand := range n.Operands {
			list(operand.Node)
		}
		listing.Lines = append(listing.Lines, n.Line())
		n.listingIndex = len(listing.Lines)
	}
	for n := range g.Nodes() {
		list(n)
	}
	return listing
}

// Edits gives the changes since the last call of it or of Listing.
func (g *Graph) Edits() []trace.Edit { return g.journal.Take() }

// noteInserted lists a new node below the last of its operands.
func (g *Graph) noteInserted(n *Node) {
	if g.journal == nil || !n.hasLine() {
		return
	}
	after := trace.NoKey
	for _, operand := range n.Operands {
		if o := operand.Node; o.hasLine() && (o.listingIndex > n.listingIndex || o.listingIndex == n.listingIndex && o.Key > after) {
			n.listingIndex = o.listingIndex
			after = o.Key
		}
	}
	g.journal.Inserted(n.Key, n, after)
}

func (g *Graph) noteChanged(n *Node) {
	if n.hasLine() {
		g.journal.Changed(n.Key, n)
	}
}

func (g *Graph) noteDeleted(n *Node) {
	if n.hasLine() {
		g.journal.Deleted(n.Key)
	}
}
