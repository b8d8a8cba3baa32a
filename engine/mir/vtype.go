package mir

import (
	"slices"
	"strings"
)

// VType is the fields of RISC-V's vtype register. SEW and LMUL are log2.
type VType struct {
	SEW, LMUL int
	Policy    int64 // TailAgnostic and MaskAgnostic
	AltFormat bool  // 16-bit floats are bfloat16
}

// DecodeVType takes the immediate of a vsetvli apart.
func DecodeVType(bits int64) VType {
	const lmulSign = 4 // the three bits of LMUL are a signed number
	return VType{
		LMUL:      int(bits&7^lmulSign) - lmulSign,
		SEW:       3 + int(bits>>3&7),
		Policy:    bits >> 6 & 3,
		AltFormat: bits>>8&1 != 0,
	}
}

// Ratio is log2 of SEW over LMUL, which decides VLMAX.
func (t VType) Ratio() int { return t.SEW - t.LMUL }

// String is as in assembly: "e32, m2, ta, ma".
func (t VType) String() string {
	element := ElementName(int64(t.SEW))
	if t.AltFormat {
		element += "alt"
	}
	tail, mask := PolicyNames(t.Policy)
	return strings.Join([]string{element, GroupName(t.LMUL), tail, mask}, ", ")
}

var vsetvlis = []string{
	"PseudoVSETVLI", "PseudoVSETIVLI", "PseudoVSETVLIX0", "PseudoVSETVLIX0X0", "VSETVLI", "VSETIVLI",
}

// SetsVType is the vtype of a vsetvli or vsetivli, whose first two operands are its result and its AVL.
func (in *Instr) SetsVType() (VType, bool) {
	if in == nil || !slices.Contains(vsetvlis, in.Opcode) || in.OperandMismatch() != "" {
		return VType{}, false
	}
	return DecodeVType(in.Operands[2].Imm), true
}
