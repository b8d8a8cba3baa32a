package facts

import (
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/ir"
)

func (q query) neverPoison(v ir.Value) bool { return q.wellDefined(v, true) }
func (q query) neverUndef(v ir.Value) bool  { return q.wellDefined(v, false) }

// wellDefined reports whether v is sure not to be poison, or else sure not to be undef.
func (q query) wellDefined(v ir.Value, poison bool) bool {
	if q.depth >= maxDepth {
		return false
	}
	switch v := v.(type) {
	case *ir.Const:
		return v.Kind == ir.IntConst || v.Kind == ir.FloatConst || v.Kind == ir.ZeroConst || v.Kind == ir.UndefConst && poison
	case *ir.Arg:
		if ir.Has(v.Attributes, "noundef") {
			return true
		}
	case *ir.Instr:
		if v.Op == ir.Freeze || ir.Has(v.Result, "noundef") || v.Metadata["noundef"] != "" || q.operandsAreDefined(v, poison) {
			return true
		}
	default:
		return true
	}
	return q.undefinedIfUndefOrPoison(v, poison) || q.branchedOn(v, poison)
}

func (q query) operandsAreDefined(in *ir.Instr, poison bool) bool {
	if canCreateUndefOrPoison(in, poison) {
		return false
	}
	for i, operand := range in.Operands {
		inner := q.deeper()
		if in.Op == ir.Phi {
			if operand.Value == in {
				continue
			}
			inner.at = in.Target(i).Terminator()
		}
		if !memoized(q.definedCache(poison), inner, operand.Value, func(v ir.Value) bool { return inner.wellDefined(v, poison) }) {
			return false
		}
	}
	return true
}

func (q query) definedCache(poison bool) map[cacheKey]bool {
	if poison {
		return q.notPoison
	}
	return q.notUndef
}

// canCreateUndefOrPoison reports whether an instruction may give poison, or else undef, from sound operands.
func canCreateUndefOrPoison(in *ir.Instr, poison bool) bool {
	if poison && (in.Flags.Has(ir.PoisonFlags) || in.Ranges != nil) {
		return true
	}
	switch op := operation(in); op {
	case ir.Shl, ir.LShr, ir.AShr, "llvm.ushl.sat", "llvm.sshl.sat":
		amount := ir.IntValue(in.Operand(1))
		return poison && (amount == nil || amount.Cmp(big.NewInt(int64(in.Ty.Bits))) >= 0)
	case "llvm.abs", "llvm.ctlz", "llvm.cttz":
		return !ir.IsZero(in.Operand(1))
	case ir.FPToSI, ir.FPToUI:
		return true
	case ir.Select, ir.Phi, ir.ExtractValue, ir.InsertValue, ir.ICmp, ir.FCmp, ir.FNeg, ir.GetElementPtr:
		return false
	}
	return !in.Op.IsBinary() && !in.Op.IsCast() && !isPlainIntrinsic(in)
}

// isPlainIntrinsic reports whether a call is arithmetic that passes poison on, and makes none.
func isPlainIntrinsic(in *ir.Instr) bool {
	name := in.Intrinsic()
	return strings.HasSuffix(name, ".with.overflow") || slices.Contains([]string{
		"umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ctpop", "bswap", "bitreverse", "fshl", "fshr",
		"abs", "ctlz", "cttz", "ushl.sat", "sshl.sat",
	}, name)
}

// propagatesPoison reports whether an instruction is poison whenever its operand i is.
func propagatesPoison(in *ir.Instr, i int) bool {
	return in.Op.IsBinary() || in.Op.IsCast() || isOneOf(in.Op, ir.ICmp, ir.FCmp, ir.FNeg, ir.GetElementPtr) ||
		in.Op == ir.Select && i == 0 || isPlainIntrinsic(in) && !strings.HasPrefix(in.Intrinsic(), "fsh")
}

// mustBeDefined reports whether the program is undefined if operand i is poison, or else undef.
func (q query) mustBeDefined(in *ir.Instr, i int, poison bool) bool {
	switch in.Op {
	case ir.Load, ir.Store:
		return i == len(in.Operands)-1
	case ir.Br, ir.Switch:
		return i == 0
	case ir.Ret:
		return ir.Has(q.function.Result, "noundef")
	case ir.Call, ir.Invoke:
		return ir.Has(in.Operands[i].Attributes, "noundef") || in.Intrinsic() == "assume"
	}
	return poison && in.Op.IsDivision() && i == 1
}

// undefinedIfUndefOrPoison looks a short way down from v's definition for a use that it has to be sound for.
func (q query) undefinedIfUndefOrPoison(v ir.Value, poison bool) bool {
	const scanLimit = 31
	at := q.function.Blocks[0].First()
	if in, ok := v.(*ir.Instr); ok {
		at = in.Next()
	}
	tainted, visited := map[ir.Value]bool{v: true}, map[*ir.Block]bool{}
	for steps := 0; at != nil && steps < scanLimit; steps++ {
		visited[at.Block] = true
		for i, operand := range at.Operands {
			if tainted[operand.Value] && q.mustBeDefined(at, i, poison) {
				return true
			}
			if tainted[operand.Value] && poison && propagatesPoison(at, i) {
				tainted[at] = true
			}
		}
		if !transfersExecution(at) {
			break
		}
		at = nextExecuted(at, poison, visited)
	}
	return false
}

// nextExecuted is the instruction that must run next, or nil.
func nextExecuted(in *ir.Instr, acrossBlocks bool, visited map[*ir.Block]bool) *ir.Instr {
	if !in.Op.IsTerminator() {
		return in.Next()
	}
	if !acrossBlocks || len(in.Labels) != 1 || visited[in.Target(0)] {
		return nil
	}
	next := in.Target(0).First()
	for next.Op == ir.Phi {
		next = next.Next()
	}
	return next
}

// branchedOn reports whether a branch on every way here has depended on v.
func (q query) branchedOn(v ir.Value, poison bool) bool {
	if q.at == nil || !q.dominatorTree().Reachable(q.at.Block) || !poison && v.Type().Kind != ir.IntKind {
		return false
	}
	above := func(in *ir.Instr) bool {
		return isOneOf(in.Op, ir.Br, ir.Switch) && in.Block != q.at.Block && q.dominatorTree().Dominates(in.Block, q.at.Block)
	}
	for use := range ir.LocalOf(v).Uses() {
		if above(use.User) {
			return true
		}
		if i := slices.Index(use.User.Operands, use); poison && propagatesPoison(use.User, i) {
			for further := range use.User.Uses() {
				if above(further.User) {
					return true
				}
			}
		}
	}
	return false
}
