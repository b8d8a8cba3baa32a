package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
)

// laneOp works out one element from those of the sources, in the order of the operands. Missing ones are zero.
type laneOp func(x *step, a, b, c uint64) uint64

func (x *step) use() machine.Use {
	if x.kind == "f" {
		return machine.Float
	}
	return machine.Integer
}

// lanes reads the nth source as a vector. A general register or an immediate stands in every lane.
func (x *step) lanes(n, width int) machine.Vector { return x.lanesAs(n, x.use(), width) }

func (x *step) lanesAs(n int, use machine.Use, width int) machine.Vector {
	if x.Size(x.source(n)) == vectorBits {
		return x.Read(x.source(n), machine.Shape{Use: use, Width: width, Lanes: vectorBits / width})
	}
	return machine.Splat(width, vectorBits/width, x.scalar(n, use, width))
}

// arguments holds the sources of a laneOp.
type arguments []machine.Vector

// readFrom reads the sources from the nth on.
func (x *step) readFrom(n, width int) (all arguments) {
	for ; n < x.sources(); n++ {
		all = append(all, x.lanes(n, width))
	}
	return all
}

func (all arguments) lane(i int) (lanes [3]machine.Lane) {
	for n, v := range all {
		lanes[n] = v.Lane(i)
	}
	return lanes
}

func (x *step) apply(op laneOp, active machine.Lane, width int, in [3]machine.Lane) machine.Lane {
	return x.compute(active, func() uint64 { return op(x, in[0].Bits, in[1].Bits, in[2].Bits) & integer.Ones(width) }, in[:]...)
}

// mapLanes makes a vector of a width from the same lanes of the sources.
func (x *step) mapLanes(op laneOp, in arguments) machine.Vector {
	return x.eachLane(x.width, func(i int) machine.Lane { return x.apply(op, x.active(i, x.width), x.width, in.lane(i)) })
}

func (x *step) eachLane(width int, lane func(i int) machine.Lane) machine.Vector {
	return machine.Build(width, vectorBits/width, lane)
}

func lanewise(op laneOp) semantics {
	return func(x *step) { x.merge(0, x.mapLanes(op, x.readFrom(0, x.width))) }
}

// top is 1 if the instruction works on the odd-numbered narrow lanes, and 0 for the even ones.
func (x *step) top() int { return int(integer.Bit(x.has("th"))) }

// widening makes each lane from the bottom or top narrow lane at its place.
func widening(op laneOp) semantics {
	return func(x *step) { x.widen(op, x.width, x.top()) }
}

func (x *step) widen(op laneOp, narrow, top int) {
	in := x.readFrom(0, narrow)
	x.merge(0, x.eachLane(2*narrow, func(i int) machine.Lane {
		active := x.active(2*i+top, narrow)
		if narrow == wordBits { // the lane takes two beats, and either may raise a flag
			active = machine.Or(x.active(2*i, narrow), x.active(2*i+1, narrow), 1)
		}
		return x.apply(op, active, 2*narrow, in.lane(2*i+top))
	}))
}

// narrowing writes the bottom or top half of each lane, and keeps the other.
func narrowing(op laneOp) semantics {
	return func(x *step) { x.narrow(op, x.width) }
}

func (x *step) narrow(op laneOp, wide int) {
	old, in := x.lanes(0, wide/2), x.readFrom(1, wide)
	x.merge(0, x.eachLane(wide/2, func(i int) machine.Lane {
		if i%2 != x.top() {
			return old.Lane(i)
		}
		active := x.active(i, wide/2)
		if x.kind == "f" { // the wide lane decides whether exceptions count
			active = x.active(i/2, wide)
		}
		return x.apply(op, active, wide/2, in.lane(i/2))
	}))
}

func (x *step) merge(result int, fresh machine.Vector) { x.mergeAs(result, x.use(), fresh) }

// mergeAs writes the bytes of a result that the predicate enables.
func (x *step) mergeAs(result int, use machine.Use, fresh machine.Vector) {
	width, old := fresh.Width, fresh
	if x.masked() || x.tailBytes > 0 {
		old = x.previous(result, machine.Shape{Use: use, Width: width, Lanes: len(fresh.Lanes)})
	}
	x.Write(result, use, x.eachLane(width, func(i int) machine.Lane {
		return mixBytes(fresh.Lane(i), old.Lane(i), width,
			func(n int) machine.Lane { return x.enabled(i*width/8 + n) }).WithRole(x.role(i, width))
	}))
}

// previous is what a result's inactive lanes keep. A masked instruction may declare them undefined. An
// unmasked one says so only because it expects to have none, and in a tail they hold what the register did.
func (x *step) previous(result int, shape machine.Shape) machine.Vector {
	tied, r := x.tiedTo(result), x.Operand(result).Reg
	for _, op := range x.Operands {
		if op.Index == tied && tied >= 0 {
			return op.Value.As(shape.Width)
		}
	}
	switch {
	case tied >= 0 && (x.masked() || !x.Operand(tied).Is(mir.Undef)):
		return x.Read(tied, shape)
	case r == nil || r.Virtual():
		return machine.Splat(shape.Width, shape.Lanes, undefined)
	}
	return x.Get(r.Name, shape)
}

// mixBytes takes each byte of a lane from a or, if it is not chosen, from b.
func mixBytes(a, b machine.Lane, width int, chosen func(n int) machine.Lane) machine.Lane {
	first, alike := chosen(0), true
	for n := 1; n < width/8; n++ {
		alike = alike && chosen(n) == first
	}
	if alike {
		return machine.Select(first, a, b, width)
	}
	return machine.Build(8, width/8, func(n int) machine.Lane {
		return machine.Select(chosen(n), a.Field(8*n, 8), b.Field(8*n, 8), 8)
	}).Field(0, width)
}
