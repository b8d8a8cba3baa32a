package poison

import (
	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// maxOperandsShown bounds the tree below a wide node, such as a BUILD_VECTOR.
const maxOperandsShown = 4

// defined answers whether the lanes of a value are surely neither undef nor poison.
func (q *query) defined(v dag.Value, demanded demandedLanes, depth int) *answer {
	key := cacheKey{v, demanded, depth}
	found, known := q.answers[key]
	if !known {
		found = q.analyse(v, demanded, depth)
		q.answers[key] = found
	}
	return found
}

func (q *query) analyse(v dag.Value, demanded demandedLanes, depth int) *answer {
	if found, settled := answerWithoutOperands(v, depth); settled {
		return found
	}
	if _, undefined := undefinedLane(v, demanded); !undefined {
		if demands, moved := movedFrom(v, demanded); moved {
			if v.Op() == "insert_vector_elt" {
				for i := range demands {
					demands[i] = skipUndemandedInserts(demands[i])
				}
			}
			return q.inherit(wellDefined(v, "it only moves lanes"), demands, depth)
		}
	}
	own := q.canCreate(v, demanded, true, depth)
	if own.status == trace.Fails {
		return own
	}
	inherited := q.inherit(own, operandDemands(v, demanded), depth)
	if scalar := inherited.rootCause().value; inherited.status == trace.Fails && classOf(v.Op()) == targetShuffle &&
		!scalar.Type().IsVector() {
		return cannotTell(v, "it may leave out the lane that comes from %s", scalar)
	}
	return inherited
}

// answerWithoutOperands settles the values whose operands do not matter.
func answerWithoutOperands(v dag.Value, depth int) (_ *answer, settled bool) {
	switch op := v.Op(); {
	case op == dag.Missing:
		return cannotTell(v, "the text does not show it"), true
	case v.Node.UnknownReason != "":
		return cannotTell(v, "%s", v.Node.UnknownReason), true
	case op == dag.Freeze:
		return wellDefined(v, "it is a freeze"), true
	case depth >= depthLimit:
		return maybePoison(v, "it lies %d operands deep, where LLVM stops looking", depthLimit), true
	case op == dag.CopyFromReg:
		return wellDefined(v, "LLVM trusts whatever comes in a register"), true
	case classOf(op) == constant, op.IsCondition():
		return wellDefined(v, "it is a constant"), true
	}
	return nil, false
}

func operandDemands(v dag.Value, demanded demandedLanes) []demand {
	operands := v.Node.Operands
	if classOf(v.Op()) == shift {
		// An amount that is known to be in range is taken to be well defined.
		return []demand{sameLanes(operands[0], demanded)}
	}
	demands := make([]demand, len(operands))
	for i, operand := range operands {
		demands[i] = allOf(operand)
		if laneByLane(v.Op()) {
			demands[i] = sameLanes(operand, demanded)
		}
	}
	return demands
}

// inherit completes the answer for a node that makes no poison itself.
func (q *query) inherit(own *answer, demands []demand, depth int) *answer {
	result := own
	for _, s := range demands {
		switch found := q.defined(s.value, s.lanes, depth+1); {
		case found.status == trace.Fails:
			return inheritedFrom(own.value, found)
		case result.status != trace.Holds:
		case found.status == trace.CannotTell:
			result = inheritedFrom(own.value, found)
		case len(own.operands) < maxOperandsShown && !s.value.Node.Inline():
			own.operands = append(own.operands, found)
		}
	}
	return result
}
