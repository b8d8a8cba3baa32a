package grid

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/trace"
	"foldstep/themes"
)

// A measuredTable is a table with its measures.
type measuredTable struct {
	lanes.Table
	name, note int // the widths of the two labels
	column     int // with the space before it
	minColumn  int // the least that column can be
	width      int // of the screen
	// numbers has the lane of each column, if some are left out between them.
	numbers []int
	maxSpan int // the most columns that a cell spans
}

func drawTable(t lanes.Table, width int) (lines []Line) {
	if t.Title != "" {
		lines = append(lines, Line{span(t.Title, themes.Title)})
	}
	s := measure(t, width)
	if t.Columns == 0 {
		return append(lines, s.scalars()...)
	}
	if body := t.TailStart - t.First; s.widthOf(s.Columns) > width && body > 0 && s.labels()+body*s.column <= width && s.canOmitFrom(body) {
		tail := fmt.Sprintf("… and %d in the tail", t.Columns-body+t.Omitted)
		return append(append(lines, s.band(0, body)...), Line{gap(min(s.labels()+1, width-textWidth(tail))), span(tail, themes.Quiet)})
	}
	perBand := s.Columns
	for perBand > s.maxSpan && s.widthOf(perBand) > width {
		perBand = narrower(perBand, s.maxSpan)
	}
	for first := 0; first < s.Columns; first += perBand {
		lines = append(lines, s.band(first, min(first+perBand, s.Columns))...)
	}
	if t.Omitted > 0 {
		lines = append(lines, Line{gap(s.labels() + 1), span(fmt.Sprintf("… and %d more lanes", t.Omitted), themes.Quiet)})
	}
	return lines
}

// canOmitFrom reports whether the columns from one on can be left out: no cell there is marked, or reaches across.
func (s measuredTable) canOmitFrom(column int) bool {
	return column < s.Columns && column%s.maxSpan == 0 && !slices.ContainsFunc(s.Rows, func(r lanes.Row) bool {
		return slices.ContainsFunc(r.Cells[min(column/r.Span, len(r.Cells)):], isMarked)
	})
}

// narrower is the next round number of columns below n.
func narrower(n, unit int) int {
	if n > 8 {
		return (n - 1) / 8 * 8
	}
	below := 1
	for below*2 < n {
		below *= 2
	}
	return max(below, unit)
}

func measure(t lanes.Table, width int) measuredTable {
	s := measuredTable{Table: t, width: width, maxSpan: 1, column: max(len(strconv.Itoa(t.First+t.Columns-1))+1, 3)}
	for _, r := range t.Rows {
		s.name = max(s.name, textWidth(r.Name))
		s.note = max(s.note, textWidth(r.Note))
		s.maxSpan = max(s.maxSpan, r.Span)
		for _, c := range r.Cells {
			s.column = max(s.column, (textWidth(c.Text)+r.Span)/r.Span)
		}
	}
	s.name = min(s.name, max(width/4, 6))
	s.note = min(s.note, max(width/5, 6))
	s.minColumn = s.column
	s.column++
	if s.widthOf(s.Columns) > width { // keep the extra space only if all still fits
		s.column--
	}
	return s
}

func textWidth(text string) int { return ansi.StringWidth(trace.Printable(text)) }

func (s measuredTable) labels() int { return s.name + min(s.note, 1) + s.note }

func (s measuredTable) widthOf(columns int) int {
	width := s.labels() + columns*s.column
	for column := 1; column < columns; column++ {
		width += 2 * textWidth(s.separatorBefore(column))
	}
	if tail := s.tailColumn(); tail >= columns && tail < s.Columns { // a later band has that separator
		width += 2
	}
	return width
}

// laneAt is the number of the lane in a column.
func (s measuredTable) laneAt(column int) int {
	if s.numbers != nil {
		return s.numbers[column]
	}
	return s.First + column
}

// tailColumn is the column in which the tail starts.
func (s measuredTable) tailColumn() int {
	if s.numbers != nil {
		column, _ := slices.BinarySearch(s.numbers, s.TailStart)
		return column
	}
	return s.TailStart - s.First
}

func (s measuredTable) label(r lanes.Row) Line {
	if s.labels() == 0 {
		return nil
	}
	name := span(ansi.Truncate(trace.Printable(r.Name), s.name, "…"), nameRole(r.Name))
	note := span(ansi.Truncate(trace.Printable(r.Note), s.note, "…"), themes.Quiet)
	line := Line{name, gap(s.name + min(s.note, 1) - textWidth(name.Text)), note}
	return append(line, gap(s.labels()-widthOf(line)))
}

func (s measuredTable) scalars() (lines []Line) {
	for _, r := range s.Rows {
		if len(r.Cells) == 0 {
			continue
		}
		c := r.Cells[0]
		line := append(s.label(r), gap(s.column-textWidth(c.Text)), span(c.Text, cellRole(c)))
		if c.Mark != lanes.Same {
			line = append(line, span(" "+markSigns[c.Mark], markRoles[c.Mark]))
		}
		lines = append(lines, s.withMargin([]Line{line}, r, s.labels()+s.column)...)
	}
	return lines
}

// withMargin puts a row's instruction to the right of a table that ends at a column, or if there is no room, above the row.
func (s measuredTable) withMargin(lines []Line, r lanes.Row, end int) []Line {
	const between = 3
	if r.Margin == "" || len(lines) == 0 {
		return lines
	}
	margin := span(r.Margin, themes.Quiet)
	if slices.ContainsFunc(s.Rows, func(other lanes.Row) bool { return end+between+textWidth(other.Margin) > s.width }) {
		return append([]Line{{margin}}, lines...)
	}
	lines[0] = append(lines[0], gap(end+between-widthOf(lines[0])), margin)
	return lines
}

// band draws the columns from first up to end.
func (s measuredTable) band(first, end int) []Line {
	lines := []Line{s.header(first, end)}
	for _, r := range s.Rows {
		row := s.row(r, first, end)
		if first == 0 {
			row = s.withMargin(row, r, s.widthOf(end))
		}
		lines = append(lines, row...)
	}
	return append(lines, s.footer(first, end)...)
}

func (s measuredTable) header(first, end int) Line {
	return s.cellLine(Line{gap(s.labels())}, first, end, 1, func(i int) themes.Span { return span(strconv.Itoa(s.laneAt(i)), themes.Quiet) })
}

// row is a line of cells, with their marks below if they have any. It is empty if the row ends before first.
func (s measuredTable) row(r lanes.Row, first, end int) []Line {
	cells := r.Cells[min(first/r.Span, len(r.Cells)):min((end+r.Span-1)/r.Span, len(r.Cells))]
	if len(cells) == 0 {
		return nil
	}
	last := min(end, first+len(cells)*r.Span)
	lines := []Line{s.cellLine(s.label(r), first, last, r.Span, func(i int) themes.Span {
		return span(r.Cells[i].Text, cellRole(r.Cells[i]))
	})}
	if slices.ContainsFunc(cells, isMarked) {
		lines = append(lines, s.cellLine(Line{gap(s.labels())}, first, last, r.Span, func(i int) themes.Span {
			return span(markSigns[r.Cells[i].Mark], markRoles[r.Cells[i].Mark])
		}))
	}
	return lines
}

func isMarked(c lanes.Cell) bool { return c.Mark != lanes.Same }

// cellLine writes one cell for every few columns, to the right of the last of them.
func (s measuredTable) cellLine(start Line, first, end, each int, cell func(int) themes.Span) Line {
	line := slices.Clone(start)
	for column := first; column < end; column += each {
		if rule := s.separatorBefore(column); rule != "" && column > first {
			line = append(line, span(" "+rule, themes.Border))
		}
		room, text := each*s.column, cell(column/each)
		for inner := column + 1; inner < column+each; inner++ {
			room += 2 * textWidth(s.separatorBefore(inner))
		}
		line = append(line, gap(room-textWidth(text.Text)), text)
	}
	return line
}

func (s measuredTable) separatorBefore(column int) string {
	switch lane := s.laneAt(column); {
	case column > 0 && lane != s.laneAt(column-1)+1:
		return "…"
	case lane == s.TailStart:
		return "│"
	case s.LanesPerRegister > 0 && lane%s.LanesPerRegister == 0:
		return "┆"
	}
	return ""
}

// footer names the body and the tail, if the table has a tail.
func (s measuredTable) footer(first, end int) []Line {
	body := s.tailColumn()
	switch {
	case s.TailStart < 0 || body >= end:
		return nil
	case body <= first:
		return []Line{{gap(s.labels() + 1), span("tail", themes.Quiet)}}
	}
	room := widthOf(s.cellLine(nil, first, body, 1, func(int) themes.Span { return themes.Span{} }))
	return []Line{{gap(s.labels() + room - len("body")), span("body", themes.Quiet), span(" │", themes.Border),
		span(" tail", themes.Quiet)}}
}

func cellRole(c lanes.Cell) themes.Role {
	switch {
	case c.Mark != lanes.Same:
		return markRoles[c.Mark]
	case c.Kind == machine.Poison:
		return themes.Bad
	case c.Kind == machine.Unknown || c.Kind == machine.Frozen:
		return themes.Unsure
	case c.Kind == machine.Undefined || c.Role == machine.Tail:
		return themes.Quiet
	}
	return themes.Text
}
