package poison

import (
	"bytes"
	"strings"

	"foldstep/engine/dag"
)

// demandedLanes says which lanes of a value are asked about, with one byte for each.
// A scalar or a scalable vector has a single one, which stands for the whole.
type demandedLanes string

const (
	wanted   = '1'
	unwanted = '0'
)

func laneCount(v dag.Value) int {
	if t := v.Type(); t.IsVector() && !t.IsScalable() {
		return t.Lanes()
	}
	return 1
}

func allLanes(v dag.Value) demandedLanes {
	return demandedLanes(strings.Repeat(string(wanted), laneCount(v)))
}

// lanesWhere picks lanes of a value.
func lanesWhere(v dag.Value, picked func(lane int) bool) demandedLanes {
	marks := bytes.Repeat([]byte{unwanted}, laneCount(v))
	for lane := range marks {
		if picked(lane) {
			marks[lane] = wanted
		}
	}
	return demandedLanes(marks)
}

func (l demandedLanes) has(lane int) bool { return lane >= 0 && lane < len(l) && l[lane] == wanted }

func (l demandedLanes) anyFrom(lane int) bool {
	return strings.IndexByte(string(l[lane:]), wanted) >= 0
}

// A demand is the lanes of an operand that feed the lanes asked about.
type demand struct {
	value dag.Value
	lanes demandedLanes
}

func allOf(v dag.Value) demand { return demand{v, allLanes(v)} }

// sameLanes passes the question on to an operand that is worked on lane by lane.
func sameLanes(operand dag.Value, demanded demandedLanes) demand {
	if laneCount(operand) != len(demanded) {
		return allOf(operand)
	}
	return demand{operand, demanded}
}

// undefinedLane finds a lane asked about that the node itself leaves undefined.
func undefinedLane(v dag.Value, demanded demandedLanes) (lane int, found bool) {
	switch v.Op() {
	case dag.Shuffle:
		for lane, from := range v.Node.Mask() {
			if from < 0 && demanded.has(lane) {
				return lane, true
			}
		}
	case "scalar_to_vector":
		lane = strings.IndexByte(string(demanded[1:]), wanted) + 1
		return lane, lane > 0
	}
	return 0, false
}

// movedFrom traces lanes through a node that only moves them. It fails for any
// other node, and for one whose index is not a constant within a fixed vector.
func movedFrom(v dag.Value, demanded demandedLanes) (demands []demand, moved bool) {
	add := func(operand dag.Value, picked func(lane int) bool) {
		if l := lanesWhere(operand, picked); l.anyFrom(0) {
			demands = append(demands, demand{operand, l})
		}
	}
	switch v.Op() {
	case dag.BuildVector:
		for lane, operand := range v.Node.Operands {
			add(operand, func(int) bool { return demanded.has(lane) })
		}
	case "splat_vector", "scalar_to_vector":
		add(v.Operand(0), func(int) bool { return true })
	case dag.Shuffle:
		used := map[int]bool{}
		for lane, from := range v.Node.Mask() {
			used[from] = used[from] || demanded.has(lane)
		}
		add(v.Operand(0), func(lane int) bool { return used[lane] })
		add(v.Operand(1), func(lane int) bool { return used[lane+len(demanded)] })
	case "extract_vector_elt", "extract_subvector":
		first, isFixed := fixedIndex(v)
		if !isFixed {
			return nil, false
		}
		add(v.Operand(0), func(lane int) bool { return demanded.has(lane - first) })
	case "insert_vector_elt", "insert_subvector":
		first, isFixed := fixedIndex(v)
		if !isFixed {
			return nil, false
		}
		end := first + laneCount(v.Operand(1))
		add(v.Operand(1), func(lane int) bool { return demanded.has(lane + first) })
		add(v.Operand(0), func(lane int) bool { return demanded.has(lane) && (lane < first || lane >= end) })
	default:
		return nil, false
	}
	return demands, true
}

// fixedIndex is the last operand of an insert or extract, if it is a constant within a fixed vector.
func fixedIndex(v dag.Value) (int, bool) {
	vector := v.Operand(0).Type()
	index, isConstant := v.Operand(len(v.Node.Operands) - 1).Index()
	return index, isConstant && !vector.IsScalable() && index < vector.Lanes()
}

// skipUndemandedInserts steps over inserts into lanes that are not asked about.
func skipUndemandedInserts(s demand) demand {
	for s.value.Op() == "insert_vector_elt" {
		if lane, isFixed := fixedIndex(s.value); !isFixed || s.lanes.has(lane) {
			break
		}
		s = sameLanes(s.value.Operand(0), s.lanes)
	}
	return s
}
