package poison

import (
	"cmp"
	"math/big"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/known"
	"foldstep/engine/trace"
)

// maxIntBits bounds the integers whose bits are worked out.
const maxIntBits = 512

// bits is what is known of an integer, in every lane that is asked about.
type bits struct {
	known.Bits
	// unmodelled is a node of which LLVM may know more than is worked out here.
	unmodelled *dag.Node
}

// knownBits works out which bits of a value LLVM knows.
func (q *query) knownBits(s demand, depth int) bits {
	v := s.value
	width := v.Type().Bits()
	switch value := v.Int(); {
	case value != nil:
		return bits{Bits: known.Constant(value, width)}
	case depth >= depthLimit:
		return bits{Bits: known.Unknown(width)}
	case v.Op() == dag.Missing, v.Node.UnknownReason != "", v.Op().IsTarget(), width > maxIntBits:
		return bits{known.Unknown(width), v.Node}
	case width == 0:
		return bits{Bits: known.Unknown(width)}
	}
	key := cacheKey{v, s.lanes, depth}
	found, seen := q.bits[key]
	if !seen {
		d := derivation{query: q, demand: s, width: width, depth: depth}
		found.Bits = d.derive().Resize(width)
		found.unmodelled = d.unmodelled
		q.bits[key] = found
	}
	return found
}

// A derivation works out the bits of one value from those of its operands.
type derivation struct {
	*query
	demand
	width, depth int
	unmodelled   *dag.Node
}

func (d *derivation) of(s demand) known.Bits {
	found := d.knownBits(s, d.depth+1)
	d.unmodelled = cmp.Or(d.unmodelled, found.unmodelled)
	if found.Width == 0 {
		return known.Unknown(d.width)
	}
	return found.Bits
}

// unresized gives the bits of an operand at its own width.
func (d *derivation) unresized(i int) known.Bits { return d.of(sameLanes(d.value.Operand(i), d.lanes)) }

func (d *derivation) operand(i int) known.Bits { return d.unresized(i).Resize(d.width) }

func (d *derivation) markUnmodelled(found known.Bits) known.Bits {
	d.unmodelled = cmp.Or(d.unmodelled, d.value.Node)
	return found
}

func (d *derivation) derive() known.Bits {
	v, nothing := d.value, known.Unknown(d.width)
	if _, undefined := undefinedLane(v, d.lanes); undefined {
		return nothing
	}
	if demands, moved := movedFrom(v, d.lanes); moved {
		return d.commonTo(demands)
	}
	switch v.Op() {
	case "truncate", "any_extend":
		return d.unresized(0)
	case "zero_extend":
		return d.unresized(0).ZeroExtend(d.width)
	case "sign_extend":
		return d.unresized(0).SignExtend(d.width)
	case "sign_extend_inreg":
		return d.unresized(0).Resize(d.namedWidth()).SignExtend(d.width)
	case "AssertZext":
		return d.unresized(0).Resize(d.namedWidth()).ZeroExtend(d.width)
	case "select", "vselect":
		return d.operand(1).IntersectWith(d.operand(2))
	case "select_cc":
		return d.operand(2).IntersectWith(d.operand(3))
	case "extract_vector_elt":
		return d.of(allOf(v.Operand(0)))
	case "insert_vector_elt":
		return d.operand(0).IntersectWith(d.operand(1))
	case dag.Freeze:
		if d.defined(v.Operand(0), d.lanes, d.depth+1).status == trace.Holds {
			return d.unresized(0)
		}
		return nothing
	case dag.Load, "AtomicLoad":
		return d.ofLoad()
	case dag.CopyFromReg, dag.Undef, dag.Poison, "AssertSext":
		return nothing
	}
	return d.ofArithmetic()
}

func (d *derivation) namedWidth() int {
	return max(1, min(d.width, d.value.Operand(1).NamedType().Bits()))
}

func (d *derivation) commonTo(demands []demand) known.Bits {
	common := known.Unknown(d.width)
	for i, s := range demands {
		if found := d.of(s).Resize(d.width); i == 0 {
			common = found
		} else {
			common = common.IntersectWith(found)
		}
	}
	return common
}

func (d *derivation) ofLoad() known.Bits {
	n, found := d.value.Node, known.Unknown(d.width)
	if n.Memory != nil && n.Memory.Extension == "zext" {
		found = known.AtMost(known.Ones(min(d.width, n.Memory.Type.Bits())), d.width)
	}
	// LLVM reads a range, and the constants of its pool, which the graph only names.
	if strings.Contains(n.Details, "!range") || strings.Contains(n.Details, "constant-pool") {
		return d.markUnmodelled(found)
	}
	return found
}

func (d *derivation) ofArithmetic() known.Bits {
	flags := d.value.Node.Flags
	wrapFlags := known.Flags{NUW: flags.Has(dag.NoUnsignedWrap), NSW: flags.Has(dag.NoSignedWrap), Exact: flags.Has(dag.Exact)}
	switch d.value.Op() {
	case "and":
		return d.operand(0).And(d.operand(1))
	case "or":
		return d.operand(0).Or(d.operand(1))
	case "xor":
		return d.operand(0).Xor(d.operand(1))
	case "add":
		return d.operand(0).Add(d.operand(1), wrapFlags)
	case "sub":
		return d.operand(0).Sub(d.operand(1), wrapFlags)
	case "mul":
		return d.operand(0).Mul(d.operand(1), known.Flags{NSW: wrapFlags.NSW})
	case "udiv":
		return d.operand(0).UDiv(d.operand(1), wrapFlags)
	case "urem":
		return d.operand(0).URem(d.operand(1))
	case "umin":
		return d.operand(0).UMin(d.operand(1))
	case "umax":
		return d.operand(0).UMax(d.operand(1))
	case "shl":
		return d.operand(0).Shift(known.Left, d.unresized(1), 0, wrapFlags)
	case "srl":
		return d.operand(0).Shift(known.Right, d.unresized(1), 0, wrapFlags)
	case "sra":
		return d.operand(0).Shift(known.RightSigned, d.unresized(1), 0, wrapFlags)
	case "parity":
		return known.AtMost(big.NewInt(1), d.width)
	case "ctpop", "ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef":
		return d.exactIfOperandsUnknown(known.AtMost(big.NewInt(int64(d.width)), d.width))
	case "setcc":
		if d.width == 1 {
			return known.Unknown(1)
		}
		return d.markUnmodelled(known.Unknown(d.width)) // what true looks like is up to the target
	}
	return d.exactIfOperandsUnknown(known.Unknown(d.width))
}

// exactIfOperandsUnknown is all that LLVM finds, provided that it knows nothing of the operands.
func (d *derivation) exactIfOperandsUnknown(found known.Bits) known.Bits {
	for i := range d.value.Node.Operands {
		if !d.unresized(i).IsUnknown() {
			return d.markUnmodelled(found)
		}
	}
	return found
}
