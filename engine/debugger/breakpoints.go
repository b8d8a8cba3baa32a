package debugger

import (
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

func setBreakpoint(d *Debugger, c call) error {
	text := c.argument
	switch {
	case text != "":
	case d.view == nil:
		return c.usage()
	case d.guard != none:
		text = "guard " + d.guardIDs()[d.guard]
	case d.current().Rule != "":
		text = "rule " + d.current().Rule
	case llvmFunction(d.current()) != "":
		text = "llvm " + llvmFunction(d.current())
	default:
		text = "pass " + d.current().Pass
	}
	breakpoint, err := parseCondition(d, text)
	if err != nil {
		return err
	}
	d.work.move = "break " + breakpoint.String()
	addBreakpoint(d, breakpoint)
	return nil
}

func addBreakpoint(d *Debugger, breakpoint condition) {
	i := slices.IndexFunc(d.breakpoints, func(other condition) bool { return slices.Equal(other, breakpoint) })
	if i < 0 {
		i = len(d.breakpoints)
		d.breakpoints = append(d.breakpoints, breakpoint)
	}
	d.Inform("Breakpoint %d: %s. c continues to it, C goes back to it.", i+1, breakpoint)
}

func watchValue(d *Debugger, c call) error {
	value := c.argument
	if line := d.cursorLine(); value == "" && line != nil && len(line.Defines) > 0 {
		value = line.Defines[0]
	}
	if value == "" {
		return c.usage()
	}
	addBreakpoint(d, condition{newTerm(byChange, value)})
	return nil
}

// watched shows the definition of each watched value, as the step leaves it.
func (c *cursor) watched(breakpoints []condition) (entries []explain.Entry) {
	for _, breakpoint := range breakpoints {
		if len(breakpoint) != 1 || breakpoint[0].attribute != byChange {
			continue
		}
		entries = append(entries, explain.Entry{}, explain.Entry{Kind: explain.Heading, Text: "Watching " + breakpoint[0].pattern})
		rows := c.diff().rows
		if i := c.nearestRow(func(row trace.Row) bool { return row.Change != trace.Removed && breakpoint[0].defines(row.Line) }); i != none {
			entries = append(entries, explain.CodeLine(rows[i], c.diff().form))
		} else {
			entries = append(entries, explain.Entry{Kind: explain.Quiet, Text: "No line defines it here.", Depth: 1})
		}
	}
	return entries
}

func clearBreakpoint(d *Debugger, c call) error {
	if c.argument == "" {
		d.Inform("Cleared %s.", words.Count(len(d.breakpoints), "breakpoint"))
		d.breakpoints, d.page = nil, nil
		return nil
	}
	n, err := c.number(0)
	if err != nil {
		return err
	}
	if n > len(d.breakpoints) {
		return fmt.Errorf("there is no breakpoint %d", n)
	}
	d.Inform("Cleared the breakpoint on %s.", d.breakpoints[n-1])
	d.breakpoints = slices.Delete(d.breakpoints, n-1, n)
	d.page = nil
	return nil
}

func listBreakpoints(d *Debugger, _ call) error {
	var entries []explain.Entry
	for i, breakpoint := range d.breakpoints {
		entries = append(entries, explain.Entry{Kind: explain.Heading, Text: fmt.Sprintf("%d  %s", i+1, breakpoint), Command: fmt.Sprint("clear ", i+1)})
	}
	if entries == nil {
		return errNoBreakpoints
	}
	d.openPage(explain.Page{Title: "Breakpoints", Footer: "enter clears one", Entries: entries})
	return nil
}

var errNoBreakpoints = errors.New("there are no breakpoints; b sets one")

// stops reports whether a breakpoint stops at a step. One on a whole pass or
// function stops only where that begins.
func (c condition) stops(s stepRef, showsRoutine bool) bool {
	if !c.holds(s) {
		return false
	}
	switch {
	case slices.ContainsFunc(c, term.picksSteps):
		return showsRoutine || !s.step().Routine || c.wantsRoutine()
	case slices.ContainsFunc(c, func(t term) bool { return t.attribute == byPass }):
		return s.step().Kind == trace.Pass
	}
	return s.index == 0
}

// mayStopAtRoutine allows for a pass that changes nothing, which is routine itself.
func (c condition) mayStopAtRoutine() bool {
	return c.wantsRoutine() || !slices.ContainsFunc(c, term.picksSteps)
}

// picksSteps holds unless the term stands for a whole pass or function.
func (t term) picksSteps() bool { return t.attribute != byPass && t.attribute != byFunction }

func continueToBreakpoint(d *Debugger, c call) error {
	if len(d.breakpoints) == 0 {
		return errNoBreakpoints
	}
	breakpoints, showsRoutine, hit := slices.Clone(d.breakpoints), d.filter.routine, none
	return d.seek(search{
		what: "breakpoint", direction: c.direction,
		routine: showsRoutine || slices.ContainsFunc(breakpoints, condition.mayStopAtRoutine),
		wanted: func(s stepRef) bool {
			hit = slices.IndexFunc(breakpoints, func(b condition) bool { return b.stops(s, showsRoutine) })
			return hit >= 0
		},
		found: func() {
			d.Inform("%s", words.Join(" ", fmt.Sprintf("Breakpoint %d: %s.", hit+1, breakpoints[hit]), d.message.Text))
		},
	})
}
