package build

import (
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

func conditionOf(in *ir.Instr) dag.Op {
	code := in.Predicate
	switch {
	case in.Op == ir.ICmp:
		code = strings.TrimPrefix(code, "s")
	case code == "ord":
		code = "o"
	case code == "uno":
		code = "uo"
	case in.Flags.Has(ir.NNaN) && len(code) == len("olt"):
		code = code[1:] // with no NaN about, ordered and unordered are the same
	}
	return dag.Op("set" + code)
}

func (b *builder) compare(in *ir.Instr, x, y dag.Value) dag.Value {
	t, code := b.typeOf(in.Ty), conditionOf(in)
	if code == "settrue" || code == "setfalse" {
		return b.boolean(t, code == "settrue")
	}
	if in.Op == ir.ICmp && x == y {
		return b.boolean(t, strings.HasSuffix(string(code), "e") && code != "setne" || code == "seteq")
	}
	compared := b.node("setcc", t, flagsOf(in), x, y, b.Leaf(code, dag.Chain, ""))
	if x == y && code != "seto" && code != "setuo" {
		markUnknown(compared, "LLVM may fold a comparison of a value with itself")
	}
	return compared
}

func (b *builder) boolean(t dag.Type, holds bool) dag.Value {
	if holds {
		return b.integer(t, -1)
	}
	return b.integer(t, 0)
}

func (b *builder) selectInstruction(in *ir.Instr) dag.Value {
	condition := b.value(in.Operand(0))
	yes := b.value(in.Operand(1))
	no := b.value(in.Operand(2))
	if op := minMaxOf(in); op != "" && b.hasMinMax(yes.Type()) {
		return b.arithmetic(op, 0, yes, no)
	}
	switch fixed := splatValue(condition); {
	case yes == no, fixed != nil && fixed.Sign() != 0:
		return yes
	case fixed != nil:
		return no
	}
	op := dag.Op("select")
	if condition.Type().IsVector() {
		op = "vselect"
	}
	chosen := b.node(op, yes.Type(), flagsOf(in), condition, yes, no)
	if minMaxOf(in) == "" && resemblesMinMax(in) {
		markUnknown(chosen, "LLVM may build this select as a minimum, a maximum or an absolute value")
	}
	return chosen
}

// compareUsedOnlyBySelects is the compare that a select tests, if nothing but selects use it.
func compareUsedOnlyBySelects(in *ir.Instr) *ir.Instr {
	compare, _ := in.Operand(0).(*ir.Instr)
	if compare == nil || compare.Op != ir.ICmp && compare.Op != ir.FCmp || strings.HasSuffix(compare.Predicate, "eq") ||
		strings.HasSuffix(compare.Predicate, "ne") {
		return nil
	}
	const maxChecked = 16
	checked := 0
	for use := range compare.Uses() {
		checked++
		if use.User.Op != ir.Select {
			return nil
		} else if checked == maxChecked {
			break
		}
	}
	return compare
}

func same(a, b ir.Value) bool { return a == b || ir.IsConstant(a) && a.String() == b.String() }

// minMaxOf is smin or the like for a select between the two integers that it compares, and else empty.
func minMaxOf(in *ir.Instr) dag.Op {
	compare := compareUsedOnlyBySelects(in)
	if compare == nil || compare.Op != ir.ICmp {
		return ""
	}
	straight := same(compare.Operand(0), in.Operand(1)) && same(compare.Operand(1), in.Operand(2))
	crossed := same(compare.Operand(0), in.Operand(2)) && same(compare.Operand(1), in.Operand(1))
	switch sign, less := dag.Op(compare.Predicate[:1]), strings.Contains(compare.Predicate, "l"); {
	case !straight && !crossed:
		return ""
	case less == straight:
		return sign + "min"
	default:
		return sign + "max"
	}
}

// resemblesMinMax holds for the looser patterns that LLVM also knows, such as x > 4 ? x : 5.
func resemblesMinMax(in *ir.Instr) bool {
	compare := compareUsedOnlyBySelects(in)
	if compare == nil {
		return false
	}
	x, bound := compare.Operand(0), compare.Operand(1)
	for i, arm := range []ir.Value{in.Operand(1), in.Operand(2)} {
		other := in.Operand(2 - i)
		if same(arm, x) && (same(other, bound) || ir.IsConstant(bound) && (ir.IsConstant(other) || ir.As(other, ir.Sub) != nil)) {
			return true
		}
	}
	return false
}
