package lol

import (
	"strconv"
	"strings"

	"foldstep/engine/cfg"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
)

// The guards of lol.tail-predicate that look at one instruction at a time.
var (
	noVPSELOrVPNOT = &rule.Guard{ID: "no-vpsel-vpnot", Kind: rule.Limitation,
		Needs: "The loop has no VPSEL and no VPNOT.",
		Why:   "Both take the mask as data, which may be the result of the VCTP that is about to go."}
	vctpsAgree = &rule.Guard{ID: "vctps-agree", Kind: rule.Correctness,
		Needs: "All VCTPs read the same count.",
		Why:   "The hardware keeps a single element count, in LR."}
	vprReadAsMask = &rule.Guard{ID: "vpr-read-as-mask", Kind: rule.Correctness,
		Needs: "$vpr is only ever read as an instruction's mask.",
		Why:   "The tail would vanish from the bits that a move or a spill of $vpr takes."}
	opcodeAllowed = &rule.Guard{ID: "opcode-allowed", Kind: rule.Correctness,
		Needs: "Every unmasked vector instruction is of a kind that is safe under tail predication.",
		Why:   "One that moves data between lanes could bring a stale tail lane into a live one."}
	storeMasked = &rule.Guard{ID: "store-masked", Kind: rule.Correctness,
		Needs: "Every vector store is masked, or is a spill.",
		Why:   "The lanes past the end, which it writes now, would no longer reach memory."}
	spillPrivate = &rule.Guard{ID: "spill-private", Kind: rule.Correctness,
		Needs: "Nothing that the loop spills is reloaded after it.",
		Why:   "The last spill would skip the tail lanes, and the reload would find older values in them."}
)

// checkInstructions checks each instruction and gathers the VPT blocks. It reports whether those make sense.
func (l *loop) checkInstructions(try *rule.Attempt) bool {
	assumeHeld(try, noVPSELOrVPNOT, vctpsAgree, vprReadAsMask, opcodeAllowed, storeMasked, spillPrivate)
	l.masks = map[*mir.Instr]mask{}
	var current mask
	var lastVCTP *mir.Instr
	for _, in := range l.body {
		switch {
		case in.Desc == nil:
			try.Require(opcodeAllowed, rule.CannotTell("%s %s.", named(in), in.OperandMismatch()).At(in.Key))
			continue
		case in.Opcode == "MVE_VPSEL" || in.Opcode == "MVE_VPNOT":
			try.Require(noVPSELOrVPNOT, maskAsDataFinding(in))
			continue
		case isVCTP(in):
			l.checkSameCount(try, lastVCTP, in)
			lastVCTP = in
		}
		if !l.readsMask(try, in) {
			l.checkUnmasked(try, in)
		} else if !l.addToVPTBlock(in, current) {
			giveUp(try, "%s is masked, but no VPST or VPT stands above it.", named(in))
			return false
		}
		if in.Defines(l.vpr) {
			current = current.after(in, l.masked(in))
		}
		if in.OpensVPT() {
			l.vptBlocks = append(l.vptBlocks, &vptBlock{head: in, mask: current})
			l.masks[in] = current
		}
	}
	return true
}

func maskAsDataFinding(in *mir.Instr) rule.Finding {
	if in.Opcode == "MVE_VPNOT" {
		return rule.Fails("%s inverts the mask as a value.", named(in)).At(in.Key).
			Try("compare with the opposite condition instead of negating the predicate.")
	}
	return rule.Fails("%s selects by the mask as a value.", named(in)).At(in.Key).
		Try("instead of vpselq or ?:, mask the operation that computes one side, with its merging (_m) intrinsic.")
}

func (l *loop) checkSameCount(try *rule.Attempt, earlier, vctp *mir.Instr) {
	const hint = "make one mask per iteration, from one count."
	switch count := vctp.Operands[1].Reg; {
	case earlier == nil:
	case earlier.Operands[1].Reg != count:
		try.Require(vctpsAgree, rule.Fails("%s counts %s, but %s counts %s.", named(vctp), count, named(earlier), earlier.Operands[1]).
			At(vctp.Key, earlier.Key).Try(hint))
	case earlier.Block != vctp.Block:
		try.Require(vctpsAgree, rule.Fails("%s and %s are in different blocks, so their counts may differ.", named(vctp), named(earlier)).
			At(vctp.Key, earlier.Key).Try(hint))
	case !l.defs.SameDef(earlier, vctp, count):
		writer := l.defs.LocalDef(vctp, count)
		try.Require(vctpsAgree, rule.Fails("%s reads another count than %s. Between them, %s changes %s.",
			named(vctp), named(earlier), named(writer), count).
			At(vctp.Key, writer.Key, earlier.Key).Try(hint))
	}
}

// readsMask reports whether the instruction has $vpr as its mask, and objects to any other reading of it.
func (l *loop) readsMask(try *rule.Attempt, in *mir.Instr) (member bool) {
	// LLVM lines the operands up with their slots from the end, so each implicit one shifts them.
	shift := len(in.Operands) - len(in.Desc.Operands)
	for slot := max(0, -shift); slot < len(in.Desc.Operands); slot++ {
		switch op := in.Operands[slot+shift]; {
		case op.Reg != l.vpr || op.Is(mir.Def) || in.Opcode == "MVE_VPST":
		case inPredicate(mve(in), slot):
			member = true
		default:
			try.Require(vprReadAsMask, l.maskReadAsValueFinding(in))
		}
	}
	return member
}

func inPredicate(desc target.MVE, slot int) bool {
	past := slot - desc.Predicate
	return desc.Predicate >= 0 && past >= 0 && (past < 3 || past == 3 && desc.Merging)
}

func (l *loop) maskReadAsValueFinding(in *mir.Instr) rule.Finding {
	switch {
	case l.masked(in):
		return rule.Fails("%s has so many implicit operands that LLVM does not recognise its mask.", named(in)).At(in.Key)
	case in.Is(target.MayStore):
		return rule.Fails("%s stores $vpr to memory. MVE has one mask register, so a mask is spilled when two are needed at once.",
			named(in)).At(in.Key).
			Try("keep one mask alive at a time: compare under the tail's mask (vcmp…q_m), or call vctp again after the compare.")
	}
	return rule.Fails("%s reads $vpr as a value, not as its mask.", named(in)).At(in.Key).
		Try("combine masks with masked compares (vcmp…q_m), not with integer operations on mve_pred16_t.")
}

func (l *loop) checkUnmasked(try *rule.Attempt, in *mir.Instr) {
	switch desc := mve(in); {
	case !isMVE(in) || desc.TailPredicable:
	case roleOf(in) == vectorCopyRole:
	case desc.DoubleWidth:
		l.widening = append(l.widening, in)
	default:
		finding := rule.Fails("%s is unmasked, and is not among the opcodes that LLVM holds safe under tail predication.", named(in)).
			At(in.Key)
		if desc.Predicate >= 0 {
			finding = finding.Try("give it the VCTP's mask, or move it out of the loop.")
		} else {
			finding = finding.Try("move it out of the loop; it cannot be masked.")
		}
		try.Require(opcodeAllowed, finding)
		return
	}
	if in.Is(target.MayStore) {
		l.checkStore(try, in)
	}
}

func (l *loop) checkStore(try *rule.Attempt, store *mir.Instr) {
	slot := l.stackSlot(store)
	if store.Opcode != "MVE_VSTRWU32" || l.Frame.Objects[slot].Type != "spill-slot" {
		try.Require(storeMasked, rule.Fails("%s stores all lanes, with no mask.", named(store)).At(store.Key).
			Try("give it the VCTP's mask; in C, use a predicated store such as vst1q_p."))
	} else if reload := l.reloadAfterLoop(store, slot); reload != nil {
		try.Require(spillPrivate, rule.Fails("%s spills to %%stack.%d, and %s reloads that after the loop.",
			named(store), slot, named(reload)).
			At(store.Key, reload.Key).Try("keep fewer vectors alive in the loop, so that its results stay in the eight Q registers."))
	}
}

// stackSlot is the object that a whole-vector load or store reaches through $sp, or -1.
func (l *loop) stackSlot(in *mir.Instr) int {
	if in.Opcode != "MVE_VSTRWU32" && in.Opcode != "MVE_VLDRWU32" || in.Operands[1].Reg != l.sp {
		return -1
	}
	accesses := in.Accesses()
	if len(accesses) != 1 {
		return -1
	}
	place, onStack := strings.CutPrefix(accesses[0].Place, "%stack.")
	if id, err := strconv.Atoi(place[:len(place)-len(strings.TrimLeft(place, "0123456789"))]); onStack && err == nil {
		return id
	}
	return -1
}

// reloadAfterLoop finds a load of the slot that an exit leads to before the slot is spilled to again.
func (l *loop) reloadAfterLoop(spill *mir.Instr, slot int) (reload *mir.Instr) {
	cfg.BreadthFirst(l.natural.Exits(), func(b *mir.Block) []*mir.Block {
		if b == spill.Block || reload != nil {
			return nil
		}
		for in := range b.Instrs() {
			if l.stackSlot(in) == slot {
				if in.Is(target.MayLoad) {
					reload = in
				}
				return nil
			}
		}
		return b.Succs
	})
	return reload
}
