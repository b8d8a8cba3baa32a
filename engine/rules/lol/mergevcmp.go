package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var mergeVCMP = &rule.Rule{
	ID:        "lol.merge-vcmp",
	Models:    "ARMLowOverheadLoops::ConvertVPTBlocks",
	Summary:   "Joins a compare that tail predication has unmasked with the VPST that uses its result.",
	Candidate: "any other VPST in a tail-predicated loop",
	Effect:    "The VCMP and the VPST become one VPT, where the VPST stood.",
	Guards:    []*rule.Guard{maskFromVCMP, noMaskReaderBetween, compareInputsUnchanged},
}

var (
	maskFromVCMP = &rule.Guard{ID: "mask-from-vcmp", Kind: rule.Limitation,
		Needs: "The VPST's mask comes from a VCMP that is still there.",
		Why:   "A VPT is a compare and a VPST in one; nothing else that makes a mask has such a form."}
	noMaskReaderBetween = &rule.Guard{ID: "no-mask-reader-between", Kind: rule.Correctness,
		Needs: "Nothing between the compare and the VPST reads $vpr.",
		Why:   "It would run before the compare that it depends on."}
	compareInputsUnchanged = &rule.Guard{ID: "compare-inputs-unchanged", Kind: rule.Correctness,
		Needs: "The compare's operands have the same values at the VPST.",
		Why:   "Further down it would compare other values."}
)

func (l *loop) mergeVCMP(b *vptBlock) {
	vpst := b.head
	vcmp := l.defs.UniqueDef(vpst, l.vpr)
	l.rec.Try(mergeVCMP, instrSubject(vpst), func(try *rule.Attempt) {
		if !try.Need(maskFromVCMP, maskWriterFinding(vcmp)) {
			try.Routine()
			return
		}
		try.Require(noMaskReaderBetween, l.readerBetweenFinding(vcmp, vpst))
		try.Require(compareInputsUnchanged, l.inputsFinding(vcmp, vpst))
		try.Apply(fmt.Sprintf("%s and the VPST become one VPT.", named(vcmp)), func() {
			l.markForDeletion(vpst)
			l.updateMask(l.replaceByVPT(vcmp, vpst))
		})
	})
}

func maskWriterFinding(writer *mir.Instr) rule.Finding {
	switch {
	case writer == nil:
		return rule.Fails("No single instruction makes the mask of this VPST.")
	case !isVCMP(writer):
		return rule.Fails("The mask comes from %s, which is no VCMP.", named(writer)).At(writer.Key)
	case writer.MarkedDeleted():
		return rule.Fails("The mask came from %s, which an earlier step has replaced.", named(writer))
	}
	return rule.Holds("The mask comes from %s.", named(writer)).At(writer.Key)
}

func (l *loop) readerBetweenFinding(vcmp, vpst *mir.Instr) rule.Finding {
	for in := vcmp.Next; in != nil && in != vpst; in = in.Next {
		if in.Reads(l.vpr) {
			return rule.Fails("%s reads $vpr between the compare and this VPST.", named(in)).At(in.Key, vcmp.Key)
		}
	}
	return rule.Holds("Nothing between the two reads $vpr.")
}

func (l *loop) inputsFinding(vcmp, vpst *mir.Instr) rule.Finding {
	if vcmp.Block != vpst.Block {
		return rule.Fails("%s is in another block, and LLVM follows its operands within one only.", named(vcmp)).At(vcmp.Key)
	}
	for _, op := range vcmp.Operands[1:3] {
		if l.defs.SameDef(vcmp, vpst, op.Reg) {
			continue
		}
		if writer := l.defs.LocalDef(vpst, op.Reg); writer != nil {
			return rule.Fails("%s overwrites %s between the compare and this VPST.", named(writer), op).At(writer.Key, vcmp.Key)
		}
		return rule.Fails("A copy overwrites %s between the compare and this VPST.", op).At(vcmp.Key)
	}
	return rule.Holds("%s and %s are unchanged at the VPST.", vcmp.Operands[1], vcmp.Operands[2]).At(vcmp.Key)
}
