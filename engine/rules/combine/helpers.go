package combine

import (
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// runHelperCombines makes the few other combines that decide what the rules get to see.
// They have no guards of their own, and are recorded as events.
func (c *combiner) runHelperCombines(n *dag.Node) {
	switch {
	case n.Op == "brcond":
		c.unfreezeBranch(n)
	case losesOverflow(n):
		c.dropOverflow(n)
	case !c.chainsMatter:
	case n.Op == dag.TokenFactor:
		c.simplifyTokenFactor(n)
	case n.Op == dag.Load && n.Value().UseCount() == 0 && n.Memory.Plain():
		c.dropDeadLoad(n)
	case n.Op == dag.Load, n.Op == dag.Store:
		if !c.rechain(n) && c.copiesAsVector(n) {
			c.retypeCopy(n)
		}
	}
}

func (c *combiner) event(n *dag.Node, routine bool, format string, args ...any) {
	c.recorder.Event(subject(n), trace.Applied, fmt.Sprintf(format, args...)).Routine = routine
}

// cloneWith makes a node that differs from n in some operands.
func (c *combiner) cloneWith(n *dag.Node, change func(*dag.Shape)) dag.Value {
	shape := n.Shape
	shape.Operands = slices.Clone(shape.Operands)
	change(&shape)
	c.setLocation(n)
	c.graph.NextLocation.Value = n.Location.Value
	return c.graph.Get(shape)
}

func (c *combiner) unfreezeBranch(branch *dag.Node) {
	if len(branch.Operands) < 2 {
		return
	}
	frozen := branch.Operands[1]
	if frozen.Op() != dag.Freeze || frozen.UseCount() > 1 || frozen.Node.UnknownReason != "" {
		return
	}
	c.replace(branch, c.cloneWith(branch, func(s *dag.Shape) { s.Operands[1] = frozen.Operand(0) }))
	c.event(frozen.Node, false, "The branch %s is the only user of the freeze %s, and drops it: a machine branch goes one way or the other on any value.", branch, frozen)
}

// losesOverflow holds for a checked sum or difference whose overflow bit nothing reads.
func losesOverflow(n *dag.Node) bool {
	return slices.Contains([]dag.Op{"uaddo", "saddo", "usubo", "ssubo"}, n.Op) &&
		len(n.Types) == 2 && len(n.Operands) == 2 && dag.Value{Node: n, Result: 1}.UseCount() == 0
}

func (c *combiner) dropOverflow(n *dag.Node) {
	frozen := slices.ContainsFunc(usersBesides(n.Uses(), nil), IsCandidate)
	unchecked := c.cloneWith(n, func(s *dag.Shape) {
		s.Op = n.Op[1 : len(n.Op)-1]
		s.Types = n.Types[:1]
	})
	c.replace(n, unchecked)
	c.event(n, !frozen, "Nothing reads the overflow bit of %s, so it becomes the plain %s %s.", n, unchecked.Op(), unchecked.Spelling())
}

func (c *combiner) dropDeadLoad(load *dag.Node) {
	ofSlot := isSlotAccess(load)
	c.graph.Replace(load.OutChain(), load.Operands[0])
	c.work.pushUsers(load.Operands[0].Node)
	c.deleteOrphans()
	c.event(load, !ofSlot, "Nothing uses the value of %s, so it is deleted.", described{load})
}

// copiesAsVector holds for a store of 256 bits that come straight from a load, on x86 with AVX.
func (c *combiner) copiesAsVector(n *dag.Node) bool {
	whole := func(n *dag.Node, op dag.Op) bool {
		return n.Op == op && n.Memory.Type == x86Environment && !n.Memory.Indexed
	}
	return c.graph.Target != nil && c.graph.Target.Has("avx") &&
		whole(n, dag.Store) && whole(n.Operands[1].Node, dag.Load) && n.Operands[1].UseCount() == 1
}

func (c *combiner) retypeCopy(store *dag.Node) {
	retyped := func(n *dag.Node) *dag.Memory {
		memory := *n.Memory
		memory.Type = x86EnvironmentAsVector
		return &memory
	}
	old := store.Operands[1].Node
	ofSlot := isSlotAccess(old)
	load := c.cloneWith(old, func(s *dag.Shape) {
		s.Memory = retyped(old)
		s.Types = []dag.Type{x86EnvironmentAsVector, dag.Chain}
	})
	c.replace(store, c.cloneWith(store, func(s *dag.Shape) {
		s.Memory = retyped(store)
		s.Operands[1] = load
	}))
	c.graph.Replace(old.OutChain(), load.Node.OutChain())
	c.work.push(load.Node)
	c.deleteOrphans()
	c.event(store, !ofSlot, "With AVX, x86 copies 256 bits as one vector: %s and %s become %s.",
		described{old}, described{store}, x86EnvironmentAsVector)
}
