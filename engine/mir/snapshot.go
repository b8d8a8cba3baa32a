package mir

import "slices"

// Snapshot is a copy of the instruction that later edits leave alone. It shares
// its registers and its Block with the original, and has no neighbours.
func (in *Instr) Snapshot() *Instr {
	snapshot := *in
	snapshot.Prev = nil
	snapshot.Next = nil
	return &snapshot
}

// Snapshot is a copy of the function to read or run, never to edit. It shares
// its registers with the original, so their definitions and uses are the original's.
func (f *Function) Snapshot() *Function {
	snapshot := *f
	snapshot.Blocks = nil
	snapshot.journal = nil
	for _, block := range f.Blocks {
		copied := *block
		copied.First = nil
		copied.Last = nil
		snapshot.AddBlock(&copied)
	}
	copiesOf := func(blocks []*Block) []*Block {
		found := make([]*Block, len(blocks))
		for i, block := range blocks {
			found[i] = snapshot.Blocks[block.Index]
		}
		return found
	}
	for i, copied := range snapshot.Blocks {
		copied.Succs = copiesOf(copied.Succs)
		copied.Preds = copiesOf(copied.Preds)
		for in := range f.Blocks[i].Instrs() {
			copied.link(in.copyWithBlocks(snapshot.Blocks), copied.Last)
		}
	}
	snapshot.JumpTables = map[int][]*Block{}
	for id, table := range f.JumpTables {
		snapshot.JumpTables[id] = copiesOf(table)
	}
	return &snapshot
}

func (in *Instr) copyWithBlocks(blocks []*Block) *Instr {
	copied := in.Snapshot()
	for i, op := range in.Operands {
		if op.Kind == Label {
			if &copied.Operands[0] == &in.Operands[0] {
				copied.Operands = slices.Clone(in.Operands)
			}
			copied.Operands[i].Block = blocks[op.Block.Index]
		}
	}
	return copied
}
