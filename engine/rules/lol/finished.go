package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// isFinishedEnd holds for the ends that only this pass makes.
func isFinishedEnd(in *mir.Instr) bool { return in.Opcode == "t2LEUpdate" || in.Opcode == "MVE_LETP" }

// noteEarlierRun finds out whether the input is this pass's own output, and says so.
func (f *function) noteEarlierRun() {
	if end := first(f.Instrs(), isFinishedEnd); end != nil {
		f.alreadyRun = true
		f.rec.Event(instrSubject(end), trace.Unknown, fmt.Sprintf("The pass has already run on this function, since it alone makes %s. "+
			"Its decisions cannot be read from its output. %s For a dump, use -print-before.", end.Opcode, stopBefore))
	}
}

// describeFinished sums up a loop on which the pass has nothing left to decide.
func (l *loop) describeFinished(summary *rule.Summary) {
	outcome, ending := "plain loop", "has no LE"
	summary.Verdict = trace.Unknown
	for _, block := range l.blocks {
		if end := first(block.Instrs(), isFinishedEnd); end != nil && l.loops.LoopOf(block) == l.natural {
			outcome, ending = "hardware loop", "ends in "+named(end)
			if end.Opcode == "MVE_LETP" {
				outcome = "tail-predicated"
			}
			if end.Opcode == "MVE_LETP" || !l.hasVectors {
				summary.Verdict = trace.Applied
			}
		}
	}
	summary.Reason = fmt.Sprintf("The pass has already run, and the loop %s. %s", ending, stopBefore)
	summary.Outcome = trace.Outcome{Result: outcome, Why: rule.Clause(summary.Reason)}
}

// mayBeOwnRevert reports whether the loop counts down in LR, as it would if the input were taken after this pass had reverted it.
func (l *loop) mayBeOwnRevert() bool {
	stepsLR := func(in *mir.Instr) bool { return in.Opcode == "t2SUBri" && in.Operands[0].Reg == l.lr }
	for _, block := range l.blocks {
		if !l.Generated && first(block.Instrs(), stepsLR) != nil {
			return true
		}
	}
	return false
}
