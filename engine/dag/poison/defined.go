package poison

import (
	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// mostOperandsShown bounds the tree below a wide node, such as a BUILD_VECTOR.
const mostOperandsShown = 4

// defined answers whether the lanes of a value are surely neither undef nor poison.
func (q *query) defined(v dag.Value, asked lanes, depth int) *answer {
	key := question{v, asked, depth}
	found, known := q.answers[key]
	if !known {
		found = q.judge(v, asked, depth)
		q.answers[key] = found
	}
	return found
}

func (q *query) judge(v dag.Value, asked lanes, depth int) *answer {
	if found, settled := judgeAtSight(v, depth); settled {
		return found
	}
	if _, hole := holeIn(v, asked); !hole {
		if sources, moved := movedFrom(v, asked); moved {
			if v.Op() == "insert_vector_elt" {
				for i := range sources {
					sources[i] = pastIdleInserts(sources[i])
				}
			}
			return q.inherit(safe(v, "it only moves lanes"), sources, depth)
		}
	}
	own := q.creates(v, asked, true, depth)
	if own.status == trace.Fails {
		return own
	}
	inherited := q.inherit(own, operandsAsked(v, asked), depth)
	if scalar := inherited.rootCause().value; inherited.status == trace.Fails && classOf(v.Op()) == targetShuffle && !scalar.Type().IsVector() {
		return unsure(v, "it may leave out the lane that comes from %s", scalar)
	}
	return inherited
}

// judgeAtSight settles the values whose operands do not matter.
func judgeAtSight(v dag.Value, depth int) (_ *answer, settled bool) {
	switch op := v.Op(); {
	case op == dag.Missing:
		return unsure(v, "the text does not show it"), true
	case v.Node.UnknownReason != "":
		return unsure(v, "%s", v.Node.UnknownReason), true
	case op == dag.Freeze:
		return safe(v, "it is a freeze"), true
	case depth >= depthLimit:
		return doubtful(v, "it lies %d operands deep, where LLVM stops looking", depthLimit), true
	case op == dag.CopyFromReg:
		return safe(v, "LLVM trusts whatever comes in a register"), true
	case classOf(op) == fixed, op.IsCondition():
		return safe(v, "it is a constant"), true
	}
	return nil, false
}

func operandsAsked(v dag.Value, asked lanes) []source {
	operands := v.Node.Operands
	if classOf(v.Op()) == shift {
		// An amount that is known to be in range is taken to be well defined.
		return []source{sameLanes(operands[0], asked)}
	}
	sources := make([]source, len(operands))
	for i, operand := range operands {
		if sources[i] = whole(operand); laneByLane(v.Op()) {
			sources[i] = sameLanes(operand, asked)
		}
	}
	return sources
}

// inherit completes the answer for a node that makes no poison itself.
func (q *query) inherit(own *answer, sources []source, depth int) *answer {
	result := own
	for _, s := range sources {
		switch found := q.defined(s.value, s.lanes, depth+1); {
		case found.status == trace.Fails:
			return passedOn(own.value, found)
		case result.status != trace.Holds:
		case found.status == trace.CannotTell:
			result = passedOn(own.value, found)
		case len(own.operands) < mostOperandsShown && !s.value.Node.Inline():
			own.operands = append(own.operands, found)
		}
	}
	return result
}
