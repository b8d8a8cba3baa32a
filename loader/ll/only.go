package ll

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/source"
)

// Only gives the document with nothing in it but some of its functions and what they name. Their lines keep their numbers.
func (s *openedText) Only(functions []string) *source.Document {
	var text strings.Builder
	line := 1
	var kept []string
	for _, f := range s.functions {
		if !slices.Contains(functions, f.name) {
			continue
		}
		text.WriteString(strings.Repeat("\n", f.firstLine-line) + s.Definition(f.name) + " ")
		line = f.lastLine
		kept = append(kept, f.name)
	}
	text.WriteString("\n" + s.NamedBy(kept, ""))
	return &source.Document{Name: s.document.Name, Form: s.document.Form, Text: text.String(), Settings: s.settings}
}

// NamedBy gives the target, and the entities that some functions and a further
// text name, directly or not. Any other function is only declared.
func (m *Module) NamedBy(functions []string, further string) string {
	var text strings.Builder
	if m.layout != "" {
		fmt.Fprintf(&text, "target datalayout = \"%s\"\n", m.layout)
	}
	if m.triple != "" {
		fmt.Fprintf(&text, "target triple = \"%s\"\n", m.triple)
	}
	pending := []string{further}
	taken := map[string]bool{}
	for _, name := range functions {
		pending = append(pending, m.Definition(name))
		taken["@"+name] = true
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for l := lexAt(pending[0], 0); l.kind != endToken; l.advance() {
			name, entity := m.entityNamed(l.token)
			if entity != "" && !taken[name] {
				taken[name] = true
				pending = append(pending, entity)
				text.WriteString(entity + "\n")
			}
		}
	}
	return text.String()
}

// entityNamed gives the statement that a token refers to, or "" if the module has none.
func (m *Module) entityNamed(t token) (name, statement string) {
	if t.kind == globalToken {
		symbol := unquote(t.text[1:])
		return "@" + symbol, m.globalStatement(symbol, t.text)
	}
	name = localName(t.text)
	body, found := m.entities[name]
	switch text := m.text[body.start:body.end]; {
	case !found:
		return name, ""
	case t.kind == hashToken:
		return name, "attributes " + name + " = " + text
	case strings.Contains(text, "!DICompileUnit("): // it lists every variable of the file, and may have the command line
		return name, name + " = !{}"
	default:
		return name, name + " = " + text
	}
}

func (m *Module) globalStatement(symbol, spelling string) string {
	at, found := m.globals[symbol]
	switch text := m.text[at.start:at.end]; {
	case !found:
		return ""
	case m.byName[symbol] != nil:
		return declarationOf(text)
	case strings.HasPrefix(text, "declare"):
		return text
	default:
		return spelling + " = " + text
	}
}

// declarationOf keeps a definition's type and attributes.
func declarationOf(definition string) string {
	l := lexAt(definition, 0)
	for l.kind != globalToken && l.kind != endToken {
		l.advance()
	}
	for depth := 0; l.kind != endToken; l.advance() {
		if depth == 0 && (l.text == "{" || l.kind == metaToken || l.text == "personality" || l.text == "prefix" || l.text == "prologue") {
			break
		}
		depth += l.nesting()
	}
	return "declare" + definition[len("define"):l.previousEnd]
}
