package combine

import (
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// support makes the few other combines that decide what the rules get to see.
// They have no guards of their own, and are recorded as events.
func (c *combiner) support(n *dag.Node) {
	switch n.Op {
	case "brcond":
		c.unfreezeBranch(n)
	case "uaddo", "saddo", "usubo", "ssubo":
		c.dropOverflow(n)
	case dag.Load:
		_ = c.chainsMatter && (c.dropDeadLoad(n) || c.rechain(n))
	case dag.Store:
		_ = c.chainsMatter && (c.rechain(n) || c.retypeCopy(n))
	case dag.TokenFactor:
		if c.chainsMatter {
			c.tidyTokenFactor(n)
		}
	}
}

func (c *combiner) event(n *dag.Node, routine bool, format string, args ...any) {
	c.recorder.Event(subject(n), trace.Applied, fmt.Sprintf(format, args...)).Routine = routine
}

// like makes a node that differs from n in some operands.
func (c *combiner) like(n *dag.Node, change func(*dag.Shape)) dag.Value {
	shape := n.Shape
	shape.Operands = slices.Clone(shape.Operands)
	change(&shape)
	c.standAt(n)
	c.graph.Cursor.Value = n.Source.Value
	return c.graph.Get(shape)
}

func (c *combiner) unfreezeBranch(branch *dag.Node) {
	if len(branch.Operands) < 2 {
		return
	}
	frozen := branch.Operands[1]
	if frozen.Op() != dag.Freeze || frozen.UseCount() > 1 || frozen.Node.Guess != "" {
		return
	}
	c.replace(branch, c.like(branch, func(s *dag.Shape) { s.Operands[1] = frozen.Operand(0) }))
	c.event(frozen.Node, false, "The branch %s is the only user of the freeze %s, and drops it: a machine branch goes one way or the other on any value.", branch, frozen)
}

// losesOverflow holds for a checked sum or difference whose overflow bit nothing reads.
func losesOverflow(n *dag.Node) bool {
	return slices.Contains([]dag.Op{"uaddo", "saddo", "usubo", "ssubo"}, n.Op) &&
		len(n.Types) == 2 && len(n.Operands) == 2 && dag.Value{Node: n, Result: 1}.UseCount() == 0
}

func (c *combiner) dropOverflow(n *dag.Node) {
	if !losesOverflow(n) {
		return
	}
	frozen := slices.ContainsFunc(usersBesides(n.Uses(), nil), IsCandidate)
	unchecked := c.like(n, func(s *dag.Shape) { s.Op, s.Types = n.Op[1:len(n.Op)-1], n.Types[:1] })
	c.replace(n, unchecked)
	c.event(n, !frozen, "Nothing reads the overflow bit of %s, so it becomes the plain %s %s.", n, unchecked.Op(), unchecked.Spelling())
}

func (c *combiner) dropDeadLoad(load *dag.Node) bool {
	if load.Value().UseCount() > 0 || !load.Memory.Plain() {
		return false
	}
	ofSlot := isSlotAccess(load)
	c.graph.Replace(load.OutChain(), load.Operands[0])
	c.work.pushUsers(load.Operands[0].Node)
	c.sweep()
	c.event(load, !ofSlot, "Nothing uses the value of %s, so it is deleted.", described{load})
	return true
}

// retypeCopy is x86's way of copying 256 bits at once.
func (c *combiner) retypeCopy(store *dag.Node) bool {
	const vector dag.Type = "v4i64"
	image := store.Operands[1]
	if c.graph.Target == nil || !c.graph.Target.Has("avx") || store.Memory.Type != x86Image || store.Memory.Indexed ||
		image.Op() != dag.Load || image.Node.Memory.Type != x86Image || image.UseCount() > 1 || image.Node.Memory.Indexed {
		return false
	}
	retyped := func(n *dag.Node) *dag.Memory {
		memory := *n.Memory
		memory.Type = vector
		return &memory
	}
	old, ofSlot := image.Node, isSlotAccess(image.Node)
	load := c.like(old, func(s *dag.Shape) { s.Types, s.Memory = []dag.Type{vector, dag.Chain}, retyped(old) })
	c.replace(store, c.like(store, func(s *dag.Shape) { s.Operands[1], s.Memory = load, retyped(store) }))
	c.graph.Replace(old.OutChain(), load.Node.OutChain())
	c.work.push(load.Node)
	c.sweep()
	c.event(store, !ofSlot, "With AVX, x86 copies 256 bits as one vector: %s and %s become %s.", described{old}, described{store}, vector)
	return true
}
