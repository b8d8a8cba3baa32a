package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/problem"
)

// input is an opened file, with what the flags ask of it.
type input struct {
	*loader.Input
	options   *options
	functions []source.Function // those that --function picks
	variant   source.Variant
}

// open opens the one file that a command was given.
func (o *options) open(cmd *cobra.Command, args []string) (*input, error) {
	paths := o.paths(cmd, args)
	if len(paths) != 1 {
		return nil, problem.New("%s takes one file, and was given %d", cmd.CommandPath(), len(paths)).Suggest("Usage: %s", cmd.UseLine())
	}
	return o.openPath(cmd, paths[0])
}

// paths sets the compiler's flags aside, and returns the other arguments.
func (o *options) paths(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, o.ToolFlags = args[:dash], args[dash:]
	}
	return args
}

func (o *options) openPath(cmd *cobra.Command, path string) (*input, error) {
	o.Stdin = cmd.InOrStdin()
	o.Progress = o.report
	if !o.variant.Recompiles() && !o.ForExperiments {
		o.Functions = o.functions
	}
	if err := cmp.Or(o.settle(), o.readBuild(cmd.Context())); err != nil {
		return nil, err
	}
	in, err := o.adopt(loader.Open(cmd.Context(), path, o.Options))
	if err == nil && in.Recording != nil && in.Recording.Cut != "" {
		// What was lost may have changed the answer, so no command that reads the rest ends in success.
		cmd.PostRunE = func(*cobra.Command, []string) error { return couldNotTell }
	}
	return in, err
}

func (o *options) adopt(opened *loader.Input, err error) (*input, error) {
	if err != nil {
		return nil, err
	}
	for _, note := range opened.Notes {
		if o.debugger == nil { // else it shows them
			complain(opened.Name + ": " + note)
		}
	}
	variant := o.variant
	if _, compiled := opened.Source.(source.Compiled); variant.Recompiles() && !compiled {
		return nil, problem.New("--skip and --skip-combine are for LLVM itself, which is not run on %s", opened.Name).
			Suggest("--without RULE switches off one of the model's rules.")
	}
	if opened.Recording != nil {
		variant = opened.Recording.Header.Variant.Plus(variant)
	}
	functions, err := pick(opened, o.functions)
	if len(o.functions) > 0 {
		source.Expect(opened.Source, functions)
	}
	return &input{Input: opened, options: o, functions: functions, variant: variant}, err
}

// pick keeps the functions that match a pattern, or all if there is none.
func pick(in *loader.Input, patterns []string) ([]source.Function, error) {
	all := in.Source.Functions()
	var pickers []func(source.Function) bool
	for _, pattern := range patterns {
		picks := named(all, pattern)
		if !slices.ContainsFunc(all, picks) {
			return nil, noSuchFunction(in, pattern)
		}
		pickers = append(pickers, picks)
	}
	return slices.DeleteFunc(slices.Clone(all), func(f source.Function) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(pickers, func(picks func(source.Function) bool) bool { return picks(f) })
	}), nil
}

func noSuchFunction(in *loader.Input, pattern string) error {
	var names []string
	seen := map[string]bool{}
	for _, f := range in.Source.Functions() {
		if name := f.ShortName(); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	p := problem.New("%s has no function %s", in.Name, pattern)
	if compiled, ok := in.Source.(source.Compiled); ok && mentions(compiled, pattern) {
		return p.Suggest("One that is inlined wherever it is called, or never called, has no code of its own. --at follows one of its lines. The file has %s.", someOf(names))
	}
	return p.Suggest("It has %s.", someOf(names)).DidYouMean(pattern, names)
}

// mentions reports whether the source text calls or defines a function of that name.
func mentions(src source.Compiled, name string) bool {
	_, lines := src.SourceFile()
	call, err := regexp.Compile(`\b` + regexp.QuoteMeta(name) + ` ?\(`)
	return err == nil && slices.ContainsFunc(lines, call.MatchString)
}

// named takes a pattern literally if a function has that very name, as operator* may.
func named(all []source.Function, pattern string) func(source.Function) bool {
	exactly := func(f source.Function) bool { return slices.Contains(f.Spellings(), pattern) }
	if slices.ContainsFunc(all, exactly) {
		return exactly
	}
	return func(f source.Function) bool {
		return slices.ContainsFunc(f.Spellings(), func(name string) bool {
			matches, _ := path.Match(pattern, name)
			return name != "" && matches
		})
	}
}

func someOf(names []string) string {
	const most = 5
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// traces traces the picked functions, several at a time.
func (in *input) traces(ctx context.Context) iter.Seq2[*trace.Trace, error] {
	return engine.InParallel(ctx, source.Expect(in.Source, in.functions), func(ctx context.Context, f source.Function) (*trace.Trace, error) {
		return engine.Trace(ctx, in.Source, f.Name, in.variant)
	})
}

// traced is a trace, or a result that embeds one.
type traced interface{ Failure() *trace.Step }

// each hands on the results that came, and reports the functions that failed as
// it goes: one bad function leaves the others usable. A trace in which LLVM
// failed is handed on too, for its steps so far, and still counts as a failure.
func each[T any](results iter.Seq2[T, error], use func(T) error) (failure error) {
	reported := ""
	for result, err := range results {
		if errors.Is(err, context.Canceled) {
			return err
		}
		if err == nil {
			if err := use(result); err != nil {
				return err
			}
			err = failureOfLLVM(result)
		}
		if err != nil && err.Error() != reported {
			reported = err.Error()
			failure = exitStatus(err)
		}
	}
	return failure
}

func failureOfLLVM(result any) error {
	if t, ok := result.(traced); ok && t.Failure() != nil {
		return &source.Failure{Cause: t.Failure().Explain().Reason}
	}
	return nil
}
