package build

import (
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// nodeOfIntrinsic is the node for an intrinsic that maps to one, and how many operands it takes.
func nodeOfIntrinsic(name string) (op dag.Op, operands int) {
	switch name {
	case "bswap", "bitreverse", "ctpop", "fabs":
		return dag.Op(name), 1
	case "sqrt", "sin", "cos", "exp", "exp2", "log", "log2", "log10", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven":
		return dag.Op("f" + name), 1
	case "smin", "smax", "umin", "umax", "scmp", "ucmp":
		return dag.Op(name), 2
	case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat":
		return dag.Op(strings.ReplaceAll(name, ".", "")), 2
	case "minnum", "maxnum", "minimum", "maximum", "copysign":
		return dag.Op("f" + name), 2
	case "fma", "fshl", "fshr":
		return dag.Op(name), 3
	}
	return "", 0
}

func (b *builder) intrinsic(in *ir.Instr, name string) []dag.Value {
	switch name {
	case "assume", "donothing", "sideeffect", "experimental.noalias.scope.decl", "dbg.value", "dbg.declare", "dbg.label", "dbg.assign":
		return nil
	}
	t, count := b.typeOf(in.Ty), len(in.Operands)
	operand := func(i int) dag.Value { return b.value(in.Operand(i)) }
	if checked, ok := strings.CutSuffix(name, ".with.overflow"); ok && count == 2 && memberCount(in.Ty) == 2 {
		return b.withOverflow(dag.Op(checked+"o"), b.memberTypes(in.Ty), operand(0), operand(1))
	}
	switch op, takes := nodeOfIntrinsic(name); {
	case !b.isPlain(in):
	case name == "set.fpenv" && count == 1:
		b.setEnvironment(in)
		return nil
	case t == dag.Untyped:
	case name == "get.fpenv":
		return []dag.Value{b.getEnvironment(in)}
	case name == "abs" && count == 2:
		return []dag.Value{b.node("abs", t, 0, operand(0))}
	case (name == "ctlz" || name == "cttz") && count == 2:
		if zeroIsPoison := operand(1).Int(); zeroIsPoison != nil && zeroIsPoison.Sign() != 0 {
			name += "_zero_undef"
		}
		return []dag.Value{b.node(dag.Op(name), t, 0, operand(0))}
	case op == "" || count != takes:
	case (op == "fshl" || op == "fshr") && operand(0) == operand(1):
		return []dag.Value{b.shift("rot"+op[len("fsh"):], 0, operand(0), operand(2))}
	case takes == 2 && operand(0).Type() == t:
		return []dag.Value{b.arithmetic(op, flagsOf(in), operand(0), operand(1))}
	default:
		operands := make([]dag.Value, count)
		for i := range operands {
			operands[i] = operand(i)
		}
		return []dag.Value{b.node(op, t, flagsOf(in), operands...)}
	}
	return b.unmodelled(in)
}

func (b *builder) withOverflow(op dag.Op, types []dag.Type, x, y dag.Value) []dag.Value {
	result := b.Get(dag.Shape{Op: op, Types: types, Operands: []dag.Value{x, y}})
	if isZero(x) || isZero(y) || x.Type().Bits() == 1 {
		markUnknown(result, "LLVM may fold this %s as it builds it", op)
	}
	return []dag.Value{result, {Node: result.Node, Result: 1}}
}
