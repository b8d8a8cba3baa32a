package mveloop

import (
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/vectorize"
)

var kept = &rule.Rule{
	ID:        "gate.kept",
	Summary:   "arm-mve-vpt-opts leaves the hardware loop standing, now that every call is in sight.",
	Candidate: "every loop that hardware-loops took",
	Effect:    "None: it reports whether the loop's end is still a pseudo-instruction after that pass.",
	Guards:    []*rule.Guard{isHardwareLoop, noLateCall},
}

var noLateCall = &rule.Guard{ID: "no-late-call", Kind: rule.Profitability,
	Needs: "Instruction selection has put no call into the loop.",
	Why:   "hardware-loops only guesses which operations become calls, and a call takes LR."}

func (l *loop) isKept() bool {
	return countsInHardware(l.selected) && (l.in.afterVPT == nil || l.in.afterVPT.findOwn(l.selected, isPseudoEnd) != nil)
}

func (l *loop) explainKept(try *rule.Attempt) {
	if !countsInHardware(l.selected) {
		try.Lacks(isHardwareLoop)
		return
	}
	if l.isKept() {
		try.Observe(rule.Accepted, "The loop is still a hardware loop in machine code.")
	}
	try.Presume(isHardwareLoop, noLateCall)
	call := l.in.beforeVPT.find(l.selected, isCall)
	if call == nil {
		return
	}
	callee := "a function"
	if symbol := operand(call, "&", "@"); symbol != "" {
		callee = strings.Trim(symbol[1:], `"`)
	}
	try.Need(noLateCall, rule.Fails("The code %s turns out to call %s, which overwrites LR.", vectorize.At(call.Origin, l.selected.Header), callee).
		Try("if the values fit, use a type that the core has an instruction for; or, "+vectorize.MoveOut))
}
