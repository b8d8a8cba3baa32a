package combine

import (
	"cmp"
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
)

var freezeShare = &rule.Rule{
	ID:        "dag.freeze-share",
	Models:    "DAGCombiner::visitFREEZE",
	Summary:   "Makes the other users of a frozen value read the freeze too.",
	Candidate: "every freeze",
	Effect: "The freeze becomes its operand's only user, and users that become equal are merged. " +
		"The freeze is not queued again, so it is often pushed only in a later phase.",
	Guards: []*rule.Guard{operandNotUndef, operandShared},

	SubjectIsFree: true,
}

var (
	operandNotUndef = &rule.Guard{ID: "operand-not-undef", Kind: rule.Profitability,
		Needs:     "The operand is not the undef or poison node.",
		Why:       "Unrelated users share that node, and each would lose the freedom to pick its own value.",
		Otherwise: "{} freezes the undef or poison node, which unrelated users share."}
	operandShared = &rule.Guard{ID: "operand-shared", Kind: rule.Profitability,
		Needs:     "The operand has a use besides the freeze.",
		Why:       "There would be no user to redirect.",
		Otherwise: "Nothing but {} uses the value that it freezes."}
)

func (c *combiner) shareFreeze(try *rule.Attempt, freeze *dag.Node) {
	x := freeze.Operands[0]
	if !try.Relevant(operandNotUndef, !x.IsUndef()) {
		return
	}
	if x.UseCount() == 1 && !try.Relevant(operandShared, false) {
		return
	}
	others := usersBesides(x.Uses(), freeze)
	try.Require(operandShared, rule.Holds("%s is also used by %s.", x, describe(others)).At(linesOf(others)...))
	effect := fmt.Sprintf("Every other user of %s now reads the freeze %s, which is left as its only user.", x, freeze)
	c.applyIfCertain(try, cmp.Or(c.whyFreezeUnknown(freeze), c.whySharingUnknown(x, others)), effect, func() {
		c.graph.Replace(x, freeze.Value())
		c.deleteOrphans()
		try.Note(whenPushedNext(c.graph.Phase))
	})
}

func whenPushedNext(phase dag.Phase) string {
	if phase >= dag.Legal {
		return "This is the combiner's last run, so the freeze is pushed only if another rewrite queues it again."
	}
	return "LLVM does not queue the freeze again. Unless another rewrite does, it can be pushed only in the combiner's next run."
}
