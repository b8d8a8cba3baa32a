package rvv

import (
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// constrainOperand narrows an operand's register to the class that the opcode asks for.
func (in instr) constrainOperand(operand int) {
	in.reg(operand).Constrain(requiredClass(in.Instr, operand))
}

// constrainLike narrows r so that it can stand in for another register.
func constrainLike(table *target.Table, r, other *mir.Register) {
	r.Constrain(table.Class(other.Class))
}

// widenClass widens r as far as its remaining definitions and uses allow.
func widenClass(table *target.Table, r *mir.Register) {
	if !r.Virtual() || table.Class(r.Class) == nil {
		return
	}
	old := table.Class(r.Class)
	class := table.WidestLegal(old)
	if class == old {
		return
	}
	for in := range r.MentionedByNewestFirst() {
		for i, op := range in.Operands {
			switch asked := requiredClass(in, i); {
			case op.Reg != r || in.IsDebug():
			case op.SubReg != "":
				class = table.WithSubRegister(class, op.SubReg, asked)
			case asked != nil:
				class = table.CommonClass(class, asked)
			}
			if class == nil || class == old {
				return
			}
		}
	}
	r.SetClass(class.Name)
}

// requiredClass is nil where any class will do.
func requiredClass(in *mir.Instr, operand int) *target.Class {
	if in.Assembly != nil {
		return in.Assembly.Classes[operand]
	}
	if in.Desc == nil || operand >= len(in.Desc.Operands) {
		return nil
	}
	return in.Desc.Operands[operand].Class
}
