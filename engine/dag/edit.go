package dag

import "slices"

// KeepFlags takes all other flags from a node.
func (g *Graph) KeepFlags(n *Node, flags Flags) {
	if n.Flags&^flags != 0 {
		n.Flags &= flags
		g.noteChanged(n)
	}
}

// Replace redirects every use of a value, except those by the replacement
// itself. Users that become equal are merged.
func (g *Graph) Replace(old, replacement Value) {
	if old == replacement {
		return
	}
	if g.Root == old {
		g.Root = replacement
	}
	for _, use := range slices.Collect(old.Uses()) {
		if user := use.User; user != replacement.Node && !user.deleted && use.Value() == old {
			g.redirect(user, old, replacement)
		}
	}
	g.noteOrphan(old.Node)
}

func (g *Graph) redirect(user *Node, old, replacement Value) {
	g.removeFromCSEMap(user)
	for i, operand := range user.Operands {
		if operand == old {
			user.unlink(i)
			user.Operands[i] = replacement
			user.link(i)
		}
	}
	g.noteChanged(user)
	equal := g.addToCSEMap(user)
	if equal == nil {
		return
	}
	g.KeepFlags(equal, user.Flags)
	for result := range user.Types {
		g.Replace(Value{user, result}, Value{equal, result})
	}
	g.Delete(user)
}

// Unused reports whether nothing keeps the node in the graph.
func (g *Graph) Unused(n *Node) bool {
	return !n.deleted && n.firstUse == nil && n != g.Root.Node && n.Op != EntryToken
}

// Delete removes a node if it is unused. It can still be printed afterwards.
func (g *Graph) Delete(n *Node) {
	if !g.Unused(n) {
		return
	}
	g.removeFromCSEMap(n)
	n.deleted = true
	g.noteDeleted(n)
	for i, operand := range n.Operands {
		n.unlink(i)
		g.noteOrphan(operand.Node)
	}
}

// DeleteUnused deletes a node if it is unused, and the operands that thereby lose their
// last use. It returns the operands that lost a use and live on.
func (g *Graph) DeleteUnused(n *Node) (survivors []*Node) {
	if !g.Unused(n) {
		return nil
	}
	for pending := []*Node{n}; len(pending) > 0; {
		n, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if !g.Unused(n) {
			survivors = append(survivors, n)
			continue
		}
		g.Delete(n)
		for _, operand := range n.Operands {
			pending = append(pending, operand.Node)
		}
	}
	return slices.DeleteFunc(survivors, (*Node).Deleted)
}
