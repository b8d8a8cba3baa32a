package combine

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var freezeDrop = &rule.Rule{
	ID:        "dag.freeze-drop",
	Models:    "DAGCombiner::visitFREEZE",
	Summary:   "Removes a freeze whose operand is neither undef nor poison.",
	Candidate: "every freeze",
	Effect: "The operand takes the place of the freeze. The same test is made when a freeze is built, " +
		"so the rule applies only where the graph has changed since.",
	Guards: []*rule.Guard{operandWellDefined},

	SubjectIsFree: true,
}

var operandWellDefined = &rule.Guard{ID: "operand-well-defined", Kind: rule.Correctness,
	Needs: "The operand is known to be neither undef nor poison.",
	Why:   "The users of the freeze would see poison where they were promised some fixed value."}

func (c *combiner) dropFreeze(try *rule.Attempt, freeze *dag.Node) {
	x := freeze.Operands[0]
	finding := c.poison.WellDefined(x)
	if !try.Require(operandWellDefined, finding) && finding.Status == trace.Fails {
		try.Routine()
		return
	}
	c.applyIfCertain(try, c.whyFreezeUnknown(freeze), fmt.Sprintf("The freeze has nothing to do, so its users read %s itself.", x), func() {
		c.replace(freeze, x)
	})
}
