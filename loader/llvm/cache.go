package llvm

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"foldstep/engine/source"
)

// A cache saves runs of LLVM. Each compiles the whole file, since that is what
// the user's command does, so it pays to watch many functions in one.
type cache struct {
	mutex        mutex
	compilations []*compilation // the latest last
	plugin       string         // the probe, once it is built
	unprobed     string         // why there is no probe, once that is known
	emitted      map[Product]*emitted
	expected     atomic.Pointer[[]source.Function]
}

func newCache(c *Command) cache {
	return cache{
		mutex: newMutex(), compilations: []*compilation{newCompilation("", c)},
		emitted: map[Product]*emitted{InputIR: {mutex: newMutex()}, OptimisedIR: {mutex: newMutex()}},
	}
}

// A compilation is one variant of the command, with its latest runs.
type compilation struct {
	variant string // empty for the user's own
	command *Command
	runs    []*observedRun
	stops   map[string]*stoppedModule // by the -stop switch
	// placed is its assembly under line tables, where the watched runs do without them.
	placed    map[string]*assembled
	withLines *lineTableRun // nil until it is needed
}

func newCompilation(variant string, c *Command) *compilation {
	return &compilation{variant: variant, command: c, stops: map[string]*stoppedModule{}}
}

const (
	keptCompilations = 3
	keptRuns         = 3
)

// One run watches functions of up to this many lines of assembly.
const (
	quickBatch  = 500     // for a first answer
	dumpedBatch = 8000    // without the probe, when all that a run shows is kept in memory
	probedBatch = 100_000 // with it, when that stays on disk
)

// Expect says which functions are about to be asked for, so that they can be watched in one run, and no others with them.
func (s *compiledFile) Expect(functions []source.Function) { s.expected.Store(&functions) }

// runOf gives a run that watched the function.
func (s *compiledFile) runOf(ctx context.Context, function string, v source.Variant) (*compilation, *observedRun, error) {
	if err := s.mutex.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer s.mutex.unlock()
	c, err := s.compilationOf(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	if run := c.watching(function); run != nil {
		return c, run, nil
	}
	if err := s.prepareProbe(ctx, c.command); err != nil {
		return nil, nil, err
	}
	run, err := s.watchChecked(ctx, c, s.batch(c, function))
	if err != nil {
		return nil, nil, err
	}
	s.keep(c, run)
	return c, run, nil
}

func (s *compiledFile) keep(c *compilation, run *observedRun) {
	placed := c.placed
	if c.variant == "" {
		placed = s.real
	}
	if !c.command.LineTablesAreNeutral() {
		run.assembly = withPlaces(run.assembly, placed)
	}
	c.runs = latest(append(c.runs, run), keptRuns)
}

func latest[T any](items []T, most int) []T { return slices.Delete(items, 0, max(0, len(items)-most)) }

func (s *compiledFile) compilationOf(ctx context.Context, v source.Variant) (*compilation, error) {
	key := v.OfCompiler().String()
	if i := slices.IndexFunc(s.compilations, func(c *compilation) bool { return c.variant == key }); i >= 0 {
		c := s.compilations[i]
		s.compilations = append(slices.Delete(s.compilations, i, i+1), c)
		return c, nil
	}
	command, err := s.command.With(ctx, v)
	if err != nil {
		return nil, err
	}
	c := newCompilation(key, command)
	if key != "" && !command.LineTablesAreNeutral() {
		c.withLines, err = command.compileWithLines(ctx, true)
		if err != nil {
			return nil, err
		}
		c.placed = byName(readAssembly(c.withLines.Text, s.places))
	}
	s.compilations = latest(append(s.compilations, c), keptCompilations)
	return c, nil
}

func (c *compilation) watching(function string) *observedRun {
	for _, run := range c.runs {
		if run.watched(function) {
			return run
		}
	}
	return nil
}

// batch is a function, and those that are likely to be asked for next.
func (s *compiledFile) batch(c *compilation, function string) []string {
	// Requests that are made at the same time come in any order, so a batch starts a little before.
	const overtaken = 8
	// All the names have to fit on a command line.
	const mostBytes = 100_000

	candidates, budget := s.functions, dumpedBatch
	if s.unprobed == "" {
		budget = probedBatch
	}
	expected := s.expected.Load()
	if expected != nil {
		candidates = *expected
	}
	if len(c.runs) == 0 && (expected == nil || c.variant != "") {
		budget = quickBatch
	}
	index := slices.IndexFunc(candidates, func(f source.Function) bool { return f.Name == function })
	if index < 0 {
		return []string{function}
	}
	names, bytes := []string{function}, len(function)
	budget -= s.size(function)
	for _, f := range candidates[max(0, index-overtaken):] {
		if f.Name == function || c.watching(f.Name) != nil {
			continue
		}
		budget -= s.size(f.Name)
		bytes += len(f.Name) + 1
		if budget < 0 || bytes > mostBytes {
			break
		}
		names = append(names, f.Name)
	}
	return names
}

// size is a function's lines of assembly, or a guess if LLVM made none.
func (s *compiledFile) size(function string) int {
	const typical = 50
	if f := s.real[function]; f != nil {
		return len(f.code.Lines)
	}
	return typical
}

// isSmall reports whether the whole file is cheap to watch.
func (s *compiledFile) isSmall() bool {
	lines := 0
	for _, f := range s.functions {
		lines += s.size(f.Name)
	}
	return lines <= dumpedBatch
}

// stopped gives the module as the command prints it under a -stop switch.
func (s *compiledFile) stopped(ctx context.Context, c *compilation, stop string) (*stoppedModule, error) {
	if err := s.mutex.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mutex.unlock()
	if c.stops[stop] == nil {
		s.request.Progress("Running LLVM with " + stop + "…")
		defer s.request.Progress("")
		command := c.command.stoppingAt(strings.Replace(stop, "="+sharedSelector, "="+sharedSelectorArgument, 1))
		result, err := command.run(ctx, Job{Places: command.neutralPlaces()})
		if err != nil {
			return nil, err
		}
		c.stops[stop] = indexModule(result.Text)
	}
	return c.stops[stop], nil
}
