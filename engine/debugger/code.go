package debugger

import (
	"errors"
	"slices"
	"strconv"

	"foldstep/engine/trace"
)

// Listing is the code at the cursor, with what the step did to it.
type Listing struct {
	Form           trace.Form
	Rows           []trace.Row
	Subject        int   // a row, or negative if the step has none
	Marks          []int // the rows that the finding speaks of, the first numbered 1; negative if not there
	Changed        []int
	Added, Removed int
	Cursor         int  // a row; negative if there is no code
	Browsing       bool // the cursor has left the step's own line
	Pan            int  // how many columns are scrolled off to the left
	Gutter
}

// Listing gives the code at the cursor.
func (d *Debugger) Listing() Listing {
	f := d.diff()
	l := Listing{
		Form: f.form, Rows: f.rows, Subject: f.rowOf(d.current().At), Changed: f.changed,
		Added: f.added, Removed: len(f.changed) - f.added, Cursor: d.cursorRow(), Browsing: d.reading.browsing,
		Pan: d.reading.pan, Gutter: *d.view.gutters[f.id.listing],
	}
	if check, ok := d.check(); ok {
		for _, key := range d.view.marks(d.step, check.Lines) {
			row := f.rowOf(key)
			if row != none && f.rows[row].Change == trace.Added { // a finding speaks of the code before the step
				row = l.OtherVersion(row)
			}
			l.Marks = append(l.Marks, row)
		}
	}
	return l
}

// cursorRow is the row that w asks about: the user's choice, or else the one that the cursor is about.
func (d *Debugger) cursorRow() int {
	f := d.diff()
	if d.reading.browsing {
		return d.reading.row
	}
	if d.reason != none {
		if row := f.rowOf(d.reasons()[d.reason].At); row != none {
			return row
		}
	}
	switch row, highlights := f.rowOf(d.current().At), d.view.highlights(d.step); {
	case row != none:
		return row
	case len(highlights) > 0:
		return f.rowOf(highlights[0].At)
	case len(f.changed) > 0:
		return f.changed[0]
	}
	return min(0, len(f.rows)-1)
}

func (d *Debugger) cursorLine() *trace.Line {
	if d.view == nil || d.cursorRow() == none {
		return nil
	}
	return d.diff().rows[d.cursorRow()].Line
}

func (d *Debugger) browseTo(row int) {
	if rows := d.diff().rows; len(rows) > 0 {
		d.reading = reading{browsing: true, row: clamp(row, len(rows)), pan: d.reading.pan}
	}
}

// nearestRow finds the last wanted row up to the cursor, or else the first below it.
func (d *Debugger) nearestRow(wanted func(trace.Row) bool) int {
	rows, cursor := d.diff().rows, d.cursorRow()
	for i := cursor; i >= 0; i-- {
		if wanted(rows[i]) {
			return i
		}
	}
	return slices.IndexFunc(rows, wanted)
}

// findRow browses to the next wanted line, round the end of the code.
func (d *Debugger) findRow(direction int, wanted func(*trace.Line) bool, otherwise string) error {
	rows, cursor := d.diff().rows, d.cursorRow()
	for offset := 1; offset <= len(rows); offset++ {
		if i := (cursor + direction*offset + len(rows)) % len(rows); wanted(rows[i].Line) {
			d.browseTo(i)
			return nil
		}
	}
	return errors.New(otherwise)
}

func (d *Debugger) goToLine(c call) error {
	if c.argument == "" {
		return c.usage()
	}
	number, notANumber := strconv.Atoi(c.argument)
	if d.focus == Source && notANumber == nil {
		d.browseSource(number)
		return nil
	}
	err := d.findRow(forwards, func(line *trace.Line) bool {
		return notANumber == nil && line.Number == number || slices.Contains(line.Defines, c.argument)
	}, "the code here has no line "+c.argument)
	if err == nil && d.focus != Graph {
		d.focus, d.page = Code, nil
	}
	return err
}

func (d *Debugger) goToRow(c call) error {
	n, err := c.number(1)
	if err == nil {
		d.browseTo(n - 1)
		d.focus = Code
	}
	return err
}
