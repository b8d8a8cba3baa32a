package poison

import (
	"math/big"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/known"
)

// canCreate answers whether a node can yield undef or poison from well-defined operands.
func (q *query) canCreate(v dag.Value, demanded demandedLanes, flagsCount bool, depth int) *answer {
	op, flags := v.Op(), v.Node.Flags&dag.PoisonFlags
	switch {
	case op == dag.Missing, v.Node.UnknownReason != "":
		found, _ := answerWithoutOperands(v, depth)
		return found
	case flagsCount && flags != 0:
		return maybePoison(v, "it is marked %s, and is poison where that does not hold", flags)
	case q.OldTable && addedByFreezeMoreOpcodes(op):
		return maybePoison(v, "before freeze-more-opcodes, LLVM assumed the worst of every %s", op)
	}
	switch classOf(op) {
	case neverPoison, targetShuffle:
		return wellDefined(v, "%s has a result for every input", op)
	case shift:
		return q.shiftCanCreate(v, demanded, depth)
	case indexed:
		index := v.Operand(len(v.Node.Operands) - 1)
		return definedIfBelow(v, "index", index, q.knownBits(allOf(index), depth+1), v.Operand(0).Type().Lanes())
	case zeroUndefined:
		return q.countCanCreate(v, depth)
	case comparison:
		return comparisonCanCreate(v)
	case laneMover:
		if lane, undefined := undefinedLane(v, demanded); undefined {
			return maybePoison(v, "it leaves lane %d undefined", lane)
		}
		return wellDefined(v, "it fills every lane that is asked for")
	}
	return unlistedCanCreate(v)
}

func (q *query) shiftCanCreate(v dag.Value, demanded demandedLanes, depth int) *answer {
	amount := sameLanes(v.Operand(1), demanded)
	if largest := largestConstant(amount); largest != nil {
		return definedIfBelow(v, "shift amount",
			amount.value, bits{Bits: known.Constant(largest, amount.value.Type().Bits())}, v.Type().Bits())
	}
	return definedIfBelow(v, "shift amount", amount.value, q.knownBits(amount, depth+1), v.Type().Bits())
}

// largestConstant is the largest of a vector's lanes, if all that are asked about are constants.
func largestConstant(s demand) (largest *big.Int) {
	if s.value.Op() != dag.BuildVector {
		return nil
	}
	demands, _ := movedFrom(s.value, s.lanes)
	for _, lane := range demands {
		value := lane.value.Int()
		if value == nil {
			return nil
		}
		if largest == nil || value.Cmp(largest) > 0 {
			largest = value
		}
	}
	return largest
}

// definedIfBelow answers for a node that is defined only while an operand is below a limit.
func definedIfBelow(v dag.Value, role string, operand dag.Value, found bits, limit int) *answer {
	switch largest := found.Max(); {
	case found.Width > 0 && largest.Cmp(big.NewInt(int64(limit))) < 0:
		return wellDefined(v, "its %s %s is at most %s, which is below %d", role, operand, largest, limit)
	case found.unmodelled != nil:
		return cannotTell(v, "its %s must be below %d, and LLVM may know more than foldstep about the bits of %s",
			role, limit, found.unmodelled)
	}
	open := maybePoison(v, "its %s %s is not known to be below %d", role, operand, limit)
	if limit&(limit-1) == 0 && operand.Int() == nil {
		return open.withHint("mask the %s with `and %d` in the same block.", role, limit-1)
	}
	return open
}

func (q *query) countCanCreate(v dag.Value, depth int) *answer {
	switch nonZero, unmodelled := q.nonZero(v.Operand(0), depth+1); {
	case nonZero:
		return wellDefined(v, "its operand %s is never zero", v.Operand(0))
	case unmodelled != nil:
		return cannotTell(v, "its operand must not be zero, and LLVM may know more than foldstep about the bits of %s", unmodelled)
	}
	return maybePoison(v, "%s is undefined for zero, and %s is not known to be non-zero", v.Op(), v.Operand(0)).
		withHint("pass `i1 false` to the intrinsic, which defines the count for zero.")
}

func comparisonCanCreate(v dag.Value) *answer {
	switch code := v.Operand(len(v.Node.Operands) - 1).Op(); {
	case v.Operand(0).Type().IsInteger():
		return wellDefined(v, "a comparison of integers always has an answer")
	case v.Operand(0).Op() == dag.Missing && code.LeavesNaNOpen():
		return cannotTell(v, "the text does not show whether it compares integers")
	case code.LeavesNaNOpen():
		return maybePoison(v, "its condition %s gives no answer for a NaN", code).withHint("take nnan off the fcmp.")
	default:
		return wellDefined(v, "its condition %s has an answer for a NaN too", code)
	}
}

func unlistedCanCreate(v dag.Value) *answer {
	switch op := v.Op(); op {
	case dag.Undef, dag.Poison:
		return maybePoison(v, "it is the %s node", op)
	case dag.Load, "AtomicLoad":
		what := "it is a load"
		if strings.Contains(v.Node.Details, "%fixed-stack") {
			what = "it is an argument on the stack"
		}
		return maybePoison(v, "%s, and LLVM doubts whatever comes from memory, even if it is marked noundef", what)
	case "AssertSext", "AssertZext", "AssertAlign", "AssertNoFPClass":
		return maybePoison(v, "it is an %s, which promises something of its operand and is poison where that does not hold", op)
	case "any_extend":
		return maybePoison(v, "any_extend leaves the high bits undefined")
	}
	if isOfUnknownTarget(v.Op()) {
		return cannotTell(v, "what this target says of %s is not modelled", v.Op())
	}
	if v.Op().IsTarget() {
		return maybePoison(v, "the target does not vouch for %s", v.Op())
	}
	return maybePoison(v, "%s is not among the operations that LLVM knows to be always defined", v.Op())
}
