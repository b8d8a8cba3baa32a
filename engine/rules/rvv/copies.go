package rvv

import (
	"strings"

	"foldstep/engine/mir"
)

// maxCopyChain only matters for input that is not in SSA form, where copies can form a ring.
const maxCopyChain = 10_000

// throughCopies steps back from r while a copy of a virtual register defines it.
func throughCopies(r *mir.Register, ofParts bool) (origin *mir.Register, copies []*mir.Instr) {
	for def := r.Def(); def != nil && len(copies) < maxCopyChain; def = r.Def() {
		if def.Opcode != "COPY" || len(def.Operands) < 2 || !def.Operands[1].Reg.Virtual() {
			break
		}
		if !ofParts && (def.Operands[0].SubReg != "" || def.Operands[1].SubReg != "") {
			break
		}
		r = def.Operands[1].Reg
		copies = append(copies, def)
	}
	return r, copies
}

// copySource is the register that r is a whole copy of.
func copySource(r *mir.Register) *mir.Register {
	origin, _ := throughCopies(r, false)
	return origin
}

// allOnesDef is the vmset that a mask comes from, or nil. LLVM ignores its VL and width.
func allOnesDef(mask *mir.Register) *mir.Instr {
	origin, _ := throughCopies(mask, true)
	if def := origin.Def(); def != nil && strings.HasPrefix(def.Opcode, "PseudoVMSET_M_B") {
		return def
	}
	return nil
}
