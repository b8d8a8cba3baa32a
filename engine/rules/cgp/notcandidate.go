package cgp

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// lookalikes are the intrinsics that a reader might expect a rule to take, by the start of their names.
var lookalikes = []struct {
	rule     *rule.Rule
	prefixes []string
}{
	{zeroStrideLoad.Rule, []string{"vp.load", "vp.gather", "masked.load", "masked.gather", "riscv.vlse", "experimental.vp.strided.store"}},
	{widenMerge.Rule, []string{"vp.select", "riscv.vmerge"}},
	{reductionPhi.Rule, []string{"vector.reduce.", "riscv.vred", "riscv.vfred"}},
}

func whyNotCandidate(program rule.Program, line trace.Key) []rule.Miss {
	function := program.(*ir.Function)
	in := function.Find(line)
	switch {
	case in == nil:
		return nil
	case ir.Has(function.Attributes, "optnone"):
		return []rule.Miss{{Reason: optnone}}
	}
	if p := ruleFor(in); p != nil {
		if !p.Next {
			return nil
		}
		return []rule.Miss{{Rule: p.Rule, Reason: fmt.Sprintf(
			rule.Release+" has no rule for %s. A later release looks at %s; --with next shows what it decides.", in.Title(), p.Candidate)}}
	}
	misses := decidedAtUsers(in)
	if r := closestRule(in); r != nil {
		misses = append(misses, rule.Miss{Rule: r,
			Reason: fmt.Sprintf("The rule looks at %s, and %s is %s.", r.Candidate, mention(in), describe(in))})
	}
	if misses == nil {
		return []rule.Miss{{Reason: fmt.Sprintf(
			"The pass looks only at and, strided loads, vp.merge and reductions, and %s is %s.", mention(in), describe(in))}}
	}
	return misses
}

// decidedAtUsers points from a part of a pattern to the instruction at which the pattern is judged.
func decidedAtUsers(in *ir.Instr) (misses []rule.Miss) {
	for use := range in.Uses() {
		p := ruleFor(use.User)
		if p == nil || p.Next || slices.ContainsFunc(misses, func(m rule.Miss) bool { return m.Rule == p.Rule }) {
			continue
		}
		misses = append(misses, rule.Miss{Rule: p.Rule, Reason: fmt.Sprintf(
			"%s is no candidate itself. The decision is made at %s, which reads it.", in, mention(use.User))})
	}
	return misses
}

func closestRule(in *ir.Instr) *rule.Rule {
	switch {
	case (in.Op == ir.Or || in.Op == ir.Xor) && in.Ty.IsInt(64):
		return andMask.Rule
	case in.Op == ir.Select && in.Ty.IsVector():
		return widenMerge.Rule
	case in.Op == ir.Freeze && in.Ty.IsVector():
		return widenFrozenMerge.Rule
	}
	for _, alike := range lookalikes {
		if slices.ContainsFunc(alike.prefixes, func(prefix string) bool { return strings.HasPrefix(in.Intrinsic(), prefix) }) {
			return alike.rule
		}
	}
	return nil
}
