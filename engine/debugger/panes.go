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
	Overview  Pane = "overview" // a function's answer
	Steps     Pane = "steps"
	Code      Pane = "code"
	Source    Pane = "source"
	Graph     Pane = "graph"
	Why       Pane = "why"
	Lanes     Pane = "lanes"
	// Overlay is the page that covers the others.
	Overlay Pane = "page"
)

// Panes lists the panes that can have the focus, in the order of the tab key.
func (d *Debugger) Panes() []Pane {
	if d.view == nil {
		return []Pane{Functions, Overview}
	}
	var panes []Pane
	if d.answering {
		panes = []Pane{Overview, Source, Code}
	} else {
		panes = []Pane{Steps, Code, Graph, Source, Why}
	}
	panes = slices.DeleteFunc(panes, func(p Pane) bool {
		return p == Source && !d.HasSource() || p == Graph && d.view.Timeline.Form(d.step) != trace.DAG
	})
	if d.hasLanes() {
		panes = append(panes, Lanes)
	}
	return panes
}

// showsAnExcerpt reports whether a step's code is cut from a snapshot, and so cannot be run.
func showsAnExcerpt(step *trace.Step) bool {
	pass := passes.Find(step.Pass)
	return pass != nil && pass.Explains != nil && pass.Form == ""
}

func (d *Debugger) has(p Pane) bool { return slices.Contains(d.Panes(), p) }

// openPage gives a page the screen, until it is closed or the cursor moves.
func (d *Debugger) openPage(page explain.Page) {
	d.closePage()
	d.page = &page
}

func (d *Debugger) closePage() {
	d.page = nil
	d.text = textPosition{}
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

func paneNames(d *Debugger) []string {
	var names []string
	for _, pane := range d.Panes() {
		names = append(names, string(pane))
	}
	return names
}

func setFocus(d *Debugger, c call) error {
	panes, pane := d.Panes(), Pane(c.argument)
	if pane == "" {
		pane = panes[nextAround(slices.Index(panes, d.focus), c.direction, len(panes), func(int) bool { return true })]
	}
	if !d.has(pane) {
		return d.unknown("pane here", c.argument, paneNames(d))
	}
	d.focus = pane
	d.closePage()
	if pane == Overview && d.view != nil {
		d.browseOrigin(d.selectedOrigin())
	}
	return nil
}

func toggleZoom(d *Debugger, _ call) error {
	d.zoomed = !d.zoomed
	return nil
}

// backMove is the command that closes the innermost thing that is open. It is empty if nothing is.
func backMove(d *Debugger) string {
	switch {
	case d.page != nil, d.zoomed, d.focus != d.Panes()[0]:
		return "back"
	case d.view == nil:
		return ""
	case d.guard != none:
		return "out"
	case hasAnswer(d) && !d.answering:
		return "answer"
	case len(d.list.rows) > 1:
		return "functions"
	}
	return ""
}

func goBack(d *Debugger, _ call) error {
	switch move := backMove(d); {
	case move == "":
		return errors.New("there is nothing to close; q quits")
	case move != "back":
		return d.run(move)
	case d.page != nil:
		d.closePage()
	case d.zoomed:
		d.unzoom(d.focus)
	default:
		d.reading = reading{}
		return setFocus(d, call{argument: string(d.Panes()[0])})
	}
	return nil
}

// far is more rows than any pane has.
const far = math.MaxInt32 / 2

// moveBy makes the command that moves in the focused pane by a number of rows, unless it is given another.
func moveBy(direction, rows int) func(*Debugger, call) error {
	return func(d *Debugger, c call) error {
		n, err := c.number(rows)
		if err != nil {
			return err
		}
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
			moveInText(d, focus, direction*n)
		}
		return nil
	}
}

func pan(direction int) func(*Debugger, call) error {
	return func(d *Debugger, _ call) error {
		const columns, widest = 16, 4000
		d.reading.pan = clamp(d.reading.pan+direction*columns, widest)
		return nil
	}
}

// selectionMove is the command that the enter key means in the focused pane.
func selectionMove(d *Debugger) string {
	focus, _ := d.Focus()
	switch focus {
	case Functions:
		return "answer " + d.selectedName()
	case Code, Source:
		return whyMove(d)
	case Lanes:
		return "lanes"
	case Steps, Why:
		return "into"
	}
	if command := selectedEntry(d, focus).Command; command != "" {
		return command
	}
	if focus == Overview {
		return "function " + d.selectedName()
	}
	return "back"
}

// whyMove is the command that the w key stands for here.
func whyMove(d *Debugger) string {
	line, _ := d.Bound("w")
	return line
}

func openSelection(d *Debugger, _ call) error { return d.run(selectionMove(d)) }
