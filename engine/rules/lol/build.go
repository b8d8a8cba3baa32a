package lol

import (
	"iter"
	"slices"
	"strings"

	"foldstep/engine/mir"
)

var noReg = mir.Use(nil, 0)

func def(r *mir.Register) mir.Operand { return mir.Use(r, mir.Def) }

func condition(code int64) mir.Operand { return mir.CommentedImm(code, "CC::"+mir.ConditionName(code)) }

// always is the condition of an instruction that has none. It is followed by noReg.
var always = condition(mir.CondAL)

// insertAbove builds an instruction above another, at the same place in the source.
func (f *function) insertAbove(at *mir.Instr, opcode string, operands ...mir.Operand) *mir.Instr {
	in := f.New(opcode, operands...)
	for _, r := range in.Desc.ImplicitDefs {
		in.Operands = append(in.Operands, mir.Use(f.PhysicalRegister(r), mir.Implicit|mir.Def))
	}
	for _, r := range in.Desc.ImplicitUses {
		in.Operands = append(in.Operands, mir.Use(f.PhysicalRegister(r), mir.Implicit))
	}
	if i := strings.Index(at.Trailer, "debug-location "); i >= 0 {
		in.Trailer = at.Trailer[i:]
	}
	in.Origin = at.Origin
	f.defs.KeepNumbering(at.Block)
	at.Block.Insert(in, at.Prev)
	return in
}

func (f *function) erase(in *mir.Instr) {
	f.defs.KeepNumbering(in.Block)
	in.Erase()
}

// markForDeletion deletes instructions the way LLVM does: they stay in view of the analyses until the loop is done.
func (l *loop) markForDeletion(instrs ...*mir.Instr) {
	for _, in := range instrs {
		in.MarkDeleted()
	}
	l.toDelete = append(l.toDelete, instrs...)
}

func (l *loop) eraseMarked() {
	for _, in := range l.toDelete {
		if in.Block != nil {
			l.erase(in)
		}
	}
	for _, head := range slices.DeleteFunc(l.changedHeads, (*mir.Instr).MarkedDeleted) {
		encodeMask(head) // a later block may have taken a member away
	}
}

// first is the first instruction that matches, or nil.
func first(instrs iter.Seq[*mir.Instr], matches func(*mir.Instr) bool) *mir.Instr {
	for in := range instrs {
		if matches(in) {
			return in
		}
	}
	return nil
}

// nextNonDebug is the next instruction that is no debug instruction, or nil.
func nextNonDebug(in *mir.Instr) *mir.Instr {
	for in = in.Next; in != nil && in.IsDebug(); {
		in = in.Next
	}
	return in
}
