package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var revertDec = &rule.Rule{
	ID:        "lol.revert-dec",
	Models:    "ARMLowOverheadLoops::RevertLoopDec",
	Summary:   "Turns the decrement of a loop that is not kept into a subtraction.",
	Candidate: "the t2LoopDec of every loop that is refused, and any that no loop claims",
	Effect:    "It becomes t2SUBri, which sets the flags if lol.dec-sets-flags allows.",
}

// revertDec reports whether the subtraction sets the flags.
func (f *function) revertDec(dec *mir.Instr) bool {
	setsFlags := f.decSetsFlags(dec)
	flags := noReg
	if setsFlags {
		flags = def(f.cpsr)
	}
	reverted := f.rec.Try(revertDec, instrSubject(dec), func(try *rule.Attempt) {
		try.Apply(fmt.Sprintf("The decrement becomes a plain subtraction of %s from %s.", dec.Operands[2], dec.Operands[1]), func() {
			f.insertAbove(dec, "t2SUBri", dec.Operands[0], dec.Operands[1], dec.Operands[2], always, noReg, flags)
			f.erase(dec)
		})
	})
	return reverted && setsFlags
}
