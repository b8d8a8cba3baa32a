package combine

import (
	"slices"

	"foldstep/engine/dag"
)

// LLVM's bounds on its searches along chains.
const (
	maxChainSteps    = 18
	maxFactorEntered = 16
	maxPruneSteps    = 1024
)

// maxFactorMerged keeps a run linear. LLVM merges wider ones, but no search enters either kind.
const maxFactorMerged = 2 * maxFactorEntered

// rechain lets a load or store wait only for the accesses that may touch its memory.
func (c *combiner) rechain(access *dag.Node) bool {
	if access.Memory.Indexed || access.Memory.Atomic {
		return false
	}
	old := access.Operands[0]
	c.noteSameAddress(access)
	better := c.graph.Join(c.mustWaitFor(access)...)
	if better == old {
		return false
	}
	moved := c.cloneWith(access, func(s *dag.Shape) { s.Operands[0] = better })
	c.graph.NextLocation.Value = ""
	both := c.graph.Join(old, moved.Node.OutChain())
	if access.Op == dag.Load {
		c.replace(access, moved, both)
	} else { // LLVM does not queue the users of a store
		c.graph.Replace(access.Value(), both)
		c.work.push(both.Node)
		c.deleteOrphans()
	}
	if environment := access.Operands[1].Node; storesEnvironment(access) && alias(access, environment) == noAlias {
		c.event(access, false, "The store to %s cannot touch the slot, so as %s it no longer waits for %s.",
			access.Address(), moved, described{environment})
	} else {
		c.event(access, true, "%s need not wait for all that %s does, and moves up the chain as %s.",
			access, old.Node.Name, moved.Spelling())
	}
	return true
}

// mustWaitFor climbs an access's chain to the nodes that it cannot pass.
func (c *combiner) mustWaitFor(access *dag.Node) (stops []dag.Value) {
	seen, steps := map[*dag.Node]bool{}, 0
	for pending := []dag.Value{access.Operands[0]}; len(pending) > 0; {
		chain := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[chain.Node] {
			continue
		}
		seen[chain.Node] = true
		if steps > maxChainSteps {
			return access.Operands[:1]
		}
		if !c.canPass(access, chain.Node) {
			stops = append(stops, chain)
			continue
		}
		steps++
		for _, earlier := range slices.Backward(chainsOf(chain.Node)) {
			pending = append(pending, earlier)
		}
	}
	return stops
}

func (c *combiner) canPass(access, earlier *dag.Node) bool {
	switch earlier.Op {
	case dag.EntryToken, dag.CopyFromReg:
		return true
	case dag.TokenFactor:
		return len(earlier.Operands) <= maxFactorEntered
	case dag.Load, dag.Store:
		if access.Op == dag.Load && earlier.Op == dag.Load && access.Memory.Plain() && earlier.Memory.Plain() {
			return true
		}
		result := alias(access, earlier)
		if result == aliasUnknown {
			c.noteUnknownOrder(access, "LLVM's alias analysis may let %s pass %s", described{access}, described{earlier})
		}
		return result == noAlias
	}
	if earlier.UnknownReason != "" {
		c.noteUnknownOrder(access, "%s waits for %s, and %s", access, earlier, earlier.UnknownReason)
	}
	return false
}

// noteSameAddress looks for what LLVM would forward from, or delete as overwritten.
func (c *combiner) noteSameAddress(access *dag.Node) {
	earlier := access.Operands[0].Node
	if earlier.Op == dag.Store && earlier.Memory.Plain() && access.Memory.Plain() && alias(access, earlier) == mustOverlap {
		for _, n := range []*dag.Node{access, earlier} {
			c.noteUnknownOrder(n, "%s and %s touch the same memory, so LLVM may merge them", described{earlier}, described{access})
		}
	}
}

// simplifyTokenFactor flattens nested joins, and drops the chains that others imply.
func (c *combiner) simplifyTokenFactor(factor *dag.Node) {
	chains, found := impliedPair(factor)
	if !found {
		if users := usersBesides(factor.Uses(), nil); factor.UseCount() == 1 && users[0].Op == dag.TokenFactor {
			c.work.push(users[0])
		}
		chains = withoutImplied(flatten(factor))
	}
	if !slices.Equal(chains, factor.Operands) {
		c.replace(factor, c.graph.Join(chains...))
		c.event(factor, true, "The TokenFactor %s is simplified.", factor)
	}
}

// impliedPair finds, of two chains, the one that directly waits for the other.
func impliedPair(factor *dag.Node) ([]dag.Value, bool) {
	if len(factor.Operands) == 2 {
		for i, chain := range factor.Operands {
			if before, chained := chain.Node.InChain(); chained && before == factor.Operands[1-i] {
				return []dag.Value{chain}, true
			}
		}
	}
	return nil, false
}

func flatten(factor *dag.Node) (chains []dag.Value) {
	seen := map[*dag.Node]bool{}
	for factors := []*dag.Node{factor}; len(factors) > 0; factors = factors[1:] {
		for _, chain := range factors[0].Operands {
			switch {
			case chain.Op() == dag.EntryToken, seen[chain.Node]:
			case chain.Op() == dag.TokenFactor && chain.UseCount() == 1 && len(chain.Node.Operands) <= maxFactorMerged:
				factors = append(factors, chain.Node)
			default:
				seen[chain.Node] = true
				chains = append(chains, chain)
			}
		}
	}
	return chains
}

func withoutImplied(chains []dag.Value) []dag.Value {
	implied := map[*dag.Node]bool{}
	queue := slices.Clone(chains)
	for i := 0; i < len(queue) && i < maxPruneSteps; i++ {
		n := queue[i].Node
		if n.Memory == nil && n.Op != dag.TokenFactor && n.Op != dag.CopyFromReg && n.Op != dag.CopyToReg {
			continue
		}
		for _, earlier := range chainsOf(n) {
			if !implied[earlier.Node] {
				implied[earlier.Node] = true
				queue = append(queue, earlier)
			}
		}
	}
	return slices.DeleteFunc(chains, func(chain dag.Value) bool { return implied[chain.Node] })
}
