package ir

// Dominators says which blocks lie on every path to which others. It holds for
// as long as no branch changes.
type Dominators struct {
	nodes []domNode // by block index
}

type domNode struct {
	block       *Block
	order       int // in a depth-first walk from the entry, from 1; 0 if it is never reached
	parent      *domNode
	semi        int
	link, least *domNode // the forest that finds the least semidominator on a path
	idom        *domNode
	enter, size int // its subtree's place in a walk of the dominator tree
}

// Dominators builds the tree with the semi-NCA algorithm.
func (f *Function) Dominators() *Dominators {
	d := &Dominators{nodes: make([]domNode, len(f.Blocks))}
	walk := d.walk(f.Blocks[0], nil, nil)
	for i := len(walk) - 1; i > 0; i-- {
		n := walk[i]
		for _, from := range n.block.Predecessors() {
			if p := d.node(from); p.order > 0 {
				n.semi = min(n.semi, p.leastAbove().semi)
			}
		}
		n.link = n.parent
	}
	for _, n := range walk[1:] {
		for n.idom = n.parent; n.idom.order > n.semi; {
			n.idom = n.idom.idom
		}
	}
	number(walk)
	return d
}

func (d *Dominators) node(b *Block) *domNode { return &d.nodes[b.Index] }

func (d *Dominators) walk(b *Block, parent *domNode, walk []*domNode) []*domNode {
	n := d.node(b)
	*n = domNode{block: b, order: len(walk) + 1, semi: len(walk) + 1, parent: parent, least: n, size: 1}
	walk = append(walk, n)
	for _, next := range b.Successors() {
		if d.node(next).order == 0 {
			walk = d.walk(next, n, walk)
		}
	}
	return walk
}

func (n *domNode) leastAbove() *domNode {
	if n.link != nil && n.link.link != nil {
		if above := n.link.leastAbove(); above.semi < n.least.semi {
			n.least = above
		}
		n.link = n.link.link
	}
	return n.least
}

// number gives each subtree a range of its own. A dominator comes first in the walk.
func number(walk []*domNode) {
	for i := len(walk) - 1; i > 0; i-- {
		walk[i].idom.size += walk[i].size
	}
	used := make([]int, len(walk)+1)
	for _, n := range walk[1:] {
		n.enter = n.idom.enter + 1 + used[n.idom.order]
		used[n.idom.order] += n.size
	}
}

// Reached reports whether some path leads from the entry to b.
func (d *Dominators) Reached(b *Block) bool { return d.node(b).order > 0 }

// Dominates reports whether every path to b passes through a. That is so if there is no such path.
func (d *Dominators) Dominates(a, b *Block) bool {
	above, below := d.node(a), d.node(b)
	return !d.Reached(b) || d.Reached(a) && above.enter <= below.enter && below.enter < above.enter+above.size
}

// EdgeDominates reports whether every path to b takes one particular edge.
func (d *Dominators) EdgeDominates(from, to, b *Block) bool {
	if !d.Dominates(to, b) {
		return false
	}
	edges := 0
	for _, other := range to.Predecessors() {
		if other == from {
			edges++
		} else if !d.Dominates(to, other) {
			return false
		}
	}
	return edges == 1
}
