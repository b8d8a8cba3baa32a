package mir

import (
	"foldstep/engine/cfg"
	"foldstep/engine/target"
)

type (
	// Loop is a natural loop of machine blocks.
	Loop = cfg.Loop[*Block]
	// Loops is the loops of one function.
	Loops = cfg.Loops[*Block]
)

// CFG is the function's control-flow graph.
func (f *Function) CFG() cfg.Graph[*Block] {
	return cfg.Graph[*Block]{
		Blocks:       f.Blocks,
		Index:        func(b *Block) int { return b.Index },
		Successors:   func(b *Block) []*Block { return b.Succs },
		Predecessors: func(b *Block) []*Block { return b.Preds },
	}
}

// FindLoops finds the natural loops among the reachable blocks.
func FindLoops(f *Function) *Loops { return f.CFG().Loops() }

// Preheader returns the one block from which a loop is entered, or nil. A block
// that may also go elsewhere counts only if the loop has a single back edge.
func Preheader(l *Loop) *Block {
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

// Dominates reports whether in runs before other on every path to other.
func (in *Instr) Dominates(other *Instr, tree *cfg.Dominators[*Block]) bool {
	if in.Block == other.Block {
		return in.Precedes(other)
	}
	return tree.Reachable(other.Block) && tree.Dominates(in.Block, other.Block)
}
