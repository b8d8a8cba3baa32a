// Package ssa is what the evaluators of IR and of the SelectionDAG share: typed
// values, and the operations on them, which go by their names in IR.
package ssa

import (
	"math/big"

	"foldstep/engine/known"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// MostBits is the size of the largest value that is evaluated.
const MostBits = 1 << 20

// Type is a scalar, or a vector of a known length.
type Type struct {
	Bits   int // of an element; 0 for a type that holds no data
	Lanes  int // 1 for a scalar
	Use    machine.Use
	BFloat bool
}

// Int is a scalar integer type.
func Int(bits int) Type { return Type{Bits: bits, Lanes: 1, Use: machine.Integer} }

// Size is the number of bits in all elements.
func (t Type) Size() int { return t.Bits * t.Lanes }

// Of is the vector of n such elements.
func (t Type) Of(n int) Type {
	t.Lanes = n
	return t
}

// Shape is how a value of the type is kept. An element of more than 64 bits takes several lanes.
func (t Type) Shape() machine.Shape {
	width := max(1, t.Bits)
	if width > 64 {
		width = min(64, width&-width)
	}
	use := t.Use
	if use == machine.Float && t.Bits > 64 {
		use = machine.Raw
	}
	return machine.Shape{Use: use, Width: width, Lanes: min(t.Size(), MostBits) / width}
}

// Value is a vector with the type that it is to be read as.
type Value struct {
	Type   Type
	Vector machine.Vector
}

// Hold reads bits as a value of the type. If there are too few, the rest is undefined.
func (t Type) Hold(v machine.Vector) Value {
	shape := t.Shape()
	return Value{t, v.View(0, shape.Width, shape.Lanes)}
}

// Filled is the value that has the same lane throughout.
func (t Type) Filled(lane machine.Lane) Value {
	shape := t.Shape()
	return Value{t, machine.Splat(shape.Width, shape.Lanes, lane)}
}

// The lanes of the constants undef and poison.
var (
	Undef  = machine.Lane{Kind: machine.Undefined}
	Poison = machine.Lane{Kind: machine.Poison}
)

// Number is a scalar that holds the low bits of x.
func (t Type) Number(x *big.Int) Value { return t.derived(x, machine.Lane{}) }

// Small is Number for a machine integer.
func (t Type) Small(x int) Value { return t.Number(big.NewInt(int64(x))) }

// derived is Number for a result that is no better defined than a lane.
func (t Type) derived(x *big.Int, from machine.Lane) Value {
	shape := t.Of(1).Shape()
	rest := new(big.Int).And(x, known.Ones(t.Bits))
	return Value{t.Of(1), machine.Build(shape.Width, shape.Lanes, func(int) machine.Lane {
		lane := machine.Derive(rest.Uint64()&integer.Ones(shape.Width), from)
		rest.Rsh(rest, uint(shape.Width))
		return lane
	})}
}

// Build is the vector whose element i is element(i), cut to size or filled up with undefined bits.
func (t Type) Build(element func(i int) Value) Value {
	shape := t.Shape()
	lanes := make([]machine.Lane, 0, shape.Lanes)
	for i := range t.Lanes {
		lanes = append(lanes, t.Of(1).Hold(element(i).Vector).Vector.Lanes...)
	}
	return Value{t, machine.Vector{Width: shape.Width, Lanes: lanes}}
}

// Element is element i. A scalar stands for itself in every lane.
func (v Value) Element(i int) Value {
	if v.Type.Lanes == 1 {
		return v
	}
	return v.Type.Of(1).Hold(v.Vector.Slice(i*v.Type.Bits, v.Type.Bits))
}

// Unsigned reads a scalar. Of one that is not well defined, it gives a value that it could be.
func (v Value) Unsigned() *big.Int {
	x := new(big.Int)
	for i := len(v.Vector.Lanes) - 1; i >= 0; i-- {
		x.Lsh(x, uint(v.Vector.Width)).Or(x, new(big.Int).SetUint64(v.Vector.Lanes[i].Bits))
	}
	return x
}

// Signed is Unsigned, read as two's complement.
func (v Value) Signed() *big.Int { return known.Signed(v.Unsigned(), max(1, v.Type.Bits)) }

// Lane is the low bits of a scalar, and as ill defined as any part of it.
func (v Value) Lane() machine.Lane {
	if len(v.Vector.Lanes) == 1 {
		return v.Vector.Lanes[0]
	}
	return machine.Derive(v.Vector.Field(0, 64).Bits, v.Vector.Lanes...)
}

// below reads a scalar as an index, if it is below a bound.
func (v Value) below(bound int) (int, bool) {
	x := v.Unsigned()
	return int(x.Int64()), x.Cmp(big.NewInt(int64(bound))) < 0
}

func (v Value) each(change func(machine.Lane) machine.Lane) Value {
	return Value{v.Type, machine.Build(v.Vector.Width, len(v.Vector.Lanes), func(i int) machine.Lane { return change(v.Vector.Lanes[i]) })}
}

// Poisoned is the value as poison. It keeps its bits, which a freeze will settle on.
func (v Value) Poisoned() Value {
	return v.each(func(l machine.Lane) machine.Lane { return machine.Derive(l.Bits, Poison) })
}

// limitedBy is the value, no better defined than what chose it.
func (v Value) limitedBy(chooser machine.Lane) Value {
	if chooser.Known() {
		return v
	}
	return v.each(func(l machine.Lane) machine.Lane {
		if chooser.Kind == machine.Unknown {
			return chooser
		}
		return machine.Derive(l.Bits, l, chooser)
	})
}

func (v Value) in(role machine.Role) Value {
	return v.each(func(l machine.Lane) machine.Lane { return l.WithRole(role) })
}

// whole spreads poison over each element that has some.
func (v Value) whole() Value {
	if v.Type.Bits <= 64 {
		return v
	}
	return v.Type.Build(func(i int) Value {
		if element := v.Element(i); element.Lane().Kind != machine.Poison {
			return element
		}
		return v.Element(i).Poisoned()
	})
}
