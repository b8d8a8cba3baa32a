package vectorize

import (
	"cmp"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// At finishes a phrase such as "the store": "at kernel.c:12", or without a line "in %for.body".
func At(origin trace.Origin, block *ir.Block) string {
	switch {
	case origin.Line > 0:
		return "at " + origin.Short()
	case block != nil:
		return "in " + block.Name
	}
	return "without a source line"
}

var nouns = map[ir.Op]string{
	ir.Add: "addition", ir.FAdd: "addition", ir.Sub: "subtraction", ir.FSub: "subtraction", ir.Mul: "multiplication", ir.FMul: "multiplication",
	ir.SDiv: "division", ir.UDiv: "division", ir.FDiv: "division", ir.SRem: "remainder", ir.URem: "remainder", ir.FRem: "remainder",
	ir.Shl: "shift", ir.LShr: "shift", ir.AShr: "shift", ir.FNeg: "negation",
	ir.ICmp: "compare", ir.FCmp: "floating-point compare", ir.Br: "branch", ir.Phi: "variable", ir.GetElementPtr: "pointer",
	"smin": "minimum", "umin": "minimum", "smax": "maximum", "umax": "maximum", "get.active.lane.mask": "lane mask",
}

// Describe is how a sentence refers to an instruction, after "the": "maximum at kernel.c:12".
func Describe(in *ir.Instr) string {
	noun := cmp.Or(nouns[in.Op], nouns[ir.Op(in.Intrinsic())], in.Intrinsic(), string(in.Op))
	switch {
	case in.Op.IsCast():
		noun = "conversion from " + typeName(in.Operand(0).Type()) + " to " + typeName(in.Ty)
	case in.Callee != nil && in.CalleeName() != "" && in.Intrinsic() == "":
		noun = "call of " + loops.Demangled(in.CalleeName())
	case loops.IsInlineAssembly(in):
		noun = "inline assembly"
	}
	return noun + " " + At(originOf(in), in.Block)
}

// originOf borrows a line for an instruction that LLVM made up, from what reads or feeds it.
func originOf(in *ir.Instr) trace.Origin {
	origin := in.Origin
	for _, use := range in.Operands {
		if feeder, ok := use.Value.(*ir.Instr); ok && feeder.Block == in.Block {
			origin = cmp.Or(origin, feeder.Origin)
		}
	}
	for use := range in.Uses() {
		origin = cmp.Or(origin, use.User.Origin)
	}
	return origin
}

func typeName(t *ir.Type) string {
	t = t.Scalar()
	if t.Kind == ir.IntKind {
		return words.Count(t.Bits, "bit")
	}
	return t.String()
}
