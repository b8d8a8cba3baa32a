package grid

import (
	"fmt"
	"slices"

	"foldstep/engine/lanes"
	"foldstep/themes"
)

// drawCondensed draws a table as one band, and leaves out the columns that matter least.
func drawCondensed(t lanes.Table, width int) (lines []Line) {
	full := measure(t, width)
	if t.Columns == 0 || full.widthOf(t.Columns) <= width {
		return drawTable(t, width)
	}
	var kept []int
	var s measuredTable
	for _, first := range full.columnsByImportance() {
		more := append(slices.Clone(kept), first)
		slices.Sort(more)
		wider := full.keeping(more)
		if wider.widthOf(wider.Columns) > width && kept != nil {
			break
		}
		kept, s = more, wider
	}
	if t.Title != "" {
		lines = append(lines, Line{span(t.Title, themes.Title)})
	}
	omitted := fmt.Sprintf("%d of %d lanes; l shows all", s.Columns, t.First+t.Columns+t.Omitted)
	return append(append(lines, s.band(0, s.Columns)...), Line{span(omitted, themes.Quiet)})
}

// columnsByImportance lists the first column of each group that no cell reaches out of.
// The wrong lanes come first, then those on either side of the start of the tail, and then those nearest to any of these.
func (s measuredTable) columnsByImportance() (groups []int) {
	var centres []int
	for _, r := range s.Rows {
		if i := slices.IndexFunc(r.Cells, func(c lanes.Cell) bool { return c.Mark == lanes.Wrong }); i >= 0 {
			centres = append(centres, i*r.Span)
		}
	}
	if tail := s.tailColumn(); tail > 0 && tail < s.Columns {
		centres = append(centres, tail-1, tail)
	}
	centres = append(centres, 0)
	seen := map[int]bool{}
	for distance := range s.Columns {
		for _, centre := range centres {
			for _, column := range []int{centre - distance, centre + distance} {
				if first := column - column%s.maxSpan; column >= 0 && column < s.Columns && !seen[first] {
					seen[first] = true
					groups = append(groups, first)
				}
			}
		}
	}
	return groups
}

// keeping is the table with only some groups of columns, given by their first ones in rising order.
func (s measuredTable) keeping(groups []int) measuredTable {
	narrow := s
	narrow.Rows = slices.Clone(s.Rows)
	for i := range narrow.Rows {
		narrow.Rows[i].Cells = nil
	}
	for _, first := range groups {
		end := min(first+s.maxSpan, s.Columns)
		for column := first; column < end; column++ {
			narrow.numbers = append(narrow.numbers, s.First+column)
		}
		for i, r := range s.Rows {
			cells := r.Cells[min(first/r.Span, len(r.Cells)):min(end/r.Span, len(r.Cells))]
			narrow.Rows[i].Cells = append(narrow.Rows[i].Cells, cells...)
		}
	}
	narrow.Columns = len(narrow.numbers)
	return narrow
}
