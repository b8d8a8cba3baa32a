package debugger

import (
	"context"
	"fmt"
	"path"
	"strings"

	"foldstep/engine/query"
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

func (d *Debugger) sourceFile() (name string, lines []string) {
	if compiled, ok := d.source.(source.Compiled); ok {
		return compiled.SourceFile()
	}
	return "", nil
}

// SourceFile gives the user's file. It has no lines unless it was compiled for this trace.
func (d *Debugger) SourceFile() SourceFile {
	f := SourceFile{Pan: d.reading.pan}
	f.Name, f.Lines = d.sourceFile()
	fromFile := func(row trace.Row) bool { return row.Origin.File == f.Name && row.Origin.Line > 0 }
	f.Cursor = d.survey.functions[d.selected].FirstLine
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
	name, lines := d.sourceFile()
	origin := trace.Origin{File: name, Line: clamp(line-1, len(lines)) + 1}
	if row := d.nearestRow(func(row trace.Row) bool { return row.Origin == origin }); row != none {
		d.browseTo(row)
	}
	d.reading.sourceLine = origin.Line
}

// sourceHistory follows a line of the source through every pass.
func (d *Debugger) sourceHistory(origin trace.Origin) error {
	v, src := d.view, d.source
	follow := func(context.Context) ([]query.Event, error) { return query.History(src, v.trace, origin), nil }
	return await(d, "Following the line", follow, func(moments []query.Event) error {
		if len(moments) == 0 {
			return fmt.Errorf("no code of this function comes from line %d", origin.Line)
		}
		page := &Page{Title: "The history of " + origin.Short(), Footer: "enter goes to a step"}
		if name, lines := d.sourceFile(); path.Base(name) == path.Base(origin.File) && origin.Line <= len(lines) {
			page.Entries = appendText(nil, Quiet, 0, strings.TrimSpace(lines[origin.Line-1]))
		}
		var turns []Entry
		for _, m := range moments {
			if m.KeyChange != "" {
				turns = append(turns, Entry{Kind: Hint, Text: v.step(m.Step).Pass + " " + m.KeyChange + ".", Command: fmt.Sprint("goto ", m.Step)})
			}
		}
		page.Entries = section(page.Entries, turns)
		for _, moment := range moments {
			if !moment.Minor || d.sieve.routine {
				page.Entries = section(page.Entries, v.moment(moment))
			}
		}
		d.openPage(page)
		return nil
	})
}

func (v *view) moment(m query.Event) []Entry {
	const mostRows = 12
	step := v.step(m.Step)
	if step.Kind == trace.Decision {
		return v.brief(m.Step, step.Pass)
	}
	heading := Entry{Kind: Heading, Sign: signOf(step), Text: step.Pass, Aside: fmt.Sprint("step ", m.Step), Command: fmt.Sprint("goto ", m.Step)}
	entries := appendText([]Entry{heading}, Prose, 1, m.Text)
	for _, row := range head(m.Rows, mostRows) {
		entries = append(entries, codeEntry(row, v.timeline.Form(m.Step), 0))
	}
	return append(entries, andMore(len(m.Rows)-mostRows, "line")...)
}
