package mir

import (
	"fmt"
	"math/bits"
	"strings"

	"foldstep/engine/trace"
)

// The codes of an MVE instruction's place in a VPT block.
const (
	VPTNone = iota
	VPTThen
	VPTElse
)

// The ARM condition codes that rewrites build.
const (
	CondEQ = 0
	CondNE = 1
	CondAL = 14
)

var conditionNames = [...]string{"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al"}

// ConditionName spells an ARM condition code.
func ConditionName(code int64) string {
	if code < 0 || code >= int64(len(conditionNames)) {
		return "?"
	}
	return conditionNames[code]
}

// VectorPredicate is the index of an MVE instruction's then/else code, or -1.
func (in *Instr) VectorPredicate() int {
	if in.Desc == nil || in.Desc.MVE == nil || len(in.Operands) < len(in.Desc.Operands) {
		return -1
	}
	return in.Desc.MVE.Predicate
}

// VPTCode is VPTNone, VPTThen or VPTElse.
func (in *Instr) VPTCode() int64 {
	if p := in.VectorPredicate(); p >= 0 {
		return in.Operands[p].Imm
	}
	return VPTNone
}

// OpensVPT reports whether the instruction is a VPST or a VPT.
func (in *Instr) OpensVPT() bool {
	return in.Opcode == "MVE_VPST" || strings.HasPrefix(in.Opcode, "MVE_VPTv")
}

// BlockSlots spells the mask of a VPT or IT block, a letter for each instruction: "tte".
func BlockSlots(mask int64) string {
	if mask < 1 || mask > 15 {
		return "?"
	}
	slots := "t"
	for bit := 3; bit > bits.TrailingZeros64(uint64(mask)); bit-- {
		slots += string("te"[mask>>bit&1])
	}
	return slots
}

func newARMAnnotator(f *Function) annotator {
	loops := FindLoops(f)
	return func(line *trace.Line, block *Block, in *Instr) {
		if loop := loops.LoopOf(block); loop != nil {
			line.Loop = loop.Number
		}
		if in != nil && in.OperandMismatch() == "" {
			line.Slot = in.slot()
			line.Margin = strings.TrimSpace(in.armConditionText() + " " + in.armOperandText())
		}
	}
}

func (in *Instr) slot() trace.Slot {
	switch {
	case in.OpensVPT():
		return trace.HeadSlot
	case in.VPTCode() == VPTThen:
		return trace.ThenSlot
	case in.VPTCode() == VPTElse:
		return trace.ElseSlot
	}
	return trace.NoSlot
}

// armConditionText says when the instruction runs, if not always.
func (in *Instr) armConditionText() string {
	switch in.VPTCode() {
	case VPTThen:
		return "then"
	case VPTElse:
		return "else"
	}
	for i, slot := range in.Desc.Operands {
		if op := in.Operands[i]; slot.Condition && op.Kind == Immediate && op.Imm != CondAL {
			return "if " + ConditionName(op.Imm)
		}
	}
	return ""
}

// armOperandText decodes the masks, conditions and widths that particular opcodes carry.
func (in *Instr) armOperandText() string {
	is := func(prefix string) bool { return strings.HasPrefix(in.Opcode, prefix) }
	condition := func(index int) string { return ConditionName(in.Operands[index].Imm) }
	switch {
	case is("MVE_VPST"):
		return "vps" + BlockSlots(in.Operands[0].Imm)
	case is("MVE_VPTv"):
		return "vp" + BlockSlots(in.Operands[0].Imm) + " " + condition(3)
	case in.Opcode == "t2IT":
		return "i" + BlockSlots(in.Operands[1].Imm) + " " + condition(0)
	case is("MVE_VCMP"), is("t2CSEL"), is("t2CSINC"), is("t2CSINV"), is("t2CSNEG"):
		return condition(3)
	case is("MVE_VCTP"):
		return fmt.Sprintf("first %s of %d lanes", in.Operands[1], VectorBits/in.Desc.MVE.LaneBits)
	}
	return ""
}

// VectorBits is the width of an MVE register.
const VectorBits = 128
