package mveloop

import (
	"fmt"
	"strconv"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/snapshot"
)

// checkStrides goes by LLVM's own analysis of the addresses. Some have a stride only if the vectoriser
// checks at run time that they do not wrap; whether it does is not known, so they are blamed last.
func (l *loop) checkStrides(try *rule.Attempt) {
	accesses, described := l.Scalar.Accesses()
	if !described {
		try.Need(plainStrides, rule.CannotTell("Without the probe the model cannot tell why %s refused the loop. It may be a stride, a pragma or a count that leaves no tail.",
			vectorize.Vectoriser))
		return
	}
	for i, access := range l.Scalar.Facts.Accesses {
		if !access.Provisional {
			try.Need(plainStrides, l.strideFinding(accesses[i], access))
		}
	}
	for i, access := range l.Scalar.Facts.Accesses {
		if access.Provisional && try.Unexplained() {
			try.Need(plainStrides, l.strideFinding(accesses[i], access))
		}
	}
}

func (l *loop) strideFinding(in *ir.Instr, access snapshot.Access) rule.Finding {
	const gatherSwitch = "enable-arm-maskedgatscat"
	blame := func(predicate, alternative string) rule.Finding {
		return l.Scalar.Blame(in, "%s", predicate).Try("%s", overrule(l.Scalar, alternative))
	}
	interleaving := 2
	if factor, given := l.Subtarget.Flag("mve-max-interleave-factor"); given {
		interleaving, _ = strconv.Atoi(factor)
	}
	_, gathersSet := l.Subtarget.Flag(gatherSwitch)
	switch {
	case access.Stride == 1 && access.Even:
	case access.Stride == -1:
		return blame("walks backwards, and a reversal would move the tail to other lanes.", "if the order of the iterations does not matter, walk forwards")
	case (access.Stride == 2 || access.Stride == 4) && access.Stride <= interleaving:
		return blame(fmt.Sprintf("moves by %d elements, and the VLD%[1]d or VST%[1]d for that takes no mask.", access.Stride), "keep the interleaved parts in arrays of their own")
	case !access.Even && access.Fixed:
		return blame("stays at one address, and LLVM wants every address to move by a fixed step.", "if no other access has that address, use a local variable in the loop")
	case !access.Even:
		return blame("has an address that does not move by a fixed step.", "")
	case gathersSet && !l.Subtarget.Switched(gatherSwitch):
		return l.Scalar.Blame(in, "needs a gather or scatter, which -%s turns off.", gatherSwitch).Try("leave the switch out.")
	}
	return rule.Holds("%s", plainStrides.Needs)
}
