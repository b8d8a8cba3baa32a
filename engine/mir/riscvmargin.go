package mir

import (
	"fmt"
	"strings"

	"foldstep/engine/trace"
)

// The bits of a RISC-V vector pseudo's policy operand.
const (
	TailAgnostic = 1
	MaskAgnostic = 2
)

// VLMax is the VL operand that asks for every lane.
const VLMax = -1

// annotateRISCV decodes a vector pseudo's last operands: "e16 m1 vl=%len ta mu".
func annotateRISCV(line *trace.Line, _ *Block, in *Instr) {
	if vtype, sets := in.SetsVType(); sets {
		line.Margin = strings.ReplaceAll(vtype.String(), ",", "")
	}
	if in == nil || in.Desc == nil || in.Desc.Vector == nil || in.OperandMismatch() != "" {
		return
	}
	v := in.Desc.Vector
	var words []string
	if v.SEW >= 0 {
		words = append(words, ElementName(in.Operands[v.SEW].Imm), GroupName(v.LMUL))
	}
	switch {
	case v.VL < 0:
	case in.Operands[v.VL].IsImm(VLMax):
		words = append(words, "vlmax")
	case in.Operands[v.VL].Kind == Immediate || in.Operands[v.VL].Reg != nil:
		words = append(words, "vl="+in.Operands[v.VL].String())
	}
	if v.Policy >= 0 {
		policy := in.Operands[v.Policy].Imm
		if v.Passthru >= 0 && in.Operands[v.Passthru].Is(Undef) { // the vsetvli above says agnostic, whatever the operand
			policy = TailAgnostic | MaskAgnostic
		}
		tail, mask := PolicyNames(policy)
		words = append(words, tail)
		if v.Mask >= 0 {
			words = append(words, mask)
		}
	}
	line.Margin = strings.Join(words, " ")
}

// ElementName decodes a SEW operand.
func ElementName(log2 int64) string {
	if log2 <= 0 || log2 > 10 {
		return "mask"
	}
	return fmt.Sprintf("e%d", 1<<log2)
}

// GroupName decodes an LMUL: m2, mf4.
func GroupName(log2 int) string {
	if log2 < 0 {
		return fmt.Sprintf("mf%d", 1<<-log2)
	}
	return fmt.Sprintf("m%d", 1<<log2)
}

// PolicyNames decodes a policy operand.
func PolicyNames(policy int64) (tail, mask string) {
	tail, mask = "tu", "mu"
	if policy&TailAgnostic != 0 {
		tail = "ta"
	}
	if policy&MaskAgnostic != 0 {
		mask = "ma"
	}
	return tail, mask
}
