package vectorize

import (
	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

var cost = &rule.Rule{
	ID:        "gate.cost",
	Summary:   "The loop's final code holds nothing that makes it much slower than its verdict suggests.",
	Candidate: "every loop that is left in the assembly",
	Effect:    "None: it reports what an iteration holds.",
	Guards:    []*rule.Guard{anyStride, noCalls, wholeVectors, noSpills},
}

var (
	anyStride = &rule.Guard{ID: "any-stride", Kind: rule.Profitability,
		Needs: "The vector loop does not depend on a variable stride being 1.",
		Why:   "With any other stride the scalar copy runs."}
	noCalls = &rule.Guard{ID: "no-calls", Kind: rule.Profitability,
		Needs: "A vector loop calls no function.",
		Why:   "A scalar function is called for each lane, and a call overwrites the vector registers."}
	wholeVectors = &rule.Guard{ID: "whole-vectors", Kind: rule.Profitability,
		Needs: "A vector loop does no operation lane by lane.",
		Why:   "That takes the scalar instruction for each lane, and moves to and from the vector besides."}
	noSpills = &rule.Guard{ID: "no-spills", Kind: rule.Profitability,
		Needs: "The loop's values stay in registers.",
		Why:   "A spill or reload goes to memory in every iteration."}
)

func (h *History) checkCost(try *rule.Attempt) {
	row := h.Row
	try.Need(anyStride, strideFinding(row))
	try.Need(noCalls, callsFinding(row))
	try.Need(wholeVectors, lanesFinding(row))
	try.Need(noSpills, h.spillsFinding())
	try.Apply(row.CostText(), nil)
	if !hasCostlyFault(row) {
		try.Routine()
	}
}

func strideFinding(row *loops.Loop) rule.Finding {
	for _, check := range row.Checks {
		if check.Kind == loops.Stride {
			return rule.Fails("The vector loop runs only if %s. Otherwise its scalar copy does all the work.", check).
				Try("if the stride is known, make it a constant; or lay the data out so that the loop walks neighbouring elements.")
		}
	}
	return rule.Holds("%s", anyStride.Needs)
}

func callsFinding(row *loops.Loop) rule.Finding {
	if !row.IsVector() || row.Cost.Calls == nil {
		return rule.Holds("%s", noCalls.Needs)
	}
	return rule.Fails("An iteration makes %s.", row.Cost.CallsText())
}

func lanesFinding(row *loops.Loop) rule.Finding {
	if row.Cost.LaneByLane == nil {
		return rule.Holds("%s", wholeVectors.Needs)
	}
	text := "An iteration does " + row.Cost.LaneByLaneText()
	if moves := row.Cost.LaneMoves; moves > 0 {
		text += ", with " + words.Count(moves, "move") + " to and from lanes"
	}
	return rule.Fails("%s.", text)
}

func (h *History) spillsFinding() rule.Finding {
	row := h.Row
	if row.Cost.Spills+row.Cost.Reloads == 0 {
		return rule.Holds("%s", noSpills.Needs)
	}
	finding := rule.Fails("%s", words.Join(" ", "An iteration has "+row.Cost.SpillsText()+".", row.PressureText(), h.hoistingText()))
	switch p := row.Pressure; {
	case p == nil || !p.Explains() || p.Callee != "":
	case p.FittingLMUL != "" && row.Verdict == loops.ByHand:
		return finding.Try("write the loop with %s types and intrinsics in place of %s; it then takes fewer elements at a time.", p.FittingLMUL, row.Width.LMUL)
	case row.Interleave > 1:
		return finding.Try("%s, so that the loop holds one vector of each value.", OneVectorAtATime)
	}
	return finding
}

// hoister is the pass that moves invariant code out of loops.
const hoister = "licm"

// hoistingText names the pass that lengthened the loop's values, if its remarks say that it hoisted from the loop's lines.
func (h *History) hoistingText() string {
	p := h.Row.Pressure
	if p == nil || !p.Explains() || !p.MostlyHoisted() {
		return ""
	}
	lines := map[trace.Origin]bool{}
	for in := range ir.InstrsOf(h.First().Blocks) {
		lines[in.Origin] = true
	}
	for _, r := range h.Set.Remarks[hoister] {
		if r.Name == "Hoisted" && lines[r.Origin] {
			return hoister + " does that without counting registers, and the allocator can redo only the cheapest of such work."
		}
	}
	return ""
}
