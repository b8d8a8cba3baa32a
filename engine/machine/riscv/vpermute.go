package riscv

import (
	"foldstep/engine/machine"
)

func permutations() vectorTable {
	t := vectorTable{
		"VSLIDEUP": slideUp, "VSLIDEDOWN": slideDown, "VCOMPRESS": compress,
		"VRGATHER":     func(v *vector) { v.gatherBy(v.sew) },
		"VRGATHEREI16": func(v *vector) { v.gatherBy(16) },
		"VMV_X_S": func(v *vector) {
			v.setX(machine.Integer, v.first(machine.Integer), v.sew)
		},
		"VFMV_F_S": func(v *vector) {
			v.Write(0, machine.Float, machine.Scalar(v.sew, v.first(machine.Float)))
		},
		"VMV_S_X": insertFirst(machine.Integer), "VFMV_S_F": insertFirst(machine.Float),
	}
	for prefix, use := range map[string]machine.Use{"V": machine.Integer, "VF": machine.Float} {
		t[prefix+"MV"] = move(use)
		t[prefix+"MERGE"] = merge(use)
		t[prefix+"SLIDE1UP"] = slideOne(use, -1)
		t[prefix+"SLIDE1DOWN"] = slideOne(use, +1)
	}
	return t
}

func move(use machine.Use) func(*vector) {
	return func(v *vector) { v.fill(use, v.sew, v.source(0, use, v.sew).Lane) }
}

func merge(use machine.Use) func(*vector) {
	return func(v *vector) {
		ifClear, ifSet := v.source(0, use, v.sew), v.source(1, use, v.sew)
		v.fill(use, v.sew, func(i int) machine.Lane {
			return machine.Select(v.mask.Lanes[i], ifSet.Lanes[i], ifClear.Lanes[i], v.sew)
		})
	}
}

func (v *vector) first(use machine.Use) machine.Lane { return v.Scalar(v.sources[0], use, v.sew) }

func insertFirst(use machine.Use) func(*vector) {
	return func(v *vector) {
		scalar := v.source(0, use, v.sew).Lanes[0]
		v.writeFirst(use, v.sew, func() machine.Lane { return scalar })
	}
}

// offset is the second source as a number of elements. All from VLMAX on act alike.
func (v *vector) offset() machine.Lane { return grant(v.x(v.sources[1], machine.Index), v.vlmax) }

func slideDown(v *vector) {
	a, offset := v.source(0, machine.Integer, v.sew), v.offset()
	v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return a.Pick(add(offset, machine.Of(uint64(i)), 64)) })
}

func slideUp(v *vector) {
	a, offset := v.source(0, machine.Integer, v.sew), v.offset()
	r := v.body(machine.Integer, v.sew, func(i int) machine.Lane { return a.Pick(sub(machine.Of(uint64(i)), offset, 64)) })
	if offset.Known() {
		r.start = int(offset.Bits)
	}
	v.write(r)
}

// slideOne takes each element from its neighbour, and the scalar for the one that has no neighbour in the body.
func slideOne(use machine.Use, neighbour int) func(*vector) {
	return func(v *vector) {
		a, scalar := v.source(0, use, v.sew), v.source(1, use, v.sew)
		v.fill(use, v.sew, func(i int) machine.Lane {
			if from := i + neighbour; from >= 0 && from < v.vl {
				return a.Lanes[from]
			}
			return scalar.Lanes[i]
		})
	}
}

func (v *vector) gatherBy(indexWidth int) {
	a := v.source(0, machine.Integer, v.sew)
	var indices machine.Vector
	if v.form == "VV" {
		indices = v.source(1, machine.Index, indexWidth)
	} else {
		indices = machine.Splat(64, v.vlmax, v.offset())
	}
	v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return a.Pick(indices.Lanes[i]) })
}

func compress(v *vector) {
	a, chosen := v.source(0, machine.Integer, v.sew), v.source(1, machine.Mask, 1)
	var packed []machine.Lane
	for i, bit := range chosen.Lanes[:v.vl] {
		if !bit.Known() { // from here on, no element's place is known
			packed = append(packed, machine.Splat(v.sew, v.vl-i, machine.Derive(0, bit)).Lanes...)
			break
		}
		if bit.Bits != 0 {
			packed = append(packed, a.Lanes[i])
		}
	}
	r := v.body(machine.Integer, v.sew, func(i int) machine.Lane { return packed[i] })
	r.end = len(packed)
	v.write(r)
}
