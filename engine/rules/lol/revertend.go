package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var revertEnd = &rule.Rule{
	ID:        "lol.revert-end",
	Models:    "ARMLowOverheadLoops::RevertLoopEnd and RevertLoopEndDec",
	Summary:   "Turns the end of a loop that is not kept into a conditional branch.",
	Candidate: "the end of every loop that is refused, and any that no loop claims",
	Effect:    "It becomes a branch if not equal, after a subtraction or a compare unless the decrement has set the flags.",
}

const shortBranchReach = 254 // bytes, for tBcc

func (f *function) revertEnd(end *mir.Instr, flagsSet bool) {
	decrements := roleOf(end) == endDecRole
	test := "a compare with zero and "
	switch {
	case decrements:
		test = "a subtraction of 1 and "
	case flagsSet:
		test = ""
	}
	f.rec.Try(revertEnd, instrSubject(end), func(try *rule.Attempt) {
		try.Apply(fmt.Sprintf("The end becomes %sa branch to %s while %s is not zero.", test, destination(end), counter(end)), func() {
			if decrements {
				f.insertAbove(end, "t2SUBri", def(f.lr), counter(end), mir.Imm(1), always, noReg, def(f.cpsr))
			}
			opcode := f.branchOpcode(end) // LLVM measures with the subtraction in place, but not the compare
			if !decrements && !flagsSet {
				f.insertAbove(end, "t2CMPri", counter(end), mir.Imm(0), always, noReg)
			}
			f.replaceByBranch(end, opcode, mir.CondNE)
		})
	})
}

// branchOpcode is the shortest conditional branch that reaches as far as a pseudo-instruction does.
func (f *function) branchOpcode(pseudo *mir.Instr) string {
	if f.distance(pseudo, destination(pseudo).Block) <= shortBranchReach {
		return "tBcc"
	}
	return "t2Bcc"
}

func (f *function) replaceByBranch(pseudo *mir.Instr, opcode string, code int64) {
	f.insertAbove(pseudo, opcode, destination(pseudo), condition(code), mir.Use(f.cpsr, 0))
	f.erase(pseudo)
}
