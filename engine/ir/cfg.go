package ir

import "foldstep/engine/cfg"

type (
	// Dominators is the dominator tree of a function.
	Dominators = cfg.Dominators[*Block]
	// Loop is a natural loop of IR blocks.
	Loop = cfg.Loop[*Block]
	// Loops is the loops of one function.
	Loops = cfg.Loops[*Block]
)

// CFG is the function's control-flow graph.
func (f *Function) CFG() cfg.Graph[*Block] {
	return cfg.Graph[*Block]{
		Blocks:       f.Blocks,
		Index:        func(b *Block) int { return b.Index },
		Successors:   (*Block).Successors,
		Predecessors: (*Block).Predecessors,
	}
}
