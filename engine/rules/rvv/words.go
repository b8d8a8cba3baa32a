package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// String names the instruction in a sentence: "the vadd.vv on line 12".
func (in instr) String() string { return "the " + in.mnemonic() + " " + in.Place() }

func (in instr) mnemonic() string {
	switch v := in.vector(); {
	case in.isMerge():
		return "merge"
	case in.isMove():
		return "move"
	case in.Opcode == "COPY" || in.Opcode == "PHI":
		return strings.ToLower(in.Opcode)
	case in.Desc == nil:
	case in.Is(target.Call):
		return "call"
	case in.Is(target.MayStore) && !in.Is(target.MayLoad):
		return "store"
	case in.Is(target.MayLoad) && !in.Is(target.MayStore):
		return "load"
	case v != nil && v.Base != "":
		return strings.ToLower(strings.ReplaceAll(v.Base, "_", "."))
	}
	return in.Opcode
}

// subject names the instruction as a step. A store goes by what it stores.
func (in instr) subject() string {
	if in.Desc.Results == 0 && in.Is(target.MayStore) && len(in.Operands) > 0 {
		return "store " + in.Operands[0].String()
	}
	return in.Name()
}

// sentence gives a phrase the capital that starts a sentence.
func sentence(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

// lengthName spells a VL operand.
func lengthName(vl mir.Operand) string {
	if vl.IsImm(mir.VLMax) {
		return "VLMAX"
	}
	if n, ok := constant(vl); ok && vl.Kind == mir.Reg {
		return fmt.Sprintf("%s = %d", vl, n)
	}
	return vl.String()
}

// widthName spells log2 of an element's width.
func widthName(log2 int64) string {
	if name := mir.ElementName(log2); name != "mask" {
		return name[1:] + "-bit elements"
	}
	return "a mask"
}

// via spells an operand with the register that it is a copy of: "%b (a copy of %a)".
func via(r *mir.Register) string {
	if origin := root(r); origin != r {
		return fmt.Sprintf("%s (a copy of %s)", r, origin)
	}
	return r.String()
}
