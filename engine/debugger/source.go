package debugger

import (
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// SourceFile is the user's own file, beside the code that was made from it.
type SourceFile struct {
	Name    string
	Lines   []string
	Origin  int          // the line, from 1, that the code under the cursor came from; 0 if not known
	Cursor  int          // a line, from 1
	HasCode map[int]bool // the lines that some of the shown code came from
	Pan     int
}

// SourceText gives the user's file, if it was compiled.
func (d *Debugger) SourceText() (name string, lines []string) {
	if compiled, ok := d.source.(source.Compiled); ok {
		return compiled.SourceFile()
	}
	return "", nil
}

// HasSource reports whether the shown code says which lines of the user's file it came from.
func (d *Debugger) HasSource() bool {
	_, lines := d.SourceText()
	v := d.inView()
	return len(lines) > 0 && v != nil && v.hasOrigins
}

// SourceFile gives the user's file. It has no lines unless it was compiled for this trace.
func (d *Debugger) SourceFile() SourceFile {
	c := d.codeCursor()
	file := SourceFile{Pan: c.reading.pan, Cursor: d.list.rows[d.selected].FirstLine, HasCode: map[int]bool{}}
	file.Name, file.Lines = d.SourceText()
	isFromFile := func(row trace.Row) bool { return row.Origin.File == file.Name && row.Origin.Line > 0 }
	rows := c.diff().rows
	for _, row := range rows {
		if row.Opcode != "" && isFromFile(row) {
			file.HasCode[row.Origin.Line] = true
		}
	}
	if row := c.nearestRow(isFromFile); row != none {
		file.Cursor = rows[row].Origin.Line
		if row == c.cursorRow() {
			file.Origin = file.Cursor
		}
	}
	if origin := c.reading.origin; origin.Line > 0 && origin.File == file.Name {
		file.Cursor = origin.Line
	}
	file.Cursor = clamp(file.Cursor-1, len(file.Lines)) + 1
	return file
}

// browseSource puts the source's cursor on the line nearest to a number.
func (d *Debugger) browseSource(line int) {
	name, lines := d.SourceText()
	d.browseOrigin(trace.Origin{File: name, Line: clamp(line-1, len(lines)) + 1})
}

// browseOrigin moves the source's cursor to a line, and the code's to the first
// instruction that came from it. One in a loop goes before the others.
func (c *cursor) browseOrigin(origin trace.Origin) {
	rows := c.diff().rows
	isFromLine := func(row trace.Row) bool { return row.Opcode != "" && (row.Origin == origin || origin.Line == 0) }
	row := slices.IndexFunc(rows, func(row trace.Row) bool { return isFromLine(row) && row.Loop != 0 })
	if row == none {
		row = slices.IndexFunc(rows, isFromLine)
	}
	if row != none {
		c.browseTo(row)
	}
	c.reading.origin = origin
}
