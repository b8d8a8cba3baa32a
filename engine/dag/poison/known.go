package poison

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// widestShiftFollowed bounds the amounts that are tried one by one for a variable shift.
const widestShiftFollowed = 256

// known works out which bits of a value LLVM knows.
func (q *query) known(s source, depth int) bits {
	width := s.value.Type().Bits()
	if value := s.value.Int(); value != nil {
		return exactly(value, width)
	}
	if depth >= depthLimit {
		return nothingKnown(width)
	}
	key := question{s.value, s.lanes, depth}
	found, seen := q.bits[key]
	if !seen {
		found = q.workOut(s.value, s.lanes, depth).resized(width)
		q.bits[key] = found
	}
	return found
}

func (q *query) workOut(v dag.Value, asked lanes, depth int) bits {
	width := v.Type().Bits()
	operand := func(i int) bits { return q.known(sameLanes(v.Operand(i), asked), depth+1) }
	if v.Op() == dag.Missing || v.Node.Guess != "" || v.Op().IsTarget() {
		return roughly(nothingKnown(width), v)
	}
	if _, hole := holeIn(v, asked); hole {
		return nothingKnown(width)
	}
	if sources, moved := movedFrom(v, asked); moved {
		return q.knownOfAny(sources, width, depth)
	}
	switch v.Op() {
	case "and":
		return operand(0).and(operand(1))
	case "or":
		return operand(0).or(operand(1))
	case "xor":
		return operand(0).xor(operand(1))
	case "shl", "srl", "sra":
		return knownOfShift(v, operand(0), operand(1))
	case "truncate", "any_extend":
		return operand(0)
	case "zero_extend":
		return operand(0).zeroExtended(width)
	case "sign_extend":
		return operand(0).signExtended(width)
	case "sign_extend_inreg":
		return operand(0).resized(min(width, v.Operand(1).NamedType().Bits())).signExtended(width)
	case "AssertZext":
		return operand(0).resized(min(width, v.Operand(1).NamedType().Bits())).zeroExtended(width)
	case "select", "vselect":
		return operand(1).either(operand(2))
	case "select_cc":
		return operand(2).either(operand(3))
	case "extract_vector_elt":
		return q.known(whole(v.Operand(0)), depth+1)
	case "insert_vector_elt":
		return operand(0).either(operand(1).resized(width))
	case dag.Freeze:
		if q.defined(v.Operand(0), asked, depth+1).status == trace.Holds {
			return operand(0)
		}
		return nothingKnown(width)
	case dag.Load, "AtomicLoad":
		return knownOfLoad(v)
	case dag.CopyFromReg, dag.Undef, dag.Poison, "AssertSext":
		return nothingKnown(width)
	}
	operands := make([]bits, len(v.Node.Operands))
	for i := range operands {
		operands[i] = operand(i)
	}
	return knownOfArithmetic(v, operands).from(operands...)
}

func roughly(b bits, v dag.Value) bits {
	b.rough = cmp.Or(b.rough, v.Node)
	return b
}

func (q *query) knownOfAny(sources []source, width, depth int) bits {
	common := nothingKnown(width)
	for i, s := range sources {
		if found := q.known(s, depth+1).resized(width); i == 0 {
			common = found
		} else {
			common = common.either(found)
		}
	}
	return common
}

func knownOfLoad(v dag.Value) bits {
	found, m := nothingKnown(v.Type().Bits()), v.Node.Memory
	if m != nil && m.Extension == "zext" {
		found = atMost(dag.Ones(min(found.width, m.Type.Bits())), found.width)
	}
	// LLVM reads a range, and the constants of its pool, which the graph only names.
	if strings.Contains(v.Node.Details, "!range") || strings.Contains(v.Node.Details, "constant-pool") {
		return roughly(found, v)
	}
	return found
}

// knownOfShift keeps what holds for every amount that is possible and in range.
func knownOfShift(v dag.Value, value, amount bits) bits {
	common, first := nothingKnown(value.width), true
	if value.width > widestShiftFollowed {
		return roughly(common, v)
	}
	for by := range value.width {
		if !amount.admits(by) {
			continue
		}
		if shifted := value.shifted(v.Op(), by); first {
			common, first = shifted, false
		} else {
			common = common.either(shifted)
		}
	}
	return common.from(value, amount)
}

// knownOfArithmetic is exact for plain sums, and where nothing is known of the operands. Otherwise it finds a bound at best.
func knownOfArithmetic(v dag.Value, operands []bits) bits {
	found := nothingKnown(v.Type().Bits())
	switch v.Op() {
	case "ctpop", "ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef":
		found = atMost(big.NewInt(int64(found.width)), found.width)
	case "parity":
		return atMost(big.NewInt(1), found.width)
	case "setcc":
		if found.width > 1 {
			return roughly(found, v) // what true looks like is up to the target
		}
		return found
	case "add":
		if found = operands[0].plus(operands[1], 0); v.Node.Flags == 0 {
			return found
		}
	case "sub":
		if found = operands[0].plus(operands[1].inverted(), 1); v.Node.Flags == 0 {
			return found
		}
	case "mul":
		found = atMost(new(big.Int).Mul(operands[0].largest(), operands[1].largest()), found.width)
	case "udiv", "usubsat":
		found = atMost(operands[0].largest(), found.width)
	case "urem", "umin":
		found = atMost(slices.MinFunc([]*big.Int{operands[0].largest(), operands[1].largest()}, (*big.Int).Cmp), found.width)
	case "umax", "smin", "smax":
		found = operands[0].either(operands[1])
	}
	if slices.ContainsFunc(operands, func(b bits) bool { return !b.isBlank() }) {
		return roughly(found, v)
	}
	return found
}

// nonZero reports whether no lane of a value is zero. If not, rough is a node of which LLVM may know more.
func (q *query) nonZero(v dag.Value, depth int) (nonZero bool, rough *dag.Node) {
	if depth >= depthLimit {
		return false, nil
	}
	operand := func(i int) bool {
		holds, doubt := q.nonZero(v.Operand(i), depth+1)
		rough = cmp.Or(rough, doubt)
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
	known := q.known(whole(v), depth)
	return nonZero || known.one.Sign() != 0, cmp.Or(rough, known.rough)
}
