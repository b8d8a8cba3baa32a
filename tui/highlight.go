package tui

import (
	"slices"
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

// abridge leaves "renamable" out of a line of MIR in a narrow pane, where it would crowd out the operands.
func abridge(l line, width int) line {
	const roomy = 100
	noise := line{{Text: "renamable", Role: themes.Comment}, {Text: " "}}
	if width >= roomy {
		return l
	}
	var kept line
	for i := 0; i < len(l); i++ {
		if slices.Equal(l[i:min(len(l), i+len(noise))], noise) {
			i++
		} else {
			kept = append(kept, l[i])
		}
	}
	return kept
}
