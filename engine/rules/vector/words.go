package vector

import (
	"fmt"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
)

// Desc is nil unless the instruction is a vector pseudo.
func Desc(in *mir.Instr) *target.Vector {
	if in.Desc == nil {
		return nil
	}
	return in.Desc.Vector
}

// Mnemonic is what the assembly calls a vector instruction. Others go by their kind, or their opcode.
func Mnemonic(in *mir.Instr) string {
	name := in.Opcode
	switch v := Desc(in); {
	case v != nil && v.Base != "":
		name = v.Base
	case in.Is(target.Call):
		return "call"
	case in.Assembly != nil:
		return "inline assembly"
	case name != "COPY" && name != "PHI" && !strings.HasSuffix(name, "_V"):
		return name
	}
	return strings.ToLower(strings.ReplaceAll(name, "_", "."))
}

// Phrase names an instruction in a sentence: "the vadd.vv on line 12".
func Phrase(in *mir.Instr) string { return in.Placed("the " + Mnemonic(in)) }

// AssemblyPhrase is Phrase for any instruction, in the lower case of assembly: "the sub on line 3".
func AssemblyPhrase(in *mir.Instr) string {
	name := strings.ToLower(strings.TrimPrefix(Mnemonic(in), "Pseudo"))
	if _, sets := in.SetsVType(); sets {
		name = "vsetvli"
	}
	return in.Placed("the " + name)
}

// Capitalize gives a phrase the capital that starts a sentence.
func Capitalize(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

// WidthName spells log2 of an element's width.
func WidthName(log2 int64) string {
	if name := mir.ElementName(log2); name != "mask" {
		return name[1:] + "-bit elements"
	}
	return "a mask"
}

// OperandMismatch says that the instruction is not what LLVM 22 has under its opcode, if that is so.
func OperandMismatch(in *mir.Instr) string {
	if mismatch := in.OperandMismatch(); mismatch != "" {
		return fmt.Sprintf("%s %s %s. The file may come from another release of LLVM.", in.Opcode, in.Place(), mismatch)
	}
	return ""
}

// WhySkipped says why an optimisation of vector code leaves the whole function alone, if it does.
func WhySkipped(fn *mir.Function) string {
	if _, ok := fn.Subtarget.Attributes["optnone"]; ok {
		return "The function is optnone, so the pass leaves it alone."
	}
	if !fn.Subtarget.Has("zve32x") {
		return "The target has no vector extension, so the pass leaves the function alone. -mattr=+v gives it one."
	}
	return ""
}

// NoException is the finding that lanes can be dropped from the instruction that a phrase names, as far as fflags goes.
func NoException(in *mir.Instr, phrase string) rule.Finding {
	if in.MayRaise() {
		return rule.Fails("%s lacks nofpexcept, so the flags that each of its lanes sets in fflags have to be kept.", Capitalize(phrase)).
			At(in.Key).Try("turn off strict floating point (-ffp-exception-behavior=ignore), if nothing reads the flags.")
	}
	return rule.Holds("%s raises no floating-point exception that counts.", Capitalize(phrase)).At(in.Key)
}

// ShortenHint is the hint to give an instruction a length, which goes by a name. It is empty
// if that would change the lanes that remain, or save none.
func ShortenHint(in *mir.Instr, length mir.Operand, name string) string {
	own := in.Operands[Desc(in).VL]
	if Desc(in).DependsOnVL || AtMost(own, length) {
		return ""
	}
	hint := fmt.Sprintf("pass %s to the %s yourself (in C, as its intrinsic's vl)", name, Mnemonic(in))
	if !AtMost(length, own) {
		hint += ", if that is never more than it has"
	}
	return hint
}
