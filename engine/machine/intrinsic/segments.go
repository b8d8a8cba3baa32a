package intrinsic

import (
	"strconv"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/ssa"
)

// fixedSegments matches the loads and stores that LLVM makes of interleaved accesses to fixed vectors.
var fixedSegments = lazy.Regexp(`^(s?)seg([2-8])\.(load|store)(\.mask)?$`)

// runSegments covers the RVV intrinsics that are no single instruction: those that
// put tuples together and take them apart, and the segment accesses of fixed vectors.
func (c Call) runSegments(name string) ([]ssa.Value, bool) {
	switch {
	case strings.HasPrefix(name, "tuple.insert") && len(c.Operands) == 3:
		tuple := c.Operands[0]
		return c.finish([]machine.Vector{tuple.Vector.Insert(c.fieldOffset(c.integer(2)), c.Operands[1].Vector)}, true)
	case strings.HasPrefix(name, "tuple.extract") && len(c.Operands) == 2 && len(c.Results) == 1:
		return c.finish([]machine.Vector{c.Operands[0].Vector.Slice(c.fieldOffset(c.integer(1)), c.Results[0].Size())}, true)
	}
	parts := fixedSegments().FindStringSubmatch(name)
	if parts == nil {
		return nil, false
	}
	fields, _ := strconv.Atoi(parts[2])
	access := segmentAccess{fields: fields, strided: parts[1] != "", masked: parts[4] != ""}
	if parts[3] == "load" {
		return c.loadSegments(access)
	}
	return nil, c.storeSegments(access)
}

// fieldOffset is the bit at which a field of the first operand starts.
func (c Call) fieldOffset(field int) int {
	_, fields, isTuple := c.typeOf(0).VectorTuple()
	if !isTuple {
		return 0
	}
	return field % fields * c.Operands[0].Type.Size() / fields
}

type segmentAccess struct {
	fields          int
	strided, masked bool
}

// each visits the active elements in order. The operands are the address, perhaps a stride, perhaps a mask, and the length.
func (a segmentAccess) each(c Call, operands []ssa.Value, t ssa.Type, visit func(field, i int, address machine.Lane)) (covered bool) {
	if len(operands) != 2+int(integer.Bit(a.strided)+integer.Bit(a.masked)) {
		return false
	}
	pointerBits, size := operands[0].Type.Bits, uint64(t.Bits/8)
	stride := machine.Of(size * uint64(a.fields))
	if a.strided {
		stride = operands[1].Lane()
	}
	length := operands[len(operands)-1].Lane()
	if !c.Core.Need(length, "the length") {
		return true
	}
	for i := range int(min(length.Bits, uint64(t.Lanes))) {
		if a.masked {
			enabled := operands[len(operands)-2].Vector.Lane(i)
			if !c.Core.Need(enabled, "the mask") || enabled.Bits == 0 {
				continue
			}
		}
		segment := machine.Add(operands[0].Lane(), machine.Mul(stride, machine.Of(uint64(i)), pointerBits), pointerBits)
		for field := range a.fields {
			visit(field, i, machine.Add(segment, machine.Of(uint64(field)*size), pointerBits))
		}
	}
	return true
}

func (c Call) loadSegments(a segmentAccess) (results []ssa.Value, covered bool) {
	if len(c.Results) != a.fields || c.Results[0].Bits > 64 {
		return nil, false
	}
	t := c.Results[0]
	for range a.fields {
		results = append(results, t.Filled(ssa.Poison))
	}
	covered = a.each(c, c.Operands, t, func(field, i int, address machine.Lane) {
		results[field].Vector.Lanes[i] = c.Core.Load(t.Of(1), address).Lane()
	})
	return results, covered
}

func (c Call) storeSegments(a segmentAccess) (covered bool) {
	return len(c.Operands) > a.fields && a.each(c, c.Operands[a.fields:], c.Operands[0].Type, func(field, i int, address machine.Lane) {
		c.Core.Store(c.Operands[field].Element(i), address)
	})
}
