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

// storesImage holds for the store of what llvm.get.fpenv returned.
func storesImage(n *dag.Node) bool { return n.Op == dag.Store && isSlotAccess(n.Operands[1].Node) }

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
	case a.Memory.Pointer != dag.SomePointer && b.Memory.Pointer != dag.SomePointer:
		return mayOverlap
	case p.isObject():
		return p.relateTo(b.Memory.Pointer, q.size)
	case q.isObject():
		return q.relateTo(a.Memory.Pointer, p.size)
	}
	return unclear
}

// relateTo relates an access to a local or global to one of so many bytes through a pointer.
func (p place) relateTo(pointer dag.Pointer, size int64) relation {
	switch {
	case p.base.Op() == dag.FrameIndex && pointer == dag.ArgumentPointer:
		return apart
	case p.base.Op() == dag.GlobalAddress && pointer != dag.SomePointer && p.size >= size:
		return mayOverlap // the global is large enough for both
	}
	return unclear
}
