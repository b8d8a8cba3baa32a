package ir

import (
	"fmt"
	"slices"
	"strings"
)

// FloatPredicates are those of fcmp. The index of one is its set of outcomes:
// 1 equal, 2 greater, 4 less, 8 unordered.
const FloatPredicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true"

// TypeError says why an instruction's types do not fit its opcode. It is empty if
// they do, which is what rules, analyses and machines rely on.
func (in *Instr) TypeError() string {
	types := make([]*Type, len(in.Operands))
	for i := range types {
		types[i] = in.Operand(i).Type()
	}
	if need := in.unmetRequirement(types); need != "" {
		name := string(in.Op)
		if in.Callee != nil {
			name = "llvm." + in.Intrinsic()
		}
		return name + " takes " + need
	}
	return ""
}

func unless(holds bool, need string) string {
	if holds {
		return ""
	}
	return need
}

func (t *Type) hasScalarKind(kind Kind) bool { return t.Scalar().Kind == kind }

func (t *Type) hasShapeOf(other *Type) bool {
	return t.IsVector() == other.IsVector() && (!t.IsVector() || t.Len == other.Len && t.Scalable == other.Scalable)
}

func (t *Type) isMaskFor(vector *Type) bool { return t.Scalar().IsInt(1) && t.hasShapeOf(vector) }

func (in *Instr) unmetRequirement(t []*Type) string {
	result, n := in.Ty, len(t)
	switch op := in.Op; {
	case op.IsBinary() && op[0] == 'f':
		return unless(n == 2 && result.hasScalarKind(FloatKind) && t[0].Equal(result) && t[1].Equal(result), "two floating-point operands")
	case op.IsBinary():
		return unless(n == 2 && result.hasScalarKind(IntKind) && t[0].Equal(result) && t[1].Equal(result), "two integer operands")
	case op.IsCast() && n != 1:
		return "one operand"
	case op.IsCast():
		return castRequirement(op, t[0], result)
	}
	switch in.Op {
	case FNeg:
		return unless(n == 1 && result.hasScalarKind(FloatKind) && t[0].Equal(result), "a floating-point operand")
	case ICmp:
		return unless(n == 2 && t[0].Equal(t[1]) && result.isMaskFor(t[0]) &&
			(t[0].hasScalarKind(IntKind) || t[0].hasScalarKind(PointerKind)), "integers or pointers")
	case FCmp:
		return unless(n == 2 && t[0].Equal(t[1]) && result.isMaskFor(t[0]) && t[0].hasScalarKind(FloatKind), "floating-point operands")
	case Select:
		return unless(n == 3 && (t[0].IsInt(1) || t[0].isMaskFor(result)) && t[1].Equal(result) && t[2].Equal(result),
			"a condition of type i1 and two values of one type")
	case ExtractElement:
		return unless(n == 2 && t[0].IsVector() && t[0].Elem.Equal(result) && t[1].Kind == IntKind, "a vector and an integer")
	case InsertElement:
		return unless(n == 3 && result.IsVector() && t[0].Equal(result) && t[1].Equal(result.Elem) && t[2].Kind == IntKind,
			"a vector, a value for one lane, and an integer")
	case ShuffleVector:
		return unless(n == 3 && t[0].IsVector() && t[0].Equal(t[1]) && t[2].IsVector() && t[2].Elem.IsInt(32) &&
			result.Equal(t[2].WithScalar(t[0].Elem)) && Lanes(in.Operand(2)) != nil, "two vectors of one type and a constant vector of i32")
	case Load, Store:
		return unless(n > 0 && t[n-1].Kind == PointerKind && t[0].Kind != VoidKind &&
			(in.Op == Store || result.Kind != VoidKind), "a pointer")
	case GetElementPtr:
		return unless(n > 0 && t[0].hasScalarKind(PointerKind) && !slices.ContainsFunc(t[1:], func(index *Type) bool {
			return !index.hasScalarKind(IntKind) || index.IsVector() && !index.hasShapeOf(result)
		}), "a pointer and integer indices")
	case Br:
		return unless(n == 0 || t[0].IsInt(1), "a condition of type i1")
	case Switch:
		return unless(n > 0 && t[0].Kind == IntKind && !slices.ContainsFunc(in.Operands[1:], func(c *Use) bool {
			return IntValue(c.Value) == nil || !c.Value.Type().Equal(t[0])
		}), "an integer, and constant cases of its type")
	case Call, Invoke, CallBr:
		return intrinsicRequirement(in.Intrinsic(), t, result)
	}
	return ""
}

func castRequirement(op Op, from, to *Type) string {
	converts := func(a, b Kind) bool { return from.hasScalarKind(a) && to.hasScalarKind(b) && from.hasShapeOf(to) }
	growth := to.Scalar().Bits - from.Scalar().Bits
	switch op {
	case Trunc:
		return unless(converts(IntKind, IntKind) && growth < 0, "an integer to a narrower one")
	case ZExt, SExt:
		return unless(converts(IntKind, IntKind) && growth > 0, "an integer to a wider one")
	case FPTrunc:
		return unless(converts(FloatKind, FloatKind) && growth < 0, "a float to a narrower one")
	case FPExt:
		return unless(converts(FloatKind, FloatKind) && growth > 0, "a float to a wider one")
	case FPToUI, FPToSI:
		return unless(converts(FloatKind, IntKind), "a float to an integer")
	case UIToFP, SIToFP:
		return unless(converts(IntKind, FloatKind), "an integer to a float")
	case PtrToInt, PtrToAddr:
		return unless(converts(PointerKind, IntKind), "a pointer to an integer")
	case IntToPtr:
		return unless(converts(IntKind, PointerKind), "an integer to a pointer")
	case AddrSpaceCast:
		return unless(converts(PointerKind, PointerKind), "a pointer to a pointer")
	}
	bits := func(t *Type) int { return max(1, t.Len) * t.Scalar().Bits }
	return unless(from.Kind == OpaqueKind || to.Kind == OpaqueKind || bits(from) == bits(to) && from.Scalable == to.Scalable,
		"a value to a type of the same size")
}

// intrinsicRequirement covers the intrinsics that rules and analyses look into.
func intrinsicRequirement(name string, t []*Type, result *Type) string {
	n := len(t)
	switch name {
	case "experimental.vp.strided.load":
		return unless(n == 4 && result.IsVector() && t[0].Kind == PointerKind && t[1].Kind == IntKind &&
			t[2].isMaskFor(result) && t[3].IsInt(32),
			"a pointer, a stride, a mask and an i32 length, and gives a vector")
	case "vp.merge", "vp.select":
		return unless(n == 4 && result.IsVector() && t[0].isMaskFor(result) && t[1].Equal(result) && t[2].Equal(result) && t[3].IsInt(32),
			"a mask, two vectors of its result's type and an i32 length")
	case "vector.reduce.fadd", "vector.reduce.fmul":
		return unless(n == 2 && t[1].IsVector() && t[1].Elem.Equal(result) &&
			t[0].Equal(result), "a start value and a vector of the same element type")
	case "vector.reduce.mul":
		return unless(n == 1 && t[0].IsVector() && t[0].Elem.Equal(result) &&
			result.Kind == IntKind, "a vector of its result's integer type")
	case "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat":
		return unless(n == 2 && result.hasScalarKind(IntKind) && t[0].Equal(result) &&
			t[1].Equal(result), "two integers of its result's type")
	case "abs", "ctlz", "cttz":
		return unless(n == 2 && result.hasScalarKind(IntKind) && t[0].Equal(result) &&
			t[1].IsInt(1), "an integer of its result's type and an i1")
	case "ctpop", "bswap", "bitreverse":
		return unless(n == 1 && result.hasScalarKind(IntKind) && t[0].Equal(result), "an integer of its result's type")
	case "fshl", "fshr":
		return unless(n == 3 && result.hasScalarKind(IntKind) && t[0].Equal(result) && t[1].Equal(result) &&
			t[2].Equal(result), "three integers of its result's type")
	case "experimental.get.vector.length":
		return unless(n == 3 && t[0].Kind == IntKind && t[1].IsInt(32) && t[2].IsInt(1) &&
			result.IsInt(32), "a count, an i32 factor and an i1, and gives an i32")
	}
	if strings.HasPrefix(name, "vp.reduce.") {
		return unless(n == 4 && t[1].IsVector() && t[1].Elem.Equal(result) && t[0].Equal(result) && t[2].isMaskFor(t[1]) && t[3].IsInt(32),
			"a start value, a vector of the same element type, a mask and an i32 length")
	}
	return ""
}

// PhiError finds a phi that is out of place, or whose entries are not the block's predecessors.
func (b *Block) PhiError() (*Instr, string) {
	var edges map[*Block]int
	var above *Instr
	for in := range b.Instrs() {
		if in.Op != Phi {
			above = in
			continue
		}
		if above != nil {
			return in, fmt.Sprintf("a phi belongs at the top of its block, but %s stands below %s", in, above.Title())
		}
		if edges == nil {
			edges = map[*Block]int{}
			for _, from := range b.Predecessors() {
				edges[from]++
			}
		}
		if mismatch := in.phiEntryError(edges); mismatch != "" {
			return in, mismatch
		}
	}
	return nil, ""
}

func (in *Instr) phiEntryError(edges map[*Block]int) string {
	listed := make(map[*Block]bool, len(edges))
	for i := range in.Labels {
		from := in.Target(i)
		listed[from] = true
		if edges[from] == 0 {
			return fmt.Sprintf("%s has an entry for %s, which does not branch to %s", in, from, in.Block)
		}
	}
	if len(listed) < len(edges) {
		for _, from := range in.Block.Predecessors() {
			if !listed[from] {
				return fmt.Sprintf("%s has no entry for %s, which branches to %s", in, from, in.Block)
			}
		}
	}
	return ""
}
