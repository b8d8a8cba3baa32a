package poison

import (
	"bytes"
	"strings"

	"foldstep/engine/dag"
)

// lanes says which lanes of a value are asked about, with one byte for each.
// A scalar or a scalable vector has a single one, which stands for the whole.
type lanes string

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

func allLanes(v dag.Value) lanes { return lanes(strings.Repeat(string(wanted), laneCount(v))) }

// lanesWhere picks lanes of a value.
func lanesWhere(v dag.Value, picked func(lane int) bool) lanes {
	marks := bytes.Repeat([]byte{unwanted}, laneCount(v))
	for lane := range marks {
		if picked(lane) {
			marks[lane] = wanted
		}
	}
	return lanes(marks)
}

func (l lanes) has(lane int) bool { return lane >= 0 && lane < len(l) && l[lane] == wanted }

func (l lanes) anyFrom(lane int) bool { return strings.IndexByte(string(l[lane:]), wanted) >= 0 }

// A source is the lanes of an operand that feed the lanes asked about.
type source struct {
	value dag.Value
	lanes lanes
}

func whole(v dag.Value) source { return source{v, allLanes(v)} }

// sameLanes passes the question on to an operand that is worked on lane by lane.
func sameLanes(operand dag.Value, asked lanes) source {
	if laneCount(operand) != len(asked) {
		return whole(operand)
	}
	return source{operand, asked}
}

// holeIn finds a lane asked about that the node itself leaves undefined.
func holeIn(v dag.Value, asked lanes) (lane int, found bool) {
	switch v.Op() {
	case dag.Shuffle:
		for lane, from := range v.Node.Mask() {
			if from < 0 && asked.has(lane) {
				return lane, true
			}
		}
	case "scalar_to_vector":
		lane = strings.IndexByte(string(asked[1:]), wanted) + 1
		return lane, lane > 0
	}
	return 0, false
}

// movedFrom traces lanes through a node that only moves them. It fails for any
// other node, and for one whose index is not a constant within a fixed vector.
func movedFrom(v dag.Value, asked lanes) (sources []source, moved bool) {
	add := func(operand dag.Value, picked func(lane int) bool) {
		if l := lanesWhere(operand, picked); l.anyFrom(0) {
			sources = append(sources, source{operand, l})
		}
	}
	switch v.Op() {
	case dag.BuildVector:
		for lane, operand := range v.Node.Operands {
			add(operand, func(int) bool { return asked.has(lane) })
		}
	case "splat_vector", "scalar_to_vector":
		add(v.Operand(0), func(int) bool { return true })
	case dag.Shuffle:
		used := map[int]bool{}
		for lane, from := range v.Node.Mask() {
			used[from] = used[from] || asked.has(lane)
		}
		add(v.Operand(0), func(lane int) bool { return used[lane] })
		add(v.Operand(1), func(lane int) bool { return used[lane+len(asked)] })
	case "extract_vector_elt", "extract_subvector":
		first, fixed := fixedIndex(v)
		if !fixed {
			return nil, false
		}
		add(v.Operand(0), func(lane int) bool { return asked.has(lane - first) })
	case "insert_vector_elt", "insert_subvector":
		first, fixed := fixedIndex(v)
		if !fixed {
			return nil, false
		}
		end := first + laneCount(v.Operand(1))
		add(v.Operand(1), func(lane int) bool { return asked.has(lane + first) })
		add(v.Operand(0), func(lane int) bool { return asked.has(lane) && (lane < first || lane >= end) })
	default:
		return nil, false
	}
	return sources, true
}

// fixedIndex is the last operand of an insert or extract, if it is a constant within a fixed vector.
func fixedIndex(v dag.Value) (int, bool) {
	vector := v.Operand(0).Type()
	index, constant := v.Operand(len(v.Node.Operands) - 1).Index()
	return index, constant && !vector.IsScalable() && index < vector.Lanes()
}

// pastIdleInserts steps over inserts into lanes that are not asked about.
func pastIdleInserts(s source) source {
	for s.value.Op() == "insert_vector_elt" {
		if lane, fixed := fixedIndex(s.value); !fixed || s.lanes.has(lane) {
			break
		}
		s = sameLanes(s.value.Operand(0), s.lanes)
	}
	return s
}
