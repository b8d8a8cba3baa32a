package dag

import (
	"fmt"
	"strings"
)

// Inline reports whether the node is printed in full at each use, and has no line of its own.
func (n *Node) Inline() bool {
	return len(n.Operands) == 0 && n.Op != EntryToken && n.Op != Missing
}

func (n *Node) typeList() string {
	names := make([]string, len(n.Types))
	for i, t := range n.Types {
		names[i] = string(t)
	}
	return strings.Join(names, ",")
}

// Text is the node's line in LLVM's debug text: "t5: i32 = add nsw t2, Constant:i32<1>".
func (n *Node) Text() string {
	var text strings.Builder
	text.WriteString(n.Name + ": " + n.typeList() + " = " + string(n.Op))
	if n.Flags != 0 {
		text.WriteString(" " + n.Flags.String())
	}
	text.WriteString(n.Details)
	for i, operand := range n.Operands {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString(" " + operand.Spelling())
	}
	return text.String()
}

// String is LLVM's dump of the graph: a node with one use stands indented above its user.
func (g *Graph) String() string {
	// LLVM has no such bound, and its dump of a long chain grows with the square of the length.
	const deepestIndent = 100
	var lines strings.Builder
	count := 0
	for n := range g.Nodes() {
		if n.Op != Missing {
			count++
		}
	}
	fmt.Fprintf(&lines, "SelectionDAG has %d nodes:\n", count)
	var dump func(n *Node, depth int)
	dump = func(n *Node, depth int) {
		for _, operand := range n.Operands {
			if o := operand.Node; o.hasLine() && o.UseCount() == 1 && o != g.Root.Node {
				dump(o, depth+1)
			}
		}
		if n.Op != Missing {
			lines.WriteString(strings.Repeat("  ", min(depth, deepestIndent)) + n.Text() + "\n")
		}
	}
	for n := range g.Nodes() {
		if n != g.Root.Node && (n.UseCount() == 0 && n.Name != "" || n.UseCount() > 1 && n.hasLine()) {
			dump(n, 1)
		}
	}
	if g.Root.Node != nil {
		dump(g.Root.Node, 1)
	}
	return lines.String()
}
