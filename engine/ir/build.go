package ir

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Builder puts new instructions above one place, with that place's debug
// location. Like LLVM's, it folds constants and simplifies nothing else.
type Builder struct {
	before *Instr
	name   string
}

// InsertBefore returns a builder for the place above an instruction.
func InsertBefore(in *Instr) Builder { return Builder{before: in} }

// Named is a builder whose values take a name, or one like it, instead of a number.
func (b Builder) Named(name string) Builder {
	b.name = name
	return b
}

// typed marks an operand that is spelled with its type in front.
type typed struct{ Value }

// emit spells an instruction from its parts: text, types, operands and blocks.
func (b Builder) emit(in *Instr, parts ...any) *Instr {
	var text strings.Builder
	refer := func(v Value) *Use {
		start := text.Len()
		text.WriteString(v.String())
		return in.Refer(v, start, text.Len(), false)
	}
	text.WriteString(string(in.Op) + " ")
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			text.WriteString(part)
		case *Type:
			text.WriteString(part.String())
		case *Block:
			in.Labels = append(in.Labels, refer(part))
		case callee:
			in.Callee = refer(part.Global)
		case typed:
			text.WriteString(part.Type().String() + " ")
			in.Operands = append(in.Operands, refer(part.Value))
		case Value:
			in.Operands = append(in.Operands, refer(part))
		}
	}
	if location, located := b.before.Metadata["dbg"]; located {
		text.WriteString(", !dbg " + location)
		in.Metadata = map[string]string{"dbg": location}
		in.Origin = b.before.Origin
	}
	in.Text = text.String()
	in.Lead = "\n  "
	in.Name = b.before.Block.Function.freshName(b.name)
	in.insertAbove(b.before)
	return in
}

func newInstr(op Op, t *Type) *Instr { return &Instr{Op: op, Local: Local{Ty: t}} }

func typedList(operands ...Value) (parts []any) {
	for _, operand := range operands {
		parts = append(parts, ", ", typed{operand})
	}
	return parts[1:]
}

// Phi has an entry for each block, which reads poison until it is set.
func (b Builder) Phi(t *Type, from []*Block) *Instr {
	parts, separator := []any{t}, " [ "
	for _, block := range from {
		parts = append(parts, separator, Poison(t), ", ", block, " ]")
		separator = ", [ "
	}
	return b.emit(newInstr(Phi, t), parts...)
}

// Load reads a type at its ABI alignment.
func (b Builder) Load(t *Type, address Value) Value {
	in := newInstr(Load, t)
	in.Align = b.before.Block.Function.Layout.Align(t)
	return b.emit(in, t, ", ", typed{address}, ", align "+strconv.Itoa(in.Align))
}

// Freeze is a freeze.
func (b Builder) Freeze(v Value) Value { return b.emit(newInstr(Freeze, v.Type()), typed{v}) }

// Resize is a zext or a trunc, whichever leads to the type.
func (b Builder) Resize(v Value, to *Type) Value {
	op := Trunc
	if to.Scalar().Bits > v.Type().Scalar().Bits {
		op = ZExt
	}
	resizeLane := func(lane, _ *Const) *Const {
		switch {
		case lane.Kind == IntConst:
			return BigInt(to.Scalar(), lane.Bits)
		case op == ZExt:
			return Zero(to.Scalar())
		}
		return Undef(to.Scalar())
	}
	if folded := foldLanes(to, v, v, resizeLane); folded != nil {
		return folded
	}
	return b.emit(newInstr(op, to), typed{v}, " to ", to)
}

// Mul is a mul without flags.
func (b Builder) Mul(x, y Value) Value {
	if folded := foldLanes(x.Type(), x, y, multiplyLanes); folded != nil {
		return folded
	}
	return b.emit(newInstr(Mul, x.Type()), typed{x}, ", ", y)
}

// multiplyLanes folds a product as LLVM does: undef times an even number is 0, and times anything else undef.
func multiplyLanes(x, y *Const) *Const {
	isEven := func(c *Const) bool { return c.Kind == IntConst && c.Bits.Bit(0) == 0 }
	switch {
	case x.Kind == IntConst && y.Kind == IntConst:
		return BigInt(x.Ty, new(big.Int).Mul(x.Bits, y.Bits))
	case isEven(x), isEven(y):
		return Zero(x.Ty)
	}
	return Undef(x.Ty)
}

// foldLanes applies an operation to two constants, lane by lane. It shows the
// operation only integers and undef, and is nil if there is anything else but poison.
func foldLanes(t *Type, x, y Value, operation func(x, y *Const) *Const) Value {
	xs, ys := Lanes(x), Lanes(y)
	if xs == nil || ys == nil || slices.ContainsFunc(slices.Concat(xs, ys), func(lane Value) bool {
		return !IsConst(lane, IntConst) && !IsConst(lane, UndefConst) && !IsConst(lane, PoisonConst)
	}) {
		return nil
	}
	lanes := make([]Value, max(len(xs), len(ys)))
	for i := range lanes {
		a, b := xs[i%len(xs)].(*Const), ys[i%len(ys)].(*Const)
		lanes[i] = Poison(t.Scalar())
		if a.Kind != PoisonConst && b.Kind != PoisonConst {
			lanes[i] = operation(a, b)
		}
	}
	if !t.IsVector() {
		return lanes[0]
	}
	return Vector(t, lanes)
}

// IntoFirstLane is a vector that has v in lane 0, and poison in the others.
func (b Builder) IntoFirstLane(t *Type, v Value) Value {
	in, operands := newInstr(InsertElement, t), []Value{Poison(t), v, Int(I64, 0)}
	switch {
	case !IsConstant(v):
		return b.emit(in, typedList(operands...)...)
	case t.Scalable:
		for _, operand := range operands {
			in.Operands = append(in.Operands, &Use{Value: operand, User: in})
		}
		return &Const{Kind: ExprConst, Ty: t, Expr: in, Text: "insertelement (" + joinWith(operands, Typed) + ")"}
	}
	lanes := slices.Repeat([]Value{Poison(t.Elem)}, t.Len)
	lanes[0] = v
	return Vector(t, lanes)
}

// FirstLane is an extractelement of lane 0.
func (b Builder) FirstLane(vector Value) Value {
	return b.emit(newInstr(ExtractElement, vector.Type().Elem), typedList(vector, Int(I64, 0))...)
}

// Splat is a vector that has v in every lane.
func (b Builder) Splat(t *Type, v Value) Value {
	if IsConstant(v) {
		return Splat(t, v)
	}
	first := b.Named(".splatinsert").IntoFirstLane(t, v)
	return b.Named(".splat").emit(newInstr(ShuffleVector, t), typedList(first, Poison(t), Zero(t.WithScalar(I32)))...)
}

// SlideDown is a shuffle of a fixed vector whose first n lanes are the n after them, and whose other lanes are poison.
func (b Builder) SlideDown(v Value, n int) Value {
	t := v.Type()
	slide := func(rest Value, lane func(i int) Value) Value {
		lanes := slices.Repeat([]Value{rest}, t.Len)
		for i := range n {
			lanes[i] = lane(n + i)
		}
		return Vector(t.WithScalar(rest.Type()), lanes)
	}
	if Lanes(v) != nil {
		return slide(Undef(t.Elem), v.(*Const).Lane) // LLVM's folder gives undef for a poison index
	}
	mask := slide(Poison(I32), func(i int) Value { return Int(I32, int64(i)) })
	return b.emit(newInstr(ShuffleVector, t), typedList(v, Poison(t), mask)...)
}

// callee marks the function that is called.
type callee struct{ *Global }

// Intrinsic calls llvm.name, overloaded on some types, and notes that the module has to declare it.
func (b Builder) Intrinsic(result *Type, name string, overloads []*Type, arguments ...Value) *Instr {
	name = "llvm." + name
	for _, t := range overloads {
		name += "." + t.Suffix()
	}
	f := b.before.Block.Function
	if !slices.ContainsFunc(f.NewDeclarations, func(need Declaration) bool { return need.Name == name }) {
		parameters := joinWith(arguments, func(v Value) string { return v.Type().String() })
		f.NewDeclarations = append(f.NewDeclarations,
			Declaration{name, "declare " + result.String() + " @" + name + "(" + parameters + ")"})
	}
	function := &Global{Name: name, Spelling: "@" + name, Pointer: Ptr, IsFunction: true, Content: result}
	parts := append([]any{result, " ", callee{function}, "("}, typedList(arguments...)...)
	return b.emit(newInstr(Call, result), append(parts, ")")...)
}

// Subvector is a call of llvm.vector.extract.
func (b Builder) Subvector(t *Type, vector Value, first int) Value {
	return b.Intrinsic(t, "vector.extract", []*Type{t, vector.Type()}, vector, Int(I64, int64(first)))
}
