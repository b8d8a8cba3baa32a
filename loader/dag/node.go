package dag

import (
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// A nodeText is one line taken apart. Its operands are still text.
type nodeText struct {
	line
	name     string
	shape    dag.Shape
	operands []field
	origin   trace.Origin
}

// A field is a part of a line, with its offset in the file.
type field struct {
	text   string
	offset int
}

// readNode takes apart "t5: i32,ch = opcode flags<details> operand, operand, file.c:3:7".
func (r *reader) readNode(l line) (*nodeText, error) {
	code, _ := scanTo(l.text, ';') // people annotate what they paste
	l.text = strings.TrimSpace(l.text[:code])
	n := &nodeText{line: l}
	name, rest, _ := strings.Cut(l.text, ": ")
	types, rest, found := strings.Cut(rest, " = ")
	offsetOf := func(tail string) int { return l.offset + len(l.text) - len(tail) }
	op, rest := cutOpcode(strings.TrimLeft(rest, " "))
	if !found || op == "" {
		return nil, r.problem(l.offset+len(name)+2, "expected the types of %s, an = and an opcode", name).
			Suggest("A node reads like `t5: i32 = add t2, t4`.")
	}
	n.name = name
	n.shape.Op = dag.Op(op)
	n.shape.Types = readTypes(types)
	if n.shape.Types == nil {
		return nil, r.problem(l.offset+len(name)+2, "%q is not a list of types", types).Suggest("Types read like i32,ch.")
	}
	n.shape.Flags, rest = cutFlags(rest)

	for first := true; rest != ""; first = false {
		end, closed := scanTo(rest, ',')
		if !closed {
			return nil, r.problem(offsetOf(rest), "a bracket or quote that opens after this point is never closed").
				Suggest("If the line was wrapped when it was pasted, join it again.")
		}
		part := rest[:end]
		if first {
			n.shape.Details, part = cutDetails(part)
		}
		part = strings.TrimLeft(part, " ")
		if origin, ok := readOrigin(part); ok && !first {
			n.origin = origin
			break
		}
		if part != "" {
			n.operands = append(n.operands, field{strings.TrimSpace(part), offsetOf(rest) + end - len(part)})
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return n, nil
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// cutOpcode reads add, X86ISD::CMOV, llvm.x86.sse.ldmxcsr or <<Unknown Node #7>>.
func cutOpcode(text string) (op, rest string) {
	if end := strings.Index(text, ">>"); end > 0 && strings.HasPrefix(text, "<<") {
		return text[:end+2], text[end+2:]
	}
	for _, rest = cutWord(text); strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "."); {
		_, rest = cutWord(strings.TrimLeft(rest, ":."))
	}
	return text[:len(text)-len(rest)], rest
}

func readTypes(text string) []dag.Type {
	var types []dag.Type
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if word, rest := cutWord(name); word == "" || rest != "" {
			return nil
		}
		types = append(types, dag.Type(name))
	}
	return types
}

func cutFlags(text string) (flags dag.Flags, rest string) {
	for strings.HasPrefix(text, " ") {
		word, after := cutWord(text[1:])
		flag := dag.FlagNamed(word)
		if flag == 0 {
			break
		}
		flags, text = flags|flag, after
	}
	return flags, text
}

// cutDetails parts what follows the flags from the first operand. It drops what
// a verbose dump adds, which would make equal nodes differ.
func cutDetails(text string) (details, operand string) {
	var kept strings.Builder
	for first := true; text != ""; first = false {
		end, _ := scanTo(text, ' ')
		word := text[:end]
		switch {
		case first:
			kept.WriteString(word)
		case word == "", word == "#", strings.HasPrefix(word, "D:"), strings.HasPrefix(word, "[ORD="), strings.HasPrefix(word, "[ID="):
		case startsOperand(word):
			return kept.String(), text
		default:
			kept.WriteString(" " + word)
		}
		text = text[min(end+1, len(text)):]
	}
	return kept.String(), ""
}

func startsOperand(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	_, isLeaf := readLeaf(word)
	return isLeaf || isName(name)
}

// readLeaf reads an operand that is printed in full: Constant:i32<1>, Register:i64 %0.
func readLeaf(text string) (dag.Shape, bool) {
	op, rest := cutOpcode(text)
	rest, found := strings.CutPrefix(rest, ":")
	name, rest := cutWord(rest)
	if op == "" || !found || name == "" || isNumber(name) || isName(op) {
		return dag.Shape{}, false
	}
	details, _, _ := strings.Cut(rest, " [ORD=")
	details, _, _ = strings.Cut(details, " [ID=")
	details, _, _ = strings.Cut(details, " # D:")
	return dag.Shape{Op: dag.Op(op), Types: []dag.Type{dag.Type(name)}, Details: details}, true
}

// readOrigin reads the debug location that may end a line: a.c:3:7 @[ a.c:9:2 ].
func readOrigin(text string) (trace.Origin, bool) {
	text, _, _ = strings.Cut(text, " @[")
	file, rest, _ := strings.Cut(text, ":")
	digits, _, _ := strings.Cut(rest, ":")
	number, err := strconv.Atoi(digits)
	return trace.Origin{File: file, Line: number}, err == nil && !isName(file)
}

// scanTo finds the first stop outside brackets and quotes, or else the end.
func scanTo(text string, stop byte) (end int, closed bool) {
	const openers, closers = "<([{\"'`", ">)]}\"'`"
	var expected []byte
	for i := range len(text) {
		c, innermost := text[i], byte(0)
		if len(expected) > 0 {
			innermost = expected[len(expected)-1]
		}
		switch quoted := innermost == '"' || innermost == '\''; {
		case len(expected) == 0 && c == stop:
			return i, true
		case len(expected) > 0 && c == innermost:
			expected = expected[:len(expected)-1]
		case !quoted && strings.IndexByte(openers, c) >= 0:
			expected = append(expected, closers[strings.IndexByte(openers, c)])
		}
	}
	return len(text), len(expected) == 0
}
