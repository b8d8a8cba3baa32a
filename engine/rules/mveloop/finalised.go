package mveloop

import (
	"slices"

	"foldstep/engine/rule"
	"foldstep/engine/rules/lol"
	"foldstep/engine/trace"
)

var finalised = &rule.Rule{
	ID:        "gate.finalised",
	Summary:   "arm-low-overhead-loops ends the loop in LETP. If it does not, the failing guards are those of lol.hardware-loop or lol.tail-predicate.",
	Candidate: "every loop that arm-mve-vpt-opts kept",
	Effect:    "None: it reports how the loop ends in the final code.",
	Guards:    []*rule.Guard{isKept, hasVCTP},
}

var (
	isKept = &rule.Guard{ID: "is-kept", Kind: rule.Limitation,
		Needs: "The loop arrives as a hardware loop.", Why: "The last pass finishes hardware loops, and begins none.", Otherwise: "The loop does not arrive as a hardware loop."}
	hasVCTP = &rule.Guard{ID: "arrives-masked", Kind: rule.Limitation,
		Needs: "The loop has been given a VCTP.", Why: "Without one it can end in LE at best.", Otherwise: "The loop has no VCTP, and ends in LE."}
)

func (l *loop) explainFinalised(try *rule.Attempt) {
	form := l.in.formOf(l.selected)
	switch {
	case !l.isKept():
		try.Lacks(isKept)
		return
	case form == tailPredicated:
		try.Observe(rule.Accepted, "The loop ends in LETP.")
		return
	case form == hardwareLoop && vctpOf(l.selected) == nil:
		try.Lacks(hasVCTP)
		return
	}
	try.Presume(isKept)
	if vctpOf(l.selected) != nil {
		try.Presume(hasVCTP)
	}
	if !slices.ContainsFunc(l.in.earlier, func(s trace.Step) bool { return s.Pass == lol.Name }) {
		try.Note("The reason comes from the steps of " + lol.Name + ", which --pass leaves out.")
	}
	refusal := l.finaliserRefusal(form)
	if refusal == nil {
		return
	}
	detail := refusal.Explain()
	for _, check := range detail.Checks {
		check.Lines, check.Path = nil, withoutKeys(check.Path)
		if !l.IsByHand() {
			check.Hint = l.hintForPlainC(check.Guard) // the pass's own hints are for intrinsics and machine code
		}
		try.Need(check.Guard, check.Finding)
	}
	for _, note := range detail.Notes {
		try.Note(note)
	}
}

// hintForPlainC is empty unless the guard has a remedy.
func (l *loop) hintForPlainC(g *rule.Guard) string {
	if len(g.Remedies) == 0 {
		return ""
	}
	return l.First().Advise(g.Remedies[0], "above the loop")
}

// finaliserRefusal finds the decision by which the model of the last pass, earlier in the trace, gives
// the loop the form that LLVM gave it. It is nil if the model came to another form.
func (l *loop) finaliserRefusal(form string) *trace.Step {
	end := l.in.beforeFinaliser.findOwn(l.selected, isPseudoEnd)
	if end == nil {
		return nil
	}
	// The model first decides whether to keep the loop, and then whether to predicate it.
	applied, wanted := 0, 0
	if form == hardwareLoop {
		wanted = 1
	}
	subject := "loop " + operand(end, "%bb.")
	for i := range l.in.earlier {
		step := &l.in.earlier[i]
		switch {
		case step.Pass != lol.Name || step.Kind != trace.Decision || step.Subject != subject:
		case step.Verdict == trace.Applied:
			applied++
		case step.Verdict == trace.Rejected && applied == wanted:
			return step
		default:
			return nil
		}
	}
	return nil
}

// withoutKeys copies a path whose lines are those of another listing.
func withoutKeys(path []trace.Node) (copied []trace.Node) {
	for _, node := range path {
		copied = append(copied, trace.Node{Text: node.Text, Children: withoutKeys(node.Children)})
	}
	return copied
}
