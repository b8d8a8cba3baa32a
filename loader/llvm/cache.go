package llvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/source"
)

// A cache saves runs of LLVM. Each compiles the whole file, since that is what
// the user's command does, so it pays to watch several functions in one.
type cache struct {
	mutex        mutex
	compilations []*compilation // the latest last
	plugin       string
	unprobed     string // why there is no probe, once that is known
}

func newCache() cache { return cache{mutex: newMutex()} }

// A compilation is one variant of the command, with its latest runs.
type compilation struct {
	variant  string
	command  *Command
	viewings []*viewing
	stops    map[string]*stoppedModule
}

const (
	keptCompilations = 3
	keptViewings     = 3
	// A run watches functions up to this many lines of assembly. The first is for a quick answer.
	firstBatch, laterBatches = 500, 8000
	mostInBatch              = 500 // functions, for the command line's sake
)

// viewingOf gives a run that watched the function with that index.
func (s *compiledFile) viewingOf(ctx context.Context, index int, v source.Variant) (*compilation, *viewing, error) {
	if err := s.mutex.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer s.mutex.unlock()
	c, err := s.compilationOf(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	if seen := c.watching(s.functions[index].Name); seen != nil {
		return c, seen, nil
	}
	seen, err := s.view(ctx, c, s.batch(c, index))
	if err != nil {
		return nil, nil, err
	}
	c.viewings = latest(append(c.viewings, seen), keptViewings)
	return c, seen, nil
}

func latest[T any](items []T, most int) []T { return slices.Delete(items, 0, max(0, len(items)-most)) }

func (s *compiledFile) compilationOf(ctx context.Context, v source.Variant) (*compilation, error) {
	key := source.Variant{SkipPasses: v.SkipPasses, SkipCombines: v.SkipCombines, Flags: v.Flags, Pragmas: v.Pragmas, Features: v.Features, DropFlags: v.DropFlags, Module: v.Module}.String()
	c := &compilation{variant: key, stops: map[string]*stoppedModule{}}
	if i := slices.IndexFunc(s.compilations, func(c *compilation) bool { return c.variant == key }); i >= 0 {
		c = s.compilations[i]
		s.compilations = slices.Delete(s.compilations, i, i+1)
	} else if varied, err := s.command.With(ctx, v); err != nil {
		return nil, err
	} else {
		c.command = varied
	}
	s.compilations = latest(append(s.compilations, c), keptCompilations)
	return c, nil
}

func (c *compilation) watching(function string) *viewing {
	for _, seen := range c.viewings {
		if seen.timelines[function] != nil {
			return seen
		}
	}
	return nil
}

// batch is a function and some that are likely to be asked for next. Requests
// made at the same time come in any order, so it starts a little before.
func (s *compiledFile) batch(c *compilation, index int) []string {
	const overtaken = 8
	budget := laterBatches
	if len(c.viewings) == 0 {
		budget = firstBatch
	}
	size := func(name string) int {
		if f := s.real[name]; f != nil {
			return len(f.code.Lines)
		}
		return firstBatch / 10
	}
	names := []string{s.functions[index].Name}
	budget -= size(names[0])
	for i := max(0, index-overtaken); i < len(s.functions) && len(names) < mostInBatch; i++ {
		if name := s.functions[i].Name; i != index && c.watching(name) == nil {
			if budget -= size(name); budget < 0 {
				break
			}
			names = append(names, name)
		}
	}
	return names
}

// fitsOneRun reports whether the whole file is cheap to watch.
func (s *compiledFile) fitsOneRun() bool {
	lines := 0
	for _, f := range s.real {
		lines += len(f.code.Lines)
	}
	return lines <= laterBatches
}

// view watches with the probe, and without it from the first time that it cannot be had or fails its check.
func (s *compiledFile) view(ctx context.Context, c *compilation, functions []string) (*viewing, error) {
	var err error
	if s.plugin == "" && s.unprobed == "" {
		s.plugin, err = c.command.toolchain.probeFor(ctx, c.command.tool, s.request.Progress)
		if why, ok := errors.AsType[unavailable](err); ok {
			s.unprobed = string(why)
		} else if err != nil {
			s.plugin = ""
			return nil, err
		}
	}
	s.request.Progress(fmt.Sprintf("Watching LLVM compile %s…", cmp.Or(source.Demangle(functions[0]), functions[0])))
	defer s.request.Progress("")
	var probed *viewing
	if s.unprobed == "" {
		if probed, err = s.watch(ctx, c.command, functions, s.plugin); err != nil || !s.suspect(c, probed) {
			return probed, err
		}
	}
	plain, err := s.watch(ctx, c.command, functions, "")
	if err != nil {
		return nil, err
	}
	if probed != nil {
		if s.unprobed = s.interference(probed, plain); s.unprobed == "" {
			return probed, nil
		}
	}
	plain.unprobed = s.unprobed
	return plain, nil
}

// suspect reports whether a run with the probe has to be held against one without.
func (s *compiledFile) suspect(c *compilation, probed *viewing) bool {
	if probed.failure != nil {
		return !probed.timedOut && (s.real != nil || !probed.began())
	}
	return c.variant == "" && firstDifferent(probed.assembly, s.real) != ""
}

// interference says how the probe altered a compilation, if it did.
func (s *compiledFile) interference(probed, plain *viewing) string {
	if probed.failure != nil && (plain.failure == nil || plain.began() && !probed.began()) {
		return fmt.Sprintf("LLVM fails with it (%s); delete %s to have it built again", strings.TrimSuffix(probed.failure[0], "."), s.plugin)
	}
	if name := firstDifferent(probed.assembly, plain.assembly); name != "" {
		return "the assembly of " + name + " is not the same with it"
	}
	return ""
}

func firstDifferent(some, others map[string]*assembled) string {
	for _, name := range slices.Sorted(maps.Keys(some)) {
		if other := others[name]; other != nil && !sameText(other.code, some[name].code) {
			return name
		}
	}
	return ""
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
		result, err := c.command.run(ctx, Job{Places: LineTables, Switches: []string{strings.Replace(stop, "="+sharedSelector, "="+sharedSelectorArgument, 1)}})
		if err != nil {
			return nil, err
		}
		c.stops[stop] = indexModule(result.Text)
	}
	return c.stops[stop], nil
}
