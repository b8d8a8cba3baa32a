package cfg

import "slices"

// Loop is a natural loop: a header, and the blocks it dominates that lead back to it.
type Loop[B comparable] struct {
	Number   int // from 1, in the layout order of the headers
	Header   B
	Latches  []B // the blocks of the loop that branch to the header
	Parent   *Loop[B]
	Children []*Loop[B] // in the order in which LLVM visits them

	loops *Loops[B]
	own   []B // the blocks that are in no inner loop
	// This loop and its inner ones have the numbers from first to last in a preorder of the nest.
	first, last int
}

// Loops is the natural loops of one function.
type Loops[B comparable] struct {
	All       []*Loop[B] // by Number
	Outermost []*Loop[B] // in the order in which LLVM visits them

	graph      Graph[B]
	dominators *Dominators[B]
	innermost  []*Loop[B] // by block index
}

// Loops finds the natural loops among the reachable blocks.
func (g Graph[B]) Loops() *Loops[B] {
	ls := &Loops[B]{graph: g, dominators: g.Dominators(), innermost: make([]*Loop[B], len(g.Blocks))}
	for _, header := range ls.dominators.Postorder { // inner headers come first
		if latches := ls.latches(header); len(latches) > 0 {
			ls.findBlocks(&Loop[B]{Header: header, Latches: latches, loops: ls})
		}
	}
	ls.buildNest()
	for _, block := range g.Blocks {
		if loop := ls.LoopOf(block); loop != nil && loop.Header == block {
			ls.All = append(ls.All, loop)
			loop.Number = len(ls.All)
		}
	}
	return ls
}

func (ls *Loops[B]) latches(header B) (latches []B) {
	for _, predecessor := range ls.graph.Predecessors(header) {
		if ls.dominators.Reachable(predecessor) && ls.dominators.Dominates(header, predecessor) {
			latches = append(latches, predecessor)
		}
	}
	return latches
}

// findBlocks walks backwards from the latches to the header. The loops that it meets become inner loops.
func (ls *Loops[B]) findBlocks(loop *Loop[B]) {
	ls.innermost[ls.graph.Index(loop.Header)] = loop
	pending := slices.Clone(loop.Latches)
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		met := ls.LoopOf(block)
		for met != nil && met.Parent != nil {
			met = met.Parent
		}
		switch {
		case met == loop || !ls.dominators.Reachable(block):
		case met == nil:
			ls.innermost[ls.graph.Index(block)] = loop
			pending = append(pending, ls.graph.Predecessors(block)...)
		default:
			met.Parent = loop
			pending = append(pending, ls.graph.Predecessors(met.Header)...)
		}
	}
}

// buildNest gives each loop its own blocks and its children.
func (ls *Loops[B]) buildNest() {
	for _, block := range ls.dominators.Postorder {
		loop := ls.LoopOf(block)
		if loop == nil {
			continue
		}
		loop.own = append(loop.own, block)
		if block != loop.Header {
			continue
		}
		slices.Reverse(loop.Children)
		if loop.Parent == nil {
			ls.Outermost = append(ls.Outermost, loop)
		} else {
			loop.Parent.Children = append(loop.Parent.Children, loop)
		}
	}
	numberNest(ls.Outermost, 0)
}

func numberNest[B comparable](loops []*Loop[B], next int) int {
	for _, loop := range loops {
		loop.first = next
		next = numberNest(loop.Children, next+1)
		loop.last = next - 1
	}
	return next
}

// LoopOf returns the innermost loop that holds the block, or nil.
func (ls *Loops[B]) LoopOf(b B) *Loop[B] { return ls.innermost[ls.graph.Index(b)] }

// Contains reports whether the block is in the loop or an inner one.
func (l *Loop[B]) Contains(b B) bool {
	inner := l.loops.LoopOf(b)
	return inner != nil && l.first <= inner.first && inner.first <= l.last
}

// Blocks lists the blocks of the loop and its inner ones in postorder, so with the header last.
func (l *Loop[B]) Blocks() []B {
	blocks := l.appendBlocks(nil)
	tree := l.loops.dominators
	slices.SortFunc(blocks, func(a, b B) int { return tree.node(a).postorder - tree.node(b).postorder })
	return blocks
}

func (l *Loop[B]) appendBlocks(blocks []B) []B {
	for _, child := range l.Children {
		blocks = child.appendBlocks(blocks)
	}
	return append(blocks, l.own...)
}

// Exits lists the target of each edge that leaves the loop, from the header on.
func (l *Loop[B]) Exits() (exits []B) {
	for _, block := range slices.Backward(l.Blocks()) {
		for _, successor := range l.loops.graph.Successors(block) {
			if !l.Contains(successor) {
				exits = append(exits, successor)
			}
		}
	}
	return exits
}

// Entries lists the blocks outside the loop that branch to its header.
func (l *Loop[B]) Entries() (entries []B) {
	for _, predecessor := range l.loops.graph.Predecessors(l.Header) {
		if !l.Contains(predecessor) && !slices.Contains(entries, predecessor) {
			entries = append(entries, predecessor)
		}
	}
	return entries
}
