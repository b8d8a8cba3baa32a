package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var splitBlock = &rule.Rule{
	ID:        "lol.split-block",
	Models:    "ARMLowOverheadLoops::ConvertVPTBlocks",
	Summary:   "Shortens a VPT block to the part that has a mask of its own besides the VCTP's.",
	Candidate: "a VPST in a tail-predicated loop whose mask is a VCTP alone, and one of whose members writes $vpr",
	Effect:    "The members down to that one lose their mask. The rest get a new head: a VPT if that member is a compare, else a VPST.",
}

func (l *loop) splitBlock(b *vptBlock, writer *mir.Instr) {
	next := nextNonDebug(writer)
	continues := next != nil && next.VPTCode() != mir.VPTNone
	text := fmt.Sprintf("Down to %s the mask was only the VCTP's, so the VPST goes.", named(writer))
	switch {
	case continues && isVCMP(writer):
		text += " The compare becomes a VPT that masks the rest."
	case continues:
		text += " A new VPST masks the rest."
	}
	l.rec.Try(splitBlock, instrSubject(b.head), func(try *rule.Attempt) {
		if continues && isVCTP(writer) {
			try.Note("LLVM deletes that VCTP too, so the new VPST reads a mask that nothing in the loop writes.")
		}
		try.Apply(text, func() {
			l.markForDeletion(b.head)
			for in := b.head; in != writer.Next; in = in.Next {
				unmask(in)
			}
			switch {
			case continues && isVCMP(writer):
				l.updateMask(l.replaceByVPT(writer, writer))
			case continues:
				l.updateMask(l.insertAbove(writer, "MVE_VPST", mir.Imm(0)))
			}
		})
	})
}
