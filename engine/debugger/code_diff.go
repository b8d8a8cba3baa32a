package debugger

import (
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
)

// codeDiff is the code at a step, with what the step did to it.
type codeDiff struct {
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

func (c *cursor) diff() *codeDiff {
	v := c.view
	id := diffID{view: v, editsBefore: len(explain.Between(v.editing, 0, c.step)), editsUntil: len(explain.Between(v.editing, 0, c.current().End))}
	id.listing, _ = v.sameListing(c.step)
	if id.listing > c.step {
		id.editsUntil = id.editsBefore // it only shows what its first part starts from
	}
	if c.lastDiff != nil && c.lastDiff.id == id {
		return c.lastDiff
	}
	diff := &codeDiff{id: id, form: v.Timeline.Form(c.step), rows: v.Timeline.Diff(c.step), found: map[trace.Key]int{trace.NoKey: none}}
	for i, row := range diff.rows {
		if row.Change != trace.Kept {
			diff.changed = append(diff.changed, i)
		}
		if row.Change == trace.Added {
			diff.added++
		}
	}
	c.lastDiff = diff
	return diff
}

// rowOf finds a line, as it stands after the step if the step changed it.
func (diff *codeDiff) rowOf(key trace.Key) int {
	i, known := diff.found[key]
	if known {
		return i
	}
	i = slices.IndexFunc(diff.rows, func(row trace.Row) bool { return row.Key == key })
	if i >= 0 && diff.rows[i].Change == trace.Removed {
		if k := slices.IndexFunc(diff.changed, func(j int) bool { return diff.rows[j].Key == key && j != i }); k >= 0 {
			i = diff.changed[k]
		}
	}
	diff.found[key] = i
	return i
}

// Gutter says what the margin to the left of a listing needs room for, at any step.
type Gutter struct {
	Loops, Slots  bool
	HighestNumber int
	HighestOrigin int // the highest source line
}

func (g *Gutter) fit(line *trace.Line) {
	if line != nil {
		g.Loops = g.Loops || line.Loop != 0
		g.Slots = g.Slots || line.Slot != trace.NoSlot
		g.HighestNumber = max(g.HighestNumber, line.Number)
		g.HighestOrigin = max(g.HighestOrigin, line.Origin.Line)
	}
}
