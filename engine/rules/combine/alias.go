package combine

import "foldstep/engine/dag"

// An aliasResult is what LLVM can tell of the memory of two accesses.
type aliasResult uint8

const (
	noAlias aliasResult = iota
	mustOverlap
	mayAlias
	aliasUnknown // LLVM's alias analysis may know more than the graph shows
)

// An address is an address as a base and a constant offset.
type address struct {
	base         dag.Value
	offset, size int64
}

func addressOf(access *dag.Node) address {
	const maxOffsets = 16 // LLVM has folded longer runs into one
	p := address{base: access.Address(), size: int64(access.Memory.Type.Size()+7) / 8}
	for range maxOffsets {
		if p.base.Op() != "add" {
			break
		}
		step := p.base.Operand(1)
		if step.Int() == nil {
			break
		}
		p.base = p.base.Operand(0)
		p.offset = p.offset + step.SignedInt().Int64()
	}
	return p
}

func (p address) isObject() bool {
	return p.base.Op() == dag.FrameIndex || p.base.Op() == dag.GlobalAddress
}

// isSlotAccess holds for the load or store that the builder pairs with an fpenv node.
func isSlotAccess(n *dag.Node) bool {
	if n.Op != dag.Load && n.Op != dag.Store || n.Address().Op() != dag.FrameIndex {
		return false
	}
	const usesOfASlot = 2
	if pointer := n.Address(); pointer.UseCount() <= usesOfASlot {
		for use := range pointer.Uses() {
			if isFPEnv(use.User) {
				return true
			}
		}
	}
	return false
}

// storesEnvironment holds for the store of what llvm.get.fpenv returned.
func storesEnvironment(n *dag.Node) bool {
	return n.Op == dag.Store && isSlotAccess(n.Operands[1].Node)
}

func alias(a, b *dag.Node) aliasResult {
	p, q := addressOf(a), addressOf(b)
	switch {
	case p.base == q.base && p.offset < q.offset+q.size && q.offset < p.offset+p.size:
		return mustOverlap
	case a.Memory.Volatile && b.Memory.Volatile:
		return mayAlias
	case p.base == q.base, p.isObject() && q.isObject():
		return noAlias
	case isSlotAccess(a), isSlotAccess(b):
		return mayAlias // a slot has no IR value to ask alias analysis about
	case a.Memory.Pointer != dag.SomePointer && b.Memory.Pointer != dag.SomePointer:
		return mayAlias
	case p.isObject():
		return p.aliasWith(b.Memory.Pointer, q.size)
	case q.isObject():
		return q.aliasWith(a.Memory.Pointer, p.size)
	}
	return aliasUnknown
}

// aliasWith relates an access to a local or global to one of so many bytes through a pointer.
func (p address) aliasWith(pointer dag.Pointer, size int64) aliasResult {
	switch {
	case p.base.Op() == dag.FrameIndex && pointer == dag.ArgumentPointer:
		return noAlias
	case p.base.Op() == dag.GlobalAddress && pointer != dag.SomePointer && p.size >= size:
		return mayAlias // the global is large enough for both
	}
	return aliasUnknown
}
