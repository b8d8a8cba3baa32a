package mir

import (
	"fmt"

	"foldstep/engine/target"
)

const maxLog2SEW = 6

// OperandMismatch says how the instruction differs from what LLVM 22 has under its
// opcode, as the end of a sentence about it. It is empty if the instruction
// fits, and then its operands can be taken by the descriptor's indices.
func (in *Instr) OperandMismatch() string {
	if in.Desc == nil {
		return "is no opcode of LLVM 22"
	}
	have, want := in.Explicit(), in.Desc.Operands
	open := in.Desc.Is(target.Variadic | target.Call | target.Meta)
	if len(have) < len(want) || len(have) > len(want) && !open {
		return fmt.Sprintf("has %d operands where LLVM 22 has %d", len(have), len(want))
	}
	for i, slot := range want {
		switch op := have[i]; {
		case i < in.Desc.Results && !op.Is(Def) && !slot.OptionalDef:
			return fmt.Sprintf("has %s as operand %d, where LLVM 22 has a result", op, i)
		case slot.Kind == target.RegisterOperand && op.Kind != Reg && op.Kind != StackSlot && op.Kind != FixedSlot && op.Kind != ConstantIndex:
			return fmt.Sprintf("has %s as operand %d, where LLVM 22 has a register", op, i)
		case slot.Kind == target.ImmediateOperand && op.Kind == Reg:
			return fmt.Sprintf("has %s as operand %d, where LLVM 22 has an immediate", op, i)
		}
	}
	if v := in.Desc.Vector; v != nil && v.SEW >= 0 && (have[v.SEW].Imm < 0 || have[v.SEW].Imm > maxLog2SEW) {
		return fmt.Sprintf("has %s as its SEW operand, where LLVM 22 has the logarithm of a width up to 64", have[v.SEW])
	}
	return ""
}
