package mir

import (
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// An annotator adds a target's Margin, Slot and Loop to a line. in is nil on a block's head lines.
type annotator func(line *trace.Line, block *Block, in *Instr)

// annotators makes a target's annotator for one function, each time it is listed.
var annotators = map[target.Arch]func(*Function) annotator{
	target.RISCV: func(*Function) annotator { return annotateRISCV },
	target.ARM:   newARMAnnotator,
}

// Listing gives the code as it stands, and starts to note changes to it.
func (f *Function) Listing() *trace.Listing {
	f.journal = &trace.Journal{}
	if newAnnotator := annotators[f.Subtarget.Arch()]; newAnnotator != nil {
		f.annotate = newAnnotator(f)
	}
	listing := &trace.Listing{Form: trace.MIR}
	for _, block := range f.Blocks {
		for i, head := range block.Head {
			line := &trace.Line{Key: trace.Key(head.Number), Number: head.Number, Text: head.Text}
			if i > 0 {
				line.Text = "  " + line.Text
			}
			listing.Lines = append(listing.Lines, f.annotated(line, block, nil))
		}
		if block.liveInsKey() != trace.NoKey {
			listing.Lines = append(listing.Lines, liveInLine{block}.Line())
		}
		for in := range block.Instrs() {
			listing.Lines = append(listing.Lines, in.Line())
		}
	}
	return listing
}

// Edits gives the changes since the last call of Listing or Edits.
func (f *Function) Edits() []trace.Edit { return f.journal.Take() }

// Reannotate notes that the instruction's margin or slot may differ, though its text does not.
func (in *Instr) Reannotate() {
	if !in.markedDeleted {
		in.Block.Function.journal.Changed(in.Key, in)
	}
}

// Line is the instruction as a listing shows it.
func (in *Instr) Line() *trace.Line {
	line := &trace.Line{Key: in.Key, Number: in.Source.Number, Text: "  " + in.String(), Opcode: in.Opcode, Origin: in.Origin}
	if in.Bundled {
		line.Text = "  " + line.Text
	}
	for _, result := range in.Results() {
		if result.Reg != nil {
			line.Defines = append(line.Defines, result.Reg.Name)
		}
	}
	if in.Block == nil {
		return line
	}
	return in.Block.Function.annotated(line, in.Block, in)
}

func (f *Function) annotated(line *trace.Line, block *Block, in *Instr) *trace.Line {
	if f.annotate != nil {
		f.annotate(line, block, in)
	}
	return line
}

type liveInLine struct{ *Block }

func (b liveInLine) Line() *trace.Line {
	line := &trace.Line{Key: b.liveInsKey(), Number: b.LiveInLines[0].Number, Text: "  " + b.liveInText()}
	return b.Function.annotated(line, b.Block, nil)
}

// liveInsKey is the key of the one line that stands for the live-ins, or NoKey if there are none.
func (b *Block) liveInsKey() trace.Key {
	switch {
	case len(b.LiveIns) == 0 || len(b.LiveInLines) == 0:
		return trace.NoKey
	case b.liveInKey != trace.NoKey:
		return b.liveInKey
	}
	return trace.Key(b.LiveInLines[0].Number)
}

func (b *Block) lastHeadKey() trace.Key {
	if key := b.liveInsKey(); key != trace.NoKey {
		return key
	}
	return trace.Key(b.Head[len(b.Head)-1].Number)
}
