package combine

import (
	"cmp"
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

const howToSeeTheRealGraph = "For the real graph, run foldstep with " + rule.Release + " installed, or open the output of llc -debug-only=isel."

// uncertainty records where LLVM, with its hundreds of other combines, may have changed the graph
// in a way that the model has not. Each why…Unknown function returns such a reason as a clause,
// or the empty string if there is none.
type uncertainty struct {
	undecided    map[*dag.Node]bool      // it may be gone by now, so it is not visited again
	usesUnknown  map[*dag.Node]*dag.Node // a value, and the undecided freeze that may have changed its uses
	orderUnknown map[dag.Value]string    // by a slot: about the place in the chain of the store that copies it
}

// applyIfCertain applies a rewrite. If there is an unknownReason and the model built the graph, the verdict
// is unknown instead. On a graph that LLVM built the verdict stands, and the reason becomes a note.
func (c *combiner) applyIfCertain(try *rule.Attempt, unknownReason, effect string, rewrite func()) {
	switch {
	case unknownReason == "" || !c.wholeRun:
	case !c.graph.BuiltByModel:
		try.Note("This is the verdict on the graph as it stands. In a real run, " + unknownReason + ".")
	case try.Unopposed():
		try.GiveUp("Every guard holds on the graph that foldstep built, but " + unknownReason + ".")
	default:
		try.GiveUp("A guard fails on the graph that foldstep built, but " + unknownReason + ".")
	}
	try.Apply(effect, rewrite)
}

func (c *combiner) whyFreezeUnknown(freeze *dag.Node) string {
	if freeze.UnknownReason != "" {
		return freeze.UnknownReason
	}
	x := freeze.Operands[0].Node
	for _, v := range nearOperand(freeze) {
		if other := c.usesUnknown[v.Node]; other != nil && other != freeze {
			return fmt.Sprintf("it depends on what LLVM does with the freeze %s", other)
		}
	}
	if c.work.visited[x] && mayBeRewritten(x) {
		return fmt.Sprintf("LLVM visits %s first, and may rewrite it by a combine that is not modelled", described{x})
	}
	if user := c.userThatMayBypass(freeze); user != nil {
		return fmt.Sprintf("LLVM visits %s first, which may remove the freeze by a combine that is not modelled", described{user})
	}
	return ""
}

// nearOperand lists the values that a visit of the freeze looks at or redirects.
func nearOperand(freeze *dag.Node) []dag.Value {
	x := freeze.Operands[0]
	if x.Node.Memory != nil || x.Op() == dag.CopyFromReg {
		return []dag.Value{x}
	}
	return append([]dag.Value{x}, x.Node.Operands...)
}

// userThatMayBypass finds a user that LLVM has visited and that may have got rid of the
// freeze. It is nil if there is none, or if some other user is sure to keep the freeze.
func (c *combiner) userThatMayBypass(freeze *dag.Node) (found *dag.Node) {
	for use := range freeze.Uses() {
		if !c.work.visited[use.User] || !mayBypass(use.User, freeze) {
			return nil
		}
		found = use.User
	}
	return found
}

// stopsFollowing gives up on a freeze that dag.freeze-push made, if its next step is uncertain.
// The push that made it keeps its verdict.
func (c *combiner) stopsFollowing(freeze *dag.Node) bool {
	if !c.madeByRule[freeze] || !c.graph.BuiltByModel {
		return false
	}
	unknownReason := c.whyFreezeUnknown(freeze)
	if unknownReason == "" && c.poison.Status(freeze.Operands[0]) == trace.CannotTell {
		unknownReason = fmt.Sprintf("LLVM's graph may differ below %s", freeze.Operands[0])
	}
	if unknownReason != "" {
		c.markUsesUnknown(freeze)
		c.undecided[freeze] = true
		reason := fmt.Sprintf("foldstep follows the freeze no further than %s, since %s.", freeze.Operands[0], unknownReason)
		c.recorder.Event(subject(freeze), trace.Unknown, reason).Detail.Notes = []string{howToSeeTheRealGraph}
	}
	return unknownReason != ""
}

// markUsesUnknown notes the values whose users an undecided freeze may have redirected.
func (c *combiner) markUsesUnknown(freeze *dag.Node) {
	for _, v := range nearOperand(freeze) {
		if !v.Node.Inline() && c.poison.Status(v) != trace.Holds {
			c.usesUnknown[v.Node] = freeze
		}
	}
}

// whySharingUnknown is about the other users of a frozen value, of which one must last until the visit.
func (c *combiner) whySharingUnknown(x dag.Value, others []*dag.Node) string {
	if len(others) == 0 || slices.ContainsFunc(others, func(user *dag.Node) bool { return c.keepsUsing(user, x) }) {
		return ""
	}
	return fmt.Sprintf("LLVM may first rewrite %s so that only the freeze uses %s", describe(others), x)
}

// notePossibleRevisit follows a refusal that may not be LLVM's last word: when a node is replaced, its users are visited again.
func (c *combiner) notePossibleRevisit(freeze *dag.Node) {
	x := freeze.Operands[0].Node
	if !c.wholeRun || losesOverflow(x) || !mayBeRewritten(x) {
		return
	}
	reason := fmt.Sprintf("LLVM visits %s later, and may rewrite it by a combine that is not modelled. It would then try the freeze again.", described{x})
	if !c.graph.BuiltByModel {
		detail := c.lastStep().Detail
		detail.Notes = append(detail.Notes, reason)
		return
	}
	if !c.madeByRule[freeze] {
		c.try(freezePush, freeze, func(try *rule.Attempt, _ *dag.Node) { try.GiveUp(reason) })
	}
	c.markUsesUnknown(freeze)
}

// noteUnknownOrder records why LLVM may have moved an access along the chain, if a fold depends on it.
func (c *combiner) noteUnknownOrder(access *dag.Node, format string, args ...any) {
	if storesEnvironment(access) {
		c.orderUnknown[access.Operands[1].Node.Address()] = fmt.Sprintf(format, args...)
	}
}

func (c *combiner) whyFPEnvUnknown(env *dag.Node) string {
	if c.graph.Target == nil && env.Op == dag.GetFPEnv && env.Memory.Type == x86Environment && !c.madeByRule[env] {
		return "a target with AVX retypes the copy first and stops the fold; -mtriple and -mattr say which target this is"
	}
	return cmp.Or(env.UnknownReason, c.orderUnknown[env.Address()])
}

// whyLoadUnknown is about the users of a loaded image, which may fold the load into themselves.
func (c *combiner) whyLoadUnknown(load *dag.Node) string {
	if load == nil {
		return ""
	}
	if load.UnknownReason != "" {
		return load.UnknownReason
	}
	for use := range load.Value().Uses() {
		if user := use.User; c.work.visited[user] && !ignoresContents(user) &&
			(changesWidth(user.Op) || !c.keepsUsing(user, load.Value())) {
			return fmt.Sprintf("LLVM visits %s first, which may change the load %s by a combine that is not modelled",
				described{user}, load)
		}
	}
	return ""
}

// whyStoreUnknown is about an image that is no load but may become one, and
// about a load above the store that may be out of the way by then.
func (c *combiner) whyStoreUnknown(store *dag.Node) string {
	if store == nil {
		return ""
	}
	switch environment, above := store.Operands[1].Node, store.Operands[0].Node; {
	case above.Op == dag.Load && above.Memory.Volatile && environment.Op == dag.Load && alias(above, environment) == noAlias:
		return c.whyLoadUnknown(above)
	case environment.UnknownReason != "" && environment.Op != dag.CopyFromReg:
		return environment.UnknownReason
	case environment.Op != dag.Load && mayBeRewritten(environment):
		return fmt.Sprintf("LLVM may rewrite %s by a combine that is not modelled", described{environment})
	}
	return ""
}
