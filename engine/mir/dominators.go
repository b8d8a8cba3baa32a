package mir

import "slices"

// depthFirst is a walk from the entry that takes successors in their listed order.
type depthFirst struct {
	postorder []*Block
	finished  []int // by block index: the place in postorder, from 1; 0 if the block cannot be reached
}

func walkDepthFirst(f *Function) depthFirst {
	walk := depthFirst{finished: make([]int, len(f.Blocks))}
	seen := make([]bool, len(f.Blocks))
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b.Index] = true
		for _, succ := range b.Succs {
			if !seen[succ.Index] {
				visit(succ)
			}
		}
		walk.postorder = append(walk.postorder, b)
		walk.finished[b.Index] = len(walk.postorder)
	}
	if len(f.Blocks) > 0 {
		visit(f.Blocks[0])
	}
	return walk
}

func (w depthFirst) reaches(b *Block) bool { return w.finished[b.Index] > 0 }

// Dominance is the order and the dominators of a function's blocks. It holds until blocks or edges change.
type Dominance struct {
	Postorder []*Block // those that can be reached
	tree      dominators
}

// FindDominance analyses a function.
func FindDominance(f *Function) Dominance {
	walk := walkDepthFirst(f)
	return Dominance{walk.postorder, findDominators(f, walk)}
}

// Dominates reports whether a runs before b on every path to b.
func (d Dominance) Dominates(a, b *Instr) bool {
	if a.Block == b.Block {
		return a.Precedes(b)
	}
	return d.tree.dominates(a.Block, b.Block)
}

// dominators gives each block, by index, the span that its subtree takes in a
// walk of the dominator tree. The span of a block that cannot be reached is empty.
type dominators []struct{ first, size int }

func (d dominators) dominates(a, b *Block) bool {
	outer, inner := d[a.Index], d[b.Index]
	return inner.size > 0 && outer.first <= inner.first && inner.first < outer.first+outer.size
}

func findDominators(f *Function, walk depthFirst) dominators {
	parent := immediateDominators(f, walk)
	d := make(dominators, len(f.Blocks))
	for _, b := range walk.postorder {
		if d[b.Index].size++; b.Index > 0 {
			d[parent[b.Index].Index].size += d[b.Index].size
		}
	}
	taken := make([]int, len(f.Blocks))
	for _, b := range slices.Backward(walk.postorder) {
		if above := parent[b.Index].Index; b.Index > 0 {
			d[b.Index].first = d[above].first + 1 + taken[above]
			taken[above] += d[b.Index].size
		}
	}
	return d
}

// immediateDominators is the iterative algorithm of Cooper, Harvey and Kennedy. The entry is its own.
func immediateDominators(f *Function, walk depthFirst) []*Block {
	parent := make([]*Block, len(f.Blocks))
	copy(parent, f.Blocks[:min(1, len(f.Blocks))])
	// met marks the blocks already climbed through for the block in hand, which keeps a wide join linear.
	met, round := make([]int, len(f.Blocks)), 0
	climb := func(common, pred *Block) *Block {
		for common != pred && met[pred.Index] != round {
			if walk.finished[pred.Index] < walk.finished[common.Index] {
				met[pred.Index], pred = round, parent[pred.Index]
			} else {
				met[common.Index], common = round, parent[common.Index]
			}
		}
		return common
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(walk.postorder) {
			var common *Block
			round++
			for _, pred := range b.Preds {
				switch {
				case parent[pred.Index] == nil:
				case common == nil:
					common = pred
				default:
					common = climb(common, pred)
				}
			}
			if b.Index > 0 && parent[b.Index] != common {
				parent[b.Index], changed = common, true
			}
		}
	}
	return parent
}
