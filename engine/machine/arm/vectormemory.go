package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/target"
)

func vectorMemoryRows() rows {
	return rows{
		"VLDRBS":       loadLanes(8, true),
		"VLDRBU":       loadLanes(8, false),
		"VLDRHS":       loadLanes(16, true),
		"VLDRHU":       loadLanes(16, false),
		"VLDR{W,D}U":   loadLanes(wordBits, false),
		"VSTRB{,U}":    storeLanes(8),
		"VSTRH{,U}":    storeLanes(16),
		"VSTR{W,WU,D}": storeLanes(wordBits),

		"V{LD,ST}20": interleave(2, 0, 1, 6, 7),
		"V{LD,ST}21": interleave(2, 2, 3, 4, 5),
		"V{LD,ST}40": interleave(4, 0, 1, 10, 11),
		"V{LD,ST}41": interleave(4, 2, 3, 12, 13),
		"V{LD,ST}42": interleave(4, 4, 5, 14, 15),
		"V{LD,ST}43": interleave(4, 6, 7, 8, 9),
	}
}

// beatWidth is the width of the lanes that are predicated apart: a doubleword is moved as two words.
func (x *step) beatWidth() int { return min(x.width, wordBits) }

// laneAddresses reads the sources from the nth on, and gives the address of each lane of beatWidth.
// The size is that of such a lane in memory. Writing back does not depend on the predicate.
func (x *step) laneAddresses(n, size int) (at func(i int) machine.Lane, writeBack func()) {
	width := x.beatWidth()
	second := x.width/width - 1 // the bit of i that tells the two words of a doubleword apart
	switch {
	case x.has("_rq"):
		base := x.scalar(n, machine.Pointer, wordBits)
		offsets := x.lanesAs(n+1, machine.Index, width)
		scale := uint64(size / 8 << second)
		if x.has("_u") {
			scale = 1
		}
		return func(i int) machine.Lane {
			offset := offsets.Lane(i &^ second)
			return plus(machine.Derive(base.Bits+offset.Bits*scale, base, offset), 4*(i&second))
		}, func() {}
	case x.has("_qi"):
		moved := x.lanesAs(n, machine.Pointer, wordBits).Clone()
		for i := 0; i < len(moved.Lanes); i += 1 + second {
			moved.Lanes[i] = plus(moved.Lanes[i], x.immediate(n+1))
		}
		return func(i int) machine.Lane { return plus(moved.Lane(i&^second), 4*(i&second)) }, func() {
			if x.has("_pre") {
				x.Write(0, machine.Pointer, moved)
			}
		}
	}
	base, writeBack := x.address(n, bytewise)
	return func(i int) machine.Lane { return plus(base, i*size/8) }, writeBack
}

// loadLanes gives zero in the lanes that are not active.
func loadLanes(size int, signed bool) semantics {
	return func(x *step) {
		at, writeBack := x.laneAddresses(0, size)
		width, use := x.beatWidth(), machine.Raw
		if size < width {
			use = machine.Integer
		}
		x.Write(x.Instr.Desc.Results-1, use, x.eachLane(width, func(i int) machine.Lane {
			lane := zero
			if active := x.active(i, width); active != zero {
				lane = machine.Select(active, extend(x.Load(at(i), size, 1).Lane(0), size, width, signed), zero, width)
			}
			return lane.WithRole(x.role(i, width))
		}))
		writeBack()
	}
}

func storeLanes(size int) semantics {
	return func(x *step) {
		at, writeBack := x.laneAddresses(1, size)
		width := x.beatWidth()
		for i, lane := range x.lanes(0, width).Lanes {
			if active := x.active(i, width); x.Need(active, "the predicate") && active.Bits != 0 {
				x.Store(at(i), machine.Scalar(size, lane.Field(0, size)))
			}
		}
		writeBack()
	}
}

// interleave is one stage of moving several vectors whose lanes alternate in memory.
// It moves four words of their block, and is never predicated.
func interleave(vectors int, words ...int) semantics {
	return func(x *step) {
		base := x.scalar(1, machine.Pointer, wordBits)
		perVector := vectorBits / x.width
		perWord := wordBits / x.width
		group := x.Read(x.source(0), machine.Shape{Use: machine.Integer, Width: x.width, Lanes: vectors * perVector}).Clone()
		loads := x.Instr.Is(target.MayLoad)
		for _, word := range words {
			for element := word * perWord; element < (word+1)*perWord; element++ {
				at := plus(base, element*x.width/8)
				lane := &group.Lanes[element%vectors*perVector+element/vectors]
				if loads {
					*lane = x.Load(at, x.width, 1).Lane(0)
				} else {
					x.Store(at, machine.Scalar(x.width, *lane))
				}
			}
		}
		if loads {
			x.Write(0, machine.Integer, group)
		}
		x.writeBack(1, plus(base, vectors*vectorBytes))
	}
}
