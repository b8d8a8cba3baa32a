package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// LLVM's IR passes run before its builder, and are not modelled. This file says
// where they, or a path through the builder that is not modelled either, may
// leave another graph. Each why…Unknown function returns the reason as a clause,
// or the empty string if LLVM's graph is sure to match ours.

func (f *function) whyBlockUnknown(block *ir.Block) string {
	s := f.Subtarget
	switch {
	case s.Triple == "":
		return "the file names no target; give one with -mtriple"
	case lowerings[s.Arch()] == nil, f.Layout.BigEndian:
		return "foldstep builds graphs only for x86, RISC-V and little-endian ARM"
	case s.Switched("global-isel"):
		return "GlobalISel builds no SelectionDAG"
	case strings.TrimLeft(s.OptLevel, "-O") == "0", ir.Has(f.Attributes, "optnone"), s.Switched("fast-isel"):
		return "without optimisation, LLVM selects most instructions with no SelectionDAG"
	case block.Index > 0 && block.NumUses() == 0:
		return "LLVM deletes a block that nothing branches to"
	case mergeableSuccessor(block) != nil:
		return fmt.Sprintf("CodeGenPrepare may merge this block with %s", mergeableSuccessor(block))
	}
	if from := block.Predecessors(); len(from) == 1 && mergeableSuccessor(from[0]) == block {
		return fmt.Sprintf("CodeGenPrepare may merge this block with %s", from[0])
	}
	return ""
}

// mergeableSuccessor is the block that only this one leads to, and that it always leads to.
func mergeableSuccessor(block *ir.Block) *ir.Block {
	last := block.Terminator()
	if last.Op != ir.Br || len(last.Labels) != 1 {
		return nil
	}
	for use := range last.Target(0).Uses() {
		if use.User != last && use.User.Op.IsTerminator() {
			return nil
		}
	}
	return last.Target(0)
}

func (f *function) whyConventionUnknown() string {
	if f.unmodelledSystem {
		return "foldstep does not model this system's calling convention"
	}
	for word := range f.Attributes {
		if strings.HasSuffix(word, "cc") && word != "ccc" && (word != "fastcc" || !f.fastCCIsUsual) {
			return "foldstep does not model the calling convention " + word
		}
	}
	return ""
}

// noteBlockSplit looks for the instructions around which LLVM's IR passes make new blocks.
func (b *builder) noteBlockSplit(in *ir.Instr) {
	if b.unknownReason == "" && in.Block != nil && b.maySplit(in) {
		b.unknownReason = fmt.Sprintf("LLVM may split the block at the %s on line %d", cmp.Or(in.Intrinsic(), string(in.Op)), in.Number)
	}
}

func (l *lowering) maySplit(in *ir.Instr) bool {
	switch name := in.Intrinsic(); {
	case name == "ctlz" || name == "cttz":
		return !l.countsZerosCheaply() && !in.Ty.IsVector() && len(in.Operands) == 2 && in.Operand(1).String() == "false"
	case in.Op.IsDivision():
		const widestByLibrary = 64
		triesNarrowFirst := in.Ty.IsInt(32) && l.has("idivl-to-divb") || in.Ty.IsInt(64) && l.pointerType == "i64" && l.has("idivq-to-divl")
		return in.Ty.Bits > widestByLibrary || triesNarrowFirst && !ir.IsConstant(in.Operand(1))
	case in.Op == ir.Select:
		costly := func(arm *ir.Use) bool {
			op, _ := arm.Value.(*ir.Instr)
			return op != nil && (op.Op.IsDivision() || op.Op == ir.FDiv) && op.NumUses() == 1
		}
		return !in.Operand(0).Type().IsVector() && (in.Metadata["prof"] != "" || slices.ContainsFunc(in.Operands[1:], costly))
	default:
		return in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg || strings.HasPrefix(name, "masked.") ||
			in.CalleeName() == "memcmp" || in.CalleeName() == "bcmp"
	}
}

// MayGainFreeze finds an instruction for which LLVM may make a freeze of its own, or nil.
// It does so as it turns a select into a branch or into logic, and as it expands a remainder.
func MayGainFreeze(f *ir.Function) *ir.Instr {
	l := newLowering(f.Subtarget, f.Layout.PointerBits)
	for in := range f.Instrs() {
		if in.Op == ir.URem || in.Op == ir.SRem || l.maySplit(in) || in.Op == ir.Select && mayBecomeLogic(in) {
			return in
		}
	}
	return nil
}

// mayBecomeLogic holds for a select of booleans, of a constant, or of two loads, which becomes one of their addresses.
func mayBecomeLogic(in *ir.Instr) bool {
	yes, no := in.Operand(1), in.Operand(2)
	return in.Ty.Scalar().IsInt(1) || ir.IsConstant(yes) || ir.IsConstant(no) || ir.As(yes, ir.Load) != nil && ir.As(no, ir.Load) != nil
}

// frozenCompare finds the freeze that CodeGenPrepare moves into a compare with a constant, and the side that it moves to.
func frozenCompare(freeze *ir.Instr) (compare *ir.Instr, side int) {
	compare, _ = freeze.Operand(0).(*ir.Instr)
	if compare == nil || compare.NumUses() != 1 || compare.Op != ir.ICmp && (compare.Op != ir.FCmp || compare.Flags != 0) {
		return nil, 0
	}
	for side := range 2 {
		other := compare.Operand(1 - side)
		if !other.Type().IsVector() && (ir.IsConst(other, ir.IntConst) || ir.IsConst(other, ir.FloatConst) ||
			ir.IsConst(other, ir.ZeroConst)) {
			return compare, side
		}
	}
	return nil, 0
}

func (b *builder) whyFreezeUnknown(freeze *ir.Instr) string {
	step, _ := freeze.Operand(0).(*ir.Instr)
	if step != nil && (step.Op == ir.Add || step.Op == ir.Sub) &&
		slices.ContainsFunc(step.Operands, func(use *ir.Use) bool { return ir.As(use.Value, ir.Phi) != nil }) {
		return fmt.Sprintf("LLVM moves the freeze out of the loop if %s steps a loop counter", step)
	}
	return b.unknownReason
}

// whyKeptFreezeUnknown is about a freeze that the graph needs, but that an IR pass may have removed.
func (b *builder) whyKeptFreezeUnknown(freeze *ir.Instr) string {
	const depthSearched = 6
	if b.simplifiesIR() && computedFromNoUndef(freeze.Operand(0), depthSearched, map[ir.Value]bool{}) {
		return "with MVE an IR pass removes a freeze whose operand is computed from noundef values"
	}
	return ""
}

func computedFromNoUndef(v ir.Value, depth int, seen map[ir.Value]bool) bool {
	switch v := v.(type) {
	case *ir.Arg:
		return ir.Has(v.Attributes, "noundef")
	case *ir.Instr:
		if seen[v] || v.Op == ir.Freeze || v.Metadata["noundef"] != "" || ir.Has(v.Result, "noundef") {
			return true
		}
		seen[v] = true
		return depth > 0 && v.Op != ir.Load && !v.Flags.Has(ir.PoisonFlags) && (v.Op != ir.Call || v.Intrinsic() != "") &&
			!slices.ContainsFunc(v.Operands, func(use *ir.Use) bool { return !computedFromNoUndef(use.Value, depth-1, seen) })
	}
	return !slices.ContainsFunc(ir.Lanes(v), func(lane ir.Value) bool { return ir.IsConst(lane, ir.UndefConst) || ir.IsConst(lane, ir.PoisonConst) })
}

// maySink holds for the instructions that CodeGenPrepare may copy into the blocks of their users.
func maySink(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && (in.Op.IsCast() || slices.Contains([]ir.Op{ir.ICmp, ir.FCmp, ir.GetElementPtr, ir.And,
		ir.LShr, ir.AShr, ir.ShuffleVector, ir.InsertElement}, in.Op))
}

func whyExportUnknown(v ir.Value) string {
	if maySink(v) {
		return fmt.Sprintf("CodeGenPrepare may compute %s again in the blocks that use it", v)
	}
	return ""
}

// whyImportUnknown is about a value from another block. LLVM marks its register
// with what it knows of the high bits there, and a marked value may be poison.
func (b *builder) whyImportUnknown(v ir.Value, t dag.Type, c passing) string {
	switch {
	case maySink(v):
		return fmt.Sprintf("CodeGenPrepare may compute %s again in this block", v)
	case c.unmodelled:
		return fmt.Sprintf("foldstep does not model how a %s is kept between blocks", t)
	case c.part.IsVector() || !c.part.IsInteger() || c.part == t && nothingIsKnownOf(v):
		return ""
	}
	return "it comes from another block, and LLVM doubts such a value if it knows any of its high bits"
}

func nothingIsKnownOf(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Arg:
		return !hasAny(v.Attributes, "zeroext", "signext", "byval")
	case *ir.Instr:
		return v.Ranges == nil && (v.Op == ir.Load || v.Op == ir.Call && v.Intrinsic() == "" && !hasAny(v.Result, "zeroext", "signext"))
	}
	return false
}

func whyResultUnknown(call *ir.Instr) string {
	switch {
	case call.Ranges != nil, hasAny(call.Result, "nofpclass", "align"):
		return "LLVM may mark the result with what its attributes promise, and then doubts it"
	case call.Ty.Scalar().Kind == ir.FloatKind && ir.Has(call.Attributes, "memory"):
		return "LLVM may know this function, and build a node instead of the call"
	}
	return ""
}

// markSplitCondition marks an and or an or that LLVM may turn into two branches.
func markSplitCondition(condition ir.Value, built dag.Value) {
	if in, ok := condition.(*ir.Instr); ok && in.NumUses() == 1 && (in.Op == ir.And || in.Op == ir.Or || in.Op == ir.Select) {
		markUnknown(built, "LLVM may split a branch on %s into two", in)
	}
}
