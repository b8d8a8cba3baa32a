package debugger

import (
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
)

// none is an index that points to nothing: the guard of a cursor that is on a step, or a row that was not found.
const none = -1

// A cursor is a place in one trace, with what is needed to move from it.
type cursor struct {
	view *view // nil while the list of functions is shown
	position
	answering bool // the screen shows the answer and not the steps; the position is the assembly's
	filter    stepFilter
	outline   outline // the view's steps that pass the filter
	reading   reading
	lastDiff  *codeDiff
}

// position is where the cursor stands: on a step, on one of its guards, or on
// one of that guard's reasons.
type position struct {
	step, guard, reason int
	// level is how deep next goes by itself, which makes rev next its exact inverse.
	level int
}

// reading is how far the user has scrolled or browsed from what a step shows by itself.
type reading struct {
	browsing bool // the code's cursor is on row, and not on the step's subject
	row      int
	origin   trace.Origin // the source's cursor, if the user has put it somewhere
	pan      int
}

func (c *cursor) current() *trace.Step { return c.view.Step(c.step) }

func (c *cursor) checks() []trace.Check { return c.current().Explain().Checks }

// check is the guard under the cursor, or else the one that gave the verdict.
func (c *cursor) check() (trace.Check, bool) {
	i := c.guard
	if i == none {
		i = explain.DecidingCheck(c.current())
	}
	if i == none {
		return trace.Check{}, false
	}
	return c.checks()[i], true
}

// reasons lists the tree of the guard under the cursor, top to bottom.
func (c *cursor) reasons() []explain.Branch {
	check, _ := c.check()
	return explain.Flatten(check.Path)
}

func (c *cursor) guardIDs() []string {
	if c.view == nil {
		return nil
	}
	var ids []string
	for _, check := range c.checks() {
		ids = append(ids, check.Guard.ID)
	}
	return ids
}

// nested lists the shown steps within the current one.
func (c *cursor) nested() []int { return explain.Between(c.outline, c.step+1, c.current().End) }

// isWithin reports whether the cursor is nested in a step.
func (c *cursor) isWithin(step int) bool { return c.view.Encloses(step, c.step) }

// hasInside reports whether there is anything to step into.
func (c *cursor) hasInside() bool {
	_, err := c.inner()
	return err == nil
}

// along gives the position some guards, reasons or steps away, or as near to
// that as there is one. It goes into the steps for which isOpen holds.
func (c *cursor) along(direction, times int, isOpen func(step int) bool) position {
	p := c.position
	switch {
	case p.reason != none:
		p.reason = clamp(p.reason+direction*times, len(c.reasons()))
	case p.guard != none:
		p.guard = clamp(p.guard+direction*times, len(c.checks()))
	default:
		if steps := c.outline.walk(c.view, p.step, direction, times, isOpen); len(steps) > 0 {
			p.step = steps[len(steps)-1]
		}
	}
	return p
}

// inner gives the position one level further in.
func (c *cursor) inner() (position, error) {
	p, nested := c.position, c.nested()
	switch {
	case p.guard != none && p.reason == none && len(c.reasons()) > 0:
		p.reason = 0
	case p.guard != none:
		return p, errors.New("there is nothing further in; o goes back out")
	case len(nested) > 0:
		p.step, p.level = nested[0], c.view.depth(nested[0])
	case c.current().End > c.step+1:
		return p, errors.New("every step in here is hidden; . shows the routine ones")
	case len(c.checks()) == 0:
		return p, errors.New("this step has no guards, and no steps within it")
	default:
		p.guard = max(0, explain.DecidingCheck(c.current()))
	}
	return p, nil
}

// outer gives the position one level further out, if there is one.
func (c *cursor) outer() (position, bool) {
	p := c.position
	switch parent := c.current().Parent; {
	case p.reason != none:
		p.reason = none
	case p.guard != none:
		p.guard = none
	case parent != trace.NoStep:
		p.step, p.level = parent, c.view.depth(parent)
	default:
		return p, false
	}
	return p, true
}

// noFurther is the error for a move beyond the first or last step, guard or reason.
func (c *cursor) noFurther(direction int) error {
	end := "last"
	if direction == backwards {
		end = "first"
	}
	switch {
	case c.reason != none:
		return fmt.Errorf("this is the %s reason; o goes back to the guard", end)
	case c.guard != none:
		return fmt.Errorf("this is the %s guard; o goes back to the step", end)
	case direction == forwards && len(c.nested()) > 0:
		return errors.New("this is the last step; s goes into it")
	}
	return fmt.Errorf("this is the %s step", end)
}

// Here describes the cursor's place.
type Here struct {
	Function string // as people read it
	Trace    *trace.Trace
	Index    int
	Step     *trace.Step
	Fork     string // what the what-ifs changed
	// UnsoundElsewhere is the first unsound step, unless the cursor is on one; else 0.
	UnsoundElsewhere int
	// Terse is set on a step of LLVM's own with no refusal in it, which has little to say and much code to show.
	Terse bool
	// OnCall is set on a call inside LLVM, whose tree needs the room.
	OnCall bool
	// OnlyInside is set if Fork changes nothing, and only steps into LLVM.
	OnlyInside bool
}

// Here is the cursor's place. There is none while the list of functions is shown.
func (d *Debugger) Here() (Here, bool) {
	v := d.view
	if v == nil {
		return Here{}, false
	}
	step := d.current()
	here := Here{
		Function: d.list.title(v.id.function), Trace: v.Trace, Index: d.step, Step: step, Fork: v.whatIf(),
		Terse:  step.Provenance == trace.LLVM && !explain.IsFailure(step) && !v.Refuses(d.step),
		OnCall: explain.IsCall(step), OnlyInside: v.whatIf() == "inside "+v.variant.Inside.String(),
	}
	if unsound := v.Unsound(); len(unsound) > 0 && !v.IsUnsound(d.step) && !d.answering {
		here.UnsoundElsewhere = unsound[0]
	}
	return here, true
}

// moveTo moves the cursor, and closes whatever would hide its new place.
func (d *Debugger) moveTo(p position) {
	d.position = p
	wasAnswering := d.answering
	d.answering = false
	d.closePage()
	d.reading = reading{pan: d.reading.pan}
	if wasAnswering || !d.has(d.focus) {
		d.unzoom(Steps)
	}
}

func (d *Debugger) jumpTo(step int) {
	d.moveTo(position{step: step, guard: none, reason: none, level: d.view.depth(step)})
}

func (d *Debugger) findGuard(id string) (int, error) {
	ids := d.guardIDs()
	if i := slices.Index(ids, id); i >= 0 {
		return i, nil
	}
	if len(ids) == 0 {
		return none, fmt.Errorf("step %d has no guards", d.step)
	}
	return none, d.unknown("guard of this step", id, ids)
}
