package build

import (
	"math"
	"math/big"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/known"
)

// LLVM simplifies a node as it builds it. The common folds are made here, and
// a node that LLVM might fold in another way is marked as unknown.

// splatValue is the value of an integer constant, or of a vector with one in every lane.
func splatValue(v dag.Value) *big.Int { return scalarOf(v).Int() }

// scalarOf is what all lanes of a vector hold, if that is one value, and otherwise v.
func scalarOf(v dag.Value) dag.Value {
	if v.Op() != dag.BuildVector && v.Op() != "splat_vector" ||
		slices.ContainsFunc(v.Node.Operands, func(lane dag.Value) bool { return lane != v.Operand(0) }) {
		return v
	}
	return v.Operand(0)
}

func isZero(v dag.Value) bool { return splatValue(v) != nil && splatValue(v).Sign() == 0 }

// node builds an operation for which no particular fold is known.
func (b *builder) node(op dag.Op, t dag.Type, flags dag.Flags, operands ...dag.Value) dag.Value {
	v := b.Get(dag.Shape{Op: op, Types: []dag.Type{t}, Operands: operands, Flags: flags})
	varies := func(operand dag.Value) bool { return !operand.IsConstant() && operand.Type() != dag.Chain }
	if !slices.ContainsFunc(operands, varies) || slices.ContainsFunc(operands, dag.Value.IsUndef) ||
		op == "fneg" && operands[0].Op() == op {
		markUnknown(v, "LLVM may fold this %s as it builds it", op)
	}
	return v
}

func commutes(op dag.Op) bool {
	switch op {
	case "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "saddsat", "uaddsat", "fadd", "fmul", "fminnum", "fmaxnum":
		return true
	}
	return false
}

// arithmetic builds an operation on two values of its own type.
func (b *builder) arithmetic(op dag.Op, flags dag.Flags, x, y dag.Value) dag.Value {
	if commutes(op) && x.IsConstant() && !y.IsConstant() {
		x, y = y, x
	}
	t, right := x.Type(), splatValue(y)
	if left := splatValue(x); left != nil && right != nil {
		if result := evaluate(op, left, right); result != nil {
			return b.Constant(t, result)
		}
	}
	switch {
	case isZero(y) && (op == "add" || op == "sub" || op == "or" || op == "xor"), op == "and" &&
		right != nil && right.Cmp(known.Ones(t.Bits())) == 0:
		return x
	case isZero(y) && op == "and":
		return y
	}
	v := b.node(op, t, flags, x, y)
	if isZero(y) || x == y && b.simplifiesIR() || isNeutralFloat(y) || t.Bits() == 1 && op != "and" && op != "or" && op != "xor" {
		markUnknown(v, "LLVM may fold this %s as it builds it", op)
	}
	return v
}

func evaluate(op dag.Op, x, y *big.Int) *big.Int {
	switch result := new(big.Int); op {
	case "add":
		return result.Add(x, y)
	case "sub":
		return result.Sub(x, y)
	case "mul":
		return result.Mul(x, y)
	case "and":
		return result.And(x, y)
	case "or":
		return result.Or(x, y)
	case "xor":
		return result.Xor(x, y)
	}
	return nil
}

func isNeutralFloat(v dag.Value) bool {
	scalar := scalarOf(v)
	encoding, isFloat := scalar.FloatBits()
	value := math.Float64frombits(encoding)
	if scalar.Type() == "f32" {
		value = float64(math.Float32frombits(uint32(encoding)))
	}
	return isFloat && (value == 0 || value == 1 || math.IsNaN(value) || math.IsInf(value, 0))
}

func (b *builder) shift(op dag.Op, flags dag.Flags, x, amount dag.Value) dag.Value {
	t, rotates := x.Type(), op == "rotl" || op == "rotr"
	if !t.IsVector() && !rotates {
		amount = b.resize("zero_extend", b.shiftAmount(t), amount)
	}
	value, by := splatValue(x), splatValue(amount)
	switch {
	case isZero(x), isZero(amount):
		return x
	case by == nil, rotates:
	case by.Cmp(big.NewInt(int64(t.Bits()))) >= 0:
		return b.Leaf(dag.Undef, t, "")
	case value != nil && op == "shl":
		return b.Constant(t, value.Lsh(value, uint(by.Uint64())))
	case value != nil && op == "srl":
		return b.Constant(t, value.Rsh(value, uint(by.Uint64())))
	}
	return b.node(op, t, flags, x, amount)
}

// resize truncates a value, or extends it in the given way.
func (b *builder) resize(extension dag.Op, t dag.Type, v dag.Value) dag.Value {
	if t.Bits() < v.Type().Bits() {
		return b.convert("truncate", t, 0, v)
	}
	return b.convert(extension, t, 0, v)
}

func isExtension(op dag.Op) bool {
	return op == "zero_extend" || op == "sign_extend" || op == "any_extend"
}

// convert builds a cast. Two in a row often collapse.
func (b *builder) convert(op dag.Op, t dag.Type, flags dag.Flags, v dag.Value) dag.Value {
	inner, value := v.Op(), splatValue(v)
	switch {
	case v.Type() == t:
		return v
	case value != nil && op == "sign_extend":
		return b.Constant(t, known.Signed(value, v.Type().Bits()))
	case value != nil && (isExtension(op) || op == "truncate"):
		return b.Constant(t, value)
	case v.Node.UnknownReason != "":
	case op == inner && (op == "bitcast" || op == "truncate"):
		return b.convert(op, t, 0, v.Operand(0))
	case isExtension(inner) && (op == inner || op == "any_extend" || op == "sign_extend" && inner == "zero_extend"):
		return b.convert(inner, t, v.Node.Flags, v.Operand(0))
	case isExtension(inner) && op == "truncate":
		return b.resize(inner, t, v.Operand(0))
	case isExtension(op) && inner == "truncate" && v.Operand(0).Type() == t:
		return b.undoTruncation(op, flags, v)
	}
	return b.node(op, t, flags, v)
}

// undoTruncation extends a value to the type that it was cut from. That is the old value, if its high bits are known to match.
func (b *builder) undoTruncation(op dag.Op, flags dag.Flags, truncated dag.Value) dag.Value {
	old := truncated.Operand(0)
	asserted := old.Op() == "AssertZext" && op == "zero_extend" || old.Op() == "AssertSext" && op == "sign_extend"
	if op == "any_extend" || asserted && old.Operand(1).NamedType().Bits() <= truncated.Type().Bits() {
		return old
	}
	extended := b.node(op, old.Type(), flags, truncated)
	switch old.Op() {
	case "srl", "sra", "and", "zero_extend", "sign_extend", "udiv", "urem", "umin", "select", "vselect", "ctpop", "ctlz", "cttz":
		markUnknown(extended, "LLVM drops this %s of a truncation if it knows the high bits of %s", op, old)
	}
	return extended
}
