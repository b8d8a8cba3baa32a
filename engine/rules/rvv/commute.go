package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// accumulating pairs each multiply-add that overwrites a factor with the one that overwrites the addend.
var accumulating = map[string]string{
	"VMADD": "VMACC", "VNMSUB": "VNMSAC",
	"VFMADD": "VFMACC", "VFMSUB": "VFMSAC", "VFNMADD": "VFNMACC", "VFNMSUB": "VFNMSAC",
}

// A commutation swaps an operand of a multiply-add into the passthru's place.
// Its zero value changes nothing.
type commutation struct {
	operand int
	opcode  string
}

// commuting finds how p can come to have r as its passthru. If it cannot, why
// is empty or a sentence on what keeps a multiply-add from it.
func commuting(p instr, r *mir.Register) (c commutation, why string) {
	family, _, _ := strings.Cut(strings.TrimPrefix(p.Opcode, "Pseudo"), "_")
	partner, overwritesFactor := accumulating[family]
	for factor, addend := range accumulating {
		if addend == family {
			partner = factor
		}
	}
	switch operand := p.FirstRead(r); {
	case partner == "" || operand < 0:
		return c, ""
	case p.isMasked():
		return c, " A masked multiply-add cannot swap its operands."
	case p.policy()&mir.TailAgnostic == 0:
		return c, fmt.Sprintf(" It cannot swap %s into that place, since its policy keeps the tail.", r)
	case operand == 3:
		return commutation{operand, strings.Replace(p.Opcode, family, partner, 1)}, ""
	case operand == 2 && overwritesFactor && strings.Contains(p.Opcode, "_VV_"):
		return commutation{operand, p.Opcode}, ""
	}
	return c, fmt.Sprintf(" LLVM does not swap operand %d of this multiply-add into that place.", p.FirstRead(r))
}

func (c commutation) do(p instr) {
	if c.opcode != "" {
		p.Edit(func() {
			p.Opcode = c.opcode
			p.Operands[passthruOperand], p.Operands[c.operand] = p.Operands[c.operand], p.Operands[passthruOperand]
		})
	}
}

// passthruCanBe is the finding that nothing is lost if p's passthru, which is
// known as has, becomes want. role is what the user makes of want.
func passthruCanBe(p instr, has, want *mir.Register, role string) (commutation, rule.Finding) {
	switch has {
	case nil:
		return commutation{}, rule.Holds("%s has no passthru to lose.", vector.Capitalize(p.String())).At(p.Key)
	case want:
		return commutation{}, rule.Holds("The passthru of %s is already %s.", p, want).At(p.Key)
	}
	c, why := commuting(p, want)
	if c.opcode != "" {
		return c, rule.Holds("%s can swap its operands so that %s is the one it overwrites.", vector.Capitalize(p.String()), want).At(p.Key)
	}
	f := rule.Fails("%s takes lanes from %s, and %s, %s, would have to replace it.%s",
		vector.Capitalize(p.String()), via(p.passthru()), role, want, why).At(p.Key)
	if p.computesFromPassthru() {
		return c, f
	}
	return c, f.Try("leave the passthru of the %s undefined (in C, drop its _tu or _mu), if nothing needs those lanes.", p.mnemonic())
}
