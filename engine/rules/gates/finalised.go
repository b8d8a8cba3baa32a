package gates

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

func (c *course) finalised() passage {
	if !c.isKept() {
		return barred(isKept)
	}
	form := c.formOf(c.final)
	switch {
	case form == tailPredicated:
		return through(opened, "The loop ends in LETP.")
	case form == hardwareLoop && c.final.vctp() == nil:
		return barred(hasVCTP)
	}
	p := passage{state: shut}
	p.presume(isKept)
	if c.final.vctp() != nil {
		p.presume(hasVCTP)
	}
	// The model's first decision is whether to keep the loop, and its second whether to predicate it.
	decisions, refusing := c.finaliserDecisions(), 0
	if form == hardwareLoop {
		refusing = 1
	}
	if !slices.ContainsFunc(c.earlier, func(s trace.Step) bool { return s.Pass == lol.Name }) {
		p.notes = []string{"The reason comes from the steps of " + lol.Name + ", which --pass leaves out."}
	}
	if slices.IndexFunc(decisions, func(s trace.Step) bool { return s.Verdict != trace.Applied }) != refusing ||
		decisions[refusing].Verdict != trace.Rejected {
		return p
	}
	detail := decisions[refusing].Explain()
	for _, check := range detail.Checks {
		check.Lines, check.Path = nil, withoutKeys(check.Path)
		p.check(check.Guard, check.Finding)
	}
	p.notes = detail.Notes
	return p
}

// finaliserDecisions finds what the model of the last pass has decided on the loop, earlier in the trace.
func (c *course) finaliserDecisions() (decisions []trace.Step) {
	end := c.forFinaliser.findOwn(c.final, isPseudoEnd)
	if end == nil {
		return nil
	}
	subject := "loop " + operand(end, "%bb.")
	for _, step := range c.earlier {
		if step.Pass == lol.Name && step.Kind == trace.Decision && step.Subject == subject && len(decisions) < 2 {
			decisions = append(decisions, step)
		}
	}
	return decisions
}

// withoutKeys copies a path whose lines are those of another listing.
func withoutKeys(path []trace.Node) (copied []trace.Node) {
	for _, node := range path {
		copied = append(copied, trace.Node{Text: node.Text, Children: withoutKeys(node.Children)})
	}
	return copied
}
