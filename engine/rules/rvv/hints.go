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

// suggest offers those of the ways that are not empty.
func suggest(f rule.Finding, ways ...string) rule.Finding {
	if ways = slices.DeleteFunc(ways, func(way string) bool { return way == "" }); f.OK() || len(ways) == 0 {
		return f
	}
	return f.Try("%s.", strings.Join(ways, ", or "))
}

var tiedInput = lazy.Regexp(`M(ACC|ADD|SAC|SUB)|SLIDEUP|DOT`)

// computesFromPassthru holds where the passthru is an input, which cannot be given up or exchanged.
func (in instr) computesFromPassthru() bool { return tiedInput().MatchString(in.vector().Base) }

// canTakePassthru reports whether r can be the passthru with nothing lost.
func (in instr) canTakePassthru(r *mir.Register) bool {
	return in.hasVL() && passthruAt(in.Desc) >= 0 && (in.passthru() == nil || root(in.passthru()) == root(r))
}

// maskedIntrinsic names the C for p under the merge's mask, if that gives what the merge does.
func maskedIntrinsic(p, merge instr) string {
	falseValue := merge.reg(falseOperand)
	switch {
	case !p.canTakePassthru(falseValue) || p.vector().DependsOnMask || p.vector().DependsOnVL || p.resultWidth() != merge.sew():
		return ""
	case p.vector().Masked == "" && (!p.isMasked() || !masksAgree(p, merge).OK()):
		return ""
	case merge.passthru() == nil:
		return "_mu"
	case root(merge.passthru()) == root(falseValue):
		return "_tumu"
	}
	return ""
}

func maskByHand(p, merge instr) string {
	if suffix := maskedIntrinsic(p, merge); suffix != "" {
		return fmt.Sprintf("write a masked %s in place of the merge (in C, its %s intrinsic)", p.mnemonic(), suffix)
	}
	return ""
}

// maskASecond is maskByHand for a value that others read too. A second load might find other data.
func maskASecond(p, merge instr) string {
	if suffix := maskedIntrinsic(p, merge); suffix != "" && !p.touchesMemory() {
		return fmt.Sprintf("write a second, masked %s in place of the merge (in C, its %s intrinsic), if that costs less", p.mnemonic(), suffix)
	}
	return ""
}

func keepTailByHand(p, move instr) string {
	if !p.canTakePassthru(move.passthru()) || p.isMasked() || p.resultWidth() != move.sew() || !p.vl().Same(move.vl()) {
		return ""
	}
	return fmt.Sprintf("write the %s with the passthru %s in place of the move (in C, its _tu intrinsic)", p.mnemonic(), move.passthru())
}

func shortenByHand(p, user instr) string {
	if !p.hasVL() || p.resultWidth() != user.sew() || p.result().NonDebugUses() != 1 || !oneResult(p).OK() {
		return ""
	}
	return vector.ShortenHint(p.Instr, user.vl(), "the VL of "+user.String())
}
