package debugger

import (
	"errors"
	"math"
	"slices"

	"foldstep/engine/explain"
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

// Panes lists the panes that have something to show, in the order of the tab key.
func (d *Debugger) Panes() []Pane {
	if d.view == nil {
		return []Pane{Functions, Overview}
	}
	panes := []Pane{Steps, Code}
	if d.view.Timeline.Form(d.step) == trace.DAG {
		panes = append(panes, Graph)
	}
	if _, lines := d.sourceText(); len(lines) > 0 && d.view.hasOrigins {
		panes = append(panes, Source)
	}
	if d.hasLanes() && d.current().Pass != passes.LoopGates { // a gate's code is only an excerpt
		return append(panes, Why, Lanes)
	}
	return append(panes, Why)
}

func (d *Debugger) has(p Pane) bool { return slices.Contains(d.Panes(), p) }

// openPage gives a page the screen, until it is closed or the cursor moves.
func (d *Debugger) openPage(page explain.Page) {
	d.closePage()
	d.page = &page
}

func (d *Debugger) closePage() {
	d.page = nil
	d.reading.scroll, d.reading.choice = 0, 0
}

// unzoom shows all the panes again, with the focus on one.
func (d *Debugger) unzoom(focus Pane) {
	d.focus = focus
	d.zoomed, d.lanes.AllRegisters = false, false
}

// Focus is the pane that the arrow keys move in, and whether it has the whole screen.
func (d *Debugger) Focus() (pane Pane, zoomed bool) {
	if d.page != nil {
		return Overlay, true
	}
	return d.focus, d.zoomed
}

// Text gives what a pane of text shows, and how many lines the user has scrolled it.
func (d *Debugger) Text(pane Pane) (page explain.Page, scroll int) {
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
func choicesIn(pane Pane, page explain.Page) (choices []int) {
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

func paneNames(d *Debugger) (names []string) {
	for _, pane := range d.Panes() {
		names = append(names, string(pane))
	}
	return names
}

func setFocus(d *Debugger, c call) error {
	panes, pane := d.Panes(), Pane(c.argument)
	if pane == "" {
		pane = panes[(slices.Index(panes, d.focus)+c.direction+len(panes))%len(panes)]
	}
	if !d.has(pane) {
		return d.unknown("pane here", c.argument, paneNames(d))
	}
	d.focus = pane
	d.closePage()
	return nil
}

func toggleZoom(d *Debugger, _ call) error {
	d.zoomed = !d.zoomed
	return nil
}

// goBack closes the innermost thing that is open.
func goBack(d *Debugger, _ call) error {
	switch {
	case d.page != nil:
		d.closePage()
	case d.zoomed:
		d.unzoom(d.focus)
	case d.focus != d.Panes()[0]:
		d.focus, d.reading = d.Panes()[0], reading{}
	case d.view != nil && d.guard != none:
		return d.run("out")
	case d.view != nil && len(d.list.rows) > 1:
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
		if p := d.along(direction, n, d.isWithin); p != d.position {
			p.level = d.view.depth(p.step)
			d.moveTo(p)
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

// openSelection does what the enter key means in the focused pane.
func openSelection(d *Debugger, _ call) error {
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
		if i := slices.IndexFunc(page.Entries, func(e explain.Entry) bool { return e.Selected }); i >= 0 {
			return d.run(page.Entries[i].Command)
		}
		if focus == Overview {
			return d.openSelected()
		}
		return d.run("back")
	}
}
