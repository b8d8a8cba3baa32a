package cfg

import "slices"

// Dominators says which blocks lie on every path from the entry to which others.
type Dominators[B comparable] struct {
	// Postorder lists the reachable blocks as a depth-first search finishes them,
	// taking successors in their listed order.
	Postorder []B

	graph Graph[B]
	nodes []node // by block index
}

// A node is a block's place in the depth-first search and in the dominator tree.
type node struct {
	block     int
	preorder  int // from 1; 0 if the block is unreachable
	postorder int
	parent    *node // in the depth-first search

	semidominator int   // as a preorder number
	ancestor      *node // in the forest of the nodes processed so far, with paths compressed
	lowest        *node // has the lowest semidominator on the path up to ancestor

	dominator *node // the immediate one
	// The nodes that this one dominates have the tree numbers from treeNumber up to treeNumber+treeSize.
	treeNumber, treeSize int
}

// Dominators builds the dominator tree, with the semi-NCA algorithm.
func (g Graph[B]) Dominators() *Dominators[B] {
	d := &Dominators[B]{graph: g, nodes: make([]node, len(g.Blocks))}
	if len(g.Blocks) == 0 {
		return d
	}
	preorder := d.search(g.Blocks[0], nil, nil)
	belowEntry := preorder[1:]
	for _, n := range slices.Backward(belowEntry) {
		for _, predecessor := range g.Predecessors(g.Blocks[n.block]) {
			if d.Reachable(predecessor) {
				n.semidominator = min(n.semidominator, d.node(predecessor).lowestOnPath().semidominator)
			}
		}
		n.ancestor = n.parent
	}
	for _, n := range belowEntry {
		n.dominator = n.parent
		for n.dominator.preorder > n.semidominator {
			n.dominator = n.dominator.dominator
		}
	}
	numberTree(belowEntry)
	return d
}

func (d *Dominators[B]) node(b B) *node { return &d.nodes[d.graph.Index(b)] }

// search visits a block and all that it leads to, and appends them to the preorder.
func (d *Dominators[B]) search(b B, parent *node, preorder []*node) []*node {
	n := d.node(b)
	number := len(preorder) + 1
	*n = node{block: d.graph.Index(b), preorder: number, parent: parent, semidominator: number, lowest: n, treeSize: 1}
	preorder = append(preorder, n)
	for _, successor := range d.graph.Successors(b) {
		if !d.Reachable(successor) {
			preorder = d.search(successor, n, preorder)
		}
	}
	n.postorder = len(d.Postorder)
	d.Postorder = append(d.Postorder, b)
	return preorder
}

// lowestOnPath finds the node with the lowest semidominator between n and the root of its tree in the forest.
func (n *node) lowestOnPath() *node {
	if n.ancestor != nil && n.ancestor.ancestor != nil {
		if above := n.ancestor.lowestOnPath(); above.semidominator < n.lowest.semidominator {
			n.lowest = above
		}
		n.ancestor = n.ancestor.ancestor
	}
	return n.lowest
}

// numberTree gives each subtree a range of numbers of its own, so that Dominates takes constant time.
// It relies on a dominator coming before the nodes that it dominates, as in a preorder.
func numberTree(belowEntry []*node) {
	for _, n := range slices.Backward(belowEntry) {
		n.dominator.treeSize += n.treeSize
	}
	givenOut := make([]int, len(belowEntry)+2) // by preorder number: how much of its range a node has given to children
	for _, n := range belowEntry {
		n.treeNumber = n.dominator.treeNumber + 1 + givenOut[n.dominator.preorder]
		givenOut[n.dominator.preorder] += n.treeSize
	}
}

// Reachable reports whether some path leads from the entry to b.
func (d *Dominators[B]) Reachable(b B) bool { return d.node(b).preorder > 0 }

// Dominates reports whether every path to b passes through a. That is so if b is unreachable.
func (d *Dominators[B]) Dominates(a, b B) bool {
	if !d.Reachable(b) {
		return true
	}
	above, below := d.node(a), d.node(b)
	return above.treeNumber <= below.treeNumber && below.treeNumber < above.treeNumber+above.treeSize
}

// EdgeDominates reports whether every path to b takes one particular edge.
func (d *Dominators[B]) EdgeDominates(from, to, b B) bool {
	if !d.Dominates(to, b) {
		return false
	}
	edges := 0
	for _, predecessor := range d.graph.Predecessors(to) {
		if predecessor == from {
			edges++
		} else if !d.Dominates(to, predecessor) {
			return false
		}
	}
	return edges == 1
}
