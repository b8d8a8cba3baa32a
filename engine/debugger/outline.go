package debugger

import (
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/trace"
)

// An outline is the steps that are shown, in order. With each come those that it is nested in.
type outline []int

// A sieve decides which steps are shown.
type sieve struct {
	routine bool
	filter  condition
}

func (s sieve) outlineOf(v *view) outline {
	switch {
	case s.filter != nil:
		return s.apply(v)
	case s.routine:
		return v.whole
	}
	return v.plain
}

func (s sieve) apply(v *view) outline {
	var shown outline
	routine := s.routine || s.filter.wantsRoutine()
	at := spot{view: v}
	for at.index = range v.trace.Steps {
		if (routine || !at.step().Routine) && s.filter.holds(&at) {
			shown = shown.with(v, at.index)
		}
	}
	return shown
}

func (o outline) with(v *view, step int) outline {
	if parent := v.step(step).Parent; parent != trace.NoStep && (len(o) == 0 || o[len(o)-1] < parent) {
		o = o.with(v, parent)
	}
	return append(o, step)
}

// after is the step that follows one, going into it only if it is open.
func (o outline) after(v *view, step int, open func(int) bool) (int, bool) {
	from := v.step(step).End
	if open(step) {
		from = step + 1
	}
	if i, _ := slices.BinarySearch(o, from); i < len(o) {
		return o[i], true
	}
	return step, false
}

// before is the inverse of after.
func (o outline) before(v *view, step int, open func(int) bool) (int, bool) {
	found := v.step(step).Parent
	if i, _ := slices.BinarySearch(o, step); i > 0 {
		found = max(found, o[i-1])
	}
	if found == trace.NoStep {
		return step, false
	}
	for outer := v.step(found).Parent; outer != trace.NoStep; outer = v.step(outer).Parent {
		if !open(outer) {
			found = outer
		}
	}
	return found, true
}

// StepRow is a row of the list of steps.
type StepRow struct {
	Index, Depth int
	Sign         Sign
	Name         string // the rule, or what the pass or group is
	Subject      string
	Outcome      string
	Nested       int // the shown steps that are folded into the row
	Current      bool
	Unsound      bool // it, or a step that is folded into it
	Bookmarked   bool
	Quiet        bool // routine, or without a decision
}

// holdsCursor reports whether a step is unfolded in the list.
func (d *Debugger) holdsCursor(step int) bool { return d.view.encloses(step, d.step) }

// StepRows gives at most n rows of the list of steps, around the cursor.
func (d *Debugger) StepRows(n int) []StepRow {
	above, below := d.rowsFromCursor(d.outline.before, n-1), d.rowsFromCursor(d.outline.after, n-1)
	above = head(above, max(0, (n-1)/2, n-1-len(below)))
	slices.Reverse(above)
	var rows []StepRow
	for _, i := range head(slices.Concat(above, []int{d.step}, below), max(n, 0)) {
		step := d.view.step(i)
		row := StepRow{
			Index: i, Depth: d.view.depth(i), Sign: signOf(step), Name: step.ShortRule(), Subject: step.Subject,
			Current: i == d.step, Bookmarked: d.bookmarkAt(i) >= 0, Quiet: step.Routine || isChore(step),
		}
		if d.view.step(0).End == len(d.view.trace.Steps) {
			row.Depth = max(0, row.Depth-1) // the one pass is a heading, and takes no room from the rest
		}
		if row.Name == "" || d.view.label(i) == row.Name {
			row.Name, row.Subject = d.view.label(i), ""
		}
		switch {
		case d.view.isAccount(i):
			row.Name, row.Subject = step.Subject, "" // the rule is the same for all
		case hasOutcome(step):
			row.Outcome, _ = headline(step)
		case step.Kind == trace.Event && !isChange(step) && (step.At == trace.NoKey || step.RemarkOrigin().Line > 0):
			row.Outcome = gist(step)
		case step.Kind == trace.Event:
			row.Outcome = (&spot{d.view, i}).lineAt(step.At).Opcode
		}
		row.Name = d.view.local(row.Name)
		if !d.holdsCursor(i) {
			row.Nested, row.Unsound = len(between(d.outline, i+1, step.End)), len(between(d.view.unsound, i, step.End)) > 0
		}
		rows = append(rows, row)
	}
	return rows
}

type stride func(v *view, step int, open func(int) bool) (int, bool)

func (d *Debugger) rowsFromCursor(next stride, most int) []int {
	var rows []int
	for i, ok := next(d.view, d.step, d.holdsCursor); ok && len(rows) < most; i, ok = next(d.view, i, d.holdsCursor) {
		rows = append(rows, i)
	}
	return rows
}

// Hidden says what the list of steps leaves out.
func (d *Debugger) Hidden() string {
	switch hidden := len(d.view.trace.Steps) - len(d.outline); {
	case d.sieve.filter != nil:
		return "only " + d.sieve.filter.String()
	case hidden > 0:
		return fmt.Sprint(hidden, " routine hidden")
	}
	return ""
}

func (d *Debugger) toggleRoutine(call) error {
	d.sieve.routine = !d.sieve.routine
	d.outline = d.sieve.outlineOf(d.view)
	return nil
}

func (d *Debugger) setFilter(c call) (err error) {
	wanted := sieve{routine: d.sieve.routine}
	if c.argument != "" {
		if wanted.filter, err = d.parseCondition(c.argument); err != nil {
			return err
		}
	}
	shown := wanted.outlineOf(d.view)
	if len(shown) == 0 && wanted.filter != nil {
		return errors.New("no step of this function has " + wanted.filter.String())
	}
	d.sieve, d.outline = wanted, shown
	if _, stays := slices.BinarySearch(shown, d.step); !stays && wanted.filter != nil {
		d.jumpTo(shown.firstLeaf(d.view))
	}
	return nil
}

func (o outline) firstLeaf(v *view) int {
	i := 0
	for i+1 < len(o) && v.encloses(o[i], o[i+1]) {
		i++
	}
	return o[i]
}
