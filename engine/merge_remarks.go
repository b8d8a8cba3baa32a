package engine

import (
	"slices"

	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// remarksAreRoutine holds for the passes that remark on nearly every function.
func remarksAreRoutine(pass string) bool {
	return slices.Contains([]string{"gvn", "licm", "inline", "slp-vectorizer", "tailcallelim", "greedy", "always-inline"}, pass)
}

// addRemarks nests LLVM's remarks in the open pass, each once, and at the first line of code from its place.
func (m *merger) addRemarks(remarks []trace.Remark) {
	if len(remarks) == 0 || m.code == nil {
		return
	}
	firstLine := map[trace.Origin]trace.Key{}
	if !m.otherCodeShown {
		for _, line := range slices.Backward(m.code.Listing().Lines) {
			firstLine[line.Origin] = line.Key
		}
	}
	type shown struct {
		origin trace.Origin
		text   string
	}
	added := map[shown]bool{}
	for i := range remarks {
		remark := &remarks[i]
		if added[shown{remark.Origin, remark.Text}] {
			continue
		}
		added[shown{remark.Origin, remark.Text}] = true
		subject := rule.Subject{Name: "remark"}
		if remark.Origin.Line > 0 {
			subject = rule.Subject{Name: remark.Origin.Short(), At: firstLine[remark.Origin]}
		}
		step := m.recorder.Event(subject, remark.Verdict(), "LLVM remarks: "+remark.Text)
		step.Provenance = trace.LLVM
		step.Routine = remarksAreRoutine(m.pass)
		step.Detail.Remark = remark
	}
}
