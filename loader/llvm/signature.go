package llvm

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
)

// A signature is the first line of a function's definition, or a call of it, as LLVM prints them.
type signature struct {
	name       string   // as it is spelled, with its sigil
	before     []string // the words between the opcode and the type of the result
	result     string
	parameters []parameter
	after      []string // the words behind the parameters
}

// A parameter is one of a definition, or an argument of a call.
type parameter struct {
	kind       string // its type
	attributes []string
	value      string
}

// signatureOf is nil for a part that defines no function. The part may be nil.
func signatureOf(part *modulePart) *signature {
	if part == nil || !strings.HasPrefix(part.read, "define ") {
		return nil
	}
	header, _, _ := strings.Cut(part.read, " {\n")
	return readSignature(header)
}

// readSignature is nil for a line that neither defines a function nor calls one by name.
func readSignature(line string) *signature {
	words := dump.Split(line, ' ')
	at := slices.IndexFunc(words, func(word string) bool { return word[0] == '@' && strings.Contains(word, "(") })
	if at < 2 {
		return nil
	}
	s := &signature{name: words[at][:1+nameLength(words[at][1:])], after: words[at+1:]}
	resultAt := at - 1
	if strings.HasPrefix(words[resultAt], "addrspace(") {
		resultAt--
	}
	s.before, s.result = words[1:max(1, resultAt)], strings.Join(words[resultAt:at], " ")
	list := strings.TrimSuffix(strings.TrimSuffix(words[at][len(s.name)+1:], ","), ")")
	for _, text := range dump.Split(list, ',') {
		s.parameters = append(s.parameters, readParameter(dump.Split(text, ' ')))
	}
	return s
}

func readParameter(words []string) parameter {
	typeWords := 1
	if len(words) > 1 && strings.HasPrefix(words[1], "addrspace(") {
		typeWords++
	}
	p := parameter{kind: strings.Join(words[:typeWords], " ")}
	if rest := words[typeWords:]; len(rest) > 0 {
		p.attributes, p.value = rest[:len(rest)-1], rest[len(rest)-1]
	}
	return p
}

func (p parameter) String() string {
	return strings.Join(slices.Concat([]string{p.kind}, p.attributes, []string{p.value}), " ")
}

// attributeGroup is the function's, such as #3. It is empty if there is none.
func (s *signature) attributeGroup() string {
	if i := slices.IndexFunc(s.after, func(word string) bool { return word[0] == '#' }); i >= 0 {
		return s.after[i]
	}
	return ""
}

// resultAttributes leaves the linkage, the visibility and the calling convention out of the words in front.
func (s *signature) resultAttributes() []string {
	return starting(s.before, "zeroext", "signext", "inreg", "noundef", "noalias", "nonnull", "range(", "dereferenceable", "nofpclass(")
}

// convention is empty for C's.
func (s *signature) convention() string {
	if i := slices.IndexFunc(s.before, func(word string) bool { return strings.HasSuffix(word, "cc") }); i >= 0 {
		return s.before[i]
	}
	return ""
}

// starting picks the words that have one of some prefixes.
func starting(words []string, prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !hasAnyPrefix(word, prefixes...) })
}

func parameterList(parameters []parameter) string {
	texts := make([]string, len(parameters))
	for i, p := range parameters {
		texts[i] = p.String()
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
