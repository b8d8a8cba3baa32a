package mir

import "math/bits"

// Size is the room that an instruction takes.
type Size struct {
	Bytes      int
	MayShrink  bool // by halfwords, in a later pass, so the addresses below it are only known to be even
	AlignAfter int  // the alignment that it gives the next block; 0 for none
}

// Offsets places the blocks from the start of the function, with the most padding
// that alignment may need. The blocks keep these places through later edits, as in LLVM.
type Offsets struct {
	size   func(*Instr) Size
	blocks []int
}

// MeasureOffsets lays out the function as it stands.
func MeasureOffsets(f *Function, size func(*Instr) Size) *Offsets {
	o := &Offsets{size: size, blocks: make([]int, len(f.Blocks))}
	zeroBits := 0 // low bits of the address that are known to be zero
	for i := 1; i < len(f.Blocks); i++ {
		above := o.blockSize(f.Blocks[i-1])
		if above.MayShrink {
			zeroBits = 1
		}
		zeroBits = min(zeroBits, bits.TrailingZeros(uint(above.Bytes)))
		alignment := max(1, f.Blocks[i].Alignment, above.AlignAfter)
		o.blocks[i] = o.blocks[i-1] + above.Bytes + max(0, alignment-1<<zeroBits)
		zeroBits = max(zeroBits, bits.Len(uint(alignment))-1)
	}
	return o
}

func (o *Offsets) blockSize(b *Block) (sum Size) {
	for in := range b.Instrs() {
		e := o.size(in)
		sum = Size{sum.Bytes + e.Bytes, sum.MayShrink || e.MayShrink, e.AlignAfter}
	}
	return sum
}

// Block is the offset of a block in bytes.
func (o *Offsets) Block(b *Block) int { return o.blocks[b.Index] }

// Instr is its block's offset plus what stands above the instruction now.
func (o *Offsets) Instr(in *Instr) int {
	offset := o.Block(in.Block)
	for above := in.Prev; above != nil; above = above.Prev {
		offset += o.size(above).Bytes
	}
	return offset
}
