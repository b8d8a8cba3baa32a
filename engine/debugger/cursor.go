package debugger

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// none is the guard or reason of a cursor that has not gone that far in.
const none = -1

// position is where the cursor stands: on a step, on one of its guards, or on
// one of that guard's reasons.
type position struct {
	step, guard, reason int
	// level is how deep next goes by itself, which makes rev next its exact inverse.
	level int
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
}

// Here is the cursor's place. There is none while the list of functions is shown.
func (d *Debugger) Here() (Here, bool) {
	if d.view == nil {
		return Here{}, false
	}
	here := Here{
		Function: d.displayName(d.view.id.function), Trace: d.view.trace, Index: d.step, Step: d.current(),
		Fork: d.view.fork(),
	}
	if alarm, _ := d.view.soundness(d.step); alarm == nil && len(d.view.unsound) > 0 {
		here.UnsoundElsewhere = d.view.unsound[0]
	}
	return here, true
}

func (d *Debugger) current() *trace.Step { return d.view.step(d.step) }

func (d *Debugger) moveTo(p position) {
	d.position, d.page, d.reading = p, nil, reading{pan: d.reading.pan}
	if d.focus == Overview || d.focus == Functions || !d.has(d.focus) {
		d.focus, d.zoomed, d.lanes.AllRegisters = Steps, false, false
	}
}

func (d *Debugger) jumpTo(step int) {
	d.moveTo(position{step: step, guard: none, reason: none, level: d.view.depth(step)})
}

func (d *Debugger) next(c call) error {
	times, err := c.number(1)
	if err != nil {
		return err
	}
	open := func(step int) bool { return d.view.depth(step) < d.level }
	if d.advance(c.direction, times, open) == 0 {
		return d.atTheEnd(c.direction)
	}
	return nil
}

// advance moves along the guards, reasons or steps, and says how far it got.
func (d *Debugger) advance(direction, times int, open func(int) bool) (moved int) {
	p := d.position
	switch {
	case p.reason != none:
		p.reason = clamp(p.reason+direction*times, len(d.reasons()))
		moved = distance(p.reason, d.reason)
	case p.guard != none:
		p.guard = clamp(p.guard+direction*times, len(d.checks()))
		moved = distance(p.guard, d.guard)
	default:
		next := stride(d.outline.after)
		if direction == backwards {
			next = d.outline.before
		}
		for step, ok := next(d.view, p.step, open); ok && moved < times; step, ok = next(d.view, step, open) {
			p.step, moved = step, moved+1
		}
	}
	if moved > 0 {
		d.moveTo(p)
	}
	return moved
}

// clamp brings an index within a list of the given length.
func clamp(i, length int) int { return max(0, min(i, length-1)) }

func (d *Debugger) atTheEnd(direction int) error {
	end := map[int]string{forwards: "last", backwards: "first"}[direction]
	switch {
	case d.reason != none:
		return fmt.Errorf("this is the %s reason; o goes back to the guard", end)
	case d.guard != none:
		return fmt.Errorf("this is the %s guard; o goes back to the step", end)
	case direction == forwards && len(between(d.outline, d.step+1, d.current().End)) > 0:
		return errors.New("this is the last step; s goes into it")
	}
	return fmt.Errorf("this is the %s step", end)
}

// hasInside reports whether there is anything to step into.
func (d *Debugger) hasInside() bool {
	if d.guard != none {
		return d.reason == none && len(d.reasons()) > 0
	}
	return len(between(d.outline, d.step+1, d.current().End))+len(d.checks()) > 0
}

func (d *Debugger) stepIn(call) error {
	p, step := d.position, d.current()
	nested := between(d.outline, d.step+1, step.End)
	switch {
	case p.guard != none && p.reason == none && len(d.reasons()) > 0:
		p.reason = 0
	case p.guard != none:
		return errors.New("there is nothing further in; o goes back out")
	case len(nested) > 0:
		p.step, p.level = nested[0], d.view.depth(nested[0])
	case step.End > d.step+1:
		return errors.New("every step in here is hidden; . shows the routine ones")
	case len(d.checks()) == 0:
		return errors.New("this step has no guards, and no steps within it")
	default:
		p.guard = max(0, d.decidingGuard())
	}
	d.moveTo(p)
	return nil
}

func (d *Debugger) stepOut(call) error {
	p := d.position
	switch parent := d.current().Parent; {
	case p.reason != none:
		p.reason = none
	case p.guard != none:
		p.guard = none
	case parent != trace.NoStep:
		p.step, p.level = parent, d.view.depth(parent)
	default:
		return d.run("functions")
	}
	d.moveTo(p)
	return nil
}

func (d *Debugger) goTo(c call) error {
	number, name, _ := strings.Cut(c.argument, " ")
	step, err := strconv.Atoi(number)
	if err != nil {
		return c.usage()
	}
	arrive := func(v *view) error {
		if step < 0 || step >= len(v.trace.Steps) {
			return fmt.Errorf("the steps go from 0 to %d", len(v.trace.Steps)-1)
		}
		d.show(v, step)
		return nil
	}
	if name == "" && d.view != nil {
		return arrive(d.view)
	}
	function, err := d.findFunction(name)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, arrive)
}
