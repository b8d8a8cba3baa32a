package dag

import "fmt"

// The largest types that a graph may hold.
const (
	MaxLanes = 1 << 16
	MaxBits  = 1 << 16
)

// operandCount is how many operands an opcode takes, if anything here relies on it.
func operandCount(op Op) (count int, fixed bool) {
	switch op {
	case EntryToken, Constant, ConstantFP, Undef, Poison, FrameIndex, GlobalAddress:
		return 0, true
	case Freeze, "truncate", "zero_extend", "sign_extend", "any_extend", "bitcast", "splat_vector", "scalar_to_vector",
		"ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef", "ctpop", "parity", "abs", "bswap", "bitreverse", "fneg", "fabs":
		return 1, true
	case GetFPEnv, SetFPEnv, Shuffle, "add", "sub", "mul", "and", "or", "xor", "shl", "srl", "sra", "rotl", "rotr",
		"udiv", "sdiv", "urem", "srem", "smin", "smax", "umin", "umax", "uaddsat", "usubsat", "saddsat", "ssubsat",
		"fadd", "fsub", "fmul", "fdiv", "build_pair", "AssertZext", "AssertSext", "sign_extend_inreg",
		"extract_vector_elt", "extract_subvector":
		return 2, true
	case Load, "setcc", "select", "vselect", "insert_vector_elt", "insert_subvector", "fshl", "fshr":
		return 3, true
	case Store:
		return 4, true
	case "select_cc":
		return 5, true
	}
	return 0, false
}

// Validate says what is wrong with a node that LLVM cannot have made. The analyses
// and rules rely on every node passing it.
func (n *Node) Validate() error {
	for _, t := range n.Types {
		if t.Lanes() > MaxLanes || t.Bits() > MaxBits {
			return fmt.Errorf("%s is too large: foldstep reads up to %d lanes of up to %d bits", t, MaxLanes, MaxBits)
		}
	}
	if count, fixed := operandCount(n.Op); fixed && count != len(n.Operands) {
		return fmt.Errorf("%s has %d operands here, but takes %d", n.Op, len(n.Operands), count)
	}
	switch n.Op {
	case Load, Store, GetFPEnv, SetFPEnv:
		if _, chained := n.InChain(); !chained || n.Types[len(n.Types)-1] != Chain {
			return fmt.Errorf("%s takes a chain as its first operand, and yields one as its last result", n.Op)
		}
		if indexed := n.Memory != nil && n.Memory.Indexed; (n.Op == Load || indexed) != (n.Type() != Chain) {
			return fmt.Errorf("%s cannot yield %s", n.Op, n.typeList())
		}
		if n.Memory == nil {
			return fmt.Errorf("%s lacks its memory operand, such as <(load (s32) from %%ir.p)>", n.Op)
		}
	case TokenFactor:
		for _, operand := range n.Operands {
			if operand.Type() != Chain {
				return fmt.Errorf("a TokenFactor joins chains, and %s is none", operand.Spelling())
			}
		}
	case Freeze:
		if x := n.Operands[0]; len(n.Types) != 1 || x.Op() != Missing && x.Type() != n.Type() {
			return fmt.Errorf("a freeze has the type of its operand, and %s is %s", x.Spelling(), x.Type())
		}
	case BuildVector:
		if len(n.Operands) != n.Type().Lanes() {
			return fmt.Errorf("%s has %d lanes, but there are %d operands", n.Type(), n.Type().Lanes(), len(n.Operands))
		}
	case Shuffle:
		if entries := len(n.Mask()); entries != n.Type().Lanes() {
			return fmt.Errorf("%s has %d lanes, but the mask has %d entries", n.Type(), n.Type().Lanes(), entries)
		}
	case Constant:
		if n.Value().Int() == nil {
			return fmt.Errorf("the Constant%s holds no integer", n.Details)
		}
	}
	return nil
}
