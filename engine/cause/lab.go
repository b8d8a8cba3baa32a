package cause

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"foldstep/engine"
	"foldstep/engine/compare"
	"foldstep/engine/ir"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// A lab compiles one function with changes, and remembers what came of each set of them.
type lab struct {
	*subject
	goal       Goal
	lines      []trace.Origin // of the source, that the question is about
	statements []trace.Origin // of the loops that the goal is about
	progress   func(done int)

	real   *outcome
	starts map[source.Entry]*start
	notes  []string

	trials map[string]*trial // by the id of their changes
	done   atomic.Int64      // how many have been compiled
}

// A start is what the experiments at one entry begin from.
type start struct {
	variant source.Variant
	real    *outcome      // without any change
	cut     *source.Cut   // nil if they compile the whole file
	body    *body         // nil if the function cannot be edited
	took    time.Duration // to compile the cut
}

// prepare cuts the function out of its file at each entry, where that leaves its code as it is.
func (l *lab) prepare(ctx context.Context) error {
	file := &start{variant: l.base, real: l.real}
	l.starts = map[source.Entry]*start{wholeFile: file, source.Optimiser: file, source.BackEnd: file}
	if len(l.base.SkipCombines) > 0 { // their numbers count the combines of the whole file
		return nil
	}
	optimiser, err := l.cutAt(ctx, source.Optimiser)
	if err != nil {
		return err
	}
	if optimiser != nil && l.sameCode(optimiser.real.code, l.real.code) {
		l.starts[source.Optimiser], l.starts[source.BackEnd] = optimiser, optimiser
	}
	if l.goal.Pattern == Vectorised { // by the back end the vectoriser has decided
		return nil
	}
	backEnd, err := l.cutAt(ctx, source.BackEnd)
	if backEnd == nil || backEnd.real.progress != l.real.progress {
		return err
	}
	// It is taken even if its code differs a little, as it does where globals are merged. Without it no edit could be tried at all.
	l.starts[source.BackEnd] = backEnd
	if !l.sameCode(backEnd.real.code, l.real.code) {
		l.notes = append(l.notes, "Cut out of its file, the function compiles to slightly different code. Some experiments start from that.")
	}
	if optimiser != nil && l.sameCode(optimiser.real.code, backEnd.real.code) {
		l.starts[source.Optimiser] = optimiser
	}
	return nil
}

// cutAt is nil if the function cannot stand alone at that entry.
func (l *lab) cutAt(ctx context.Context, entry source.Entry, callees ...string) (*start, error) {
	if entry == source.Optimiser && l.base.Module != nil && l.base.Module.Entry == source.BackEnd {
		return nil, nil
	}
	cut, err := l.cut(ctx, entry, callees)
	if cut == nil {
		return nil, err
	}
	s := &start{cut: cut, variant: withModule(l.base, &cut.Module)}
	began := time.Now()
	s.real, err = l.observeWithCode(ctx, s.variant)
	s.took = time.Since(began)
	if err != nil {
		return nil, ctx.Err()
	}
	if f, err := cut.Parse(); err == nil {
		file, _ := l.source.SourceFile()
		s.body = newBody(f, entry, l.command.Clang, file, l.lines)
	}
	return s, nil
}

// withModule is a variant that compiles a module. That has the variant's pragmas in it already.
func withModule(v source.Variant, module *source.Module) source.Variant {
	v.Module, v.Pragmas = module, nil
	return v
}

func (l *lab) sameCode(a, b *trace.Listing) bool {
	return compare.Code(a, b, l.function, l.function) == nil
}

// variantOf is the compilation with a set of changes.
func (l *lab) variantOf(ctx context.Context, changes set) (source.Variant, error) {
	s := l.starts[changes.entry()]
	v := s.variant
	for _, c := range changes {
		v = v.Plus(c.variant)
	}
	if slices.ContainsFunc(changes, func(c *change) bool { return c.edit != nil }) {
		module, err := s.edited(changes)
		return withModule(v, module), err
	}
	// The front end takes a small part of a large file's time, so it alone is run on all of it.
	const manyFunctions = 12
	if changes.entry() == wholeFile && l.starts[source.Optimiser].cut != nil && len(l.source.Functions()) > manyFunctions {
		cut, err := l.source.Cut(ctx, l.function, v, source.Optimiser, l.unwantedCallees()...)
		if cut == nil {
			return v, err
		}
		return withModule(v, &cut.Module), nil
	}
	return v, nil
}

// editOrder has the edits that take instructions out come last, since the others find theirs by key. A store that
// loses its value moves above the loads of its block, so that comes after blocks are joined.
var editOrder = []Obstacle{Flag, Alignment, Constant, Alias, OtherBlock, OtherUse, Volatile, Freeze, Type}

func (s *start) edited(changes set) (_ *source.Module, err error) {
	defer engine.Contain(s.body.Name, &err)
	f, err := s.cut.Parse()
	if err != nil {
		return nil, err
	}
	at := instructions{}
	for in := range f.Instrs() {
		at[in.Key] = in
	}
	edits := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.edit == nil })
	slices.SortStableFunc(edits, func(a, b *change) int {
		return slices.Index(editOrder, a.Obstacle) - slices.Index(editOrder, b.Obstacle)
	})
	var conditions []string
	for _, c := range edits {
		c.edit(at)
	}
	for _, c := range edits.merged() {
		conditions = append(conditions, c.If)
	}
	return &source.Module{Entry: s.cut.Entry, Text: spliced(s.cut, f), Title: "as if " + words.List(conditions)}, nil
}

func spliced(cut *source.Cut, f *ir.Function) string {
	return strings.Replace(cut.Text, strings.TrimSpace(cut.Definition), f.Print(), 1)
}
