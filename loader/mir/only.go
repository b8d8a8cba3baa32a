package mir

import (
	"slices"
	"strings"

	"foldstep/engine/source"
)

// Only gives the document with nothing in it but some of its functions and the IR that they name. Their lines keep their numbers.
func (m *Module) Only(functions []string) *source.Document {
	var kept []*entry
	var machineCode, ir strings.Builder
	for _, e := range m.entries {
		if slices.Contains(functions, e.name) {
			kept = append(kept, e)
			machineCode.WriteString(m.doc.Text[e.whole.start:e.whole.end])
			ir.WriteString(m.ir.Definition(e.name) + "\n")
		}
	}
	ir.WriteString(m.ir.NamedBy(functions, machineCode.String()))

	lines := strings.Split(m.doc.Text, "\n")
	only := make([]string, len(lines))
	for _, e := range kept {
		first, end := e.whole.line-1, e.lastLine
		copy(only[first:], lines[first:end])
		if first > 0 && !strings.HasPrefix(lines[first], dumpStart) {
			only[first-1] = "---"
		}
		if end < len(lines)-1 {
			only[end] = "..."
		}
	}
	// The reader takes the IR anywhere, and at the end it moves no line.
	var text strings.Builder
	text.WriteString(strings.TrimRight(strings.Join(only, "\n"), "\n") + "\n--- |\n")
	for line := range strings.Lines(ir.String()) {
		text.WriteString("  " + line)
	}
	text.WriteString("...\n")
	return &source.Document{Name: m.doc.Name, Form: m.doc.Form, Text: text.String(), Settings: m.settings}
}
