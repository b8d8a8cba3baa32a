package combine

import (
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/dag/poison"
)

// This file says where the combines that are not modelled have something to
// work with. It errs towards "may".

// ignoresContents holds for a node that consumes a value without looking into it.
func ignoresContents(n *dag.Node) bool {
	if n.Op == dag.Store {
		return n.Memory.Type.Element() != dag.Bool // a stored mask is packed into an integer first
	}
	return n.Op == dag.CopyToReg || n.Op == dag.Load || n.Op == dag.Missing
}

func changesWidth(op dag.Op) bool {
	return op == "truncate" || op == "any_extend" || op == "zero_extend" || op == "sign_extend"
}

// isOpaque holds for a value that no combine can look into.
func isOpaque(v dag.Value) bool {
	switch v.Op() {
	case dag.CopyFromReg, dag.Freeze, dag.Missing, dag.FrameIndex, dag.GlobalAddress:
		return true
	case dag.Load:
		return !mayBeRewritten(v.Node)
	case "AssertSext", "AssertZext", "AssertNoFPClass", "truncate", "bitcast", "extract_subvector", "build_pair":
		return isArgument(v.Operand(0))
	}
	return false
}

// isArgument holds for a register or stack slot, and for the conversions that a calling convention puts on it.
func isArgument(v dag.Value) bool {
	return v.Op() == dag.CopyFromReg || v.Op() == dag.Load && v.Operand(1).Op() == dag.FrameIndex ||
		v.Op() != dag.Load && v.Op() != dag.Freeze && isOpaque(v)
}

// mayBypass reports whether a user of a freeze may stop using it.
func mayBypass(user, freeze *dag.Node) bool {
	switch {
	case ignoresContents(user):
		return false
	case user.UnknownReason != "":
		return true
	}
	switch user.Op {
	case "extract_vector_elt", "extract_subvector", dag.Shuffle, "insert_vector_elt":
		// The lanes that it needs may be well defined, unless all come from one load.
		if freeze.Type().IsVector() && freeze.Operands[0].Op() != dag.Load {
			return true
		}
	case "setcc", "xor":
		if slices.ContainsFunc(user.Operands, dag.Value.IsConstant) && feedsBranch(user) {
			return true
		}
	}
	return cancels(user) || isMasked(user)
}

// cancels holds where an input may drop out by meeting itself, as in a - a or (a ^ b) ^ a.
func cancels(n *dag.Node) bool {
	switch n.Op {
	case "xor", "sub", "setcc", "usubsat", "ssubsat", "udiv", "sdiv", "urem", "srem":
		return sharesInputs(n)
	}
	return false
}

// isMasked holds if all that a node passes on may be shifted out or masked off, as in (a << 8) & 255.
func isMasked(n *dag.Node) bool {
	masks := func(n *dag.Node) bool {
		return slices.Contains([]dag.Op{"and", "or", "shl", "srl", "fshl", "fshr"}, n.Op) && n.Operands[len(n.Operands)-1].IsConstant()
	}
	for use := range n.Uses() {
		if !masks(use.User) && use.User.Op != "truncate" {
			return false
		}
	}
	return masks(n)
}

func feedsBranch(n *dag.Node) bool {
	for use := range n.Uses() {
		if use.User.Op == "brcond" || n.Op == "setcc" && use.User.Op == "xor" && feedsBranch(use.User) {
			return true
		}
	}
	return false
}

// keepsUsing reports whether a user of x is sure to use it still when the visited node has its turn.
func (c *combiner) keepsUsing(user *dag.Node, x dag.Value) bool {
	if user.UnknownReason != "" || ignoresContents(user) {
		return user.UnknownReason == ""
	}
	for use := range user.Uses() {
		if c.work.visited[use.User] && !ignoresContents(use.User) && mayBeRewritten(use.User) {
			return false
		}
	}
	return !c.work.visited[user] || isOpaque(x) && user.Op != dag.Store && !changesWidth(user.Op) && !mayBeRewritten(user)
}

// mayBeRewritten reports whether a combine may replace the node by one of another kind.
func mayBeRewritten(n *dag.Node) bool {
	operands := n.Operands
	if n.Memory == nil && hasFoldingOperand(n, maxFoldDepth) {
		return true
	}
	switch n.Op {
	case dag.Load:
		return n.UnknownReason != "" || followsStoreToIt(n)
	case "add", "sub":
		if slices.ContainsFunc(operands, isWidenedBool) {
			return true
		}
	case dag.CopyFromReg, "AssertSext", "AssertZext", "AssertNoFPClass", "AtomicLoad":
		return false
	case "udiv", "sdiv", "urem", "srem":
		return !isOpaque(operands[1]) || operands[0] == operands[1]
	case "select", "vselect":
		return !isOpaque(operands[0]) || !isOpaque(operands[1]) || !isOpaque(operands[2])
	case "insert_vector_elt":
		return operands[2].IsConstant() && !isOpaque(operands[0])
	case "uint_to_fp", "sint_to_fp", "srl", "sra", dag.Shuffle, "bitcast":
		return len(operands) > 0 && !isOpaque(operands[0])
	}
	return n.UnknownReason != "" || sharesInputs(n) || foldsKnownBits(n) || reassociates(n)
}

// maxFoldDepth is how far down hasFoldingOperand looks.
const maxFoldDepth = 4

// hasFoldingOperand reports whether an operand that is no constant may become one, as (a & 15) >> 8 and a < a do.
// LLVM then rebuilds the node, and may fold it in turn.
func hasFoldingOperand(n *dag.Node, depth int) bool {
	const maxOperands = 3
	if depth == 0 || len(n.Operands) > maxOperands {
		return false
	}
	return slices.ContainsFunc(n.Operands, func(operand dag.Value) bool {
		if operand.Node.Inline() || operand.IsConstant() || operand.Type().Bits() == 0 || isOpaque(operand) {
			return false
		}
		allBitsKnown := operand.Type().IsInteger() && poison.Analysis{}.KnownBits(operand).IsConstant()
		return allBitsKnown || cancels(operand.Node) || hasFoldingOperand(operand.Node, depth-1)
	})
}

// reassociates holds where a constant may move outwards, as in (a + 1) + b.
func reassociates(n *dag.Node) bool {
	additive := func(n *dag.Node) bool { return n.Op == "add" || n.Op == "sub" || n.Flags.Has(dag.Disjoint) }
	return slices.ContainsFunc(n.Operands, func(operand dag.Value) bool {
		inner := operand.Node
		return (inner.Op == n.Op || additive(inner) && additive(n)) && slices.ContainsFunc(inner.Operands, dag.Value.IsConstant)
	})
}

func isWidenedBool(v dag.Value) bool { return changesWidth(v.Op()) && v.Operand(0).Type().Bits() == 1 }

// followsStoreToIt holds for a load that may be given the value of a store just above it.
func followsStoreToIt(load *dag.Node) bool {
	earlier := load.Operands[0].Node
	for steps := 0; steps < maxChainSteps && earlier.Op == dag.Store; steps++ {
		if result := alias(load, earlier); result == mustOverlap || result == mayAlias {
			return result == mustOverlap
		}
		earlier = earlier.Operands[0].Node
	}
	return false
}

// sharesInputs holds if a value comes in by two ways, as in (a ^ b) ^ a.
func sharesInputs(n *dag.Node) bool {
	const maxOperands = 8
	way := map[dag.Value]int{}
	for i, operand := range n.Operands[:min(maxOperands, len(n.Operands))] {
		inputs := []dag.Value{operand}
		if !isOpaque(operand) {
			inputs = append(inputs, operand.Node.Operands[:min(maxOperands, len(operand.Node.Operands))]...)
		}
		for _, input := range inputs {
			if earlier, seen := way[input]; seen && earlier != i && !input.IsConstant() {
				return true
			}
			way[input] = i
		}
	}
	return false
}

// foldsKnownBits holds if a constant meets an operand whose bits are partly known, as in (a | 8) & 8.
func foldsKnownBits(n *dag.Node) bool {
	return slices.ContainsFunc(n.Operands, dag.Value.IsConstant) && slices.ContainsFunc(n.Operands, func(operand dag.Value) bool {
		return !isOpaque(operand) && !operand.IsConstant() &&
			(changesWidth(operand.Op()) || slices.ContainsFunc(operand.Node.Operands, dag.Value.IsConstant))
	})
}
