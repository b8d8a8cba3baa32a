package mir

import "slices"

// Snapshot is a copy of the instruction that later edits leave alone. It shares
// its registers and its Block with the original, and has no neighbours.
func (in *Instr) Snapshot() *Instr {
	snapshot := *in
	snapshot.Prev, snapshot.Next = nil, nil
	return &snapshot
}

// Snapshot is a copy of the function to read or run, never to edit. It shares
// its registers with the original, so their definitions and uses are the original's.
func (f *Function) Snapshot() *Function {
	snapshot := *f
	snapshot.Blocks, snapshot.journal = nil, nil
	for _, block := range f.Blocks {
		twin := *block
		twin.First, twin.Last = nil, nil
		snapshot.AddBlock(&twin)
	}
	twins := func(blocks []*Block) []*Block {
		found := make([]*Block, len(blocks))
		for i, block := range blocks {
			found[i] = snapshot.Blocks[block.Index]
		}
		return found
	}
	for i, twin := range snapshot.Blocks {
		twin.Succs, twin.Preds = twins(twin.Succs), twins(twin.Preds)
		for in := range f.Blocks[i].Instrs() {
			twin.link(in.retargeted(snapshot.Blocks), twin.Last)
		}
	}
	snapshot.JumpTables = map[int][]*Block{}
	for id, table := range f.JumpTables {
		snapshot.JumpTables[id] = twins(table)
	}
	return &snapshot
}

func (in *Instr) retargeted(blocks []*Block) *Instr {
	twin := in.Snapshot()
	for i, op := range in.Operands {
		if op.Kind == Label {
			if &twin.Operands[0] == &in.Operands[0] {
				twin.Operands = slices.Clone(in.Operands)
			}
			twin.Operands[i].Block = blocks[op.Block.Index]
		}
	}
	return twin
}
