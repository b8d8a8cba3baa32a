package rvv

import (
	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

// constant is the value of an immediate, or of a register set by ADDI $x0, n.
func constant(vl mir.Operand) (int64, bool) {
	if vl.Kind == mir.Immediate {
		return vl.Imm, true
	}
	def := vl.Reg.Def()
	if def == nil || def.Opcode != "ADDI" || len(def.Operands) < 3 {
		return 0, false
	}
	return def.Operands[2].Imm, def.Operands[1].Reg.String() == "$x0" && def.Operands[2].Kind == mir.Immediate
}

// atMost reports whether LLVM knows that one VL does not exceed another.
func atMost(a, b mir.Operand) bool {
	switch {
	case a.Reg.Virtual() && a.Reg == b.Reg, b.IsImm(mir.VLMax), a.IsImm(0):
		return true
	case a.IsImm(mir.VLMax):
		return false
	}
	x, aKnown := constant(a)
	y, bKnown := constant(b)
	return aKnown && bKnown && x <= y
}

// noLonger is the finding that one instruction's VL does not exceed another's.
func noLonger(short, long instr) rule.Finding {
	a, b := lengthName(short.vl()), lengthName(long.vl())
	var f rule.Finding
	switch {
	case atMost(short.vl(), long.vl()):
		f = rule.Holds("The VL of %s (%s) is at most that of %s (%s).", short, a, long, b)
	case atMost(long.vl(), short.vl()):
		f = rule.Fails("The VL of %s (%s) is larger than that of %s (%s).", short, a, long, b)
		if long.vl().Kind == mir.Reg || short.vl().Kind == mir.Reg {
			f = rule.Fails("The VL of %s (%s) can be larger than that of %s (%s).", short, a, long, b)
		}
	default:
		f = rule.Fails("LLVM cannot tell that the VL of %s (%s) is at most that of %s (%s).", short, a, long, b)
	}
	if !f.OK() {
		f = f.Try("give both the same VL operand.")
	}
	return f.At(short.Key, long.Key)
}
