package build

import (
	"cmp"
	"fmt"
	"math/big"
	"math/bits"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

func (b *builder) slot(index int) dag.Value {
	return b.Leaf(dag.FrameIndex, b.word, fmt.Sprintf("<%d>", index))
}

func (b *builder) access(op dag.Op, types []dag.Type, memory *dag.Memory, operands ...dag.Value) dag.Value {
	return b.Get(dag.Shape{Op: op, Types: types, Operands: operands, Details: "<" + memory.Operand + ">", Memory: memory})
}

func (b *builder) load(t dag.Type, chain, address dag.Value, memory *dag.Memory) dag.Value {
	return b.access(dag.Load, []dag.Type{t, dag.Chain}, memory, chain, address, b.Leaf(dag.Undef, b.word, ""))
}

func (b *builder) store(chain, v, address dag.Value, memory *dag.Memory) dag.Value {
	return b.access(dag.Store, []dag.Type{dag.Chain}, memory, chain, v, address, b.Leaf(dag.Undef, b.word, ""))
}

// objectOf is the pointer that an address is an offset from.
func objectOf(address ir.Value) ir.Value {
	const mostSteps = 10 // as far as alias analysis looks
	for range mostSteps {
		step := ir.As(address, ir.GetElementPtr)
		if c, ok := address.(*ir.Const); ok && c.Expr != nil && c.Expr.Op == ir.GetElementPtr {
			step = c.Expr
		}
		if step == nil {
			break
		}
		address = step.Operand(0)
	}
	return address
}

func pointerKind(object ir.Value) dag.Pointer {
	if arg, ok := object.(*ir.Arg); ok && !hasAny(arg.Attributes, "noalias", "byval") {
		return dag.ArgumentPointer
	}
	if ir.As(object, ir.Load) != nil {
		return dag.LoadedPointer
	}
	return dag.SomePointer
}

func memoryOf(in *ir.Instr, t dag.Type, address ir.Value) *dag.Memory {
	m := &dag.Memory{Type: t, Volatile: in.Flags.Has(ir.Volatile), Atomic: in.Ordering != "", Ordered: in.Ordering != "" && in.Ordering != "unordered"}
	if in.Metadata["tbaa"]+in.Metadata["alias.scope"]+in.Metadata["noalias"] == "" {
		m.Pointer = pointerKind(objectOf(address))
	}
	words := []string{string(in.Op), in.Ordering, fmt.Sprintf("(s%d)", t.Size()), "from", strings.Replace(address.String(), "%", "%ir.", 1)}
	if in.Op == ir.Store {
		words[3] = "into"
	}
	if _, isExpression := address.(*ir.Const); isExpression {
		words[4] = "`" + ir.Typed(address) + "`"
	}
	if m.Volatile {
		words[0] = "volatile " + words[0]
	}
	if in.Ranges != nil {
		words[4] += ", !range " + in.Metadata["range"]
	}
	m.Operand = "(" + strings.Replace(strings.Join(words, " "), "  ", " ", 1) + ")"
	return m
}

func (b *builder) loadInstruction(in *ir.Instr) dag.Value {
	t, address := b.typeOf(in.Ty), b.value(in.Operand(0))
	var loaded dag.Value
	switch memory := memoryOf(in, t, in.Operand(0)); {
	case memory.Atomic && !b.hasAtomics(t):
		return b.callAtomic("load", t, []dag.Type{t}, address)[0]
	case memory.Atomic:
		loaded = b.access("AtomicLoad", []dag.Type{t, dag.Chain}, memory, b.afterLoads(), address)
		b.Root = loaded.Node.OutChain()
	case memory.Volatile:
		loaded = b.load(t, b.afterLoads(), address, memory)
		b.Root = loaded.Node.OutChain()
	default:
		loaded = b.load(t, b.Root, address, memory)
		b.loads = append(b.loads, loaded.Node.OutChain())
	}
	if global, ok := objectOf(in.Operand(0)).(*ir.Global); ok && ir.Has(global.Attributes, "constant") || in.Metadata["invariant.load"] != "" {
		guess(loaded, "LLVM treats a load of constant memory in ways that foldstep does not model")
	}
	return loaded
}

func (b *builder) storeInstruction(in *ir.Instr) {
	v, address := b.value(in.Operand(0)), b.value(in.Operand(1))
	switch memory := memoryOf(in, v.Type(), in.Operand(1)); {
	case memory.Atomic && !b.hasAtomics(v.Type()):
		b.callAtomic("store", v.Type(), nil, address, v)
	case memory.Atomic:
		b.Root = b.access("AtomicStore", []dag.Type{dag.Chain}, memory, b.afterLoads(), v, address)
	default:
		b.Root = b.store(b.afterLoads(), v, address, memory)
	}
}

// callAtomic is the library call that stands in for an atomic access.
func (b *builder) callAtomic(what string, t dag.Type, results []dag.Type, operands ...dag.Value) []dag.Value {
	arguments := make([]argument, len(operands))
	for i, operand := range operands {
		arguments[i].Value = operand
	}
	return b.call(b.Leaf("TargetGlobalAddress", b.word, fmt.Sprintf("<ptr @__atomic_%s_%d> 0", what, t.Size()/8)), arguments, results, nil)
}

func (b *builder) offset(address dag.Value, bytes int, flags dag.Flags) dag.Value {
	return b.arithmetic("add", flags, address, b.number(address.Type(), bytes))
}

// elementAddress is a getelementptr: an addition for each index.
func (b *builder) elementAddress(in *ir.Instr) dag.Value {
	address, t := b.value(in.Operand(0)), ir.ArrayType(0, in.Elem)
	signedSafe, unsignedSafe := in.Flags.Has(ir.InBounds|ir.NUSW), flagIf(in.Flags.Has(ir.NUW), dag.NoUnsignedWrap)
	for _, operand := range in.Operands[1:] {
		var bytes dag.Value
		if field, _ := b.value(operand.Value).Index(); t.Kind == ir.StructKind {
			bytes, t = b.number(b.word, b.Layout.Offset(t, field)), t.Member(field)
		} else if t = t.Elem; t != nil && !t.Scalable {
			bytes = b.scale(b.resize("sign_extend", b.word, b.value(operand.Value)), b.Layout.Size(t), unsignedSafe|flagIf(signedSafe, dag.NoSignedWrap))
		}
		if t == nil || t.Scalable {
			return b.unmodelled(in)[0]
		}
		forwards := bytes.Int() != nil && bytes.SignedInt().Sign() >= 0
		address = b.arithmetic("add", unsignedSafe|flagIf(signedSafe && forwards, dag.NoUnsignedWrap), address, bytes)
	}
	return address
}

func (b *builder) scale(index dag.Value, size int, flags dag.Flags) dag.Value {
	if size > 0 && size&(size-1) == 0 {
		return b.shift("shl", flags, index, b.number(b.word, bits.TrailingZeros(uint(size))))
	}
	return b.arithmetic("mul", flags, index, b.Constant(b.word, big.NewInt(int64(size))))
}

func flagIf(condition bool, flag dag.Flags) dag.Flags {
	if condition {
		return flag
	}
	return 0
}

// newImageSlot gives an fpenv call its own stack slot, and a function that describes accesses to it.
func (b *builder) newImageSlot(t dag.Type) (dag.Value, func(format string) *dag.Memory) {
	index := b.nextSlot
	b.nextSlot++
	return b.slot(index), func(format string) *dag.Memory {
		return &dag.Memory{Type: t, Operand: fmt.Sprintf("(%s %%stack.%d)", strings.Replace(format, "SIZE", fmt.Sprintf("(s%d)", t.Size()), 1), index)}
	}
}

func (b *builder) getEnvironment(in *ir.Instr) dag.Value {
	t := b.typeOf(in.Ty)
	var image dag.Value
	if b.environmentInRegister(t) {
		image = b.Get(dag.Shape{Op: "get_fpenv", Types: []dag.Type{t, dag.Chain}, Operands: []dag.Value{b.afterLoads()}})
		b.noteRegisterEnvironment(in, image.Node, t)
	} else {
		slot, memory := b.newImageSlot(t)
		saved := b.doubted(b.access(dag.GetFPEnv, []dag.Type{dag.Chain}, memory("store unknown-size into"), b.afterLoads(), slot))
		saved.Node.Location.Value = in.Name
		image = b.load(t, saved, slot, memory("load SIZE from"))
	}
	b.Root = image.Node.OutChain()
	return image
}

func (b *builder) setEnvironment(in *ir.Instr) {
	image := b.value(in.Operand(0))
	if b.environmentInRegister(image.Type()) {
		b.Root = b.Make("set_fpenv", dag.Chain, b.afterLoads(), image)
		b.noteRegisterEnvironment(in, b.Root.Node, image.Type())
		return
	}
	slot, memory := b.newImageSlot(image.Type())
	stored := b.store(b.afterLoads(), image, slot, memory("store SIZE into"))
	b.Root = b.doubted(b.access(dag.SetFPEnv, []dag.Type{dag.Chain}, memory("load unknown-size from"), stored, slot))
}

func (b *builder) noteRegisterEnvironment(in *ir.Instr, n *dag.Node, t dag.Type) {
	b.absent = append(b.absent, EarlyDecision{Name: cmp.Or(in.Name, n.Name), At: n.At(), Verdict: trace.Rejected,
		Reason: fmt.Sprintf("This target moves an %s environment through a register, with %s. There is no stack slot, and so no copy to remove.", t, n.Op)})
}
