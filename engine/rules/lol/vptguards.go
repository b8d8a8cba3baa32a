package lol

import (
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
)

// The guards of lol.tail-predicate that look at VPT blocks.
var (
	vptNotJustVCTP = &rule.Guard{ID: "vpt-not-just-vctp", Kind: rule.Limitation,
		Needs: "No VPT has a VCTP as its only member.",
		Why:   "The VPT would be left with nothing to mask."}
	innerVCTPThen = &rule.Guard{ID: "inner-vctp-then", Kind: rule.Correctness,
		Needs: "A VCTP inside a VPT block is in a then slot.",
		Why:   "In an else slot it trims the inverse of the mask, and an element count cannot stand for that."}
	memberUnderVCTP = &rule.Guard{ID: "member-under-vctp", Kind: rule.Correctness,
		Needs: "Every masked instruction with a visible effect is already idle in the lanes past the end.",
		Why:   "Whatever it does in those lanes now would stop happening."}
)

func (l *loop) checkVPTBlocks(try *rule.Attempt) {
	assumeHeld(try, vptNotJustVCTP, innerVCTPThen, memberUnderVCTP)
	for _, b := range l.vptBlocks {
		if l.acceptedAsWhole(b) {
			continue
		}
		if b.compares() && len(b.members) == 1 && b.vctp() != nil {
			try.Require(vptNotJustVCTP, rule.Fails("%s masks nothing but %s, which would go.", named(b.head), named(b.vctp())).
				At(b.head.Key, b.vctp().Key).Try("make the VCTP first, and compare under its mask (vcmp…q_m)."))
		}
		for _, in := range b.members {
			switch {
			case isVCTP(in) && in.VPTCode() != mir.VPTThen:
				try.Require(innerVCTPThen, rule.Fails("%s is not in a then slot of %s.", named(in), named(b.head)).At(in.Key, b.head.Key))
			case !in.Defines(l.vpr) && !l.underVCTP(in):
				try.Require(memberUnderVCTP, l.activeInTailFinding(in, b))
			}
		}
	}
}

// acceptedAsWhole reports whether a block is accepted without a look at each member.
func (l *loop) acceptedAsWhole(b *vptBlock) bool {
	if b.mask.hasVCTP && b.find(inElseSlot) == nil {
		return true
	}
	if !b.compares() {
		return false
	}
	showsLanes := func(in *mir.Instr) bool {
		return in.Is(target.MayLoad|target.MayStore) || mve(in).Reduces || isVCTP(in)
	}
	if b.find(showsLanes) == nil {
		return true
	}
	left, right := b.head.Operands[1].Reg, b.head.Operands[2].Reg
	trimmed := func(r *mir.Register) bool {
		def := l.defs.UniqueDef(b.head, r)
		return def != nil && l.underVCTP(def)
	}
	invariant := func(r *mir.Register) bool {
		return !slices.ContainsFunc(l.defs.AllDefs(b.head, r), func(def *mir.Instr) bool { return def.Block == b.head.Block })
	}
	return trimmed(left) && (trimmed(right) || invariant(right)) || trimmed(right) && invariant(left)
}

func (l *loop) activeInTailFinding(in *mir.Instr, b *vptBlock) rule.Finding {
	const hint = "compare under the VCTP's mask (vcmp…q_m), so that its mask includes the tail."
	switch m := l.masks[in]; {
	case m.hasVCTP:
		return rule.Fails("%s is in an else slot, so it runs in the lanes past the end. Its mask is the inverse of one that the VCTP trimmed.", named(in)).
			At(in.Key, b.head.Key).Try("give it a then slot, under the opposite compare and the VCTP's mask.")
	case m.first == nil:
		return rule.Fails("%s has a mask from before the loop, so it may run in the lanes past the end.", named(in)).
			At(in.Key, b.head.Key).Try(hint)
	default:
		return rule.Fails("%s may run in the lanes past the end. Its mask comes from %s, and the VCTP has no part in it.",
			named(in), named(m.first)).
			At(in.Key, m.first.Key).Try(hint)
	}
}
