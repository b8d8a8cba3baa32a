// Package grid draws a view of lanes as lines of spans, at any width. No mark relies on colour alone.
package grid

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/trace"
	"foldstep/themes"
)

// Line is one line of the screen.
type Line = []themes.Span

var (
	markSigns = map[lanes.Mark]string{lanes.Changed: "↑", lanes.Wrong: "✗"}
	markRoles = map[lanes.Mark]themes.Role{lanes.Changed: themes.Mark, lanes.Wrong: themes.Alarm}
)

// Fit is Draw for a pane. If the view has too many lines for it, each table keeps only the columns that fit
// side by side: those of the first wrong lane and of the start of the tail, and then those nearest to them.
func Fit(v lanes.View, width, height int) []Line {
	lines := Draw(v, width)
	if len(lines) <= height {
		return lines
	}
	return draw(v, width, drawCondensed)
}

// Draw lays out all of a view but its title. No line is wider than width.
func Draw(v lanes.View, width int) []Line { return draw(v, width, drawTable) }

func draw(v lanes.View, width int, drawTable func(lanes.Table, int) []Line) (lines []Line) {
	width = max(width, 1)
	lines = flow(scalarItems(v.Scalars), "   ", width)
	spaced := len(lines) > 1
	for i := 0; i < len(v.Tables); i++ {
		table := drawTable(v.Tables[i], width)
		if i+1 < len(v.Tables) && v.Tables[i+1].Beside {
			if both := drawPair(v.Tables[i], v.Tables[i+1], width); both != nil {
				table, i = both, i+1
			}
		}
		if spaced {
			lines = append(lines, nil)
		}
		lines = append(lines, table...)
		spaced = true
	}
	for _, note := range v.Notes {
		lines = append(lines, flow(words(note, themes.Text), " ", width)...)
	}
	lines = append(lines, flow(legend(v), "   ", width)...)
	for i, line := range lines {
		lines[i] = cut(line, width)
	}
	return lines
}

// Text is Draw without looks.
func Text(v lanes.View, width int) (lines []string) {
	for _, line := range Draw(v, width) {
		var text strings.Builder
		for _, s := range line {
			text.WriteString(s.Text)
		}
		lines = append(lines, strings.TrimRight(text.String(), " "))
	}
	return lines
}

func span(text string, role themes.Role) themes.Span {
	return themes.Span{Text: trace.Printable(text), Role: role}
}

func gap(n int) themes.Span { return themes.Span{Text: strings.Repeat(" ", max(n, 0))} }

func nameRole(name string) themes.Role {
	if strings.HasPrefix(name, "$") {
		return themes.Register
	}
	return themes.Value
}

func scalarItems(all []lanes.Scalar) (items []Line) {
	for _, f := range all {
		item := Line{span(f.Name, nameRole(f.Name)), span(" = ", themes.Quiet), span(f.Text, markRoles[f.Mark])}
		if f.Mark == lanes.Wrong {
			item = append(item, span(" "+markSigns[f.Mark], markRoles[f.Mark]))
		}
		items = append(items, item)
	}
	return items
}

func words(text string, role themes.Role) (items []Line) {
	for word := range strings.FieldsSeq(text) {
		items = append(items, Line{span(word, role)})
	}
	return items
}

// legend explains the signs that the view uses.
func legend(v lanes.View) (items []Line) {
	add := func(sign, meaning string, test func(lanes.Cell) bool) {
		if v.Has(test) {
			items = append(items, Line{span(sign+" "+meaning, themes.Quiet)})
		}
	}
	add(markSigns[lanes.Wrong], "wrong", func(c lanes.Cell) bool { return c.Mark == lanes.Wrong })
	add(markSigns[lanes.Changed], "changed", func(c lanes.Cell) bool { return c.Mark == lanes.Changed })
	for kind, meaning := range []string{machine.Frozen: "frozen", machine.Undefined: "agnostic or undefined",
		machine.Unknown: "unknown", machine.Poison: "poison"} {
		if lane := (machine.Lane{Kind: machine.Kind(kind)}); !lane.Known() {
			add(lane.Symbol(), meaning, func(c lanes.Cell) bool { return c.Kind == lane.Kind })
		}
	}
	add(lanes.Computed, "computed", func(c lanes.Cell) bool { return c.Text == lanes.Computed })
	add(lanes.NotStored, "not stored", func(c lanes.Cell) bool { return c.Text == lanes.NotStored })
	return items
}

// flow puts as many items on each line as fit. One that is wider than a line is broken at its spaces.
func flow(items []Line, separator string, width int) (lines []Line) {
	for _, item := range items {
		last := len(lines) - 1
		switch {
		case last >= 0 && widthOf(lines[last])+len(separator)+widthOf(item) <= width:
			lines[last] = slices.Concat(lines[last], Line{{Text: separator}}, item)
		case widthOf(item) > width && len(item) > 1:
			var parts []Line
			for _, s := range item {
				parts = append(parts, words(s.Text, s.Role)...)
			}
			lines = append(lines, flow(parts, " ", width)...)
		default:
			lines = append(lines, item)
		}
	}
	return lines
}

func widthOf(line Line) (width int) {
	for _, s := range line {
		width += ansi.StringWidth(s.Text)
	}
	return width
}

func cut(line Line, width int) Line {
	for i, s := range line {
		width -= ansi.StringWidth(s.Text)
		if width < 0 {
			s.Text = ansi.Truncate(s.Text, ansi.StringWidth(s.Text)+width, "…")
			return append(line[:i:i], s)
		}
	}
	return line
}
