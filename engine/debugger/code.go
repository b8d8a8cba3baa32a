package debugger

import (
	"cmp"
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
	// Linked is the source line whose code is to stand out beside an answer.
	Linked trace.Origin
	File   string // the user's, if the code is assembly
}

// Listing gives the code at the cursor.
func (d *Debugger) Listing() Listing { return d.codeCursor().listing() }

func (c *cursor) listing() Listing {
	diff := c.diff()
	l := Listing{
		Form: diff.form, Rows: diff.rows, Subject: diff.rowOf(c.current().At), Changed: diff.changed,
		Added: diff.added, Removed: len(diff.changed) - diff.added, Cursor: c.cursorRow(), Browsing: c.reading.browsing,
		Pan: c.reading.pan, Gutter: *c.view.gutters[diff.id.listing],
	}
	if l.Form == trace.Assembly {
		l.File = c.view.File
	}
	if c.answering && l.Cursor != none {
		l.Linked = cmp.Or(c.reading.origin, l.Rows[l.Cursor].Origin)
	}
	if check, ok := c.check(); ok {
		for _, key := range c.view.Marks(c.step, check.Lines) {
			row := diff.rowOf(key)
			if row != none && diff.rows[row].Change == trace.Added { // a finding speaks of the code before the step
				row = l.OtherVersion(row)
			}
			l.Marks = append(l.Marks, row)
		}
	}
	return l
}

// cursorRow is the row that w asks about: the user's choice, or else the one that the cursor is about.
func (c *cursor) cursorRow() int {
	diff := c.diff()
	if c.reading.browsing {
		return c.reading.row
	}
	if c.reason != none {
		if row := diff.rowOf(c.reasons()[c.reason].At); row != none {
			return row
		}
	}
	switch row, highlights := diff.rowOf(c.current().At), c.view.Highlights(c.step); {
	case row != none:
		return row
	case len(highlights) > 0:
		return diff.rowOf(highlights[0].At)
	case len(diff.changed) > 0:
		return diff.changed[0]
	}
	return min(0, len(diff.rows)-1)
}

func (c *cursor) cursorLine() *trace.Line {
	if c.view == nil || c.cursorRow() == none {
		return nil
	}
	return c.diff().rows[c.cursorRow()].Line
}

func (c *cursor) browseTo(row int) {
	if rows := c.diff().rows; len(rows) > 0 {
		c.reading = reading{browsing: true, row: clamp(row, len(rows)), pan: c.reading.pan}
	}
}

// nearestRow finds the last wanted row up to the cursor, or else the first below it.
func (c *cursor) nearestRow(wanted func(trace.Row) bool) int {
	rows, cursor := c.diff().rows, c.cursorRow()
	for i := cursor; i >= 0; i-- {
		if wanted(rows[i]) {
			return i
		}
	}
	return slices.IndexFunc(rows, wanted)
}

// findRow browses to the next wanted line, round the end of the code.
func (c *cursor) findRow(direction int, wanted func(*trace.Line) bool, otherwise string) error {
	rows := c.diff().rows
	row := nextAround(c.cursorRow(), direction, len(rows), func(i int) bool { return wanted(rows[i].Line) })
	if row == none {
		return errors.New(otherwise)
	}
	c.browseTo(row)
	return nil
}

func goToLine(d *Debugger, c call) error {
	if c.argument == "" {
		return c.usage()
	}
	number, notANumber := strconv.Atoi(c.argument)
	if d.focus == Source && notANumber == nil {
		d.browseSource(number)
		return nil
	}
	err := d.findRow(forwards, func(line *trace.Line) bool {
		fromLine := line.Number == 0 && line.Origin == trace.Origin{File: d.view.File, Line: number}
		return notANumber == nil && number > 0 && (line.Number == number || fromLine) || slices.Contains(line.Defines, c.argument)
	}, "the code here has no line "+c.argument)
	if err != nil {
		return err
	}
	if d.focus != Graph {
		d.focus = Code
	}
	d.closePage()
	return nil
}

func goToRow(d *Debugger, c call) error {
	n, err := c.number(1)
	if err == nil {
		d.browseTo(n - 1)
		d.focus = Code
	}
	return err
}
