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

// roomy is the width from which a pane shows lines of MIR in full.
const roomy = 100

// abridge leaves out of a line of MIR what would crowd out its operands: the flag renamable, memory
// operands, and llc's comments if the margin says the same. Lexed is the line before any marking.
func abridge(l, lexed line, decoded bool) (kept line) {
	from, at, text := 0, 0, lexed.String()
	for _, span := range lexed {
		start, end := at, at+len(span.Text)
		at = end
		switch {
		case span.Role != themes.Comment:
			continue
		case span.Text == "renamable":
			end++
		case strings.HasPrefix(span.Text, "::"), decoded && strings.HasPrefix(span.Text, "/*"):
			start = len(strings.TrimRight(text[:start], " "))
		default:
			continue
		}
		kept, from = append(kept, l.slice(from, max(from, start))...), end
	}
	return append(kept, l.slice(from, len(text))...)
}
