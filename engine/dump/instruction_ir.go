package dump

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

var irFlags = []string{
	"nuw", "nsw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds", "volatile", "atomic",
	"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc",
}

func readIR(line *trace.Line) Instruction {
	in := Instruction{Op: Operation(line)}
	text := line.Text
	if len(line.Defines) > 0 {
		_, text, _ = strings.Cut(text, " = ")
	}
	before, text, _ := strings.Cut(text, line.Opcode)
	if marker := strings.TrimSpace(before); marker != "" {
		in.Flags = append(in.Flags, marker) // tail
	}
	align := 0
	for i, part := range Split(text, ',') {
		words := Split(part, ' ')
		if i == 0 {
			words = in.takeFlags(words)
		}
		switch {
		case len(words) == 0 || part[0] == '!':
		case words[0] == "align" && len(words) == 2:
			align, _ = strconv.Atoi(words[1])
		case i == 0:
			in.readFirst(line.Opcode, words)
		default:
			in.Operands = append(in.Operands, irOperand(words))
			if line.Opcode == "select" {
				in.Type = words[0]
			}
		}
	}
	if (in.Op == "load" || in.Op == "store") && len(in.Operands) > 0 {
		pointer := in.Operands[len(in.Operands)-1].Text
		in.Accesses = []Access{{Loads: in.Op == "load", Stores: in.Op == "store", Type: in.Type, Place: pointer, Align: align}}
	}
	return in
}

func (in *Instruction) takeFlags(words []string) []string {
	for len(words) > 0 && slices.Contains(irFlags, words[0]) {
		in.Flags = append(in.Flags, words[0])
		words = words[1:]
	}
	return words
}

// readFirst reads the words between the flags and the first comma, whose form depends on the opcode.
func (in *Instruction) readFirst(opcode string, words []string) {
	if (opcode == "icmp" || opcode == "fcmp" || opcode == "atomicrmw") && len(words) > 1 {
		in.Predicate, words = words[0], words[1:]
	}
	in.Type = words[0]
	switch to := slices.Index(words, "to"); {
	case opcode == "call" || opcode == "invoke":
		in.readCall(words)
	case opcode == "getelementptr":
		in.Type, in.Detail = "ptr", words[0]
	case opcode == "load" || opcode == "alloca" || len(words) == 1:
	case to > 0 && to+1 < len(words):
		in.Type, in.Operands = words[to+1], []Operand{irOperand(words[:to])}
	default:
		in.Operands = []Operand{irOperand(words)}
	}
}

func (in *Instruction) readCall(words []string) {
	at := slices.IndexFunc(words, func(word string) bool { return (word[0] == '@' || word[0] == '%') && strings.HasSuffix(word, ")") })
	if at < 1 {
		return // inline assembly
	}
	callee, arguments, _ := strings.Cut(words[at], "(")
	in.Type = words[at-1]
	switch {
	case callee[0] == '%':
		in.Operands = []Operand{{Text: callee}}
	case !strings.HasPrefix(callee, "@llvm."):
		in.Callee = callee[1:]
	}
	for _, argument := range Split(strings.TrimSuffix(arguments, ")"), ',') {
		in.Operands = append(in.Operands, irOperand(Split(argument, ' ')))
	}
}

// irOperand reads a value, which may come after its type and attributes: "ptr noundef %p".
func irOperand(words []string) Operand {
	last := words[len(words)-1]
	switch {
	case words[0] == "label":
		return Operand{Kind: Label, Text: last}
	case strings.HasPrefix(last, "[ "): // a value that comes into a phi, and its block
		if pair := Split(inner(last), ','); len(pair) == 2 {
			return irOperand(Split(pair[0], ' '))
		}
	case len(words) > 1 && words[len(words)-2] == "splat":
		_, element, _ := strings.Cut(inner(last), " ")
		return Operand{Kind: Constant, Text: "splat " + shortNumber(element)}
	case last[0] == '<':
		return Operand{Kind: Constant, Text: irVector(last)}
	case last[0] == '(': // a constant expression
		return Operand{Kind: Symbol, Text: last}
	}
	for _, word := range slices.Backward(words) { // an ordering such as acquire may follow the value
		if word[0] == '%' {
			return Operand{Text: word}
		}
		if word[0] == '@' {
			return Operand{Kind: Symbol, Text: word}
		}
		if !slices.Contains([]string{"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}, word) {
			break
		}
	}
	return Operand{Kind: Constant, Text: shortNumber(last)}
}

// irVector drops the types from "<i32 0, i32 poison>".
func irVector(text string) string {
	elements := Split(inner(text), ',')
	for i, element := range elements {
		elements[i] = shortNumber(element[strings.LastIndexByte(element, ' ')+1:])
		if elements[i] == "poison" || elements[i] == "undef" {
			elements[i] = "u"
		}
	}
	return "<" + strings.Join(elements, ",") + ">"
}

// shortNumber spells 2.500000e-01 as 0.25 and 0x3FD7AE1480000000 as 0.37, and leaves all else as it is.
func shortNumber(text string) string {
	number, err := strconv.ParseFloat(text, 64)
	if hex, found := strings.CutPrefix(text, "0x"); found { // the bits of a double
		var bits uint64
		bits, err = strconv.ParseUint(hex, 16, 64)
		number = math.Float64frombits(bits)
	}
	if err != nil || !strings.ContainsAny(text, ".x") || math.IsNaN(number) || math.IsInf(number, 0) {
		return text
	}
	size := 64
	if float64(float32(number)) == number {
		size = 32
	}
	short := strconv.FormatFloat(number, 'g', -1, size)
	if !strings.ContainsAny(short, ".e") {
		short += ".0"
	}
	return short
}
