package mir

import (
	"iter"
	"strconv"

	"foldstep/engine/trace"
)

// Block is a basic block.
type Block struct {
	Number       int // as in bb.3
	Index        int // in the layout
	Alignment    int // in bytes; 0 if not given
	AddressTaken bool
	Succs, Preds []*Block
	LiveIns      []LiveIn
	First, Last  *Instr
	Function     *Function

	// Head is the label and the successors lines, which no rewrite changes.
	Head []SourceLine
	// LiveInLines is how the live-ins were written.
	LiveInLines []SourceLine

	liveInKey trace.Key // of their line, if a rewrite added it
}

// LiveIn is a physical register that holds a value at the top of a block.
type LiveIn struct {
	Reg   *Register
	Lanes string // as in ":0x0000000000000003"; empty for all of it
}

func (b *Block) String() string { return "%bb." + strconv.Itoa(b.Number) }

// Key is the line of the block's label.
func (b *Block) Key() trace.Key { return trace.Key(b.Head[0].Number) }

// Instrs yields the instructions top to bottom. The current one may be erased.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return walk(b.First, func(in *Instr) *Instr { return in.Next })
}

// Backward yields the instructions bottom to top. The current one may be erased.
func (b *Block) Backward() iter.Seq[*Instr] {
	return walk(b.Last, func(in *Instr) *Instr { return in.Prev })
}

func walk(first *Instr, step func(*Instr) *Instr) iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := first; in != nil; {
			next := step(in)
			if !yield(in) {
				return
			}
			in = next
		}
	}
}

// AddBlock appends a block, for a reader.
func (f *Function) AddBlock(b *Block) {
	b.Function = f
	b.Index = len(f.Blocks)
	f.Blocks = append(f.Blocks, b)
}

// Append adds an instruction as it was read. It is no edit.
func (b *Block) Append(in *Instr) {
	in.Key = trace.Key(in.Source.Number)
	b.link(in, b.Last)
	in.countOperands(+1)
}

// link puts in below prev, or with nil at the top.
func (b *Block) link(in, prev *Instr) {
	in.Block = b
	in.Prev = prev
	above := &b.First
	if prev != nil {
		above = &prev.Next
	}
	in.Next = *above
	*above = in
	if in.Next != nil {
		in.Next.Prev = in
	} else {
		b.Last = in
	}
	in.assignPosition()
}

func (in *Instr) unlink() {
	above, below := &in.Block.First, &in.Block.Last
	if in.Prev != nil {
		above = &in.Prev.Next
	}
	if in.Next != nil {
		below = &in.Next.Prev
	}
	*above, *below = in.Next, in.Prev
	in.Block = nil
	in.Prev = nil
	in.Next = nil
}

// assignPosition numbers in between its neighbours, pushing down those that leave no room.
func (in *Instr) assignPosition() {
	const gap = 1 << 20
	var above int64
	if in.Prev != nil {
		above = in.Prev.position
	}
	if in.Next != nil && in.Next.position-above > 1 {
		in.position = (above + in.Next.position) / 2
		return
	}
	in.position = above + gap
	for ; in.Next != nil && in.Next.position <= in.position; in = in.Next {
		in.Next.position = in.position + gap/2
	}
}
