package llvm

import (
	"slices"
	"strings"

	"foldstep/engine/lazy"
)

// A splitIR is a module in parts. It relies on how LLVM prints IR: each thing on a line of its own, but for the bodies of functions.
type splitIR struct {
	parts  []*modulePart
	byName map[string]*modulePart
}

// A modulePart is a type, global, function, attribute group, comdat or metadata node, or else a line about the whole module.
type modulePart struct {
	name string // with its sigil; empty for a line about the whole module
	text string
	read string // the text as it was, before any change
	kept bool
}

func splitModule(text string) *splitIR {
	m := &splitIR{byName: map[string]*modulePart{}}
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		length := len(line) + 1
		if closing := "\n}\n"; strings.HasPrefix(line, "define ") {
			length = max(length, strings.Index(text, closing)+len(closing))
		}
		length = min(length, len(text))
		if line != "" && line[0] != ';' {
			part := &modulePart{name: partName(line), text: text[:length], read: text[:length]}
			m.parts = append(m.parts, part)
			m.byName[part.name] = part
		}
		text = text[length:]
	}
	delete(m.byName, "")
	return m
}

func partName(line string) string {
	if hasAnyPrefix(line, "define ", "declare ") {
		return "@" + DefinedName(line)
	}
	line = strings.TrimPrefix(line, "attributes ")
	if !strings.ContainsAny(line[:1], "@%!#$") {
		return ""
	}
	return line[:1] + unquoted(line[1:1+nameLength(line[1:])])
}

// symbol is the name of a function's part.
func (m *splitIR) symbol(function string) string {
	if m.byName["@"+function] == nil {
		return "@\x01" + function // as IR spells a name that is given with asm("name")
	}
	return "@" + function
}

var mention = lazy.Regexp(`[@%!#$]("[^"]*"|[-\w$.]+)`)

// mentions lists the names of the parts that a part refers to.
func (p *modulePart) mentions() (names []string) {
	for _, name := range mention().FindAllString(p.text, -1) {
		names = append(names, name[:1]+unquoted(name[1:]))
	}
	return names
}

// keep marks parts, and all that they mention. Each goes through prepare first, which may change its text.
func (m *splitIR) keep(roots []string, prepare func(*modulePart)) {
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		part := m.byName[queue[0]]
		if part == nil || part.kept {
			continue
		}
		part.kept = true
		prepare(part)
		queue = append(queue, part.mentions()...)
		if part.name[0] == '@' && strings.Contains(part.text, " comdat") { // a comdat of the same name goes without saying
			queue = append(queue, "$"+part.name[1:])
		}
	}
}

func (m *splitIR) String() string {
	var text strings.Builder
	for _, part := range m.parts {
		if part.kept || part.name == "" && hasAnyPrefix(part.text, "target ", "source_filename") {
			text.WriteString(part.text)
		}
	}
	return text.String()
}
