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
			part := &modulePart{name: partName(line), text: text[:length]}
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

var mention = lazy.Regexp(`[@%!#$]("[^"]*"|[-\w$.]+)`)

// keep marks parts, and all that they mention. Each goes through prepare first, which may change its text.
func (m *splitIR) keep(roots []string, prepare func(*modulePart)) {
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		part := m.byName[queue[0]]
		if part == nil || part.kept {
			continue
		}
		part.kept = true
		prepare(part)
		for _, name := range mention().FindAllString(part.text, -1) {
			queue = append(queue, name[:1]+unquoted(name[1:]))
		}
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

// cutOut is a module with one function and what that needs. The optimiser also needs
// the bodies of the functions that it calls, to inline them. The back end needs only their types.
func cutOut(module, function string, withCallees bool) string {
	m := splitModule(module)
	own := "@" + function
	if m.byName[own] == nil {
		own = "@\x01" + function // as IR spells a name that is given with asm("name")
	}
	m.keep([]string{own, "!llvm.module.flags", "!llvm.dbg.cu", "!llvm.errno.tbaa"}, func(part *modulePart) {
		switch {
		case part.name == own && withCallees:
			part.text = visibleOutside(part.text)
		case part.name != own && !withCallees:
			part.text = withoutBody(part.text)
		}
	})
	return m.String()
}

var localLinkage = lazy.Regexp(`^(define|declare) (internal|private) `)

// visibleOutside keeps the optimiser from deleting a function that nothing calls any more.
func visibleOutside(definition string) string {
	definition = localLinkage().ReplaceAllString(definition, "define dso_local ")
	if rest, inline := strings.CutPrefix(definition, "define linkonce"); inline {
		return "define weak" + rest
	}
	return definition
}

var (
	definitionLinkage = lazy.Regexp(`^declare (linkonce(_odr)?|weak(_odr)?|available_externally) `)
	definitionOnly    = lazy.Regexp(` comdat(\([^)]*\))?| (personality|prefix|prologue) .*| ![\w.]+ ![0-9]+`)
)

// withoutBody makes a declaration of a function's definition. A call of it stays the same instruction.
func withoutBody(text string) string {
	header, defined := strings.CutPrefix(text, "define ")
	if !defined {
		return text
	}
	header, _, _ = strings.Cut(header, " {\n")
	header = "declare " + definitionOnly().ReplaceAllString(header, "")
	return definitionLinkage().ReplaceAllString(localLinkage().ReplaceAllString(header, "declare dso_local "), "declare ") + "\n"
}

var debugVersion = lazy.Regexp(`^![0-9]+ = !\{i32 2, !"Debug Info Version"`)

// withoutPlaces takes out the debug locations that foldstep gave to the user's IR.
func withoutPlaces(module string) string {
	m := splitModule(withoutLocations(module))
	var roots []string
	for _, part := range m.parts {
		if strings.HasPrefix(part.name, "@") {
			roots = append(roots, part.name)
		}
	}
	if flags := m.byName["!llvm.module.flags"]; flags != nil {
		own := slices.DeleteFunc(mention().FindAllString(flags.text, -1)[1:], func(name string) bool {
			return m.byName[name] == nil || debugVersion().MatchString(m.byName[name].text)
		})
		if len(own) > 0 {
			flags.text = flags.name + " = !{" + strings.Join(own, ", ") + "}\n"
			roots = append(roots, flags.name)
		}
	}
	m.keep(roots, func(*modulePart) {})
	return m.String()
}
