package combine

import "foldstep/engine/dag"

// A relation is what LLVM can tell of the memory of two accesses.
type relation uint8

const (
	apart relation = iota
	overlapping
	mayOverlap
	unclear // LLVM's alias analysis may know more than the graph shows
)

// A place is an address as a base and a constant offset.
type place struct {
	base         dag.Value
	offset, size int64
}

func placeOf(access *dag.Node) place {
	const mostOffsets = 16 // LLVM has folded longer runs into one
	p := place{base: access.Address(), size: int64(access.Memory.Type.Size()+7) / 8}
	for range mostOffsets {
		if p.base.Op() != "add" {
			break
		}
		step := p.base.Operand(1)
		if step.Int() == nil {
			break
		}
		p.base, p.offset = p.base.Operand(0), p.offset+step.SignedInt().Int64()
	}
	return p
}

func (p place) isObject() bool {
	return p.base.Op() == dag.FrameIndex || p.base.Op() == dag.GlobalAddress
}

// isSlotAccess holds for the load or store that the builder pairs with an fpenv node.
func isSlotAccess(n *dag.Node) bool {
	if n.Op != dag.Load && n.Op != dag.Store || n.Address().Op() != dag.FrameIndex {
		return false
	}
	const usesOfASlot = 2
	if address := n.Address(); address.UseCount() <= usesOfASlot {
		for use := range address.Uses() {
			if isFPEnv(use.User) {
				return true
			}
		}
	}
	return false
}

func relate(a, b *dag.Node) relation {
	p, q := placeOf(a), placeOf(b)
	switch {
	case p.base == q.base && p.offset < q.offset+q.size && q.offset < p.offset+p.size:
		return overlapping
	case a.Memory.Volatile && b.Memory.Volatile:
		return mayOverlap
	case p.base == q.base, p.isObject() && q.isObject():
		return apart
	case isSlotAccess(a), isSlotAccess(b):
		return mayOverlap // a slot has no IR value to ask alias analysis about
	case b.Memory.ViaArgument:
		return relateToArgument(a, p, q.size)
	case a.Memory.ViaArgument:
		return relateToArgument(b, q, p.size)
	}
	return unclear
}

// relateToArgument relates an access to one of so many bytes through a pointer argument.
func relateToArgument(access *dag.Node, p place, size int64) relation {
	switch {
	case p.base.Op() == dag.FrameIndex:
		return apart
	case access.Memory.ViaArgument:
		return mayOverlap
	case p.base.Op() == dag.GlobalAddress && p.size >= size:
		return mayOverlap // the global is large enough for both
	}
	return unclear
}
