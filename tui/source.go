package tui

import (
	"fmt"
	"path/filepath"
	"strings"

	"foldstep/engine/trace"
	"foldstep/themes"
)

func (m *model) source(width, height int) content {
	f := m.debugger.SourceFile()
	c := content{title: concat(styled(themes.Title, "Source"), styled(themes.Quiet, " "+filepath.Base(f.Name))), footer: "w gives a line's history"}
	form := themes.C
	if strings.EqualFold(filepath.Ext(f.Name), ".ll") {
		form = trace.IR
	}
	digits := len(fmt.Sprint(len(f.Lines)))
	first := window(f.Cursor-1, len(f.Lines), height)
	for i := first; i < min(len(f.Lines), first+height); i++ {
		pointer := blank(2)
		switch i + 1 {
		case f.Origin:
			pointer = styled(themes.Focus, "▸ ")
		case f.Cursor:
			pointer = styled(themes.Focus, "› ")
		}
		text := m.highlight(form, strings.ReplaceAll(strings.TrimSuffix(f.Lines[i], "\r"), "\t", "    ")).from(f.Pan)
		l := concat(styled(themes.Quiet, fmt.Sprintf(" %*d ", digits, i+1)), pointer, text).fit(width)
		if i+1 == f.Cursor {
			l = l.on(themes.Selection)
		}
		c.rows = append(c.rows, row{l, fmt.Sprint("line ", i+1)})
	}
	return c
}
