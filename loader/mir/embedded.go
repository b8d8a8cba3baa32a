package mir

import (
	"strings"

	"foldstep/loader/ll"
)

// indexIR indexes the embedded IR, which has the triple, the attributes and the debug locations.
func (m *Module) indexIR() (err error) {
	var text strings.Builder
	text.Grow(m.embedded.end - m.embedded.start + m.embedded.line)
	text.WriteString(strings.Repeat("\n", max(0, m.embedded.line-1))) // so that line numbers hold
	for l := range m.embedded.lines(m.doc.Text) {
		if !strings.HasPrefix(l.text, "#") {
			text.WriteString(strings.TrimPrefix(l.text, "  "))
		}
		text.WriteByte('\n')
	}
	m.ir, err = ll.Index(m.doc.Name, text.String())
	return err
}
