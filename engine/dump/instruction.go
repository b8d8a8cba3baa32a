package dump

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// Instruction is a line of IR, of a graph or of machine code, taken apart as far as its
// text allows. Reading it needs no table of opcodes, so it works on any target and release.
type Instruction struct {
	Op        string   // as Operation gives it
	Type      string   // of the result. For a comparison or a store in IR, of the operand. Empty in machine code
	Flags     []string // nsw, exact, volatile, frame-setup
	Predicate string   // what is compared for, or the condition under which it runs
	Callee    string   // without its sigil; empty for an intrinsic or an indirect call
	Detail    string   // what else a node holds, such as the mask of a shuffle
	Operands  []Operand
	Results   []string // the registers that machine code writes, implicit ones too
	Accesses  []Access
}

// OperandKind says what an operand stands for.
type OperandKind uint8

// The kinds of operand.
const (
	Value    OperandKind = iota // a value of IR, a node or a register
	Chain                       // a node that has to come first
	Constant                    // a number, or a vector of them
	Symbol                      // a global, a stack slot, a type or anything else that is fixed
	Label                       // a block
)

// Operand is something that an instruction reads.
type Operand struct {
	Kind     OperandKind
	Text     string // %sum, t5, $eax, 24, @table
	Result   int    // which of a node's results
	Implicit bool   // of machine code
}

// Access is a read or a write of memory.
type Access struct {
	Loads, Stores bool
	Type          string // in memory
	Place         string // %p+3, %stack.0 or constant-pool; empty if LLVM does not know
	Align         int    // in bytes; 0 if not known
	Conversion    string // zext, sext, anyext or trunc, if the value has another type than the memory
}

// Read takes a line apart. One that is no instruction gives the zero value.
func Read(form trace.Form, line *trace.Line) Instruction {
	if line.Opcode == "" {
		return Instruction{}
	}
	switch form {
	case trace.IR:
		return readIR(line)
	case trace.DAG:
		return readNode(line)
	case trace.MIR:
		return readMachine(line)
	}
	return Instruction{Op: line.Opcode}
}

// Reader is Read with a memory, for the many lines that are in dump after dump. It is for one goroutine.
type Reader map[*trace.Line]*Instruction

// Read takes a line apart. The result is shared, and must not be changed.
func (r Reader) Read(form trace.Form, line *trace.Line) *Instruction {
	if r[line] == nil {
		in := Read(form, line)
		r[line] = &in
	}
	return r[line]
}

// Has reports whether the instruction carries a flag.
func (in *Instruction) Has(flag string) bool { return slices.Contains(in.Flags, flag) }

// Access is the first of the accesses, or the zero value.
func (in *Instruction) Access() Access {
	if len(in.Accesses) == 0 {
		return Access{}
	}
	return in.Accesses[0]
}

// Texts lists the operands of one kind, without implicit ones.
func (in *Instruction) Texts(kind OperandKind) (texts []string) {
	for _, operand := range in.Operands {
		if operand.Kind == kind && !operand.Implicit {
			texts = append(texts, operand.Text)
		}
	}
	return texts
}

// Bits is the width of a type such as i32, float, v4f32 or <8 x i16>, or of its elements. It is 0 if not known.
func Bits(typ string) int {
	element := strings.TrimSuffix(typ[strings.LastIndexByte(typ, ' ')+1:], ">")
	switch element {
	case "half", "bfloat":
		return 16
	case "float":
		return 32
	case "double":
		return 64
	}
	bits, _ := strconv.Atoi(element[len(strings.TrimRight(element, digits)):])
	return bits
}

// IsVector holds for a vector type of IR or of a graph.
func IsVector(typ string) bool {
	return strings.HasPrefix(typ, "<") && strings.Contains(typ, " x ") || strings.HasPrefix(typ, "nxv") ||
		len(typ) > 1 && typ[0] == 'v' && isDigit(typ[1])
}

const digits = "0123456789"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumber(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && isDigit(text[0])
}

// Split cuts text at each separator that is outside brackets and quotes, and drops empty parts.
func Split(text string, separator byte) (parts []string) {
	depth, start, quoted := 0, 0, false
	add := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			parts = append(parts, part)
		}
		start = end + 1
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[' || c == '{' || c == '<':
			depth++
		case c == ')' || c == ']' || c == '}' || c == '>':
			depth--
		case c == separator && depth == 0:
			add(i)
		}
	}
	add(len(text))
	return parts
}

// inner is text without the brackets at its ends.
func inner(text string) string {
	if len(text) < 2 {
		return ""
	}
	return text[1 : len(text)-1]
}

// readAccess reads a memory operand, such as "(volatile load (s8) from %ir.p + 3, align 2)".
func readAccess(text string) (access Access, flags []string) {
	parts := Split(inner(text), ',')
	if len(parts) == 0 {
		return access, nil
	}
	words := Split(parts[0], ' ')
	for i, word := range words {
		switch {
		case word == "load":
			access.Loads = true
		case word == "store":
			access.Stores = true
		case word == "volatile":
			flags = append(flags, word)
		case word[0] == '(' && access.Type == "":
			access.Type = inner(word)
		case word == "from" || word == "into" || word == "on":
			access.Place = strings.Replace(strings.Join(words[i+1:], ""), "%ir.", "%", 1)
		}
	}
	if strings.HasPrefix(access.Place, "unknown-address") || strings.HasPrefix(access.Place, "`") {
		access.Place = ""
	}
	if !IsVector(access.Type) {
		access.Align = Bits(access.Type) / 8 // LLVM leaves out an alignment that equals the size
	}
	for _, part := range parts[1:] {
		if bytes, found := strings.CutPrefix(part, "align "); found {
			access.Align, _ = strconv.Atoi(bytes)
		}
	}
	return access, flags
}
