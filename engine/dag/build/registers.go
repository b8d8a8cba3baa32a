package build

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

func (b *builder) register(t dag.Type, name string) dag.Value {
	return b.Leaf(dag.Register, t, " "+name)
}

func (b *builder) virtual(t dag.Type, number int) dag.Value {
	return b.register(t, fmt.Sprint("%", number))
}

func (b *builder) copyFrom(chain, register dag.Value) dag.Value {
	return b.Get(dag.Shape{Op: dag.CopyFromReg, Types: []dag.Type{register.Type(), dag.Chain}, Operands: []dag.Value{chain, register}})
}

// firstRegister numbers the virtual registers of a value that crosses blocks.
func (f *function) firstRegister(v ir.Value) int {
	first, numbered := f.registers[v]
	if !numbered {
		first = f.nextRegister
		f.registers[v] = f.nextRegister
		for _, t := range f.memberTypes(v.Type()) {
			f.nextRegister += f.passingBetweenBlocks(t).count
		}
	}
	return first
}

// imported reads a value that a phi or another block gives.
func (b *builder) imported(v ir.Value) (members []dag.Value) {
	if in, ok := v.(*ir.Instr); ok {
		if slot, static := b.frame[in]; static {
			return []dag.Value{b.slot(slot)}
		}
	}
	number := b.firstRegister(v)
	for _, t := range b.memberTypes(v.Type()) {
		p := b.passingBetweenBlocks(t)
		parts := make([]dag.Value, p.count)
		for i := range parts {
			parts[i] = markUnknown(b.copyFrom(b.Entry(), b.virtual(p.part, number)), "%s", b.whyImportUnknown(v, t, p))
			number++
		}
		member := b.assemble(t, p, parts, nil)
		member.Node.Location.Value = v.String()
		members = append(members, member)
	}
	return members
}

// export copies a value to its registers, if a phi or another block reads it.
func (b *builder) export(v ir.Value, members []dag.Value) {
	if !b.leavesBlock(v) || members[0].Op() == dag.FrameIndex {
		return
	}
	number := b.firstRegister(v)
	for _, member := range members {
		p := b.passingBetweenBlocks(member.Type())
		held := b.widen(member, p, nil)
		copied := b.Make(dag.CopyToReg, dag.Chain, b.Entry(), b.virtual(held.Type(), number), held)
		b.exports = append(b.exports, markUnknown(copied, "%s", whyExportUnknown(v)))
		number += p.count
	}
}

func (b *builder) leavesBlock(v ir.Value) bool {
	for use := range ir.LocalOf(v).Uses() {
		if use.User.Block != b.block || use.User.Op == ir.Phi {
			return true
		}
	}
	return false
}

// widen fits a narrow integer to its register. A value of several registers is
// left whole: LLVM takes it apart, with nodes that do not change what a freeze meets.
func (b *builder) widen(v dag.Value, p passing, attributes ir.Attributes) dag.Value {
	if t := v.Type(); t.IsVector() || !t.IsInteger() || t.Bits() >= p.part.Bits() {
		return v
	}
	switch {
	case ir.Has(attributes, "signext"):
		return b.convert("sign_extend", p.part, 0, v)
	case ir.Has(attributes, "zeroext"):
		return b.convert("zero_extend", p.part, 0, v)
	}
	return b.convert("any_extend", p.part, 0, v)
}

// assemble makes a value of the registers that it came in.
func (b *builder) assemble(t dag.Type, p passing, parts []dag.Value, attributes ir.Attributes) dag.Value {
	switch {
	case p.byLane:
		lane := b.passingOf(t.Element())
		lanes := make([]dag.Value, t.Lanes())
		for i := range lanes {
			lanes[i] = b.assemble(t.Element(), lane, parts[i*lane.count:][:lane.count], nil)
		}
		return b.Make(dag.BuildVector, t, lanes...)
	case len(parts) == 1 && parts[0].Type() == t:
		return parts[0]
	case t.IsVector() && len(parts) > 1:
		return b.Make("concat_vectors", t, parts...)
	case t.IsVector() && p.part.Element() == t.Element():
		return b.Make("extract_subvector", t, parts[0], b.integer(b.pointerType, 0))
	case t.IsVector(), t == dag.Untyped:
		return b.Make("bitcast", t, parts[0])
	}
	whole := b.pairUp(parts)
	if whole.Type().Bits() > t.Bits() {
		named := b.Leaf(dag.ValueType, dag.Chain, ":"+string(t))
		switch {
		case ir.Has(attributes, "signext"):
			whole = b.Make("AssertSext", whole.Type(), whole, named)
		case ir.Has(attributes, "zeroext"):
			whole = b.Make("AssertZext", whole.Type(), whole, named)
		}
		whole = b.convert("truncate", dag.Integer(t.Bits()), 0, whole)
	}
	return b.convert("bitcast", t, 0, whole)
}

func (b *builder) pairUp(parts []dag.Value) dag.Value {
	if len(parts) == 1 {
		return parts[0]
	}
	low, high := b.pairUp(parts[:len(parts)/2]), b.pairUp(parts[len(parts)/2:])
	return b.Make("build_pair", dag.Integer(2*low.Type().Bits()), low, high)
}

func (b *builder) targetConstant(t dag.Type, value int) dag.Value {
	return b.Leaf("TargetConstant", t, fmt.Sprintf("<%d>", value))
}
