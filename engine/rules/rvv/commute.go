package rvv

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

// accumulatingForm pairs each multiply-add that overwrites a factor with the one that overwrites the addend.
var accumulatingForm = map[string]string{
	"VMADD": "VMACC", "VNMSUB": "VNMSAC",
	"VFMADD": "VFMACC", "VFMSUB": "VFMSAC", "VFNMADD": "VFNMACC", "VFNMSUB": "VFNMSAC",
}

// A commutation swaps an operand of a multiply-add into the passthru's place.
// Its zero value changes nothing.
type commutation struct {
	operand int
	opcode  string
}

// findCommutation finds how p can come to have r as its passthru. If it cannot, why
// is empty or a sentence on what keeps a multiply-add from it.
func findCommutation(producer instr, r *mir.Register) (c commutation, why string) {
	family, _, _ := strings.Cut(strings.TrimPrefix(producer.Opcode, "Pseudo"), "_")
	partner, overwritesFactor := accumulatingForm[family]
	for factor, addend := range accumulatingForm {
		if addend == family {
			partner = factor
		}
	}
	switch operand := producer.FirstRead(r); {
	case partner == "" || operand < 0:
		return c, ""
	case producer.isMasked():
		return c, " A masked multiply-add cannot swap its operands."
	case producer.policy()&mir.TailAgnostic == 0:
		return c, fmt.Sprintf(" It cannot swap %s into that place, since its policy keeps the tail.", r)
	case operand == 3:
		return commutation{operand, strings.Replace(producer.Opcode, family, partner, 1)}, ""
	case operand == 2 && overwritesFactor && strings.Contains(producer.Opcode, "_VV_"):
		return commutation{operand, producer.Opcode}, ""
	}
	return c, fmt.Sprintf(" LLVM does not swap operand %d of this multiply-add into that place.", producer.FirstRead(r))
}

func (c commutation) apply(producer instr) {
	if c.opcode != "" {
		producer.Edit(func() {
			producer.Opcode = c.opcode
			producer.Operands[passthruOperand], producer.Operands[c.operand] = producer.Operands[c.operand], producer.Operands[passthruOperand]
		})
	}
}

// passthruCanBe is the finding that nothing is lost if p's passthru, which is
// known as has, becomes want. role is what the user makes of want.
func passthruCanBe(producer instr, has, want *mir.Register, role string) (commutation, rule.Finding) {
	switch has {
	case nil:
		return commutation{}, rule.Holds("%s has no passthru to lose.", vector.Capitalize(producer.String())).At(producer.Key)
	case want:
		return commutation{}, rule.Holds("The passthru of %s is already %s.", producer, want).At(producer.Key)
	}
	c, why := findCommutation(producer, want)
	if c.opcode != "" {
		return c, rule.Holds("%s can swap its operands so that %s is the one it overwrites.",
			vector.Capitalize(producer.String()), want).At(producer.Key)
	}
	f := rule.Fails("%s takes lanes from %s, and %s, %s, would have to replace it.%s",
		vector.Capitalize(producer.String()), describeCopy(producer.passthru()), role, want, why).At(producer.Key)
	if producer.computesFromPassthru() {
		return c, f
	}
	return c, f.Try("leave the passthru of the %s undefined (in C, drop its _tu or _mu), if nothing needs those lanes.",
		producer.mnemonic())
}
