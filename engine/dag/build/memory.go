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
	return b.Leaf(dag.FrameIndex, b.pointerType, fmt.Sprintf("<%d>", index))
}

func (b *builder) access(op dag.Op, types []dag.Type, memory *dag.Memory, operands ...dag.Value) dag.Value {
	return b.Get(dag.Shape{Op: op, Types: types, Operands: operands, Details: "<" + memory.Operand + ">", Memory: memory})
}

func (b *builder) load(t dag.Type, chain, address dag.Value, memory *dag.Memory) dag.Value {
	return b.access(dag.Load, []dag.Type{t, dag.Chain}, memory, chain, address, b.Leaf(dag.Undef, b.pointerType, ""))
}

func (b *builder) store(chain, v, address dag.Value, memory *dag.Memory) dag.Value {
	return b.access(dag.Store, []dag.Type{dag.Chain}, memory, chain, v, address, b.Leaf(dag.Undef, b.pointerType, ""))
}

// objectOf is the pointer that an address is an offset from.
func objectOf(address ir.Value) ir.Value {
	const maxSteps = 10 // as far as alias analysis looks
	for range maxSteps {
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
	m := &dag.Memory{Type: t, Volatile: in.Flags.Has(ir.Volatile), Atomic: in.Ordering != "", Ordered: in.Ordering != "" &&
		in.Ordering != "unordered"}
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
	if global, ok := objectOf(in.Operand(0)).(*ir.Global); ok && ir.Has(global.Attributes, "constant") ||
		in.Metadata["invariant.load"] != "" {
		markUnknown(loaded, "LLVM treats a load of constant memory in ways that foldstep does not model")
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
	return b.call(b.Leaf("TargetGlobalAddress", b.pointerType, fmt.Sprintf("<ptr @__atomic_%s_%d> 0", what, t.Size()/8)),
		arguments, results, nil)
}

func (b *builder) offset(address dag.Value, bytes int, flags dag.Flags) dag.Value {
	return b.arithmetic("add", flags, address, b.integer(address.Type(), bytes))
}

// elementAddress is a getelementptr: an addition for each index.
func (b *builder) elementAddress(in *ir.Instr) dag.Value {
	address := b.value(in.Operand(0))
	t := ir.ArrayType(0, in.Elem) // the first index steps over whole elements
	noSignedWrap := in.Flags.Has(ir.InBounds | ir.NUSW)
	nuw := flagIf(in.Flags.Has(ir.NUW), dag.NoUnsignedWrap)
	for _, operand := range in.Operands[1:] {
		index, outer := b.value(operand.Value), t
		field, _ := index.Index()
		t = outer.Member(field)
		if t == nil || t.Scalable {
			return b.unmodelled(in)[0]
		}
		var bytes dag.Value
		if outer.Kind == ir.StructKind {
			bytes = b.integer(b.pointerType, b.Layout.Offset(outer, field))
		} else {
			index = b.resize("sign_extend", b.pointerType, index)
			bytes = b.scale(index, b.Layout.Size(t), nuw|flagIf(noSignedWrap, dag.NoSignedWrap))
		}
		forwards := bytes.Int() != nil && bytes.SignedInt().Sign() >= 0
		address = b.arithmetic("add", nuw|flagIf(noSignedWrap && forwards, dag.NoUnsignedWrap), address, bytes)
	}
	return address
}

func (b *builder) scale(index dag.Value, size int, flags dag.Flags) dag.Value {
	if size > 0 && size&(size-1) == 0 {
		return b.shift("shl", flags, index, b.integer(b.pointerType, bits.TrailingZeros(uint(size))))
	}
	return b.arithmetic("mul", flags, index, b.Constant(b.pointerType, big.NewInt(int64(size))))
}

func flagIf(condition bool, flag dag.Flags) dag.Flags {
	if condition {
		return flag
	}
	return 0
}

// newEnvironmentSlot gives an fpenv call a stack slot of its own.
func (b *builder) newEnvironmentSlot() (index int) {
	b.nextSlot++
	return b.nextSlot - 1
}

// slotAccess describes an access to a stack slot. action is how LLVM starts the memory operand: "load (s256) from".
func slotAccess(t dag.Type, action string, index int) *dag.Memory {
	return &dag.Memory{Type: t, Operand: fmt.Sprintf("(%s %%stack.%d)", action, index)}
}

func (b *builder) getEnvironment(in *ir.Instr) dag.Value {
	t := b.typeOf(in.Ty)
	var environment dag.Value
	if b.environmentInRegister(t) {
		environment = b.Get(dag.Shape{Op: "get_fpenv", Types: []dag.Type{t, dag.Chain}, Operands: []dag.Value{b.afterLoads()}})
		b.noteRegisterEnvironment(in, environment.Node, t)
	} else {
		index := b.newEnvironmentSlot()
		slot, written := b.slot(index), slotAccess(t, "store unknown-size into", index)
		saved := b.withBlockReason(b.access(dag.GetFPEnv, []dag.Type{dag.Chain}, written, b.afterLoads(), slot))
		saved.Node.Location.Value = in.Name
		environment = b.load(t, saved, slot, slotAccess(t, fmt.Sprintf("load (s%d) from", t.Size()), index))
	}
	b.Root = environment.Node.OutChain()
	return environment
}

func (b *builder) setEnvironment(in *ir.Instr) {
	environment := b.value(in.Operand(0))
	if b.environmentInRegister(environment.Type()) {
		b.Root = b.Make("set_fpenv", dag.Chain, b.afterLoads(), environment)
		b.noteRegisterEnvironment(in, b.Root.Node, environment.Type())
		return
	}
	t, index := environment.Type(), b.newEnvironmentSlot()
	slot := b.slot(index)
	stored := b.store(b.afterLoads(), environment, slot, slotAccess(t, fmt.Sprintf("store (s%d) into", t.Size()), index))
	read := slotAccess(t, "load unknown-size from", index)
	b.Root = b.withBlockReason(b.access(dag.SetFPEnv, []dag.Type{dag.Chain}, read, stored, slot))
}

func (b *builder) noteRegisterEnvironment(in *ir.Instr, n *dag.Node, t dag.Type) {
	b.earlyDecisions = append(b.earlyDecisions, EarlyDecision{Name: cmp.Or(in.Name, n.Name), At: n.At(), Verdict: trace.Rejected,
		Reason: fmt.Sprintf("This target moves an %s environment through a register, with %s. There is no stack slot, and so no copy to remove.", t, n.Op)})
}
