package debugger

import (
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
)

// An outline is the steps that are shown, in order. With each come those that it is nested in.
type outline []int

// A stepFilter decides which steps are shown.
type stepFilter struct {
	routine   bool
	condition condition // may be nil
}

func (f stepFilter) outlineOf(v *view) outline {
	switch {
	case f.condition != nil:
		return f.apply(v)
	case f.routine:
		return v.whole
	}
	return v.plain
}

func (f stepFilter) apply(v *view) outline {
	var shown outline
	routine := f.routine || f.condition.wantsRoutine()
	for i := range v.Trace.Steps {
		if (routine || !v.Step(i).Routine) && f.condition.holds(stepRef{v, i}) {
			shown = shown.with(v, i)
		}
	}
	return shown
}

// with adds a step at the end, after any of the steps around it that are still missing.
func (o outline) with(v *view, step int) outline {
	if parent := v.Step(step).Parent; parent != trace.NoStep && (len(o) == 0 || o[len(o)-1] < parent) {
		o = o.with(v, parent)
	}
	return append(o, step)
}

// after is the step that follows one, going into it only if it is open.
func (o outline) after(v *view, step int, isOpen func(int) bool) (int, bool) {
	from := v.Step(step).End
	if isOpen(step) {
		from = step + 1
	}
	if i, _ := slices.BinarySearch(o, from); i < len(o) {
		return o[i], true
	}
	return step, false
}

// before is the inverse of after.
func (o outline) before(v *view, step int, isOpen func(int) bool) (int, bool) {
	found := v.Step(step).Parent
	if i, _ := slices.BinarySearch(o, step); i > 0 {
		found = max(found, o[i-1])
	}
	if found == trace.NoStep {
		return step, false
	}
	for outer := v.Step(found).Parent; outer != trace.NoStep; outer = v.Step(outer).Parent {
		if !isOpen(outer) {
			found = outer
		}
	}
	return found, true
}

// walk lists at most n of the steps on one side of a step, the nearest first.
func (o outline) walk(v *view, step, direction, n int, isOpen func(int) bool) []int {
	next := o.after
	if direction == backwards {
		next = o.before
	}
	var steps []int
	for len(steps) < n {
		following, ok := next(v, step, isOpen)
		if !ok {
			break
		}
		step = following
		steps = append(steps, step)
	}
	return steps
}

func (o outline) firstLeaf(v *view) int {
	i := 0
	for i+1 < len(o) && v.Encloses(o[i], o[i+1]) {
		i++
	}
	return o[i]
}

// StepRow is a row of the list of steps.
type StepRow struct {
	explain.Row
	Index, Depth int
	Nested       int // the shown steps that are folded into the row
	Current      bool
	Unsound      bool // it, or a step that is folded into it
	Bookmarked   bool
}

// StepRows gives at most n rows of the list of steps, around the cursor.
func (d *Debugger) StepRows(n int) []StepRow {
	v, unsound := d.view, d.view.Unsound()
	above := d.outline.walk(v, d.step, backwards, n-1, d.isWithin)
	below := d.outline.walk(v, d.step, forwards, n-1, d.isWithin)
	above = head(above, max(0, (n-1)/2, n-1-len(below)))
	slices.Reverse(above)
	var rows []StepRow
	for _, i := range head(slices.Concat(above, []int{d.step}, below), max(n, 0)) {
		row := StepRow{Row: v.Row(i), Index: i, Depth: v.depth(i), Current: i == d.step, Bookmarked: d.bookmarks.at(v.id, i) != none}
		if v.IsOnePass() {
			row.Depth = max(0, row.Depth-1) // the one pass is a heading, and takes no room from the rest
		}
		if end := v.Step(i).End; !d.isWithin(i) {
			row.Nested = len(explain.Between(d.outline, i+1, end))
			row.Unsound = len(explain.Between(unsound, i, end)) > 0
		}
		rows = append(rows, row)
	}
	return rows
}

// Hidden says what the list of steps leaves out.
func (c *cursor) Hidden() string {
	switch hidden := len(c.view.Trace.Steps) - len(c.outline); {
	case c.filter.condition != nil:
		return "only " + c.filter.condition.String()
	case hidden > 0:
		return fmt.Sprint(hidden, " routine hidden")
	}
	return ""
}

func toggleRoutine(d *Debugger, _ call) error {
	d.filter.routine = !d.filter.routine
	d.outline = d.filter.outlineOf(d.view)
	return nil
}

func setFilter(d *Debugger, c call) error {
	condition, err := parseCondition(d, c.argument)
	if err != nil {
		return err
	}
	filter := stepFilter{routine: d.filter.routine, condition: condition}
	shown := filter.outlineOf(d.view)
	if len(shown) == 0 && condition != nil {
		return errors.New("no step of this function has " + condition.String())
	}
	d.filter, d.outline = filter, shown
	if _, stays := slices.BinarySearch(shown, d.step); !stays && condition != nil {
		d.jumpTo(shown.firstLeaf(d.view))
	}
	return nil
}
