package dump

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// readNode reads "t7: i32,ch = load<(load (s32) from %ir.p)> t0, t2, undef:i64".
func readNode(line *trace.Line) Instruction {
	in := Instruction{Op: line.Opcode}
	head, text, _ := strings.Cut(line.Text, " = ")
	_, types, _ := strings.Cut(head, ": ")
	in.Type, _, _ = strings.Cut(types, ",")
	reads := line.Reads
	for i, part := range Split(strings.TrimPrefix(text, line.Opcode), ',') {
		words := Split(part, ' ')
		if i == 0 {
			words = in.takeDetails(words)
		}
		if len(words) == 0 {
			continue
		}
		operand := nodeOperand(words)
		if operand.Kind == Value && len(reads) > 0 {
			if reads[0].Chain {
				operand.Kind = Chain
			}
			reads = reads[1:]
		}
		if number, err := strconv.Atoi(operand.Text); err == nil && strings.HasPrefix(words[0], "TargetConstant:i8<") && strings.HasPrefix(in.Op, "X86ISD::") {
			operand.Text = strconv.Itoa(int(uint8(number))) // as the assembly has it
		}
		if condition, found := strings.CutPrefix(operand.Text, "set"); found && words[0] == operand.Text+":ch" {
			in.Predicate = condition
			continue
		}
		in.Operands = append(in.Operands, operand)
	}
	if id := slices.IndexFunc(in.Operands, func(o Operand) bool { return o.Kind == Constant }); id >= 0 && strings.HasPrefix(in.Op, "llvm.") {
		in.Operands = slices.Delete(in.Operands, id, id+1) // the intrinsic's number
	}
	if strings.Contains(in.Op, "ISD::") {
		in.takeCondition()
	}
	return in
}

// takeDetails reads what stands between a node's opcode and its first operand.
func (in *Instruction) takeDetails(words []string) []string {
	for len(words) > 0 && !isNodeName(words[0]) {
		word := words[0]
		name, details, bracketed := strings.Cut(word, "<")
		if strings.Contains(name, ":") {
			break
		}
		if name != "" {
			in.Flags = append(in.Flags, name)
		}
		if bracketed {
			in.readDetails(strings.TrimSuffix(details, ">"))
		}
		words = words[1:]
	}
	return words
}

func (in *Instruction) readDetails(text string) {
	text = strings.TrimPrefix(text, "Mem:")
	if !strings.HasPrefix(text, "(") {
		in.Detail = "<" + text + ">"
		return
	}
	for _, part := range Split(text, ',') {
		words := Split(part, ' ')
		switch {
		case part[0] == '(':
			for _, word := range words {
				access, flags := readAccess(word)
				in.Accesses, in.Flags = append(in.Accesses, access), append(in.Flags, flags...)
			}
			in.Accesses[0].Type = asNodeType.Replace(in.Accesses[0].Type)
			if in.Op == "load" {
				in.Accesses[0].Type = in.Type // a memory operand has only a size
			}
		case len(words) == 3: // zext from i8, trunc to i16
			in.Accesses[0].Conversion, in.Accesses[0].Type = words[0], words[2]
		default:
			in.Detail = part // <post-inc>
		}
	}
}

func isNodeName(word string) bool { return len(word) > 1 && word[0] == 't' && isDigit(word[1]) }

// nodeOperand reads "t5:1", or a leaf such as "Constant:i8<5>", "Register:i32 $eax" or "GlobalAddress:i64<ptr @g> 4".
func nodeOperand(words []string) Operand {
	kind, rest, _ := strings.Cut(words[0], ":")
	if isNodeName(kind) {
		result, _ := strconv.Atoi(rest)
		return Operand{Text: kind, Result: result}
	}
	_, held, _ := strings.Cut(strings.TrimSuffix(rest, ">"), "<")
	kind = strings.TrimPrefix(strings.TrimPrefix(kind, "Opaque"), "Target")
	switch kind {
	case "Constant", "ConstantFP":
		return Operand{Kind: Constant, Text: shortNumber(held)}
	case "undef", "poison":
		return Operand{Kind: Constant, Text: kind}
	case "BasicBlock":
		return Operand{Kind: Label, Text: held}
	case "Register":
		return Operand{Kind: Symbol, Text: words[len(words)-1]}
	case "ValueType":
		return Operand{Kind: Symbol, Text: strings.TrimPrefix(rest, "ch:")}
	case "ConstantPool":
		if words := Split(held, ' '); len(words) > 0 {
			return Operand{Kind: Symbol, Text: "pool " + irOperand(words).Text}
		}
	case "FrameIndex":
		return Operand{Kind: Symbol, Text: "slot " + held}
	case "ExternalSymbol":
		_, name, _ := strings.Cut(strings.TrimSuffix(rest, "'"), "'")
		return Operand{Kind: Symbol, Text: "@" + name}
	case "GlobalAddress", "GlobalTLSAddress":
		name := held[max(0, strings.IndexByte(held, '@')):]
		if len(words) > 2 && words[1] == "+" {
			name += "+" + words[2]
		}
		return Operand{Kind: Symbol, Text: name}
	}
	return Operand{Kind: Symbol, Text: kind}
}

// asNodeType spells the type of a memory operand, such as s32 or <4 x s32>, as a graph does.
var asNodeType = strings.NewReplacer("<vscale x ", "nxv", "<", "v", " x s", "i", ">", "", "s", "i")
