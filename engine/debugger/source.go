package debugger

import (
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// SourceFile is the user's own file, beside the code that was made from it.
type SourceFile struct {
	Name   string
	Lines  []string
	Origin int // the line, from 1, that the code under the cursor came from; 0 if not known
	Cursor int // a line, from 1
	Pan    int
}

func (d *Debugger) sourceText() (name string, lines []string) {
	if compiled, ok := d.source.(source.Compiled); ok {
		return compiled.SourceFile()
	}
	return "", nil
}

// SourceFile gives the user's file. It has no lines unless it was compiled for this trace.
func (d *Debugger) SourceFile() SourceFile {
	f := SourceFile{Pan: d.reading.pan}
	f.Name, f.Lines = d.sourceText()
	fromFile := func(row trace.Row) bool { return row.Origin.File == f.Name && row.Origin.Line > 0 }
	f.Cursor = d.list.rows[d.selected].FirstLine
	if row := d.nearestRow(fromFile); row != none {
		f.Cursor = d.diff().rows[row].Origin.Line
		if row == d.cursorRow() {
			f.Origin = f.Cursor
		}
	}
	if d.reading.sourceLine > 0 {
		f.Cursor = d.reading.sourceLine
	}
	f.Cursor = clamp(f.Cursor-1, len(f.Lines)) + 1
	return f
}

// browseSource moves the source's cursor, and the code's to what that line became.
func (d *Debugger) browseSource(line int) {
	name, lines := d.sourceText()
	origin := trace.Origin{File: name, Line: clamp(line-1, len(lines)) + 1}
	if row := d.nearestRow(func(row trace.Row) bool { return row.Origin == origin }); row != none {
		d.browseTo(row)
	}
	d.reading.sourceLine = origin.Line
}
