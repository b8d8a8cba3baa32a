package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
)

var dropBranch = &rule.Rule{
	ID:        "lol.drop-branch",
	Models:    "ARMLowOverheadLoops::Expand",
	Summary:   "Deletes a branch to the next block, which earlier passes could not reason about beside a loop pseudo-instruction.",
	Candidate: "an unconditional branch that ends the block of a new start or end",
	Effect:    "The branch goes, and control falls through.",
	Guards:    []*rule.Guard{branchToNext},
}

var branchToNext = &rule.Guard{ID: "branch-to-next", Kind: rule.Correctness,
	Needs:     "The branch goes to the next block in the layout.",
	Why:       "Falling through would lead somewhere else.",
	Otherwise: "This {} does not go to the next block, so it stays."}

func (f *function) dropBranch(block *mir.Block) {
	branch := block.Last
	if !jumps(branch) {
		return
	}
	to := branch.Operands[0].Block
	f.rec.Try(dropBranch, instrSubject(branch), func(try *rule.Attempt) {
		if try.Relevant(branchToNext, to.Index == block.Index+1) {
			try.Apply(fmt.Sprintf("%s comes next anyway, so the branch to it goes.", to), func() { f.erase(branch) })
		}
	})
}

// jumps reports whether the instruction is an unconditional branch to a block.
func jumps(in *mir.Instr) bool {
	return in.Is(target.Branch) && in.Is(target.Barrier) && !in.Is(target.IndirectBranch) &&
		len(in.Operands) > 0 && in.Operands[0].Kind == mir.Label
}
