package mir

import (
	"slices"

	"foldstep/engine/target"
)

// Loop is a natural loop: a header, and the blocks it dominates that lead back to it.
type Loop struct {
	Number   int // from 1, in the layout order of the headers
	Header   *Block
	Parent   *Loop
	Children []*Loop // in the order in which LLVM visits them

	forest      *Loops
	own         []*Block // those in no inner loop
	first, last int      // the span of this loop and its inner ones in a walk of the forest
}

// Loops is the loops of one function. It holds until blocks or edges change.
type Loops struct {
	Outermost []*Loop // in the order in which LLVM visits them

	innermost []*Loop // by block index
	walk      depthFirst
}

// FindLoops finds the natural loops among the blocks that can be reached.
func FindLoops(f *Function) *Loops {
	forest := &Loops{innermost: make([]*Loop, len(f.Blocks)), walk: walkDepthFirst(f)}
	dominators := findDominators(f, forest.walk)
	for _, header := range forest.walk.postorder { // inner headers finish first
		var latches []*Block
		for _, pred := range header.Preds {
			if dominators.dominates(header, pred) {
				latches = append(latches, pred)
			}
		}
		if len(latches) > 0 {
			forest.gather(&Loop{Header: header, forest: forest}, latches)
		}
	}
	forest.link()
	number := 0
	for _, block := range f.Blocks {
		if loop := forest.LoopOf(block); loop != nil && loop.Header == block {
			number++
			loop.Number = number
		}
	}
	return forest
}

// gather walks backwards from the latches to the header, adopting the loops that it meets.
func (ls *Loops) gather(loop *Loop, pending []*Block) {
	ls.innermost[loop.Header.Index] = loop
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		inner := ls.LoopOf(block)
		for inner != nil && inner.Parent != nil {
			inner = inner.Parent
		}
		switch {
		case inner == loop || !ls.walk.reaches(block):
		case inner == nil:
			ls.innermost[block.Index] = loop
			pending = append(pending, block.Preds...)
		default:
			inner.Parent = loop
			pending = append(pending, inner.Header.Preds...)
		}
	}
}

func (ls *Loops) link() {
	for _, block := range ls.walk.postorder {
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
	numberSpans(ls.Outermost, 0)
}

func numberSpans(loops []*Loop, next int) int {
	for _, loop := range loops {
		loop.first = next
		next = numberSpans(loop.Children, next+1)
		loop.last = next - 1
	}
	return next
}

// LoopOf returns the innermost loop that holds the block, or nil.
func (ls *Loops) LoopOf(b *Block) *Loop { return ls.innermost[b.Index] }

// Contains reports whether the block is in the loop or an inner one.
func (l *Loop) Contains(b *Block) bool {
	inner := l.forest.LoopOf(b)
	return inner != nil && l.first <= inner.first && inner.first <= l.last
}

// Blocks lists the loop's blocks in postorder, so with the header last.
func (l *Loop) Blocks() []*Block {
	blocks, finished := l.appendBlocks(nil), l.forest.walk.finished
	slices.SortFunc(blocks, func(a, b *Block) int { return finished[a.Index] - finished[b.Index] })
	return blocks
}

func (l *Loop) appendBlocks(blocks []*Block) []*Block {
	for _, child := range l.Children {
		blocks = child.appendBlocks(blocks)
	}
	return append(blocks, l.own...)
}

// Exits lists the target of each edge that leaves the loop, from the header on.
func (l *Loop) Exits() []*Block {
	var exits []*Block
	for _, block := range slices.Backward(l.Blocks()) {
		for _, succ := range block.Succs {
			if !l.Contains(succ) {
				exits = append(exits, succ)
			}
		}
	}
	return exits
}

// Entries lists the blocks outside the loop that lead to its header.
func (l *Loop) Entries() []*Block {
	var entries []*Block
	for _, pred := range l.Header.Preds {
		if !l.Contains(pred) && !slices.Contains(entries, pred) {
			entries = append(entries, pred)
		}
	}
	return entries
}

// Preheader returns the one block from which the loop is entered, or nil. A block
// that may also go elsewhere counts only if the loop has a single back edge.
func (l *Loop) Preheader() *Block {
	entries := l.Entries()
	if len(entries) != 1 {
		return nil
	}
	dedicated := len(entries[0].Succs) == 1 && !entries[0].Returns()
	if dedicated || len(l.Header.Preds) == 2 && !l.Header.AddressTaken {
		return entries[0]
	}
	return nil
}

// Returns reports whether the block ends in a return, which may be conditional.
func (b *Block) Returns() bool { return b.Last != nil && b.Last.Is(target.Return) }
