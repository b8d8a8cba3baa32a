package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// opcodeOf is the node for an instruction that maps to one.
func opcodeOf(op ir.Op) dag.Op {
	switch op {
	case ir.LShr:
		return "srl"
	case ir.AShr:
		return "sra"
	case ir.Trunc:
		return "truncate"
	case ir.ZExt:
		return "zero_extend"
	case ir.SExt:
		return "sign_extend"
	case ir.FPExt:
		return "fp_extend"
	case ir.FPToUI:
		return "fp_to_uint"
	case ir.FPToSI:
		return "fp_to_sint"
	case ir.UIToFP:
		return "uint_to_fp"
	case ir.SIToFP:
		return "sint_to_fp"
	}
	return dag.Op(op)
}

func flagsOf(in *ir.Instr) (flags dag.Flags) {
	for word := range strings.FieldsSeq(in.Flags.String()) {
		flags |= dag.FlagNamed(word)
	}
	return flags
}

// instruction builds an instruction, and returns the nodes of its result.
func (b *builder) instruction(in *ir.Instr) []dag.Value {
	b.noteBlockSplit(in)
	switch in.Op {
	case ir.Phi:
		return nil // it is read from its register at the first use
	case ir.Freeze:
		return b.freezeInstruction(in)
	case ir.ExtractValue, ir.InsertValue:
		return b.aggregateInstruction(in)
	case ir.Ret:
		b.ret(in)
		return nil
	case ir.Br:
		b.branch(in)
		return nil
	case ir.Unreachable:
		b.afterExports()
		return nil
	case ir.Alloca:
		if slot, static := b.frame[in]; static {
			return []dag.Value{b.slot(slot)}
		}
	case ir.Call:
		if name := in.Intrinsic(); name != "" {
			return b.intrinsic(in, name)
		}
		if in.Callee != nil && !ir.IsConst(in.Callee.Value, ir.OpaqueConst) {
			return b.callInstruction(in)
		}
	}
	if !b.isPlain(in) {
		return b.unmodelled(in)
	}
	if in.Op == ir.Store {
		b.storeInstruction(in)
		return nil
	}
	if result, built := b.operation(in); built {
		return []dag.Value{result}
	}
	return b.unmodelled(in)
}

// isPlain reports whether an instruction's operands and result are all scalars or vectors.
func (b *builder) isPlain(in *ir.Instr) bool {
	return (in.Ty.Kind == ir.VoidKind || b.typeOf(in.Ty) != dag.Untyped) &&
		!slices.ContainsFunc(in.Operands, func(use *ir.Use) bool { return b.typeOf(use.Value.Type()) == dag.Untyped })
}

func (b *builder) operation(in *ir.Instr) (_ dag.Value, built bool) {
	t, flags := b.typeOf(in.Ty), flagsOf(in)
	operand := func(i int) dag.Value { return b.value(in.Operand(i)) }
	switch in.Op {
	case ir.Load:
		return b.loadInstruction(in), true
	case ir.GetElementPtr:
		if !t.IsVector() {
			return b.elementAddress(in), true
		}
	case ir.Shl, ir.LShr, ir.AShr:
		return b.shift(opcodeOf(in.Op), flags, operand(0), operand(1)), true
	case ir.FNeg:
		return b.node("fneg", t, flags, operand(0)), true
	case ir.PtrToInt, ir.IntToPtr, ir.PtrToAddr:
		return b.resize("zero_extend", t, operand(0)), true
	case ir.FPTrunc:
		return b.node("fp_round", t, flags, operand(0), b.targetConstant(b.pointerType, 0)), true
	case ir.ICmp, ir.FCmp:
		return b.compare(in, operand(0), operand(1)), true
	case ir.Select:
		return b.selectInstruction(in), true
	case ir.ExtractElement:
		return b.extractLane(operand(0), b.resize("zero_extend", b.pointerType, operand(1))), true
	case ir.InsertElement:
		return b.insertLane(operand(0), operand(1), b.resize("zero_extend", b.pointerType, operand(2))), true
	case ir.ShuffleVector:
		return b.shuffleInstruction(in)
	case ir.AddrSpaceCast:
	default:
		if in.Op.IsBinary() {
			return b.arithmetic(opcodeOf(in.Op), flags, operand(0), operand(1)), true
		}
		if in.Op.IsCast() {
			return b.convert(opcodeOf(in.Op), t, flags, operand(0)), true
		}
	}
	return dag.Value{}, false
}

// unmodelled keeps an instruction's operands in use, and its place among the side effects.
func (b *builder) unmodelled(in *ir.Instr) []dag.Value {
	what := string(in.Op)
	if name := in.Intrinsic(); name != "" {
		what = name
	}
	var operands []dag.Value
	for _, operand := range in.Operands {
		if operand.Value.Type().Kind != ir.OpaqueKind {
			operands = append(operands, b.members(operand.Value)...)
		}
	}
	types := b.memberTypes(in.Ty)
	reason := "foldstep does not know how LLVM builds this " + what
	if isPure(in) {
		return b.opaque(what, types, operands, reason)
	}
	b.afterLoads()
	if in.Op.IsTerminator() {
		b.afterExports()
	}
	results := b.opaque(what, append(types, dag.Chain), append([]dag.Value{b.Root}, operands...), reason)
	b.Root = results[len(types)]
	return results[:len(types)]
}

func isPure(in *ir.Instr) bool {
	switch in.Op {
	case ir.Select, ir.ShuffleVector, ir.ExtractElement, ir.InsertElement, ir.ExtractValue, ir.InsertValue,
		ir.GetElementPtr, ir.ICmp, ir.FCmp:
		return true
	}
	return in.Op.IsBinary() || in.Op.IsCast() || in.Intrinsic() != "" && in.Attributes["memory"] == "none"
}

// aggregateInstruction picks from, or replaces, the nodes of an aggregate.
func (b *builder) aggregateInstruction(in *ir.Instr) []dag.Value {
	t, first := in.Operand(0).Type(), 0
	whole := b.members(in.Operand(0))
	if len(whole) != memberCount(t) {
		return b.unmodelled(in)
	}
	for _, index := range in.Indices {
		if t.Member(index) == nil || t.Kind != ir.StructKind && index >= t.Len {
			return b.unmodelled(in)
		}
		if t.Kind == ir.ArrayKind {
			first += index * memberCount(t.Elem)
		}
		for _, field := range t.Fields[:min(index, len(t.Fields))] {
			first += memberCount(field)
		}
		t = t.Member(index)
	}
	end := first + memberCount(t)
	if in.Op == ir.ExtractValue {
		return whole[first:end]
	}
	return slices.Concat(whole[:first], b.members(in.Operand(1)), whole[end:])
}

func (b *builder) freezeInstruction(in *ir.Instr) []dag.Value {
	if compare, side := frozenCompare(in); compare != nil && compare.Block == b.block {
		sides := [...]dag.Value{b.value(compare.Operand(0)), b.value(compare.Operand(1))}
		b.earlyDecisions = append(b.earlyDecisions, EarlyDecision{Name: in.Name, At: sides[side].Node.At(), Verdict: trace.Applied,
			Reason: fmt.Sprintf("CodeGenPrepare moves the freeze %s from the compare %s to its operand %s.",
				in.Name, compare.Name, compare.Operand(side))})
		sides[side] = b.freeze(in, sides[side])
		moved := b.compare(compare, sides[0], sides[1])
		moved.Node.Location.Value = compare.Name
		return []dag.Value{moved}
	}
	frozen := slices.Clone(b.members(in.Operand(0)))
	for i, member := range frozen {
		frozen[i] = b.freeze(in, member)
	}
	return frozen
}

// freeze builds no node for a value that is well defined already.
func (b *builder) freeze(in *ir.Instr, v dag.Value) dag.Value {
	proof, unknownReason := b.poison.WellDefined(v), b.whyFreezeUnknown(in)
	if proof.OK() && unknownReason == "" {
		b.earlyDecisions = append(b.earlyDecisions, EarlyDecision{Name: in.Name, At: v.Node.At(), Verdict: trace.Applied, Proof: proof,
			Reason: fmt.Sprintf("No node is built for the freeze %s, since its operand %s is neither undef nor poison.", in.Name, v)})
		return v
	}
	frozen := markUnknown(b.Make(dag.Freeze, v.Type(), v), "%s", cmp.Or(unknownReason, b.whyKeptFreezeUnknown(in)))
	if name := frozen.Node.Location.Value; name != "" && name != in.Name {
		b.earlyDecisions = append(b.earlyDecisions, EarlyDecision{Name: in.Name, At: frozen.Node.At(), Verdict: trace.Applied,
			Reason: fmt.Sprintf("%s is the same node as %s, which freezes the same value.", in.Name, name)})
	} else {
		frozen.Node.Location.Value = in.Name
	}
	return frozen
}
