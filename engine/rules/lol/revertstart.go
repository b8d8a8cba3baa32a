package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var revertStart = &rule.Rule{
	ID:        "lol.revert-start",
	Models:    "ARMLowOverheadLoops::RevertWhile and RevertDo",
	Summary:   "Turns the start of a loop that is not kept into ordinary code.",
	Candidate: "the start of every loop that is refused, and any that no loop claims",
	Effect:    "A do start becomes a move. A while start becomes a subtraction of zero that sets the flags, and a branch if equal.",
}

func (f *function) revertStart(start *mir.Instr) {
	result, iterations := start.Operands[0], start.Operands[1]
	f.rec.Try(revertStart, instrSubject(start), func(try *rule.Attempt) {
		if !isWhileStart(start) {
			try.Apply(fmt.Sprintf("The start becomes a plain move of %s to %s.", iterations, result), func() {
				f.insertAbove(start, "tMOVr", result, iterations, always, noReg)
				f.erase(start)
			})
			return
		}
		try.Apply(fmt.Sprintf("The start becomes a move of %s to %s that sets the flags, and a branch to %s on zero.",
			iterations, result, destination(start)), func() {
			opcode := f.branchOpcode(start)
			f.insertAbove(start, "t2SUBri", result, iterations, mir.Imm(0), always, noReg, def(f.cpsr))
			f.replaceByBranch(start, opcode, mir.CondEQ)
		})
	})
}
