package lol

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

// embeddedIR reads, from the IR that comes with a function, what the passes before
// this one did to its loops. It tells which pass declined, never why.
type embeddedIR struct {
	loops            map[*mir.Loop][]string // the text of each loop's own IR blocks
	unplaced         []string               // the blocks that no machine block is named after
	calledInUnplaced map[string]bool        // by intrinsic: one of those calls it
}

// A presence says whether a loop's IR calls an intrinsic.
type presence int

const (
	presenceUnknown presence = iota
	absent
	present
)

func (l *loop) calls(intrinsic string) presence {
	if l.IR == "" {
		return presenceUnknown
	}
	if l.embeddedIR == nil {
		l.embeddedIR = l.readEmbeddedIR()
	}
	mentions := func(text string) bool { return strings.Contains(text, "@llvm."+intrinsic) }
	switch {
	case slices.ContainsFunc(l.embeddedIR.loops[l.natural], mentions):
		return present
	case l.embeddedIR.inUnplacedBlock(intrinsic, mentions):
		return presenceUnknown
	}
	return absent
}

// inUnplacedBlock reports whether the intrinsic is called in a block that could belong to any loop.
func (h *embeddedIR) inUnplacedBlock(intrinsic string, mentions func(string) bool) bool {
	found, known := h.calledInUnplaced[intrinsic]
	if !known {
		found = slices.ContainsFunc(h.unplaced, mentions)
		h.calledInUnplaced[intrinsic] = found
	}
	return found
}

func (f *function) readEmbeddedIR() *embeddedIR {
	h := &embeddedIR{loops: map[*mir.Loop][]string{}, calledInUnplaced: map[string]bool{}}
	texts, placed := irBlocks(f.IR), map[string]bool{}
	for _, block := range f.Blocks {
		label, loop := mir.IRLabel(block.Head[0].Text), f.loops.LoopOf(block)
		if text, ok := texts[label]; ok && label != "" {
			h.loops[loop] = append(h.loops[loop], text)
			placed[label] = true
		}
	}
	for label, text := range texts {
		if !placed[label] {
			h.unplaced = append(h.unplaced, text)
		}
	}
	return h
}

// irBlocks cuts an IR function into its blocks, by label.
func irBlocks(ir string) map[string]string {
	texts := map[string]string{}
	label, from, at := "", 0, 0
	for line := range strings.Lines(ir) {
		code, _, _ := strings.Cut(line, ";")
		if next, isLabel := strings.CutSuffix(strings.TrimSpace(code), ":"); isLabel {
			texts[label] = ir[from:at]
			label = next
			from = at
		}
		at += len(line)
	}
	texts[label] = ir[from:]
	return texts
}

// noPseudosFinding is the finding on a loop that arrives as ordinary code.
func (l *loop) noPseudosFinding() rule.Finding {
	const remarks = "clang -Rpass-analysis=hardware-loops prints that pass's own remarks."
	switch counts := l.calls("loop.decrement"); {
	case counts != absent && l.mayBeOwnRevert():
		return rule.Fails("It arrives without loop pseudo-instructions, though it counts down in LR. An earlier pass may have refused it; "+
			"or this one has already run, and reverted it.").
			Try("if the MIR is from after this pass, make it with llc -stop-before=%s.", Name)
	case counts == present:
		return rule.Fails("The earlier arm-mve-vpt-opts pass reverted it. Its IR counts with llvm.loop.decrement.reg, " +
			"but none of the pseudo-instructions made from that is left.")
	case counts == absent:
		return rule.Fails("The earlier hardware-loops pass did not convert it. Its IR has no llvm.loop.decrement.reg, " +
			"so it arrives here as ordinary code.").Try(remarks)
	}
	return rule.Fails("It arrives without loop pseudo-instructions. Either hardware-loops did not convert it or " +
		"arm-mve-vpt-opts reverted it; the file's IR does not tell which.").Try(remarks)
}

// noVCTPFinding is the finding on a loop that has no lane mask.
func (l *loop) noVCTPFinding() rule.Finding {
	const fold = "#pragma clang loop vectorize_predicate(enable) asks the vectoriser to fold the tail; with intrinsics, make the mask with vctp32q or its kin."
	laneMask, vctp := l.calls("get.active.lane.mask"), l.calls("arm.mve.vctp")
	switch {
	case !l.hasVectors:
		return rule.Fails("It is scalar, so there is no tail to predicate.")
	case laneMask == present:
		return rule.Fails("The earlier mve-tail-predication pass made no VCTP. The loop's IR still calls llvm.get.active.lane.mask.")
	case vctp == present:
		return rule.Fails("No VCTP is left in the loop, though its IR has one. A pass between instruction selection and this one moved or removed it.")
	case laneMask == absent && vctp == absent:
		return rule.Fails("It has no VCTP, as neither loop-vectorize nor the source gave it a lane mask. " +
			"Its IR calls neither llvm.get.active.lane.mask nor llvm.arm.mve.vctp.").Try(fold)
	}
	return rule.Fails("It arrives without a VCTP. Either loop-vectorize did not fold the tail or mve-tail-predication " +
		"did not convert the mask; the file's IR does not tell which.").Try(fold)
}
