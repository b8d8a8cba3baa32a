package debugger

import (
	"slices"

	"foldstep/engine/trace"
)

// diff is the code at a step, with what the step did to it.
type diff struct {
	id      diffID
	form    trace.Form
	rows    []trace.Row
	changed []int // indexes of rows
	added   int
	found   map[trace.Key]int // what rowOf has looked up
}

// A diffID is shared by the steps that show the same code, as most neighbours do.
type diffID struct {
	view                    *view
	listing                 int // the step that carries it
	editsBefore, editsUntil int
}

func (d *Debugger) diff() *diff {
	v := d.view
	id := diffID{view: v, editsBefore: len(between(v.editing, 0, d.step)), editsUntil: len(between(v.editing, 0, d.current().End))}
	if id.listing, _ = v.sameListing(d.step); id.listing > d.step {
		id.editsUntil = id.editsBefore // it only shows what its first part starts from
	}
	if d.kept != nil && d.kept.id == id {
		return d.kept
	}
	f := &diff{id: id, form: v.timeline.Form(d.step), rows: v.timeline.Diff(d.step), found: map[trace.Key]int{trace.NoKey: none}}
	for i, row := range f.rows {
		if row.Change != trace.Kept {
			f.changed = append(f.changed, i)
		}
		if row.Change == trace.Added {
			f.added++
		}
	}
	d.kept = f
	return f
}

// rowOf finds a line, as it stands after the step if the step changed it.
func (f *diff) rowOf(key trace.Key) int {
	i, known := f.found[key]
	if known {
		return i
	}
	i = slices.IndexFunc(f.rows, func(row trace.Row) bool { return row.Key == key })
	if i >= 0 && f.rows[i].Change == trace.Removed {
		if k := slices.IndexFunc(f.changed, func(j int) bool { return f.rows[j].Key == key && j != i }); k >= 0 {
			i = f.changed[k]
		}
	}
	f.found[key] = i
	return i
}

// Gutter says what the margin to the left of a listing needs room for, at any step.
type Gutter struct {
	Loops, Slots  bool
	HighestNumber int
}

func (g *Gutter) fit(line *trace.Line) {
	if line != nil {
		g.Loops, g.Slots = g.Loops || line.Loop != 0, g.Slots || line.Slot != trace.NoSlot
		g.HighestNumber = max(g.HighestNumber, line.Number)
	}
}
