package debugger

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// Pane is a part of the screen that can have the focus.
type Pane string

// The panes.
const (
	Functions Pane = "functions"
	Overview  Pane = "overview"
	Steps     Pane = "steps"
	Code      Pane = "code"
	Source    Pane = "source"
	Graph     Pane = "graph"
	Why       Pane = "why"
	Lanes     Pane = "lanes"
	// Overlay is the page that covers the others.
	Overlay Pane = "page"
)

// reading is how far the user has strayed from what a step shows by itself.
type reading struct {
	browsing   bool // the code's cursor is on row
	row        int
	sourceLine int
	pan        int
	scroll     int // of the focused pane of text
	choice     int // among its entries that have a command
}

// Panes lists the panes that have something to show, in the order of the tab key.
func (d *Debugger) Panes() []Pane {
	if d.view == nil {
		return []Pane{Functions, Overview}
	}
	panes := []Pane{Steps, Code}
	if d.view.timeline.Form(d.step) == trace.DAG {
		panes = append(panes, Graph)
	}
	if _, lines := d.sourceFile(); len(lines) > 0 && d.view.hasOrigins {
		panes = append(panes, Source)
	}
	if d.hasLanes() && d.current().Pass != passes.LoopGates { // a gate's code is only an excerpt
		return append(panes, Why, Lanes)
	}
	return append(panes, Why)
}

func (d *Debugger) has(p Pane) bool { return slices.Contains(d.Panes(), p) }

// Focus is the pane that the arrow keys move in, and whether it has the whole screen.
func (d *Debugger) Focus() (pane Pane, zoomed bool) {
	if d.page != nil {
		return Overlay, true
	}
	return d.focus, d.zoomed
}

// Text gives what a pane of text shows, and how many lines the user has scrolled it.
func (d *Debugger) Text(pane Pane) (page Page, scroll int) {
	switch pane {
	case Overlay:
		page = *d.page
	case Overview:
		page = d.overview()
	case Graph:
		page = d.graph()
	case Why:
		page = d.why()
	}
	page = d.inView().localPage(page)
	if focus, _ := d.Focus(); focus != pane {
		return page, 0
	}
	if choices := choicesIn(pane, page); len(choices) > 0 {
		page.Entries = slices.Clone(page.Entries)
		page.Entries[choices[clamp(d.reading.choice, len(choices))]].Selected = true
	}
	return page, d.reading.scroll
}

// choicesIn lists the entries that the arrow keys go through. Why has the cursor's own selection.
func choicesIn(pane Pane, page Page) (choices []int) {
	for i, e := range page.Entries {
		if e.Command != "" && pane != Why {
			choices = append(choices, i)
		}
	}
	return choices
}

// LimitScroll tells the debugger how far the focused pane of text can scroll at its size.
func (d *Debugger) LimitScroll(least, most int) {
	d.reading.scroll = max(least, min(d.reading.scroll, most))
}

func (d *Debugger) paneNames() (names []string) {
	for _, pane := range d.Panes() {
		names = append(names, string(pane))
	}
	return names
}

func (d *Debugger) setFocus(c call) error {
	panes, pane := d.Panes(), Pane(c.argument)
	if pane == "" {
		pane = panes[(slices.Index(panes, d.focus)+c.direction+len(panes))%len(panes)]
	}
	if !d.has(pane) {
		return d.unknown("pane here", c.argument, d.paneNames())
	}
	d.focus, d.page, d.reading.scroll, d.reading.choice = pane, nil, 0, 0
	return nil
}

func (d *Debugger) zoom(call) error {
	d.zoomed = !d.zoomed
	return nil
}

// back closes the innermost thing that is open.
func (d *Debugger) back(call) error {
	switch {
	case d.page != nil:
		d.page, d.reading.scroll, d.reading.choice = nil, 0, 0
	case d.zoomed:
		d.zoomed, d.lanes.AllRegisters = false, false
	case d.focus != d.Panes()[0]:
		d.focus, d.reading = d.Panes()[0], reading{}
	case d.view != nil && d.guard != none:
		return d.run("out")
	case d.view != nil && len(d.survey.functions) > 1:
		return d.run("functions")
	default:
		return errors.New("there is nothing to close; q quits")
	}
	return nil
}

// far is more rows than any pane has.
const far = math.MaxInt32 / 2

// shift makes the command that moves by a number of rows, unless it is given another.
func shift(direction, rows int) func(*Debugger, call) error {
	return func(d *Debugger, c call) error {
		n, err := c.number(rows)
		if err != nil {
			return err
		}
		return d.shift(direction, n)
	}
}

func (d *Debugger) shift(direction, n int) error {
	switch focus, _ := d.Focus(); focus {
	case Functions:
		return d.selectRow(d.selected + direction*n)
	case Steps:
		if d.advance(direction, n, d.holdsCursor) > 0 {
			d.level = d.view.depth(d.step)
		}
	case Code:
		d.browseTo(d.cursorRow() + direction*n)
	case Source:
		d.browseSource(d.SourceFile().Cursor + direction*n)
	default:
		page, _ := d.Text(focus)
		choices := len(choicesIn(focus, page))
		// Past the last choice, and back from there, it is the text that moves.
		if next := clamp(d.reading.choice+direction*n, choices); next != d.reading.choice && (d.reading.scroll*direction >= 0 || n == far) {
			d.reading.choice, d.reading.scroll = next, 0
		} else {
			d.reading.scroll = max(-far, min(far, d.reading.scroll+direction*n))
		}
	}
	return nil
}

func pan(direction int) func(*Debugger, call) error {
	return func(d *Debugger, _ call) error {
		const columns, widest = 16, 4000
		d.reading.pan = clamp(d.reading.pan+direction*columns, widest)
		return nil
	}
}

// choose does what the enter key means in the focused pane.
func (d *Debugger) choose(call) error {
	switch focus, _ := d.Focus(); focus {
	case Functions:
		return d.openSelected()
	case Code, Source:
		return d.run("why")
	case Lanes:
		return d.run("lanes")
	case Steps, Why:
		return d.run("into")
	default:
		page, _ := d.Text(focus)
		if i := slices.IndexFunc(page.Entries, func(e Entry) bool { return e.Selected }); i >= 0 {
			return d.run(page.Entries[i].Command)
		}
		if focus == Overview {
			return d.openSelected()
		}
		return d.run("back")
	}
}

func (d *Debugger) openSelected() error {
	function, err := d.findFunction("")
	if err != nil {
		return err
	}
	return d.run(fmt.Sprint("function ", function))
}
