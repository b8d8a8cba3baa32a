package build

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// vector is a BUILD_VECTOR, unless no lane is defined.
func (b *builder) vector(t dag.Type, lanes []dag.Value) dag.Value {
	switch {
	case slices.ContainsFunc(lanes, func(lane dag.Value) bool { return !lane.IsUndef() }):
		return b.Make(dag.BuildVector, t, lanes...)
	case slices.ContainsFunc(lanes, func(lane dag.Value) bool { return lane.Op() == dag.Undef }):
		return b.Leaf(dag.Undef, t, "")
	}
	return b.Leaf(dag.Poison, t, "")
}

func isPastTheEnd(vector, index dag.Value) bool {
	lane, small := index.Index()
	return !vector.Type().IsScalable() && index.Int() != nil && (!small || lane >= vector.Type().Lanes())
}

func (b *builder) extractLane(vector, index dag.Value) dag.Value {
	t := vector.Type().Element()
	lane, fixed := index.Index()
	for fixed && vector.Op() == "insert_vector_elt" && vector.Operand(2).Int() != nil {
		if vector.Operand(2) == index {
			return vector.Operand(1)
		}
		vector = vector.Operand(0)
	}
	switch {
	case vector.IsUndef(), isPastTheEnd(vector, index):
		return b.Leaf(dag.Undef, t, "")
	case fixed && vector.Op() == dag.BuildVector:
		return vector.Operand(lane)
	case fixed && vector.Op() == "concat_vectors":
		each := vector.Operand(0).Type().Lanes()
		return b.extractLane(vector.Operand(lane/each), b.integer(b.pointerType, lane%each))
	}
	return b.node("extract_vector_elt", t, 0, vector, index)
}

func (b *builder) insertLane(vector, scalar, index dag.Value) dag.Value {
	switch {
	case isPastTheEnd(vector, index), index.IsUndef():
		return b.Leaf(dag.Undef, vector.Type(), "")
	case scalar.Op() == dag.Poison:
		return vector
	case scalar.Op() == dag.Undef:
		return b.node("insert_vector_elt", vector.Type(), 0, vector, scalar, index)
	}
	return b.Make("insert_vector_elt", vector.Type(), vector, scalar, index)
}

// shuffleInstruction fails for a mask that is longer or shorter than the operands.
func (b *builder) shuffleInstruction(in *ir.Instr) (_ dag.Value, built bool) {
	x := b.value(in.Operand(0))
	y := b.value(in.Operand(1))
	t := b.typeOf(in.Ty)
	entries, constant := in.Operand(2).(*ir.Const)
	switch {
	case !constant, t != x.Type():
		return dag.Value{}, false
	case t.IsScalable():
		return b.Splat(t, b.extractLane(x, b.integer(b.pointerType, 0))), entries.IsZero()
	}
	mask := make([]int, t.Lanes())
	for i := range mask {
		mask[i] = -1
		if entry := entries.Lane(i); entry != nil && ir.IntValue(entry) != nil {
			mask[i] = int(ir.IntValue(entry).Uint64() % uint64(2*len(mask)))
		}
	}
	return b.shuffle(x, y, mask), true
}

// shuffle puts a shuffle in LLVM's normal form: an operand that is not read is the second, and undef.
func (b *builder) shuffle(x, y dag.Value, mask []int) dag.Value {
	lanes, undef := len(mask), b.Leaf(dag.Undef, x.Type(), "")
	sources := [...]dag.Value{x, y}
	var read [len(sources)]bool
	for i, from := range mask {
		switch {
		case from < 0:
		case sources[from/lanes].IsUndef():
			mask[i] = -1
		case x == y:
			mask[i] = from % lanes
			read[0] = true
		default:
			read[from/lanes] = true
		}
	}
	switch {
	case !read[0] && !read[1]:
		return undef
	case !read[0]:
		x = y
	}
	identity, entries := true, make([]string, lanes)
	for i, from := range mask {
		entries[i] = "u"
		if from >= 0 {
			if !read[0] {
				from -= lanes
			}
			identity = identity && from == i
			entries[i] = strconv.Itoa(from)
		}
	}
	if identity {
		return x
	}
	if !read[0] || !read[1] {
		y = undef
	}
	shuffled := b.Get(dag.Shape{Op: dag.Shuffle, Types: []dag.Type{x.Type()}, Operands: []dag.Value{x, y},
		Details: "<" + strings.Join(entries, ",") + ">"})
	if slices.ContainsFunc([]dag.Value{x, y}, func(v dag.Value) bool { return v.Op() == dag.BuildVector && (y == undef || scalarOf(v) != v) }) {
		markUnknown(shuffled, "LLVM may fold a shuffle of a BUILD_VECTOR as it builds it")
	}
	return shuffled
}
