package mir

import (
	"slices"
	"strings"

	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// New makes an instruction that is in no block yet.
func (f *Function) New(opcode string, operands ...Operand) *Instr {
	return &Instr{Opcode: opcode, Desc: f.Target.Opcode(opcode), Operands: operands, Key: f.newKey()}
}

// Edit runs a change to the instruction's opcode, operands or other fields.
func (in *Instr) Edit(change func()) {
	f := in.Block.Function
	in.countOperands(-1)
	in.Operands = slices.Clone(in.Operands) // a snapshot may share them
	oldOpcode := in.Opcode
	change()
	if in.Opcode != oldOpcode {
		in.Desc = f.Target.Opcode(in.Opcode)
	}
	in.countOperands(+1)
	in.reprint()
}

// Set replaces one operand.
func (in *Instr) Set(index int, op Operand) { in.Edit(func() { in.Operands[index] = op }) }

// SetRegister changes an operand's register, and keeps its flags.
func (in *Instr) SetRegister(index int, r *Register) { in.Edit(func() { in.Operands[index].Reg = r }) }

func (in *Instr) reprint() {
	f := in.Block.Function
	in.Source.Text = ""
	f.edited = true
	in.Reannotate()
}

// Insert puts a new instruction below prev, or with nil at the top of the block.
func (b *Block) Insert(in, prev *Instr) {
	b.place(in, prev)
	in.countOperands(+1)
}

// Move puts an instruction below prev, or with nil at the top of the block.
func (b *Block) Move(in, prev *Instr) {
	if in != prev {
		in.remove()
		b.place(in, prev)
	}
}

// MarkDeleted takes the instruction out of the listing but leaves it in its block,
// for a pass that decides to delete an instruction some steps before it erases it.
func (in *Instr) MarkDeleted() {
	if !in.markedDeleted {
		in.markedDeleted = true
		in.Block.Function.journal.Deleted(in.Key)
	}
}

// MarkedDeleted reports whether MarkDeleted was called.
func (in *Instr) MarkedDeleted() bool { return in.markedDeleted }

// Erase takes the instruction out of its function.
func (in *Instr) Erase() {
	in.countOperands(-1)
	in.remove()
	for _, op := range in.Results() {
		if op.Reg.Virtual() && op.Reg.defs == 0 && op.Reg.uses > 0 {
			for _, reader := range op.Reg.MentionedBy() {
				reader.reprint() // it has to spell the class now
			}
		}
	}
}

func (b *Block) place(in, prev *Instr) {
	b.link(in, prev)
	after := b.lastHeadKey()
	for prev != nil && prev.markedDeleted {
		prev = prev.Prev
	}
	if prev != nil {
		after = prev.Key
	}
	b.Function.edited = true
	b.Function.journal.Inserted(in.Key, in, after)
}

func (in *Instr) remove() {
	f := in.Block.Function
	// Comments stay where they were.
	lines := strings.LastIndexByte(in.Source.Above, '\n') + 1
	if in.Next != nil {
		in.Next.Source.Above = in.Source.Above[:lines] + in.Next.leadingText()
		in.Source.Above = in.Source.Above[lines:]
	}
	f.edited = true
	if !in.markedDeleted {
		f.journal.Deleted(in.Key)
	}
	in.unlink()
}

// Rename makes every operand that names r name another register.
func (r *Register) Rename(to *Register) {
	r.editOperands(func(op *Operand) { op.Reg = to }, func(Operand) bool { return true })
}

// ClearKills takes the killed flag off every use of a virtual register.
func (r *Register) ClearKills() {
	if r.Virtual() && r.kills > 0 {
		r.editOperands(func(op *Operand) { op.Flags &^= Killed }, func(op Operand) bool { return op.Is(Killed) })
	}
}

// SetClass changes a virtual register's class.
func (r *Register) SetClass(class string) {
	if r.Class != class {
		r.Class = class
		r.fn.edited = true
		r.editOperands(func(*Operand) {}, func(op Operand) bool { return op.Is(Def | PrintsClass) })
	}
}

// Constrain narrows a virtual register to what its class has in common with another. If that is nothing, LLVM goes on regardless.
func (r *Register) Constrain(class *target.Class) {
	if !r.Virtual() {
		return
	}
	if common := r.fn.Target.CommonClass(r.fn.Target.Class(r.Class), class); common != nil {
		r.SetClass(common.Name)
	}
}

func (r *Register) editOperands(change func(*Operand), where func(Operand) bool) {
	matches := func(op Operand) bool { return op.Reg == r && where(op) }
	for _, in := range r.MentionedBy() {
		if !slices.ContainsFunc(in.Operands, matches) {
			continue
		}
		in.Edit(func() {
			for i, op := range in.Operands {
				if matches(op) {
					change(&in.Operands[i])
				}
			}
		})
	}
}

// SetLiveIns replaces the block's live-ins. Like LLVM, it shows no line for an empty list.
func (b *Block) SetLiveIns(liveIns []LiveIn) {
	if slices.Equal(liveIns, b.LiveIns) {
		return
	}
	f := b.Function
	oldKey, above := b.liveInsKey(), b.lastHeadKey()
	f.edited = true
	b.LiveIns = liveIns
	var line SourceLine
	if len(b.LiveInLines) > 0 {
		line = SourceLine{Number: b.LiveInLines[0].Number, Above: b.LiveInLines[0].Above}
	}
	b.LiveInLines = []SourceLine{line}
	switch {
	case len(liveIns) == 0:
		f.journal.Deleted(oldKey)
	case oldKey == trace.NoKey:
		b.liveInKey = f.newKey()
		f.journal.Inserted(b.liveInKey, liveInLine{b}, above)
	default:
		f.journal.Changed(oldKey, liveInLine{b})
	}
}
