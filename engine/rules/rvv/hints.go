package rvv

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// A hint has to outlive the optimiser, which merges equal values again and hoists them out of
// loops again. So most hints ask for the rewrite by hand, and only where that computes the same.

// withHints offers those of the ways that are not empty.
func withHints(f rule.Finding, hints ...string) rule.Finding {
	hints = slices.DeleteFunc(hints, func(hint string) bool { return hint == "" })
	if f.OK() || len(hints) == 0 {
		return f
	}
	return f.Try("%s.", strings.Join(hints, ", or "))
}

var tiedInput = lazy.Regexp(`M(ACC|ADD|SAC|SUB)|SLIDEUP|DOT`)

// computesFromPassthru holds where the passthru is an input, which cannot be given up or exchanged.
func (in instr) computesFromPassthru() bool { return tiedInput().MatchString(in.vector().Base) }

// canTakePassthru reports whether r can be the passthru with nothing lost.
func (in instr) canTakePassthru(r *mir.Register) bool {
	return in.hasVL() && passthruAt(in.Desc) >= 0 && (in.passthru() == nil || copySource(in.passthru()) == copySource(r))
}

// maskedIntrinsic names the C for p under the merge's mask, if that gives what the merge does.
func maskedIntrinsic(producer, merge instr) string {
	falseValue := merge.reg(falseOperand)
	switch {
	case !producer.canTakePassthru(falseValue) || producer.vector().DependsOnMask ||
		producer.vector().DependsOnVL || producer.resultWidth() != merge.sew():
		return ""
	case producer.vector().Masked == "" && (!producer.isMasked() || !masksAgree(producer, merge).OK()):
		return ""
	case merge.passthru() == nil:
		return "_mu"
	case copySource(merge.passthru()) == copySource(falseValue):
		return "_tumu"
	}
	return ""
}

func maskHint(producer, merge instr) string {
	if suffix := maskedIntrinsic(producer, merge); suffix != "" {
		return fmt.Sprintf("write a masked %s in place of the merge (in C, its %s intrinsic)", producer.mnemonic(), suffix)
	}
	return ""
}

// duplicateHint is maskHint for a value that others read too. A second load might find other data.
func duplicateHint(producer, merge instr) string {
	if suffix := maskedIntrinsic(producer, merge); suffix != "" && !producer.touchesMemory() {
		return fmt.Sprintf("write a second, masked %s in place of the merge (in C, its %s intrinsic), if that costs less",
			producer.mnemonic(), suffix)
	}
	return ""
}

func passthruHint(producer, move instr) string {
	if !producer.canTakePassthru(move.passthru()) || producer.isMasked() || producer.resultWidth() != move.sew() ||
		!producer.vl().Same(move.vl()) {
		return ""
	}
	return fmt.Sprintf("write the %s with the passthru %s in place of the move (in C, its _tu intrinsic)",
		producer.mnemonic(), move.passthru())
}

func shortenHint(producer, user instr) string {
	if !producer.hasVL() || producer.resultWidth() != user.sew() || producer.result().NonDebugUses() != 1 || !oneResult(producer).OK() {
		return ""
	}
	return vector.ShortenHint(producer.Instr, user.vl(), "the VL of "+user.String())
}
