package poison

import (
	"cmp"
	"slices"

	"foldstep/engine/dag"
)

// nonZero reports whether no lane of a value is zero. If not, unmodelled is a node of which LLVM may know more.
func (q *query) nonZero(v dag.Value, depth int) (nonZero bool, unmodelled *dag.Node) {
	if depth >= depthLimit {
		return false, nil
	}
	operand := func(i int) bool {
		holds, operandUnmodelled := q.nonZero(v.Operand(i), depth+1)
		unmodelled = cmp.Or(unmodelled, operandUnmodelled)
		return holds
	}
	flags := v.Node.Flags
	noWrap := flags.Has(dag.NoSignedWrap | dag.NoUnsignedWrap)
	switch v.Op() {
	case dag.BuildVector:
		nonZero = !slices.ContainsFunc(v.Node.Operands, func(lane dag.Value) bool { return lane.Int() == nil || lane.Int().Sign() == 0 })
	case "or", "umax", "uaddsat":
		nonZero = operand(0) || operand(1)
	case "add":
		nonZero = flags.Has(dag.NoUnsignedWrap) && (operand(0) || operand(1))
	case "umin", "smin", "smax":
		nonZero = operand(0) && operand(1)
	case "mul":
		nonZero = noWrap && operand(0) && operand(1)
	case "select", "vselect":
		nonZero = operand(1) && operand(2)
	case "shl":
		nonZero = noWrap && operand(0)
	case "srl", "sra", "udiv", "sdiv":
		nonZero = flags.Has(dag.Exact) && operand(0)
	case "rotl", "rotr", "bitreverse", "bswap", "ctpop", "abs", "zero_extend", "sign_extend":
		nonZero = operand(0)
	}
	found := q.knownBits(allOf(v), depth)
	return nonZero || found.NonZero(), cmp.Or(unmodelled, found.unmodelled)
}
