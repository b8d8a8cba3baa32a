package gates

import (
	"strings"

	"foldstep/engine/rule"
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

func (c *course) isKept() bool {
	return c.final.countsInHardware() && (c.FromVPTOptimiser == nil || c.fromVPT.findOwn(c.final, isPseudoEnd) != nil)
}

func (c *course) kept() passage {
	if !c.final.countsInHardware() {
		return barred(isHardwareLoop)
	}
	p := passage{state: shut}
	if c.isKept() {
		p = through(opened, "The loop is still a hardware loop in machine code.")
	}
	p.presume(isHardwareLoop, noLateCall)
	if call := c.forVPT.find(c.final, isCall); call != nil {
		callee := "a function"
		if symbol := operand(call, "&", "@"); symbol != "" {
			callee = strings.Trim(symbol[1:], `"`)
		}
		p.check(noLateCall, rule.Fails("The code %s turns out to call %s, which overwrites LR.", at(call.Origin, c.final.header), callee).
			Try("move that operation out of the loop, or use one that the core has an instruction for."))
	}
	return p
}
