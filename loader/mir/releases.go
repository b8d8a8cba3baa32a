package mir

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// renamedOpcodes maps the names of other releases to those of the modelled one, where only the name differs.
var renamedOpcodes = map[string]string{
	"t2CMNrr": "t2CMNzrr", "t2CMNrs": "t2CMNzrs", "tCMN": "tCMNz",
}

// describe gives an instruction of any release the descriptor of the modelled one, if the two differ only in spelling.
func describe(in *mir.Instr, table *target.Table) {
	in.Desc = table.Opcode(in.Opcode)
	switch {
	case in.Opcode == "SUBREG_TO_REG" && len(in.Explicit()) == 3: // release 23 leaves out an immediate that was always 0
		in.Operands = slices.Insert(in.Operands, 1, mir.Imm(0))
	case in.Desc != nil:
	case renamedOpcodes[in.Opcode] != "":
		in.Desc = table.Opcode(renamedOpcodes[in.Opcode])
	default:
		in.Desc = withImmediateInName(in, table)
	}
}

// withImmediateInName finds an x86 opcode of release 19 whose name has since gained an i for its immediate:
// VPINSRDrr is now VPINSRDrri, and VEXTRACTF32x4Zrrk is VEXTRACTF32X4Zrrik.
func withImmediateInName(in *mir.Instr, table *target.Table) *target.Opcode {
	stem := strings.TrimRight(in.Opcode, "kz")
	name := strings.NewReplacer("32x", "32X", "64x", "64X").Replace(stem) + "i" + in.Opcode[len(stem):]
	if desc := table.Opcode(name); desc != nil && len(desc.Operands) == len(in.Explicit()) {
		return desc
	}
	return nil
}
