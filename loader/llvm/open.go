package llvm

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/document"
	stepping "foldstep/loader/inside"
	"foldstep/loader/ll"
	"foldstep/loader/problem"
)

// Open compiles a file, to list its functions. The result is a source.Compiled, unless the file is for one pass of opt.
func (t *Toolchain) Open(ctx context.Context, r Request) (source.Source, error) {
	r = r.withDefaults()
	switch {
	case r.Source:
	case r.Rust:
		return t.openRust(ctx, r)
	case r.Settings.Tool == "opt" && r.Settings.Pass != "" && !IsBitcode(r.Text):
		return t.OpenPass(&source.Document{Name: r.Path, Form: trace.IR, Text: string(r.Text), Settings: r.Settings}, r)
	default:
		r.Settings = forLLC(r.Settings)
	}
	c, err := t.Command(ctx, r)
	if err != nil {
		return nil, err
	}
	r.Progress("Compiling " + r.Path + "…")
	defer r.Progress("")
	s := &compiledFile{request: r, command: c, places: newPlaces(r.Path), cache: newCache(c)}
	if err := s.listFunctions(ctx); err != nil {
		return nil, err
	}
	s.describeTarget(ctx)
	switch {
	case len(s.functions) == 0 && r.madeFrom != nil:
		r.Note("rustc makes code for no function of it; give a small or generic one a caller that is #[inline(never)] or #[no_mangle]")
	case len(s.functions) == 0:
		r.Note("LLVM makes code for no function of it; one that is static, inline or a template needs a caller")
	case r.Source && s.settings.OptLevel == "":
		r.Note("without an -O flag clang does not optimise; give your build's flags after --")
	}
	return s, nil
}

// forLLC keeps the target of a RUN line that is for another tool.
func forLLC(s target.Settings) target.Settings {
	if s.Tool == "opt" {
		s.Flags = nil
	}
	s.Tool = "llc"
	return s
}

// listFunctions compiles the file with line tables, for its functions, their
// assembly and the list of passes. A second compilation may run beside that
// one: the wanted functions watched, or else the user's command just as it is,
// if line tables might change its code.
func (s *compiledFile) listFunctions(ctx context.Context) error {
	var placed, plain *outcome
	var early *observedRun
	c := s.command
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		placed, err = s.compileWithLineTables(groupCtx)
		return err
	})
	group.Go(func() (err error) {
		early, err = s.watchWanted(groupCtx, c)
		if err == nil && early == nil && !c.LineTablesAreNeutral() {
			plain, err = c.run(groupCtx, Job{})
		}
		return err
	})
	if s.request.ForExperiments && s.request.Source {
		group.Go(func() error { return s.prepareExperiments(groupCtx, c) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if placed.failure != nil || c.endsInMIR() {
		return s.listWithoutAssembly(ctx, placed)
	}

	functions := readAssembly(placed.Text, s.places)
	s.real = byName(functions)
	for _, f := range functions {
		f.Demangled = source.Demangle(f.Name)
		s.functions = append(s.functions, f.Function)
	}
	if early != nil && !s.confirms(early) && !c.LineTablesAreNeutral() {
		var err error
		plain, err = c.run(ctx, Job{})
		if err != nil {
			return err
		}
	}
	if plain != nil && plain.failure == nil {
		s.real = withPlaces(byName(readAssembly(plain.Text, s.places)), s.real)
	}
	if early != nil && s.confirms(early) {
		s.keep(s.compilations[0], early)
	}
	return nil
}

func (s *compiledFile) compileWithLineTables(ctx context.Context) (*outcome, error) {
	own := s.compilations[0]
	withLoops := !s.request.WithoutLoops
	result, err := own.command.compileWithLines(ctx, withLoops)
	if err == nil && result.failure != nil && !result.brokeDown() && own.command.ownLines {
		// What LLVM refuses may be the line table that was added to the IR.
		own.command = new(*own.command)
		own.command.ownLines = false
		result, err = own.command.compileWithLines(ctx, withLoops)
	}
	if withLoops {
		own.withLines = result
	}
	s.command, s.pipeline = own.command, result.pipeline
	return result.outcome, err
}

// prepareExperiments does what they will need first. A failure is left for them to meet, since the file may open all the same.
func (s *compiledFile) prepareExperiments(ctx context.Context, c *Command) error {
	for _, product := range []Product{OptimisedIR, InputIR} {
		_, _ = s.emitted[product].from(ctx, c, product)
	}
	c.onEmptyModule(c.Settings().Triple).name(ctx, stepping.Functions{}, false) // which reads the names of LLVM's functions
	return s.prepareProbe(ctx, c)
}

// listWithoutAssembly takes the functions from the input, so that the steps can be seen as far as LLVM gets.
func (s *compiledFile) listWithoutAssembly(ctx context.Context, result *outcome) error {
	s.fails = result.failure != nil
	if s.request.MIR {
		if s.fails && !result.brokeDown() {
			return s.refusal(result)
		}
		module, err := document.Open(&source.Document{Name: s.request.Path, Form: trace.MIR, Text: string(s.request.Text)})
		if err == nil {
			s.functions = module.Functions()
		}
		return err
	}
	module, err := s.command.run(ctx, Job{Emit: InputIR})
	if err != nil {
		return err
	}
	for line := range strings.Lines(module.Text) {
		if strings.HasPrefix(line, "define ") && !strings.HasPrefix(line, "define available_externally ") {
			name := strings.Clone(symbolOf(DefinedName(line)))
			s.functions = append(s.functions, source.Function{Name: name, Demangled: source.Demangle(name)})
		}
	}
	if len(s.functions) == 0 {
		return s.refusal(result)
	}
	return nil
}

// refusal says why LLVM did not compile the file. It lets the model take over a text that may be for another release.
func (s *compiledFile) refusal(failed *outcome) error {
	if failed.brokeDown() {
		return s.command.explainFailure(failed)
	}
	p, tool := s.command.refusal(failed), s.command.tool
	switch {
	case s.request.madeFrom != nil:
		return problem.New("LLVM %s cannot read the IR that rustc makes of %s: %s", tool.Version(), s.request.Path, p.Cause).
			Suggest("rustc -vV gives the release of its own LLVM. Name one as new as that with --llvm.")
	case s.request.MIR:
		p.Suggestion = strings.TrimSpace(p.Suggestion + " With --no-llvm foldstep reads the file itself, and is less strict.")
		return p
	case !s.isIRText() || p.Line == 0:
		return p
	case tool.Major() == Release:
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
	if module := s.module(); module != nil && len(s.functions) > 0 {
		s.settings.Triple = cmp.Or(s.settings.Triple, module.Triple())
		attributes, _ = module.Attributes(s.functions[0].Name)
	}
	if s.settings.Triple == "" {
		s.settings.Triple = s.askTriple(ctx)
	}
	s.header = s.settings.Subtarget(attributes).String()
	if s.request.Label != "" {
		s.header += " · " + s.request.Label
	}
}

// askTriple is for where the flags name no target. Only LLVM knows what bitcode is for, and what its own default is.
func (s *compiledFile) askTriple(ctx context.Context) string {
	if s.request.MIR {
		if own := targetTriple().FindSubmatch(s.request.Text); own != nil {
			return string(own[1])
		}
	} else if module, err := s.command.run(ctx, Job{Emit: InputIR}); err == nil {
		if own := targetTriple().FindStringSubmatch(module.Text); own != nil {
			return strings.Clone(own[1])
		}
	}
	about, _ := ask(ctx, s.command.tool.Path, "--version")
	_, triple, _ := strings.Cut(about, "Default target: ")
	triple, _, _ = strings.Cut(triple, "\n")
	return triple
}
