package build

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// Past these sizes a value is kept as one node that nothing is known of.
const (
	maxLanes   = 1024
	maxBits    = 4096
	maxMembers = 64
)

// typeOf is the type of a scalar or vector, and Untyped for anything else.
func (f *function) typeOf(t *ir.Type) dag.Type {
	switch scalar := t.Scalar(); {
	case scalar.Bits > maxBits, t.IsVector() && (t.Len > maxLanes || t.Len < 1):
	case scalar.Kind == ir.PointerKind && scalar.AddrSpace == 0:
		return dag.Type(t.WithScalar(ir.IntType(f.pointerType.Bits())).Suffix())
	case scalar.Kind == ir.IntKind, scalar.Kind == ir.FloatKind:
		return dag.Type(t.Suffix())
	}
	return dag.Untyped
}

// memberCount counts the scalars and vectors within a type, up to one more than maxMembers.
func memberCount(t *ir.Type) int {
	switch t.Kind {
	case ir.VoidKind:
		return 0
	case ir.ArrayKind:
		return min(min(t.Len, maxMembers+1)*memberCount(t.Elem), maxMembers+1)
	case ir.StructKind:
		count := 0
		for _, field := range t.Fields {
			count += memberCount(field)
			if count > maxMembers {
				return maxMembers + 1
			}
		}
		return count
	}
	return 1
}

// memberTypes lists the types of a value's nodes.
func (f *function) memberTypes(t *ir.Type) (types []dag.Type) {
	switch count := memberCount(t); {
	case count == 0:
		return nil
	case count > maxMembers || !t.IsAggregate():
		return []dag.Type{f.typeOf(t)}
	}
	for i := range max(t.Len, len(t.Fields)) {
		types = append(types, f.memberTypes(t.Member(i))...)
	}
	return types
}

// members gives the nodes of a value, and makes them if it comes from outside the block.
func (b *builder) members(v ir.Value) []dag.Value {
	if found, ok := b.values[v]; ok {
		return found
	}
	var made []dag.Value
	switch v := v.(type) {
	case *ir.Const:
		return b.constant(v)
	case *ir.Global:
		return []dag.Value{b.Leaf(dag.GlobalAddress, b.pointerType, fmt.Sprintf("<ptr %s> 0", v))}
	default:
		made = b.imported(v)
	}
	b.values[v] = made
	return made
}

// value gives the node of a scalar or vector.
func (b *builder) value(v ir.Value) dag.Value {
	if members := b.members(v); len(members) > 0 {
		return members[0]
	}
	return b.Leaf(dag.Undef, dag.Untyped, "")
}

func (b *builder) integer(t dag.Type, value int) dag.Value {
	return b.Constant(t, big.NewInt(int64(value)))
}

func (b *builder) constant(c *ir.Const) []dag.Value {
	t := b.typeOf(c.Ty)
	switch {
	case c.Ty.IsAggregate() && memberCount(c.Ty) <= maxMembers && (c.Lane(0) != nil || memberCount(c.Ty) == 0):
		var members []dag.Value
		for i := 0; len(members) < memberCount(c.Ty) && c.Lane(i) != nil; i++ {
			members = append(members, b.members(c.Lane(i))...)
		}
		return members
	case c.Kind == ir.UndefConst:
		return []dag.Value{b.Leaf(dag.Undef, t, "")}
	case c.Kind == ir.PoisonConst:
		return []dag.Value{b.Leaf(dag.Poison, t, "")}
	case c.Kind == ir.ExprConst && c.Expr != nil:
		return b.instruction(c.Expr)
	case t == dag.Untyped, c.Kind == ir.OpaqueConst:
	case t.IsScalable() && c.Lane(0) != nil:
		return []dag.Value{b.Splat(t, b.value(c.Lane(0)))}
	case t.IsVector() && c.Lane(t.Lanes()-1) != nil:
		lanes := make([]dag.Value, t.Lanes())
		for i := range lanes {
			lanes[i] = b.value(c.Lane(i))
		}
		return []dag.Value{b.vector(t, lanes)}
	case c.Kind == ir.ZeroConst:
		return []dag.Value{b.integer(t, 0)}
	case c.Kind == ir.IntConst:
		return []dag.Value{b.Constant(t, c.Bits)}
	case c.Kind == ir.FloatConst:
		return []dag.Value{b.Leaf(dag.ConstantFP, t, "<"+floatText(t, c.Bits)+">")}
	}
	return b.opaque("constant", b.memberTypes(c.Ty), []dag.Value{b.Entry()}, "foldstep does not build such a constant")
}

// floatText is LLVM's seven digits, or more if those would name another number.
func floatText(t dag.Type, encoding *big.Int) string {
	value := math.Float64frombits(encoding.Uint64())
	if t == "f32" {
		value = float64(math.Float32frombits(uint32(encoding.Uint64())))
	}
	if t != "f32" && t != "f64" || math.IsNaN(value) {
		return "APFloat(" + encoding.String() + ")"
	}
	text := strconv.FormatFloat(value, 'e', 6, t.Bits())
	if read, _ := strconv.ParseFloat(text, t.Bits()); read != value {
		return strconv.FormatFloat(value, 'e', -1, t.Bits())
	}
	return text
}

// opaque stands in for what the builder cannot make. Its opcode is never one of LLVM's own.
func (b *builder) opaque(what string, types []dag.Type, operands []dag.Value, reason string) []dag.Value {
	if len(types) == 0 {
		return nil
	}
	if len(operands) == 0 {
		operands = []dag.Value{b.Entry()}
	}
	details := fmt.Sprintf("<line %d>", b.NextLocation.Line)
	n := markUnknown(b.Get(dag.Shape{Op: dag.Op("ir." + what), Types: types, Operands: operands, Details: details}), "%s", reason).Node
	results := make([]dag.Value, len(types))
	for i := range results {
		results[i] = dag.Value{Node: n, Result: i}
	}
	return results
}
