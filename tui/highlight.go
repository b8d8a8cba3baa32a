package tui

import (
	"strings"

	"foldstep/engine/trace"
	"foldstep/themes"
)

type codeLine struct {
	form trace.Form
	text string
}

// highlight lexes a line of code the first time that it is on the screen.
func (m *model) highlight(form trace.Form, text string) line {
	const longest, mostKept = 4000, 4096
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	l, known := m.highlighted[codeLine{form, text}]
	if !known {
		if len(m.highlighted) >= mostKept {
			clear(m.highlighted)
		}
		l = themes.Highlight(form, trace.Printable(text))
		m.highlighted[codeLine{form, text}] = l
	}
	return l
}
