package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var copyToVMOVD = &rule.Rule{
	ID:        "lol.copy-to-vmovd",
	Models:    "ARMLowOverheadLoops::Expand",
	Summary:   "Copies a vector that leaves the loop with two floating-point moves, which tail predication does not touch.",
	Candidate: "every MQPRCopy in a loop that is kept, or on the way to one of its results",
	Effect:    "The copy becomes two VMOVD, one for each half.",
	Guards:    []*rule.Guard{copyReachesExit},
}

var copyReachesExit = &rule.Guard{ID: "copy-reaches-exit", Kind: rule.Correctness,
	Needs:     "The check of live-out lanes found that the copy's value leaves the loop.",
	Why:       "Only then do its tail lanes matter, which the single VORR that serves other copies would skip.",
	Otherwise: "The check of live-out lanes did not pass through this {}, so it is left to become a VORR."}

func (l *loop) copiesToVMOVD() {
	copies, leaving := setOf(l.exitCopies...), setOf(l.exitCopies...)
	copies.add(slices.DeleteFunc(slices.Clone(l.body), func(in *mir.Instr) bool { return roleOf(in) != vectorCopyRole })...)
	for _, in := range slices.DeleteFunc(copies.list, (*mir.Instr).MarkedDeleted) {
		l.rec.Try(copyToVMOVD, instrSubject(in), func(try *rule.Attempt) {
			if !try.Relevant(copyReachesExit, leaving.has[in]) {
				return
			}
			to, from := in.Operands[0].Reg, in.Operands[1].Reg
			try.Apply(fmt.Sprintf("All lanes of %s must reach %s, so two VMOVD copy it.", from, to), func() {
				for _, half := range []string{"dsub_0", "dsub_1"} {
					l.insertAbove(in, "VMOVD", def(l.part(to, half)), mir.Use(l.part(from, half), 0), always, noReg)
				}
				l.erase(in)
			})
		})
	}
}

func (f *function) part(r *mir.Register, index string) *mir.Register {
	return f.PhysicalRegister(f.Target.SubRegister(r.Physical, index))
}
