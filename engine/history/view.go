package history

import (
	"slices"
	"sync"

	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/trace"
)

// A stepView is one step's change to the code. What costs a walk through the function is worked out once, when it is asked for.
type stepView struct {
	*function
	index int
	form  trace.Form
	rows  []trace.Row // those that it adds or removes

	before, after         func() trace.Listing
	flowBefore, flowAfter func() *dump.Flow
	dataflow              func() *dump.Dataflow // after it
	folds                 func() []fold.Fold
	spills                func() []*spill
	inserted              map[trace.Key]bool // new lines, and moved ones
	removed, added        map[trace.Key]*trace.Line
}

func (f *function) view(index int) *stepView {
	v := &stepView{
		function: f, index: index, form: f.Form(index),
		inserted: map[trace.Key]bool{}, removed: map[trace.Key]*trace.Line{}, added: map[trace.Key]*trace.Line{},
	}
	v.rows = keep(f.Excerpt(index), func(row trace.Row) bool { return row.Change != trace.Kept && row.Opcode != "" })
	for _, row := range v.rows {
		if row.Change == trace.Added {
			v.added[row.Key] = row.Line
		} else {
			v.removed[row.Key] = row.Line
		}
	}
	for _, edit := range v.step().Explain().Edits {
		v.inserted[edit.Key] = v.inserted[edit.Key] || edit.Op == trace.Insert
	}
	v.before = sync.OnceValue(func() trace.Listing { return f.Before(index) })
	v.after = sync.OnceValue(func() trace.Listing { return f.After(index) })
	v.flowBefore = sync.OnceValue(func() *dump.Flow { return dump.NewFlow(v.before()) })
	v.flowAfter = sync.OnceValue(func() *dump.Flow { return dump.NewFlow(v.after()) })
	v.dataflow = sync.OnceValue(func() *dump.Dataflow { return dump.NewDataflow(v.flowAfter(), f.reader) })
	v.folds = sync.OnceValue(func() []fold.Fold { return f.finder.At(index) })
	v.spills = sync.OnceValue(v.findSpills)
	return v
}

func (v *stepView) step() *trace.Step { return &v.trace.Steps[v.index] }

func (v *stepView) read(line *trace.Line) *dump.Instruction { return v.reader.Read(v.form, line) }

// movesAny reports whether some instruction changes its place.
func (v *stepView) movesAny() bool {
	return v.form != trace.DAG && slices.ContainsFunc(v.rows, func(row trace.Row) bool { return v.inserted[row.Key] && v.removed[row.Key] != nil })
}

// showsFolds holds for the steps that read best as expressions. Selection does not: its operands are mostly those of addresses.
func (v *stepView) showsFolds() bool {
	if v.form == trace.DAG {
		return !fold.IsSelection(v.step())
	}
	return fold.IsFolding(v.step().Pass)
}
