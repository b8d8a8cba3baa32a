// Package vector holds what the rules of several RISC-V passes know and say about vector instructions.
package vector

import (
	"fmt"

	"foldstep/engine/mir"
)

// Constant is the value of an immediate, or of a virtual register set by ADDI $x0, n.
func Constant(vl mir.Operand) (int64, bool) {
	if vl.Kind == mir.Immediate {
		return vl.Imm, true
	}
	return LoadedConstant(vl.Reg.Def())
}

// LoadedConstant is n, if the instruction is ADDI $x0, n.
func LoadedConstant(in *mir.Instr) (int64, bool) {
	if in == nil || in.Opcode != "ADDI" || len(in.Operands) < 3 {
		return 0, false
	}
	return in.Operands[2].Imm, in.Operands[1].Reg.String() == "$x0" && in.Operands[2].Kind == mir.Immediate
}

// AtMost reports whether LLVM knows that one VL does not exceed another.
func AtMost(a, b mir.Operand) bool {
	switch {
	case a.Reg.Virtual() && a.Reg == b.Reg, b.IsImm(mir.VLMax), a.IsImm(0):
		return true
	case a.IsImm(mir.VLMax):
		return false
	}
	x, aKnown := Constant(a)
	y, bKnown := Constant(b)
	return aKnown && bKnown && x <= y
}

// LengthName spells a VL operand.
func LengthName(vl mir.Operand) string {
	if vl.IsImm(mir.VLMax) {
		return "VLMAX"
	}
	if n, ok := Constant(vl); ok && vl.Kind == mir.Reg {
		return fmt.Sprintf("%s = %d", vl, n)
	}
	return vl.String()
}
