package ir

import (
	"math/big"
	"slices"

	"foldstep/engine/known"
)

// ConstKind is the form of a constant.
type ConstKind uint8

// The forms of constant.
const (
	OpaqueConst ConstKind = iota // known only as text: metadata, inline assembly, a string, blockaddress
	IntConst
	FloatConst
	ZeroConst // null, or the zeroinitializer of a vector or aggregate
	UndefConst
	PoisonConst
	ListConst  // a vector, array or struct, part by part
	SplatConst // Elems holds the one lane
	ExprConst  // Expr says how it is computed
)

// Const is a constant. It is never changed once made.
type Const struct {
	Kind  ConstKind
	Ty    *Type
	Bits  *big.Int // an integer as unsigned, or the encoding of a float in its own format
	Elems []Value  // constants and globals
	Expr  *Instr   // stands in no block
	Text  string
}

// Type is the constant's type.
func (c *Const) Type() *Type    { return c.Ty }
func (c *Const) String() string { return c.Text }

// Int is an integer constant.
func Int(t *Type, value int64) *Const { return BigInt(t, big.NewInt(value)) }

// BigInt is an integer constant, cut to the type's width.
func BigInt(t *Type, value *big.Int) *Const {
	c := &Const{Kind: IntConst, Ty: t, Bits: value}
	if value.Sign() < 0 || value.BitLen() > t.Bits {
		c.Bits = new(big.Int).And(value, known.Ones(t.Bits))
	}
	switch {
	case t.Bits > 1:
		c.Text = c.Signed().String()
	case c.IsZero():
		c.Text = "false"
	default:
		c.Text = "true"
	}
	return c
}

// Zero is the constant of a type that has no bit set.
func Zero(t *Type) *Const {
	switch t.Kind {
	case IntKind:
		return Int(t, 0)
	case FloatKind:
		return &Const{Kind: FloatConst, Ty: t, Bits: new(big.Int), Text: "zeroinitializer"}
	case PointerKind:
		return &Const{Kind: ZeroConst, Ty: t, Text: "null"}
	}
	return &Const{Kind: ZeroConst, Ty: t, Text: "zeroinitializer"}
}

// Undef is the undef of a type.
func Undef(t *Type) *Const { return &Const{Kind: UndefConst, Ty: t, Text: "undef"} }

// Poison is the poison of a type.
func Poison(t *Type) *Const { return &Const{Kind: PoisonConst, Ty: t, Text: "poison"} }

// Splat is the vector that has one constant in every lane.
func Splat(t *Type, lane Value) *Const {
	if c, ok := lane.(*Const); ok {
		switch {
		case c.Kind == PoisonConst:
			return Poison(t)
		case c.Kind == UndefConst:
			return Undef(t)
		case c.IsZero():
			return Zero(t)
		}
	}
	return &Const{Kind: SplatConst, Ty: t, Elems: []Value{lane}, Text: "splat (" + Typed(lane) + ")"}
}

// Vector is a fixed vector of constants, in the shortest form that says it.
func Vector(t *Type, lanes []Value) *Const {
	if !slices.ContainsFunc(lanes, func(lane Value) bool { return lane.String() != lanes[0].String() }) {
		return Splat(t, lanes[0])
	}
	return &Const{Kind: ListConst, Ty: t, Elems: lanes, Text: "<" + joinWith(lanes, Typed) + ">"}
}

// IsZero reports whether no bit of the constant is set.
func (c *Const) IsZero() bool {
	switch c.Kind {
	case IntConst, FloatConst:
		return c.Bits.Sign() == 0
	case ListConst, SplatConst:
		return !slices.ContainsFunc(c.Elems, func(part Value) bool {
			c, ok := part.(*Const)
			return !ok || !c.IsZero()
		})
	}
	return c.Kind == ZeroConst
}

// Signed reads an integer constant as two's complement.
func (c *Const) Signed() *big.Int { return known.Signed(c.Bits, c.Ty.Bits) }

// Lane is part i of a vector or aggregate, or nil if the constant does not show it.
func (c *Const) Lane(i int) Value {
	member := c.Ty.Member(i)
	switch {
	case member == nil:
		return nil
	case c.Kind == ZeroConst:
		return Zero(member)
	case c.Kind == UndefConst:
		return Undef(member)
	case c.Kind == PoisonConst:
		return Poison(member)
	case c.Kind == SplatConst:
		return c.Elems[0]
	case c.Kind == ListConst && i < len(c.Elems):
		return c.Elems[i]
	}
	return nil
}

// Lanes lists the lanes of a constant vector: each one if it is written lane by
// lane, and otherwise the one that all are equal to. A scalar constant is its
// own lane. It is nil for any other value.
func Lanes(v Value) []Value {
	c, ok := v.(*Const)
	switch {
	case !ok:
		return nil
	case !c.Ty.IsVector():
		return []Value{c}
	case c.Kind == ListConst:
		return c.Elems
	case c.Lane(0) != nil:
		return []Value{c.Lane(0)}
	}
	return nil
}

// IntValue returns the unsigned value of a scalar integer constant, or nil.
func IntValue(v Value) *big.Int {
	if c, ok := v.(*Const); ok && c.Kind == IntConst {
		return c.Bits
	}
	return nil
}

// IsConstant reports whether v is a constant or the address of a global.
func IsConstant(v Value) bool { return LocalOf(v) == nil }

// IsConst reports whether v is a constant of that form.
func IsConst(v Value, kind ConstKind) bool {
	c, ok := v.(*Const)
	return ok && c.Kind == kind
}
