package rvv

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

// String names the instruction in a sentence: "the vadd.vv on line 12".
func (in instr) String() string { return in.Placed("the " + in.mnemonic()) }

func (in instr) mnemonic() string {
	switch {
	case in.isMerge():
		return "merge"
	case in.isMove():
		return "move"
	case in.Desc == nil, in.Is(target.Call):
	case in.Is(target.MayStore) && !in.Is(target.MayLoad):
		return "store"
	case in.Is(target.MayLoad) && !in.Is(target.MayStore):
		return "load"
	}
	return vector.Mnemonic(in.Instr)
}

// subject names the instruction as a step. A store goes by what it stores.
func (in instr) subject() string {
	if in.Desc.Results == 0 && in.Is(target.MayStore) && len(in.Operands) > 0 {
		return "store " + in.Operands[0].String()
	}
	return in.Name()
}

// describeCopy spells an operand with the register that it is a copy of: "%b (a copy of %a)".
func describeCopy(r *mir.Register) string {
	if origin := copySource(r); origin != r {
		return fmt.Sprintf("%s (a copy of %s)", r, origin)
	}
	return r.String()
}
