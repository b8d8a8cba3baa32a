package dageval

import (
	"slices"

	"foldstep/engine/dag"
)

// FindRoot is for a graph that was read from a listing, which does not say. Of the nodes with a chain that nothing
// uses, it takes the one that depends on most; the others are dead. Among equals it takes the one that was made last.
func FindRoot(g *dag.Graph) (root *dag.Node) {
	most := 0
	for n := range g.Nodes() {
		if n.Op == dag.Missing || !slices.Contains(n.Types, dag.Chain) || isUsed(n) {
			continue
		}
		if nodes, _ := Order(n); len(nodes) >= most {
			root, most = n, len(nodes)
		}
	}
	if root == nil {
		return g.Root.Node
	}
	return root
}

func isUsed(n *dag.Node) bool {
	for use := range n.OutChain().Uses() {
		if use.User.Op != dag.Missing {
			return true
		}
	}
	return false
}

// Orders gives three orders of all that root depends on, in each of which a graph must be right:
// with loads as early as they can be, and with stores as early as they can be, taken from either end.
func Orders(root *dag.Node) [3][]*dag.Node {
	loadsFirst, _ := Order(root)
	stores := slices.DeleteFunc(slices.Clone(loadsFirst), func(n *dag.Node) bool { return !mayWrite(n) })
	forwards := operandsFirst(append(slices.Clone(stores), root))
	slices.Reverse(stores)
	return [...][]*dag.Node{loadsFirst, forwards, operandsFirst(append(stores, root))}
}

func mayWrite(n *dag.Node) bool {
	_, chained := n.InChain()
	return chained && (n.Memory != nil && n.Op != dag.Load || isCall(n.Op))
}

// operandsFirst lists each of the goals in turn, after whatever it needs that is not listed yet.
func operandsFirst(goals []*dag.Node) (nodes []*dag.Node) {
	seen := map[*dag.Node]bool{}
	var visit func(*dag.Node)
	visit = func(n *dag.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, operand := range n.Operands {
			visit(operand.Node)
		}
		nodes = append(nodes, n)
	}
	for _, goal := range goals {
		visit(goal)
	}
	return nodes
}
