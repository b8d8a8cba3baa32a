package intrinsic

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/machine/x86"
	"foldstep/engine/target"
)

var x86Machine = sync.OnceValue(func() *run.Target { return x86.New(64) })

// x86Mnemonics has the mnemonics that are not just the intrinsic's name without its dots.
var x86Mnemonics = map[string]string{
	"PSLLIW": "PSLLW", "PSLLID": "PSLLD", "PSLLIQ": "PSLLQ",
	"PSRLIW": "PSRLW", "PSRLID": "PSRLD", "PSRLIQ": "PSRLQ",
	"PSRAIW": "PSRAW", "PSRAID": "PSRAD", "PSRAIQ": "PSRAQ",
	"VPERMILVARPS": "PERMILPS", "VPERMILVARPD": "PERMILPD",
	"PERMVARQI": "PERMB", "PERMVARHI": "PERMW", "PERMVARSI": "PERMD", "PERMVARDI": "PERMQ", "PERMVARSF": "PERMPS", "PERMVARDF": "PERMPD",
	"VPERMI2VARQI": "PERMI2B", "VPERMI2VARHI": "PERMI2W", "VPERMI2VARD": "PERMI2D", "VPERMI2VARQ": "PERMI2Q",
	"VPERMI2VARPS": "PERMI2PS", "VPERMI2VARPD": "PERMI2PD",
}

// runX86 takes a name such as sse2.pmadd.wd or avx512.packssdw.512.
func (c Call) runX86(name string) ([]ssa.Value, bool) {
	mnemonic := x86Mnemonic(name)
	operands := slices.Clone(c.Operands)
	switch {
	case len(c.Results) != 1:
		return nil, false
	case len(operands) == 2 && isShiftByScalar(name):
		// The amount need not be a constant, so it goes where the instruction takes one from a register.
		amount := machine.Scalar(64, operands[1].Lane().ZeroExtend(32, 64))
		operands[1] = ssa.Int(64).Of(2).Hold(amount)
	case len(operands) == 2 && strings.HasPrefix(mnemonic, "PERM") && !strings.HasPrefix(mnemonic, "PERMIL"):
		slices.Reverse(operands) // the instruction takes the indices first
	case len(operands) == 3 && strings.HasPrefix(mnemonic, "PERMI2"):
		operands[0], operands[1] = operands[1], operands[0]
	}
	opcode := c.memoized(func() *target.Opcode { return c.matchX86(mnemonic, operands) })
	if opcode == nil {
		return nil, false
	}
	arguments := make([]argument, len(operands))
	for i, operand := range operands {
		arguments[i] = register(operand)
		if opcode.Operands[opcode.Results+i].Class == nil {
			arguments[i] = immediate(int(operand.Lane().Bits))
		}
	}
	return c.finish(c.execute(x86Machine(), opcode, arguments...))
}

func x86Mnemonic(name string) string {
	parts := strings.Split(name, ".")[1:] // without the extension
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "128" || part == "256" || part == "512" })
	mnemonic := strings.ToUpper(strings.Join(parts, ""))
	return cmp.Or(x86Mnemonics[mnemonic], mnemonic)
}

func isShiftByScalar(name string) bool {
	return strings.Contains(name, ".pslli.") || strings.Contains(name, ".psrli.") || strings.Contains(name, ".psrai.")
}

// registerForm is what follows the mnemonic in the name of an unmasked instruction on registers.
var registerForm = lazy.Regexp(`^(Y|Z128|Z256|Z)?r+i?(_Int)?$`)

// matchX86 finds the VEX or EVEX form whose registers have the sizes of the call's values.
func (c Call) matchX86(mnemonic string, operands []ssa.Value) *target.Opcode {
	for _, opcode := range opcodesStartingWith(c.table(), "V"+mnemonic) {
		if !registerForm().MatchString(opcode.Name[len("V"+mnemonic):]) || opcode.Results != 1 || len(opcode.Operands) != 1+len(operands) {
			continue
		}
		fits := fitsX86(opcode.Operands[0].Class, c.Results[0])
		for i, operand := range operands {
			fits = fits && fitsX86(opcode.Operands[1+i].Class, operand.Type)
		}
		if fits {
			return opcode
		}
	}
	return nil
}

func fitsX86(class *target.Class, t ssa.Type) bool {
	if class == nil { // an immediate
		return t.Lanes == 1
	}
	return class.Bits == t.Size() && strings.HasPrefix(class.Name, "vr") == (t.Lanes > 1)
}
