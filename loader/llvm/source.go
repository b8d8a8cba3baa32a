package llvm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/ll"
	"foldstep/loader/problem"
)

// A compiledFile is a file and the command that compiles it.
type compiledFile struct {
	request  Request
	command  *Command
	places   places
	settings target.Settings
	header   string
	pipeline []string // the back end's passes

	functions []source.Function
	real      map[string]*assembled // the user's own assembly; empty if LLVM does not get that far
	fails     bool                  // LLVM fails on the file

	indexOnce sync.Once
	index     *ll.Module

	built *source.Build // of the real compilation, once it has been asked for

	cache
}

func (s *compiledFile) isIRText() bool {
	return !s.request.Source && !s.request.MIR && !IsBitcode(s.request.Text)
}

// module is the index of a file of textual IR. It is nil for any other, and for one that only LLVM can read.
func (s *compiledFile) module() *ll.Module {
	s.indexOnce.Do(func() {
		if !s.isIRText() {
			return
		}
		if module, err := ll.Index(s.request.Path, string(s.request.Text)); err == nil {
			s.index = module
		}
	})
	return s.index
}

func (s *compiledFile) Functions() []source.Function { return s.functions }

func (s *compiledFile) Tools() []string { return []string{s.command.Tool()} }

func (s *compiledFile) SourceFile() (name string, lines []string) {
	switch {
	case s.request.madeFrom != nil:
		lines = linesOf(s.request.madeFrom)
	case !IsBitcode(s.request.Text):
		lines = linesOf(s.request.Text)
	}
	return s.request.Path, lines
}

// linesOf splits a file as clang counts its lines.
func linesOf(text []byte) []string {
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(strings.ToValidUTF8(string(text), "\uFFFD"))
	return strings.Split(strings.TrimSuffix(plain, "\n"), "\n")
}

func (s *compiledFile) FunctionsAt(place trace.Origin) (names []string) {
	same := func(origin trace.Origin) bool {
		return origin.Line == place.Line && filepath.Base(origin.File) == filepath.Base(place.File)
	}
	for _, f := range s.functions {
		own := s.real[f.Name]
		within := f.FirstLine <= place.Line && place.Line <= f.LastLine && same(trace.Origin{File: s.request.Path, Line: place.Line})
		if own == nil || within || s.Callers(f.Name, place) != nil ||
			slices.ContainsFunc(own.code.Lines, func(line *trace.Line) bool { return same(line.Origin) }) {
			names = append(names, f.Name)
		}
	}
	if names == nil && same(trace.Origin{File: s.request.Path, Line: place.Line}) && s.isSmall() {
		for _, f := range s.functions { // the line may have been inlined anywhere, and then removed
			names = append(names, f.Name)
		}
	}
	return names
}

func (s *compiledFile) Callers(function string, line trace.Origin) (callers []trace.Origin) {
	if own := s.real[function]; own != nil {
		line.File = filepath.Base(line.File)
		for inlined := range own.inlined {
			if inlined.line == line {
				callers = append(callers, inlined.caller)
			}
		}
	}
	slices.SortFunc(callers, func(a, b trace.Origin) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.File, b.File)) })
	return callers
}

func (s *compiledFile) Stages(ctx context.Context, function string, v source.Variant) ([]source.Stage, error) {
	run, err := s.Watch(ctx, function, v)
	if err != nil {
		return nil, err
	}
	return run.Stages, nil
}

func (s *compiledFile) Watch(ctx context.Context, function string, v source.Variant) (*source.Run, error) {
	if s.real[function] == nil && !slices.ContainsFunc(s.functions, func(f source.Function) bool { return f.Name == function }) {
		return nil, problem.New("%s has no function %s", s.request.Path, function)
	}
	c, observed, err := s.runOf(ctx, function, v)
	if err != nil {
		return nil, err
	}
	timeline, err := observed.timeline(ctx, function)
	if err != nil {
		return nil, err
	}
	b := builder{compiledFile: s, compilation: c, observed: observed, timeline: timeline, function: function, variant: v}
	run, err := b.build()
	if err != nil {
		return nil, err
	}
	return run, b.addInside(ctx, run)
}
