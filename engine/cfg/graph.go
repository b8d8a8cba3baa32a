// Package cfg analyses control-flow graphs: block order, dominators and natural
// loops. It works on any type of block, so IR and machine code share it.
package cfg

import "slices"

// Graph describes a function's control flow. An analysis of it holds until blocks or edges change.
type Graph[B comparable] struct {
	Blocks       []B         // in layout order, the entry first
	Index        func(B) int // a block's position in Blocks
	Successors   func(B) []B
	Predecessors func(B) []B
}

// BreadthFirst visits blocks breadth first, each once. The visitor returns the blocks to go on to.
func BreadthFirst[B comparable](from []B, visit func(B) []B) {
	seen := map[B]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		if !seen[block] {
			seen[block] = true
			pending = append(pending, visit(block)...)
		}
	}
}
