package llvm

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/trace"
)

// A stoppedModule is what -stop-before prints, indexed so that one function can be cut out of it.
type stoppedModule struct {
	heading  string            // the data layout and the triple
	entities map[string]entity // by name, sigil and all
	machine  map[string]string // each function's YAML document
}

// An entity is a type, global, function, attribute group or metadata node.
type entity struct {
	order int
	text  string
}

func indexModule(text string) *stoppedModule {
	m := &stoppedModule{entities: map[string]entity{}, machine: map[string]string{}}
	module, functions, _ := strings.Cut(text, "\n...\n")
	for document := range strings.SplitAfterSeq(functions, "\n...\n") {
		_, rest, _ := strings.Cut(document, "\nname:")
		name, _, _ := strings.Cut(rest, "\n")
		m.machine[unquoted(strings.Trim(name, " '"))] = document
	}
	module = strings.ReplaceAll(module, "\n  ", "\n") + "\n"
	for len(module) > 0 {
		end := strings.IndexByte(module, '\n') + 1
		name, _, _ := strings.Cut(strings.TrimPrefix(module[:end], "attributes "), " = ")
		switch {
		case strings.HasPrefix(module, "target "):
			m.heading += module[:end]
		case hasAnyPrefix(module, "define ", "declare "):
			name = "@" + DefinedName(module[:end])
			if close := strings.Index(module, "\n}\n"); strings.HasPrefix(module, "define ") && close > 0 {
				end = close + len("\n}\n")
			}
			fallthrough
		case strings.ContainsAny(module[:1], "@%!a"):
			m.entities[name[:1]+unquoted(name[1:])] = entity{len(m.entities), module[:end]}
		}
		module = module[end:]
	}
	return m
}

func withoutLocations(text string) string {
	for _, mark := range []string{" !dbg !", " debug-location !"} {
		parts := strings.Split(text, mark)
		for i := 1; i < len(parts); i++ {
			parts[i-1], parts[i] = strings.TrimSuffix(strings.TrimRight(parts[i-1], " "), ","), afterLocation(parts[i])
		}
		text = strings.Join(parts, "")
	}
	return text
}

// afterLocation skips a location's number, or one that the back end made and that is spelt out.
func afterLocation(text string) string {
	end, _ := mir.Scan(text, " ;,\n")
	return text[end:]
}

// excerpt is a module of one function and what it names, without debug
// locations. It is empty if the function is not there.
func (m *stoppedModule) excerpt(function string, form trace.Form) string {
	own, found := m.entities["@"+function]
	if !found || form == trace.MIR && m.machine[function] == "" {
		return ""
	}
	own.text = withoutLocations(own.text)
	parts, taken := []entity{own}, map[string]bool{"@" + function: true}
	for i := 0; i < len(parts); i++ {
		for _, name := range namesIn(parts[i].text) {
			if e, found := m.entities[name]; found && !taken[name] {
				taken[name] = true
				parts = append(parts, e.declared())
			}
		}
	}
	slices.SortFunc(parts, func(a, b entity) int { return cmp.Compare(a.order, b.order) })
	var module strings.Builder
	module.WriteString(m.heading)
	for _, part := range parts {
		module.WriteString(part.text)
	}
	if form == trace.IR {
		return module.String()
	}
	return "--- |\n  " + strings.ReplaceAll(module.String(), "\n", "\n  ") + "\n...\n" + withoutLocations(m.machine[function])
}

// declared is the entity without a body, or debug information.
func (e entity) declared() entity {
	if header, defined := strings.CutPrefix(e.text, "define "); defined {
		header, _, _ = strings.Cut(header, " {\n")
		header, _, _ = strings.Cut(header, " personality ")
		e.text = "declare " + strings.NewReplacer("internal ", "", "private ", "", "linkonce_odr ", "", " comdat", "").Replace(header) + "\n"
	}
	e.text = withoutLocations(e.text)
	if name, node, _ := strings.Cut(e.text, " = "); strings.HasPrefix(node, "!DILocation(") {
		e.text = name + " = !{}\n" // as a loop's metadata names it
	}
	return e
}

func namesIn(text string) (names []string) {
	for {
		at := strings.IndexAny(text, "@%!#")
		if at < 0 {
			return names
		}
		end := at + 1 + nameLength(text[at+1:])
		names = append(names, text[at:at+1]+unquoted(text[at+1:end]))
		text = text[end:]
	}
}
