package poison

import (
	"math/big"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/known"
)

// creates answers whether a node can yield undef or poison from well-defined operands.
func (q *query) creates(v dag.Value, asked lanes, flagsCount bool, depth int) *answer {
	op, flags := v.Op(), v.Node.Flags&dag.PoisonFlags
	switch {
	case op == dag.Missing, v.Node.UnknownReason != "":
		found, _ := judgeAtSight(v, depth)
		return found
	case flagsCount && flags != 0:
		return doubtful(v, "it is marked %s, and is poison where that does not hold", flags)
	case q.OldTable && cameWithMoreOpcodes(op):
		return doubtful(v, "before freeze-more-opcodes, LLVM assumed the worst of every %s", op)
	}
	switch classOf(op) {
	case total, targetShuffle:
		return safe(v, "%s has a result for every input", op)
	case shift:
		return q.shiftCreates(v, asked, depth)
	case indexed:
		index := v.Operand(len(v.Node.Operands) - 1)
		return below(v, "index", index, q.knownBits(whole(index), depth+1), v.Operand(0).Type().Lanes())
	case zeroUndefined:
		return q.countCreates(v, depth)
	case comparison:
		return comparisonCreates(v)
	case laneMover:
		if lane, hole := holeIn(v, asked); hole {
			return doubtful(v, "it leaves lane %d undefined", lane)
		}
		return safe(v, "it fills every lane that is asked for")
	}
	return unlistedCreates(v)
}

func (q *query) shiftCreates(v dag.Value, asked lanes, depth int) *answer {
	amount := sameLanes(v.Operand(1), asked)
	if largest := largestConstant(amount); largest != nil {
		return below(v, "shift amount", amount.value, bits{Bits: known.Constant(largest, amount.value.Type().Bits())}, v.Type().Bits())
	}
	return below(v, "shift amount", amount.value, q.knownBits(amount, depth+1), v.Type().Bits())
}

// largestConstant is the largest of a vector's lanes, if all that are asked about are constants.
func largestConstant(s source) (largest *big.Int) {
	if s.value.Op() != dag.BuildVector {
		return nil
	}
	sources, _ := movedFrom(s.value, s.lanes)
	for _, lane := range sources {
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

// below answers for a node that is defined only while an operand is below a limit.
func below(v dag.Value, role string, operand dag.Value, found bits, limit int) *answer {
	switch largest := found.Max(); {
	case found.Width > 0 && largest.Cmp(big.NewInt(int64(limit))) < 0:
		return safe(v, "its %s %s is at most %s, which is below %d", role, operand, largest, limit)
	case found.rough != nil:
		return unsure(v, "its %s must be below %d, and LLVM may know more than foldstep about the bits of %s", role, limit, found.rough)
	}
	open := doubtful(v, "its %s %s is not known to be below %d", role, operand, limit)
	if limit&(limit-1) == 0 && operand.Int() == nil {
		return open.try("mask the %s with `and %d` in the same block.", role, limit-1)
	}
	return open
}

func (q *query) countCreates(v dag.Value, depth int) *answer {
	switch nonZero, rough := q.nonZero(v.Operand(0), depth+1); {
	case nonZero:
		return safe(v, "its operand %s is never zero", v.Operand(0))
	case rough != nil:
		return unsure(v, "its operand must not be zero, and LLVM may know more than foldstep about the bits of %s", rough)
	}
	return doubtful(v, "%s is undefined for zero, and %s is not known to be non-zero", v.Op(), v.Operand(0)).
		try("pass `i1 false` to the intrinsic, which defines the count for zero.")
}

func comparisonCreates(v dag.Value) *answer {
	switch code := v.Operand(len(v.Node.Operands) - 1).Op(); {
	case v.Operand(0).Type().IsInteger():
		return safe(v, "a comparison of integers always has an answer")
	case v.Operand(0).Op() == dag.Missing && code.LeavesNaNOpen():
		return unsure(v, "the text does not show whether it compares integers")
	case code.LeavesNaNOpen():
		return doubtful(v, "its condition %s gives no answer for a NaN", code).try("take nnan off the fcmp.")
	default:
		return safe(v, "its condition %s has an answer for a NaN too", code)
	}
}

func unlistedCreates(v dag.Value) *answer {
	switch op := v.Op(); op {
	case dag.Undef, dag.Poison:
		return doubtful(v, "it is the %s node", op)
	case dag.Load, "AtomicLoad":
		what := "it is a load"
		if strings.Contains(v.Node.Details, "%fixed-stack") {
			what = "it is an argument on the stack"
		}
		return doubtful(v, "%s, and LLVM doubts whatever comes from memory, even if it is marked noundef", what)
	case "AssertSext", "AssertZext", "AssertAlign", "AssertNoFPClass":
		return doubtful(v, "it is an %s, which promises something of its operand and is poison where that does not hold", op)
	case "any_extend":
		return doubtful(v, "any_extend leaves the high bits undefined")
	}
	if isOfUnknownTarget(v.Op()) {
		return unsure(v, "what this target says of %s is not modelled", v.Op())
	}
	if v.Op().IsTarget() {
		return doubtful(v, "the target does not vouch for %s", v.Op())
	}
	return doubtful(v, "%s is not among the operations that LLVM knows to be always defined", v.Op())
}
