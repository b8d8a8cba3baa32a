package dump

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// readMachine reads "%5:gr32 = nsw ADD32rm %1:gr32, killed $rdi, 1, $noreg, 0, $noreg, implicit-def $eflags :: (load (s32) from %ir.p)".
func readMachine(line *trace.Line) Instruction {
	in := Instruction{Op: line.Opcode}
	for _, result := range line.Defines {
		in.Results = append(in.Results, registerName(result))
	}
	text, memory, _ := strings.Cut(strings.TrimSuffix(line.Text, " {"), " :: ")
	if len(line.Defines) > 0 {
		_, text, _ = strings.Cut(text, " = ")
	}
	flags, text, _ := strings.Cut(text, line.Opcode)
	in.Flags = strings.Fields(flags)
	calls := strings.Contains(text, "<regmask") || strings.Contains(text, "csr_")
	for _, part := range Split(text, ',') {
		in.readMachineOperand(Split(part, ' '))
	}
	if symbols := in.Texts(Symbol); calls && len(symbols) > 0 && strings.ContainsAny(symbols[0][:1], "@&") {
		in.Callee = symbols[0][1:]
	}
	if calls {
		in.Flags = append(in.Flags, Calls)
	}
	for _, part := range Split(memory, ',') {
		access, flags := readAccess(part)
		in.Accesses, in.Flags = append(in.Accesses, access), append(in.Flags, flags...)
	}
	if !strings.Contains(text, "CC::") {
		in.takeCondition()
	}
	return in
}

// Calls is among the Flags of a machine instruction that is a call. LLVM has no such flag.
const Calls = "calls"

func (in *Instruction) readMachineOperand(words []string) {
	if comment := slices.Index(words, "/*"); comment >= 0 && comment+1 < len(words) {
		if condition, found := strings.CutPrefix(words[comment+1], "CC::"); found {
			if condition != "al" {
				in.Predicate = condition
			}
			return
		}
		words = words[:comment]
	}
	if len(words) == 0 {
		return
	}
	at := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], "%$@&") })
	if at < 0 {
		if last := words[len(words)-1]; isNumber(last) && (len(words) == 1 || !strings.Contains(words[0], "-")) {
			in.Operands = append(in.Operands, Operand{Kind: Constant, Text: last})
		}
		return
	}
	name, flags := words[at], words[:at]
	switch {
	case name == "$noreg":
	case strings.HasPrefix(name, "%bb."):
		in.Operands = append(in.Operands, Operand{Kind: Label, Text: name})
	case name[0] != '$' && !IsVirtual(name):
		in.Operands = append(in.Operands, Operand{Kind: Symbol, Text: name})
	case slices.Contains(flags, "implicit-def") || slices.Contains(flags, "def"):
		in.Results = append(in.Results, registerName(name))
	case !slices.Contains(flags, "undef"):
		in.Operands = append(in.Operands, Operand{Text: registerName(name), Implicit: slices.Contains(flags, "implicit")})
	}
}

// IsVirtual holds for the name of a virtual register, and not for %stack.0 and its like.
func IsVirtual(name string) bool {
	kind, _, _ := strings.Cut(name, ".")
	return name[0] == '%' && !slices.Contains([]string{"%stack", "%fixed-stack", "%const", "%jump-table", "%subreg", "%bb", "%ir-block"}, kind)
}

// registerName drops the subregister, class and tie from "%4.sub_32bit:gr64(tied-def 0)".
func registerName(text string) string {
	if end := strings.IndexAny(text, ".:("); end > 0 {
		return text[:end]
	}
	return text
}

// A conditionOperand says where some opcodes hold a condition as a bare number, and what the numbers mean.
type conditionOperand struct {
	prefixes []string
	names    []string
}

var armConditions = strings.Fields("eq ne hs lo mi pl vs vc hi ls ge lt gt le")

var conditionOperands = []conditionOperand{
	{[]string{"JCC_", "SETCC", "CMOV", "X86ISD::BRCOND", "X86ISD::SETCC", "X86ISD::CMOV"}, strings.Fields("o no b ae e ne be a s ns p np l ge le g")},
	{
		[]string{"Bcc", "CSEL", "CSINC", "CSINV", "CSNEG", "FCSEL", "CCMP", "CCMN", "ARMISD::BRCOND", "ARMISD::CMOV", "ARMISD::CS", "AArch64ISD::BRCOND", "AArch64ISD::CS"},
		armConditions,
	},
}

// takeCondition moves a condition that is written as the last constant to Predicate.
func (in *Instruction) takeCondition() {
	if flags := slices.Index(in.Operands, Operand{Text: "$cpsr"}); flags > 0 { // on ARM the register follows it
		if number, err := strconv.Atoi(in.Operands[flags-1].Text); err == nil && number >= 0 && number < len(armConditions) {
			in.Predicate, in.Operands = armConditions[number], slices.Delete(in.Operands, flags-1, flags)
			return
		}
	}
	for _, c := range conditionOperands {
		if !slices.ContainsFunc(c.prefixes, func(prefix string) bool { return strings.HasPrefix(in.Op, prefix) }) {
			continue
		}
		for i, operand := range slices.Backward(in.Operands) {
			if number, err := strconv.Atoi(operand.Text); err == nil && number >= 0 && number < len(c.names) {
				in.Predicate, in.Operands = c.names[number], slices.Delete(in.Operands, i, i+1)
				return
			}
		}
	}
}
