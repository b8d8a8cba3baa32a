package vlopt

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
)

// The pass goes by lists of opcodes. They are told here by the real instruction's name.

// unlistedPrefixes start the names of the instructions that the pass knows nothing of.
var unlistedPrefixes = []string{
	"NDS_", "RI_", "SF_", "TH_", // vendors'
	"VAES", "VGHSH", "VGMUL", "VSHA2", "VSM3", "VSM4", "VQDOT",
	"VLSEG", "VLSSEG", "VLOXSEG", "VLUXSEG",
}

func base(in *mir.Instr) string {
	if v := vector.Desc(in); v != nil {
		return v.Base
	}
	return ""
}

func hasBasePrefix(in *mir.Instr, prefixes ...string) bool {
	name := base(in)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// isListed reports whether the pass knows the widths of the instruction's operands.
func isListed(in *mir.Instr) bool {
	name := base(in)
	return name != "" && !hasBasePrefix(in, unlistedPrefixes...) && !faultOnlyFirst(in) &&
		!strings.HasSuffix(name, "_Q") && !strings.Contains(name, "_SAT_")
}

func faultOnlyFirst(in *mir.Instr) bool { return strings.HasSuffix(base(in), "FF_V") }
func reduces(in *mir.Instr) bool        { return hasBasePrefix(in, "VRED", "VWRED", "VFRED", "VFWRED") }
func storesSegments(in *mir.Instr) bool {
	return hasBasePrefix(in, "VSSEG", "VSSSEG", "VSOXSEG", "VSUXSEG")
}

// laneWise reports whether the instruction computes a vector, in lanes that a shorter VL would leave as they are.
func laneWise(in *mir.Instr) bool {
	v := vector.Desc(in)
	if v == nil || v.VL < 0 || v.DependsOnVL || in.Desc.Results == 0 || hasBasePrefix(in, "VMV_S_X", "VFMV_S_F") {
		return false
	}
	class := in.Desc.Operands[0].Class
	return class != nil && isVectorClass(class.Name)
}

func isVectorClass(name string) bool {
	return strings.HasPrefix(name, "vr") || strings.HasPrefix(name, "zzz_v") || name == "vmv0"
}

// isCopyLike holds for an instruction that hands its operands on whole.
func isCopyLike(in *mir.Instr) bool {
	if len(in.Results()) != 1 || len(in.Operands) < 2 {
		return false
	}
	return in.Opcode == "PHI" || in.Opcode == "COPY" && in.Operands[0].SubReg+in.Operands[1].SubReg == "" || insertsField(in)
}

// insertsField holds for an INSERT_SUBREG of one field into a tuple: sub_vrm2_1 into a vrn3m2.
func insertsField(in *mir.Instr) bool {
	if in.Opcode != "INSERT_SUBREG" || len(in.Operands) < 4 || !isTuple(in.Operands[0].Reg) {
		return false
	}
	group := in.Operands[0].Reg.Class[len("vrn3"):len("vrn3m2")]
	part := in.Operands[3].SubReg
	return strings.HasPrefix(part, "sub_vr"+group) && len(part) == len("sub_vrm2_1")
}

func isTuple(r *mir.Register) bool {
	return r.Virtual() && len(r.Class) >= len("vrn3m2") && strings.HasPrefix(r.Class, "vrn") && r.Class[4] == 'm'
}

// A layout is how an operand's lanes lie in its registers. Both numbers are log2.
type layout struct {
	width, group int
	firstOnly    bool // only lane 0 is read, so the group does not matter
}

func (l layout) fits(reader layout) bool {
	return l.width == reader.width && (reader.firstOnly || l.group == reader.group)
}

// layoutOf is what the pass takes an operand's layout to be. It knows that of a mask in v0 on any instruction.
func layoutOf(in *mir.Instr, operand int) (_ layout, ok bool) {
	v := vector.Desc(in)
	if v == nil || v.SEW < 0 || operand != v.Mask && !isListed(in) {
		return layout{}, false
	}
	sew := int(in.Operands[v.SEW].Imm)
	width := widthOf(in, operand, sew)
	if sew == 0 { // the LMUL of an operation on masks is that for bytes
		sew = 3
	}
	// LLVM forgets that the single-width float reductions read one lane of their start value.
	return layout{width, width - sew + v.LMUL, reduces(in) && !hasBasePrefix(in, "VFRED") && operand != 2}, true
}

func widthOf(in *mir.Instr, operand, sew int) int {
	v, name := in.Desc.Vector, base(in)
	result := operand == 0 || operand == v.Passthru
	switch {
	case operand == v.Mask, hasBasePrefix(in, "VLM_", "VSM_"), hasBasePrefix(in, "VIOTA") &&
		!result, hasBasePrefix(in, "VCOMPRESS") && operand == 3:
		return 0
	case hasBasePrefix(in, "VLOX", "VLUX", "VSOX", "VSUX") && operand != 0: // a passthru too is taken for an index
		return numberIn(name)
	case hasBasePrefix(in, "VZEXT", "VSEXT") && operand != 0: // and here for the narrow source
		return sew - numberIn(name)
	case hasBasePrefix(in, "VRGATHEREI16") && operand == 3:
		return 4
	case result && v.WritesMask && in.Desc.Results > 0:
		return 0
	case hasBasePrefix(in, "VW", "VFW") && result, hasBasePrefix(in, "VWRED", "VFWRED") &&
		operand == 3, hasWideSource(name) && operand == wideSource(in):
		return sew + 1
	}
	return sew
}

func hasWideSource(name string) bool {
	return strings.HasPrefix(name[strings.LastIndexByte(name, '_'):], "_W")
}

func wideSource(in *mir.Instr) int {
	if in.Desc.Vector.Passthru < 0 || strings.HasSuffix(in.Opcode, "_TIED") {
		return 1
	}
	return 2
}

// numberIn is log2 of the last number in a name: 4 for VLUXEI16_V.
func numberIn(name string) int {
	numbers := strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
	n, _ := strconv.Atoi(numbers[len(numbers)-1])
	return bits.TrailingZeros(uint(n))
}
