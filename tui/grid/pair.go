package grid

import (
	"slices"

	"foldstep/engine/lanes"
	"foldstep/themes"
)

// drawPair puts two tables side by side, row by row, behind one set of labels. It is nil if they do not fit.
func drawPair(l, r lanes.Table, width int) (lines []Line) {
	const between = 3
	left, right := measure(l, width), measure(r, width)
	right.name = 0
	right.note = 0
	if left.widthOf(l.Columns)+between+right.widthOf(r.Columns) > width {
		left.column, right.column = left.minColumn, right.minColumn
	}
	edge := max(left.widthOf(l.Columns), left.labels()+1+textWidth(l.Title)) + between
	if l.Columns == 0 || r.Columns == 0 || l.Omitted+r.Omitted > 0 || edge+max(right.widthOf(r.Columns), 1+textWidth(r.Title)) > width {
		return nil
	}
	add := func(a, b []Line) {
		both := make([]Line, max(len(a), len(b)))
		copy(both, a)
		for i, line := range b {
			both[i] = slices.Concat(both[i], Line{gap(edge - widthOf(both[i]))}, line)
		}
		lines = append(lines, both...)
	}
	add([]Line{{gap(left.labels() + 1), span(l.Title, themes.Title)}}, []Line{{gap(1), span(r.Title, themes.Title)}})
	add([]Line{left.header(0, l.Columns)}, []Line{right.header(0, r.Columns)})
	for i, row := range l.Rows {
		add(left.rowOrAbsent(row), right.rowOrAbsent(r.Rows[i]))
	}
	add(left.footer(0, l.Columns), right.footer(0, r.Columns))
	return lines
}

func (s measuredTable) rowOrAbsent(r lanes.Row) []Line {
	if len(r.Cells) == 0 {
		return []Line{append(s.label(r), gap(s.column-1), span("(not there)", themes.Quiet))}
	}
	return s.row(r, 0, s.Columns)
}
