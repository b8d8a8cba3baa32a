package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// conditions are in the order of LLVM's condition codes.
var conditions = []struct {
	branch string
	holds  machine.Op
}{
	{"BEQ", machine.Equal}, {"BNE", machine.Unequal},
	{"BLT", machine.Lift(integer.LtS)}, {"BGE", machine.Lift(integer.Swapped(integer.LeS))},
	{"BLTU", machine.Lift(integer.LtU)}, {"BGEU", machine.Lift(integer.Swapped(integer.LeU))},
}

func control() scalarTable {
	t := scalarTable{
		"PseudoBR":                func(in instr) { in.Jump(0) },
		"PseudoBRIND":             jumpIndirect,
		"PseudoBRINDNonX7":        jumpIndirect,
		"PseudoBRINDX7":           jumpIndirect,
		"PseudoJump":              func(in instr) { in.Jump(1) },
		"PseudoCCMOVGPR":          func(in instr) { in.choose(in.x(5, machine.Integer), in.x(4, machine.Integer)) },
		"Select_GPR_Using_CC_GPR": func(in instr) { in.choose(in.x(4, machine.Integer), in.x(5, machine.Integer)) },
		"FENCE":                   func(instr) {},
		"UNIMP":                   func(in instr) { in.Stop(machine.Haltf(machine.UndefinedBehaviour, "it traps")) },
	}
	t["PseudoCCMOVGPRNoX0"] = t["PseudoCCMOVGPR"]
	for _, c := range conditions {
		t[c.branch] = func(in instr) { in.JumpIf(in.compare(c.holds, 0), 2) }
	}
	return t
}

// compare tests operand i against the next. Both count as lengths, because small values keep loops short.
func (in instr) compare(holds machine.Op, i int) machine.Lane {
	return holds(in.x(i, machine.Length), in.x(i+1, machine.Length), in.XLEN)
}

// choose writes one of two values, by the comparison in operands 1 to 3.
func (in instr) choose(ifHolds, otherwise machine.Lane) {
	code := in.Imm(3)
	if code < 0 || code >= int64(len(conditions)) {
		in.Decline()
		return
	}
	in.setX(machine.Integer, machine.Select(in.compare(conditions[code].holds, 1), ifHolds, otherwise, in.XLEN), in.XLEN)
}

func jumpIndirect(in instr) { in.JumpThroughTable(in.x(0, machine.Integer)) }
