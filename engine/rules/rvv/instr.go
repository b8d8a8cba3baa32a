package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

// An instr is an instruction seen as a vector pseudo. Its operands are only
// taken apart once whyUnmodelled has nothing to say.
type instr struct{ *mir.Instr }

// The operands of a merge and of a move.
const (
	resultOperand   = 0
	passthruOperand = 1
	falseOperand    = 2
	trueOperand     = 3
	sourceOperand   = 2
)

// vector is nil unless the instruction is a vector pseudo.
func (in instr) vector() *target.Vector { return vector.Desc(in.Instr) }

func (in instr) isMerge() bool  { return strings.HasPrefix(in.Opcode, "PseudoVMERGE_VVM_") }
func (in instr) isMove() bool   { return strings.HasPrefix(in.Opcode, "PseudoVMV_V_V_") }
func (in instr) isMasked() bool { return in.vector() != nil && in.vector().Unmasked != "" }
func (in instr) hasVL() bool    { return in.vector() != nil && in.vector().VL >= 0 }

func (in instr) hasPolicy() bool { return in.vector() != nil && in.vector().Policy >= 0 }

func (in instr) touchesMemory() bool { return in.Is(target.MayLoad | target.MayStore) }

// incomingRegister is the physical register that a copy takes an argument or a call's result from, or nil.
func (in instr) incomingRegister() *mir.Register {
	if in.Opcode == "COPY" && len(in.Operands) > 1 && !in.reg(1).Virtual() {
		return in.reg(1)
	}
	return nil
}

func (in instr) reg(operand int) *mir.Register { return in.Operands[operand].Reg }

func (in instr) result() *mir.Register { return in.reg(resultOperand) }
func (in instr) mask() mir.Operand     { return in.Operands[in.vector().Mask] }
func (in instr) vl() mir.Operand       { return in.Operands[in.vector().VL] }
func (in instr) sew() int64            { return in.Operands[in.vector().SEW].Imm }
func (in instr) policy() int64         { return in.Operands[in.vector().Policy].Imm }

// maskValue is the register that holds the mask, seen through a copy to $v0.
func (in instr) maskValue() *mir.Register {
	mask := in.mask().Reg
	if def := in.definition(mask); !mask.Virtual() && def != nil && def.Opcode == "COPY" && len(def.Operands) > 1 {
		return def.Operands[1].Reg
	}
	return mask
}

// definition is the one instruction that sets r. LLVM asks that of a physical
// mask too, and has a sound answer if the function sets it just once.
func (in instr) definition(r *mir.Register) (def *mir.Instr) {
	if r == nil || r.Virtual() {
		return r.Def()
	}
	for other := range in.Block.Function.Instrs() {
		if other.Defines(r) {
			if def != nil {
				return nil
			}
			def = other
		}
	}
	return def
}

// passthruAt is the operand that supplies the lanes which are not computed, or -1.
func passthruAt(desc *target.Opcode) int {
	if n := desc.Results; n > 0 && n < len(desc.Operands) && desc.Operands[n].TiedTo == 0 {
		return n
	}
	return -1
}

// passthru is nil if it is undefined, or if there is none.
func (in instr) passthru() *mir.Register {
	if at := passthruAt(in.Desc); at >= 0 {
		return in.reg(at)
	}
	return nil
}

// resultWidth is log2 of the bits in an element of the result; 0 for a mask.
func (in instr) resultWidth() int64 {
	if in.vector().WritesMask {
		return 0
	}
	return in.sew() + int64(in.vector().Widening)
}

func (in instr) opcode(name string) *target.Opcode { return in.Block.Function.Target.Opcode(name) }

func policyOperand(policy int64) mir.Operand {
	tail, mask := mir.PolicyNames(policy)
	return mir.CommentedImm(policy, tail+", "+mask)
}

// whyUnmodelled says why nothing can be told of the instruction, if that is so.
func (in instr) whyUnmodelled() string {
	if mismatch := vector.OperandMismatch(in.Instr); mismatch != "" {
		return mismatch
	}
	v := in.vector()
	if v == nil {
		return ""
	}
	for i, op := range in.Explicit() {
		physical := op.Reg != nil && !op.Reg.Virtual() && i != v.Mask
		switch {
		case i == v.Mask && !in.maskValue().Virtual():
			return fmt.Sprintf("The mask of %s is %s, where "+rule.Release+" has a virtual register. "+
				"Releases up to 20 wrote MIR that way, and so do later passes: llc -stop-before=%s writes the input.", in, op, Name)
		case i == v.VL && op.Kind != mir.Immediate && !op.Reg.Virtual():
			return fmt.Sprintf("The VL of %s is %s, where this pass expects a virtual register or an immediate.", in, op)
		case (in.isMerge() || in.isMove()) && (physical || op.SubReg != "" || i == resultOperand && op.Reg == nil):
			return fmt.Sprintf("%s names %s. The model only covers merges and moves of whole virtual registers.",
				vector.Capitalize(in.String()), op)
		}
	}
	return ""
}

// producerOf is the instruction that defines r. ok is false if there is none, or
// if it is beyond the model, in which case the attempt is given up.
func producerOf(try guardChecker, r *mir.Register) (producer instr, ok bool) {
	producer = (instr{r.Def()})
	if producer.Instr == nil {
		return producer, false
	}
	if reason := producer.whyUnmodelled(); reason != "" {
		if try.Unopposed() {
			try.GiveUp(reason)
		}
		return producer, false
	}
	return producer, true
}
