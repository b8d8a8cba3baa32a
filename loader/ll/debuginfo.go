package ll

import (
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// deepestScope bounds the walks up scopes and inlined calls, which a damaged text may make circular.
const deepestScope = 256

// debugInfo reads locations when they are asked for, and remembers them.
type debugInfo struct {
	parser    *parser
	rename    func(file string) string
	locations map[string]ir.Location
}

// DebugInfo reads the module's metadata, for one goroutine. Each file's name is passed through rename.
func (m *Module) DebugInfo(rename func(file string) string) ir.DebugInfo {
	return &debugInfo{parser: m.reader(span{}), rename: rename, locations: map[string]ir.Location{}}
}

func (d *debugInfo) Location(reference string) ir.Location {
	location, known := d.locations[reference]
	if known {
		return location
	}
	for at := reference; at != "" && len(location) < deepestScope; {
		column, scope := d.parser.fields(at, "column", "scope")
		if scope == "" {
			break
		}
		frame := ir.Frame{Origin: d.parser.origin(at), Function: d.functionAround(scope)}
		frame.Column, _ = strconv.Atoi(column)
		if frame.File != "" {
			frame.File = d.rename(frame.File)
		}
		location = append(location, frame)
		at, _ = d.parser.fields(at, "inlinedAt", "")
	}
	d.locations[reference] = location
	return location
}

// functionAround goes up from a lexical block to the first scope that has a name.
func (d *debugInfo) functionAround(scope string) string {
	for range deepestScope {
		name, outer := d.parser.fields(scope, "name", "scope")
		if name != "" || outer == "" {
			return strings.Clone(unquote(name))
		}
		scope = outer
	}
	return ""
}

func (d *debugInfo) Loop(reference string) ir.LoopMetadata {
	metadata := ir.LoopMetadata{Hints: map[string]int{}}
	for p := d.parser.node(reference); p != nil && p.kind != endToken; p.advance() {
		if p.kind != metaToken || p.text == reference {
			continue
		}
		if name, value, isHint := d.hint(p.text); isHint {
			metadata.Hints[name] = value
		} else if location := d.Location(p.text); metadata.Start == nil && len(location) > 0 && location[0].Line > 0 {
			metadata.Start = location
		}
	}
	return metadata
}

// hint reads a node such as !{!"llvm.loop.vectorize.width", i32 4}.
func (d *debugInfo) hint(reference string) (name string, value int, isHint bool) {
	value = 1
	for p := d.parser.node(reference); p != nil && p.kind != endToken; p.advance() {
		number, err := strconv.Atoi(p.text)
		switch {
		case p.kind == stringToken && name == "":
			name, isHint = strings.CutPrefix(unquote(p.text), "llvm.loop.")
		case p.text == "false":
			value = 0
		case err == nil:
			value = number
		}
	}
	return name, value, isHint
}

// Function parses the function with that name. It is nil if the module does not define it.
func (m *Module) Function(name string) (*ir.Function, error) {
	d := m.byName[name]
	if d == nil {
		return nil, nil
	}
	return m.parseFunction(d)
}
