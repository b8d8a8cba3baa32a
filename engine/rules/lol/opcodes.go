package lol

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// A role is what a pseudo-instruction stands for. The final sweep takes them in this order.
type role int

const (
	noRole role = iota
	startRole
	decRole
	endRole
	endDecRole
	vectorCopyRole
)

func roleOf(in *mir.Instr) role {
	switch in.Opcode {
	case "t2DoLoopStart", "t2DoLoopStartTP", "t2WhileLoopStartLR", "t2WhileLoopStartTP":
		return startRole
	case "t2LoopDec":
		return decRole
	case "t2LoopEnd":
		return endRole
	case "t2LoopEndDec":
		return endDecRole
	case "MQPRCopy":
		return vectorCopyRole
	}
	return noRole
}

func isWhileStart(in *mir.Instr) bool { return strings.HasPrefix(in.Opcode, "t2WhileLoopStart") }

// carriesElements reports whether a start has the element count as its operand 2.
func carriesElements(start *mir.Instr) bool { return strings.HasSuffix(start.Opcode, "TP") }

func branches(in *mir.Instr) bool {
	return roleOf(in) == endRole || roleOf(in) == endDecRole || roleOf(in) == startRole && isWhileStart(in)
}

// destination is the label of a pseudo-instruction that branches.
func destination(in *mir.Instr) mir.Operand { return in.Operands[len(in.Desc.Operands)-1] }

// counter is the operand from which an end reads LR.
func counter(end *mir.Instr) mir.Operand { return end.Operands[end.Desc.Results] }

func isVCTP(in *mir.Instr) bool { return in.Desc != nil && strings.HasPrefix(in.Opcode, "MVE_VCTP") }
func isVCMP(in *mir.Instr) bool { return in.Desc != nil && strings.HasPrefix(in.Opcode, "MVE_VCMP") }

func isCopy(in *mir.Instr) bool {
	return in.Opcode == "tMOVr" || in.Opcode == "t2MOVr" || in.Opcode == "MOVr"
}

// subtracted is the immediate that an instruction subtracts, if that is what it does.
func subtracted(in *mir.Instr) (int64, bool) {
	switch in.Opcode {
	case "t2SUBri", "t2SUBri12":
		return in.Operands[2].Imm, true
	case "tSUBi3", "tSUBi8":
		return in.Operands[3].Imm, true
	}
	return 0, false
}

// mve gives an instruction's vector facts, which are all false outside MVE.
func mve(in *mir.Instr) target.MVE {
	if in.Desc == nil || in.Desc.MVE == nil {
		return target.MVE{Predicate: -1}
	}
	return *in.Desc.MVE
}

func isMVE(in *mir.Instr) bool { return in.Desc != nil && in.Desc.MVE != nil }

func lanes(vctp *mir.Instr) int64 { return int64(mir.VectorBits / mve(vctp).LaneBits) }

// isQ reports whether r is one of MVE's eight vector registers.
func isQ(r *mir.Register) bool {
	return r != nil && len(r.Name) == 3 && r.Name >= "$q0" && r.Name <= "$q7"
}

// vectorRelated reports whether tail predication could change what the instruction does or sees.
func (f *function) vectorRelated(in *mir.Instr) bool {
	return !in.IsDebug() && (isMVE(in) || in.Mentions(f.vpr))
}

func (f *function) masked(in *mir.Instr) bool {
	p := in.VectorPredicate()
	return p >= 0 && in.Operands[p+1].Reg == f.vpr
}

// sideEffectOf says why an instruction cannot be deleted even if its results are not needed; empty if it can.
func sideEffectOf(in *mir.Instr) string {
	switch {
	case in.Is(target.Call):
		return "is a call"
	case in.Is(target.Terminator | target.Branch | target.Barrier | target.Return):
		return "decides where control goes"
	case in.Is(target.MayStore):
		return "writes memory"
	case in.Is(target.MayLoad):
		return "reads memory"
	case in.Is(target.SideEffects):
		return "has side effects"
	case in.MayRaise():
		return "may raise a floating-point exception"
	}
	return ""
}

// operandMismatch is Instr.OperandMismatch for the instructions whose operands the pass takes by position.
func operandMismatch(in *mir.Instr) string {
	counts := isCopy(in) || slices.Contains([]string{"t2SUBri", "t2SUBri12", "tSUBi3", "tSUBi8"}, in.Opcode)
	if !counts && !isMVE(in) && roleOf(in) == noRole {
		return ""
	}
	if mismatch := in.OperandMismatch(); mismatch != "" {
		return mismatch
	}
	if branches(in) && destination(in).Kind != mir.Label {
		return fmt.Sprintf("branches to %s, which is no block", destination(in))
	}
	if roleOf(in) == vectorCopyRole && (!isQ(in.Operands[0].Reg) || !isQ(in.Operands[1].Reg)) {
		return "names a register other than $q0 to $q7"
	}
	return ""
}
