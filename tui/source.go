package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/themes"
)

// sourceForm is the language in which the user's own file is highlighted.
func (m *model) sourceForm() trace.Form {
	name, _ := m.debugger.SourceText()
	if strings.EqualFold(filepath.Ext(cmp.Or(name, m.config.Name)), ".ll") {
		return trace.IR
	}
	return themes.C
}

func (m *model) source(width, height int) content {
	f := m.debugger.SourceFile()
	c := content{title: concat(styled(themes.Title, "Source"), styled(themes.Quiet, " "+filepath.Base(f.Name)))}
	digits := len(fmt.Sprint(len(f.Lines)))
	draw := func(i int) []line {
		pointer := blank(2)
		switch i + 1 {
		case f.Origin:
			pointer = styled(themes.Focus, "▸ ")
		case f.Cursor:
			pointer = styled(themes.Focus, "› ")
		}
		number := themes.Quiet
		if f.HasCode[i+1] {
			number = themes.Text
		}
		gutter := concat(styled(number, fmt.Sprintf(" %*d", digits, i+1)), pointer)
		text := m.highlight(m.sourceForm(), explain.SourceLine(i+1, f.Lines[i]).Text).from(f.Pan)
		if i+1 != f.Cursor {
			return []line{concat(gutter, text)}
		}
		// The selected line is the one in question, so it is shown whole.
		lines := text.wrap(gutter, blank(gutter.width()+4), width)
		lines = lines[:min(len(lines), max(1, height/2))]
		for k := range lines {
			lines[k] = lines[k].fit(width).on(themes.Selection)
		}
		return lines
	}
	extra := len(draw(f.Cursor-1)) - 1
	for i := window(f.Cursor-1, len(f.Lines), height-extra); i < len(f.Lines) && len(c.rows) < height; i++ {
		for _, l := range draw(i) {
			c.rows = append(c.rows, row{l, fmt.Sprint("line ", i+1)})
		}
	}
	return c
}
