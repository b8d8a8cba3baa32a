package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var copyToVORR = &rule.Rule{
	ID:        "lol.copy-to-vorr",
	Models:    "ARMLowOverheadLoops::RevertNonLoops",
	Summary:   "Turns a vector copy whose tail lanes do not matter into the usual instruction.",
	Candidate: "every MQPRCopy that is left when all loops are done",
	Effect:    "The copy becomes a VORR of the source with itself.",
}

func (f *function) copyToVORR(in *mir.Instr) {
	to, from := in.Operands[0].Reg, in.Operands[1]
	f.rec.Try(copyToVORR, instrSubject(in), func(try *rule.Attempt) {
		try.Apply(fmt.Sprintf("One VORR copies %s to %s.", from, to), func() {
			f.insertAbove(in, "MVE_VORR", def(to), from, from, mir.Imm(mir.VPTNone), noReg, noReg, mir.Use(to, mir.Undef))
			f.erase(in)
		})
	})
}
