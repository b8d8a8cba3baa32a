package mir

import (
	"fmt"

	"foldstep/engine/rule"
	"foldstep/engine/target"
)

const maxLog2SEW = 6

// OperandMismatch says how the instruction differs from what the modelled release has under
// its opcode, as the end of a sentence about it. It is empty if the instruction
// fits, and then its operands can be taken by the descriptor's indices.
func (in *Instr) OperandMismatch() string {
	if in.Desc == nil {
		return "is no opcode of " + rule.Release
	}
	have, want := in.Explicit(), in.Desc.Operands
	open := in.Desc.Is(target.Variadic | target.Call | target.Meta)
	if len(have) < len(want) || len(have) > len(want) && !open {
		return fmt.Sprintf("has %d operands where %s has %d", len(have), rule.Release, len(want))
	}
	for i, slot := range want {
		switch op := have[i]; {
		case i < in.Desc.Results && !op.Is(Def) && !slot.OptionalDef:
			return fmt.Sprintf("has %s as operand %d, where %s has a result", op, i, rule.Release)
		case slot.Kind == target.RegisterOperand && op.Kind != Reg && op.Kind != StackSlot &&
			op.Kind != FixedSlot && op.Kind != ConstantIndex:
			return fmt.Sprintf("has %s as operand %d, where %s has a register", op, i, rule.Release)
		case slot.Kind == target.ImmediateOperand && op.Kind == Reg:
			return fmt.Sprintf("has %s as operand %d, where %s has an immediate", op, i, rule.Release)
		}
	}
	if v := in.Desc.Vector; v != nil && v.SEW >= 0 && (have[v.SEW].Imm < 0 || have[v.SEW].Imm > maxLog2SEW) {
		return fmt.Sprintf("has %s as its SEW operand, where %s has the logarithm of a width up to 64", have[v.SEW], rule.Release)
	}
	return ""
}
