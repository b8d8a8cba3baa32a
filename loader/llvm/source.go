package llvm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/ll"
	"foldstep/loader/problem"
)

// Request is a compilation to watch.
type Request struct {
	Path   string
	Text   []byte // what is compiled, whatever the file holds
	Source bool   // it is C or C++, not IR or bitcode
	MIR    bool   // it is MIR, which only llc reads
	// Dir is the folder that the user's flags are relative to, if that is not the current one. Path is not.
	Dir string
	// Settings come from foldstep's flags and the RUN line.
	Settings target.Settings
	// ClangFlags are the allowed flags of a clang RUN line, as clang spells them.
	ClangFlags []string
	// UserFlags were typed after "--".
	UserFlags []string
	// Progress is told what is being waited for, and "" when the wait is over.
	// It may be nil, and is called from any goroutine.
	Progress func(string)
	// TimeLimit bounds each run of a tool. Zero means DefaultTimeLimit.
	TimeLimit time.Duration
	// Note is told what the user should know about the compilation, while it is being opened. It may be nil.
	Note func(string)
}

func (r Request) withDefaults() Request {
	if r.Progress == nil {
		r.Progress = func(string) {}
	}
	if r.Note == nil {
		r.Note = func(string) {}
	}
	r.TimeLimit = cmp.Or(r.TimeLimit, DefaultTimeLimit)
	return r
}

// DefaultTimeLimit is how long one run of a tool may take.
const DefaultTimeLimit = 5 * time.Minute

// A compiledFile is a file and the command that compiles it.
type compiledFile struct {
	request  Request
	command  *Command
	places   places
	settings target.Settings
	header   string
	pipeline []string // the back end's passes

	functions []source.Function
	real      map[string]*assembled // empty if LLVM fails on the file

	cache
}

// Open compiles a file once, to list its functions. The result is an
// source.Compiled, unless the file is for one pass of opt.
func (t *Toolchain) Open(ctx context.Context, r Request) (source.Source, error) {
	r = r.withDefaults()
	switch {
	case r.Source:
	case r.Settings.Tool == "opt" && r.Settings.Pass != "" && !IsBitcode(r.Text):
		return t.OpenPass(&source.Document{Name: r.Path, Form: trace.IR, Text: string(r.Text), Settings: r.Settings}, r)
	case r.Settings.Tool == "opt":
		r.Settings.Tool, r.Settings.Flags = "llc", nil
	}
	c, err := t.Command(ctx, r)
	if err != nil {
		return nil, err
	}
	r.Progress("Compiling " + r.Path + "…")
	defer r.Progress("")
	s := &compiledFile{request: r, command: c, places: newPlaces(r.Path), cache: newCache()}
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	s.describeTarget(ctx)
	switch {
	case len(s.functions) == 0:
		r.Note("LLVM makes code for no function of it; one that is static, inline or a template needs a caller")
	case r.Source && s.settings.OptLevel == "":
		r.Note("without an -O flag clang does not optimise; give your build's flags after --")
	}
	return s, nil
}

// IsBitcode goes by the first bytes.
func IsBitcode(text []byte) bool {
	return bytes.HasPrefix(text, []byte("BC\xc0\xde")) || bytes.HasPrefix(text, []byte("\xde\xc0\x17\x0b"))
}

func (s *compiledFile) isIRText() bool { return !s.request.Source && !IsBitcode(s.request.Text) }

// survey runs the user's command, for its functions, its assembly and its list of passes.
func (s *compiledFile) survey(ctx context.Context) error {
	result, err := s.compile(ctx)
	if err == nil && result.failure != nil && !result.gaveUp() && s.command.ownLines {
		s.command.ownLines = false // the fault may be in the line table
		result, err = s.compile(ctx)
	}
	if err != nil {
		return err
	}
	if result.failure != nil {
		return s.surveyBroken(ctx, result)
	}
	functions := readAssembly(result.Text, s.places)
	s.real = byName(functions)
	for _, f := range functions {
		f.Demangled = source.Demangle(f.Name)
		s.functions = append(s.functions, f.Function)
	}
	return nil
}

func (s *compiledFile) compile(ctx context.Context) (*outcome, error) {
	return s.command.run(ctx, Job{Places: LineTables, Switches: []string{"-debug-pass=Arguments"}, Log: func(line []byte) {
		if passes, found := bytes.CutPrefix(line, []byte("Pass Arguments:")); found {
			s.pipeline = append(s.pipeline, strings.Fields(strings.ReplaceAll(string(passes), " -", " "))...)
		}
	}})
}

// surveyBroken lists the functions of a file that LLVM reads and then fails on, so that the steps up to there can be seen.
func (s *compiledFile) surveyBroken(ctx context.Context, failed *outcome) error {
	module, err := s.command.run(ctx, Job{Emit: InputIR})
	if err != nil {
		return err
	}
	for line := range strings.Lines(module.Text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "define ") {
			name := strings.Clone(DefinedName(line))
			s.functions = append(s.functions, source.Function{Name: name, Demangled: source.Demangle(name)})
		}
	}
	if len(s.functions) == 0 {
		return s.refusal(failed)
	}
	return nil
}

// refusal lets the model take over IR that another release of LLVM cannot read.
func (s *compiledFile) refusal(failed *outcome) error {
	if failed.gaveUp() {
		return s.command.explainFailure(failed)
	}
	p, tool := s.command.refusal(failed), s.command.tool
	if !s.isIRText() || p.Line == 0 {
		return p
	}
	if tool.Major() == Release {
		if _, err := ll.Index(s.request.Path, string(s.request.Text)); err == nil {
			p.Suggestion += " With --no-llvm foldstep reads the file itself, and is less strict."
		}
		return p
	}
	s.request.Note(fmt.Sprintf("LLVM %s cannot read line %d (%s), so the model runs alone", tool.Version(), p.Line, p.Cause))
	return missing{p}
}

func (s *compiledFile) describeTarget(ctx context.Context) {
	s.settings = s.command.Settings()
	var attributes target.Attributes
	if s.isIRText() {
		if module, err := ll.Index(s.request.Path, string(s.request.Text)); err == nil && len(s.functions) > 0 {
			s.settings.Triple = cmp.Or(s.settings.Triple, module.Triple())
			attributes, _ = module.Attributes(s.functions[0].Name)
		}
	}
	if s.settings.Triple == "" {
		// Only llc knows what bitcode is for, and what its own default is.
		if stopped, err := s.command.run(ctx, Job{Emit: InputIR}); err == nil {
			_, triple, _ := strings.Cut(stopped.Text, `target triple = "`)
			triple, _, _ = strings.Cut(triple, `"`)
			s.settings.Triple = strings.Clone(triple)
		}
	}
	if s.settings.Triple == "" {
		version, _ := ask(ctx, s.command.tool.Path, "--version")
		_, triple, _ := strings.Cut(version, "Default target: ")
		s.settings.Triple, _, _ = strings.Cut(triple, "\n")
	}
	s.header = s.settings.Subtarget(attributes).String()
}

func (s *compiledFile) Functions() []source.Function { return s.functions }

func (s *compiledFile) Tools() []string { return []string{s.command.Tool()} }

func (s *compiledFile) SourceFile() (name string, lines []string) {
	if !IsBitcode(s.request.Text) {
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
	if names == nil && same(trace.Origin{File: s.request.Path, Line: place.Line}) && s.fitsOneRun() {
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
	index := slices.IndexFunc(s.functions, func(f source.Function) bool { return f.Name == function })
	if index < 0 {
		return nil, problem.New("%s has no function %s", s.request.Path, function)
	}
	c, seen, err := s.viewingOf(ctx, index, v)
	if err != nil {
		return nil, err
	}
	b := builder{compiledFile: s, compilation: c, viewing: seen, timeline: seen.timelines[function], function: function, variant: v}
	return b.build()
}
