package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/trace"
)

// whyNotCandidate says why the rules that come closest do not look at an instruction.
func whyNotCandidate(program rule.Program, line trace.Key) []rule.Miss {
	fn := program.(*mir.Function)
	in := instr{fn.Find(line)}
	switch {
	case vector.WhySkipped(fn) != "":
		return []rule.Miss{{Reason: vector.WhySkipped(fn)}}
	case in.Instr == nil:
		return nil
	case in.whyUnmodelled() != "":
		return []rule.Miss{{Reason: in.whyUnmodelled()}}
	case in.vector() == nil:
		return []rule.Miss{{Reason: fmt.Sprintf("%s is no vector instruction with a VL, and the pass starts only from those.", in.Opcode)}}
	}
	var misses []rule.Miss
	miss := func(when bool, p peephole, format string, args ...any) {
		if when && !p.looksAt(in) {
			misses = append(misses, rule.Miss{Rule: p.Rule, Reason: fmt.Sprintf(format, args...)})
		}
	}
	base := in.vector().Base
	if strings.Contains(base, "MERGE") && !in.isMerge() {
		misses = append(misses, rule.Miss{Rule: vmergeToMask.Rule, Near: true, Reason: fmt.Sprintf(
			"Only a vmerge.vvm is folded. The true value of a %s is a scalar, so there is no instruction to put the mask on.", in.mnemonic())})
	}
	if in.hasVL() && in.vl().IsImm(mir.VLMax) {
		misses = append(misses, rule.Miss{Rule: vlToVLMax.Rule, Reason: "Its VL is VLMAX already."})
	}
	miss(true, reduceVL, "It starts from a unit-stride store, a move, a merge or a reduction, and shortens what that reads. This is a %s.", in.mnemonic())
	miss(in.vector().Mask < 0, unmask, "It has no mask.")
	miss(in.vector().Mask >= 0 && !in.isMerge(), unmask, "It has no unmasked form.")
	miss(in.touchesMemory(), wholeRegister, "Only an unmasked unit-stride access to one register or more has a whole-register form.")
	miss(strings.HasPrefix(base, "VMV"), vmvFold, "Only a vmv.v.v is folded, and this is a %s.", in.mnemonic())
	return misses
}
