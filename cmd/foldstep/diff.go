package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// comparison is what diff was asked for.
type comparison struct {
	vsFunction, vsLLVM, vsFlags string
	all                         bool
}

func diffCommand(o *options) *cobra.Command {
	c := &comparison{}
	cmd := &cobra.Command{
		Use:   "diff A [B] [-- COMPILER FLAGS]",
		Short: "Show how two compilations differ, and the step that caused it",
		Long: `Compares two files or recordings, function by function. With a --vs flag it
compares one file with itself, with that one thing changed on side B.

It prints the instructions that differ, the step of LLVM at which the two runs
part, and the rules' decisions that differ. The exit status is 1 if an
instruction or a decision differs. Other flags hold for both sides.`,
		Example: `  foldstep diff kernel.c -f slow --vs-function fast -- -O2
  foldstep diff kernel.c --vs-llvm /usr/lib/llvm-21 -- -O2
  foldstep diff kernel.c --vs-flags -O3 -- -O2
  foldstep diff before.fstep after.fstep`,
		RunE: func(cmd *cobra.Command, args []string) error {
			sides, err := c.open(cmd, o, o.paths(cmd, args))
			if err != nil {
				return err
			}
			return c.print(cmd, sides)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.vsFunction, "vs-function", "", "side B is the function of this `name`, and side A the one that -f names")
	flags.StringVar(&c.vsLLVM, "vs-llvm", "", "side B is compiled by the LLVM in this `folder`")
	flags.StringVar(&c.vsFlags, "vs-flags", "", "side B is compiled with these `flags` too")
	flags.BoolVar(&c.all, "all", false, "every differing instruction, step and decision")
	return cmd
}

func (c *comparison) open(cmd *cobra.Command, o *options, paths []string) (sides [2]*input, err error) {
	varied := c.vsFunction+c.vsLLVM+c.vsFlags != ""
	if len(paths) != 2 && (len(paths) != 1 || !varied) {
		return sides, problem.New("diff takes two files, or one with --vs-function, --vs-llvm or --vs-flags; it was given %d", len(paths)).
			Suggest("Usage: %s", cmd.UseLine())
	}
	sides[compare.A], err = o.openPath(cmd, paths[0])
	if err != nil {
		return sides, err
	}
	if c.vsFunction != "" && len(sides[compare.A].functions) != 1 {
		return sides, problem.New("--vs-function needs one function to compare it with, and has %d", len(sides[compare.A].functions)).Suggest("Name it with -f.")
	}
	other, err := c.optionsOfB(o)
	switch {
	case err != nil:
	case len(paths) == 1 && c.vsLLVM+c.vsFlags == "":
		same := *sides[compare.A]
		sides[compare.B] = &same
		same.functions, err = pick(same.Input, other.functions)
	case len(paths) == 1 && paths[0] == "-":
		err = problem.New("standard input cannot be compiled twice").Suggest("Save it to a file.")
	default:
		sides[compare.B], err = other.openPath(cmd, paths[len(paths)-1])
	}
	if err != nil {
		return sides, err
	}
	if b := sides[compare.B]; c.vsLLVM+c.vsFlags != "" && !cause.Possible(b.Source) {
		return sides, problem.New("--vs-llvm and --vs-flags need a file that LLVM compiles, and %s is not compiled", b.Name)
	}
	if c.vsFunction != "" && len(sides[compare.B].functions) != 1 {
		return sides, problem.New("--vs-function %s names %d functions", c.vsFunction, len(sides[compare.B].functions))
	}
	return sides, nil
}

func (c *comparison) optionsOfB(o *options) (*options, error) {
	other := *o
	other.LLVMDir = cmp.Or(c.vsLLVM, o.LLVMDir)
	if c.vsFunction != "" {
		other.functions = []string{c.vsFunction}
	}
	flags, err := shellquote.Split(c.vsFlags)
	if err != nil {
		return nil, problem.New("cannot read --vs-flags: %v", err)
	}
	other.variant.Flags = slices.Concat(o.variant.Flags, flags)
	return &other, nil
}

// compared is one function's part of a diff.
type compared struct {
	result *compare.Result
	reason *cause.Reason
}

func (c *comparison) print(cmd *cobra.Command, sides [2]*input) error {
	a, b := sides[compare.A], sides[compare.B]
	shared, onlyA := b.has(a.functions)
	_, onlyB := a.has(b.functions)
	if c.vsFunction != "" {
		shared, onlyA, onlyB = a.functions, nil, nil
	}
	page := newPage(cmd)
	differing := 0
	differs := func() {
		if differing == 0 {
			page.Item(0, "A:", c.title(a))
			page.Item(0, "B:", c.title(b))
		}
		differing++
	}
	results := engine.InParallel(cmd.Context(), shared, func(ctx context.Context, f source.Function) (compared, error) {
		return c.compare(ctx, c.runs(sides, f), len(shared))
	})
	err := each(results, func(found compared) error {
		if found.result.Differs() {
			differs()
			report.WritePage(page, explain.Comparison(found.result, found.reason, c.all))
		}
		return page.Flush()
	})
	if err != nil {
		return err
	}
	for _, in := range sides {
		if in.Recording != nil && in.Recording.Cut != "" {
			return &source.Failure{Cause: in.Name + " is cut short, so the rest cannot be compared"}
		}
	}
	for side, functions := range [2][]source.Function{onlyA, onlyB} {
		for _, f := range functions {
			differs()
			page.Heading(1, fmt.Sprint(f.Label(), " is only in ", compare.Side(side)))
		}
	}
	switch total := len(shared) + len(onlyA) + len(onlyB); {
	case total == 0:
		return &source.Failure{Cause: "neither side has a function, so nothing was compared"}
	case differing == 0:
		page.Item(0, "", "Both have the same instructions and decisions in "+words.Count(total, "function")+".")
		return page.Flush()
	case total > 1:
		page.Break()
		page.Item(0, "", fmt.Sprintf("Functions that differ: %d of %d.", differing, total))
	}
	return cmp.Or(page.Flush(), error(foundDifference))
}

func (c *comparison) runs(sides [2]*input, f source.Function) (runs [2]cause.Run) {
	for side, in := range sides {
		runs[side] = cause.Run{Source: in.Source, Function: f.Name, Variant: in.variant}
	}
	if c.vsFunction != "" {
		runs[compare.B].Function = sides[compare.B].functions[0].Name
	}
	return runs
}

func (c *comparison) compare(ctx context.Context, runs [2]cause.Run, functions int) (compared, error) {
	var traces [2]*trace.Trace
	for side, run := range runs {
		t, err := engine.Trace(ctx, run.Source, run.Function, run.Variant)
		if err != nil {
			return compared{}, err
		}
		if err := cause.Finished(t); err != nil {
			return compared{}, err
		}
		traces[side] = t
	}
	result := compare.Traces(traces[compare.A], traces[compare.B])
	// Going into LLVM compiles the file several more times, for each function.
	const fewFunctions = 4
	if functions > fewFunctions {
		runs[compare.A].Source, runs[compare.B].Source = nil, nil
	}
	return compared{result, cause.Explain(ctx, runs, result)}, ctx.Err()
}

// has sorts functions by whether the input has one of the same name.
func (in *input) has(functions []source.Function) (found, missing []source.Function) {
	names := map[string]bool{}
	for _, f := range in.functions {
		names[f.Name] = true
	}
	for _, f := range functions {
		if names[f.Name] {
			found = append(found, f)
		} else {
			missing = append(missing, f)
		}
	}
	return found, missing
}

func (c *comparison) title(in *input) string {
	parts := []string{in.Name, in.variant.String()}
	if c.vsFunction != "" {
		parts = slices.Insert(parts, 0, in.functions[0].Label())
	}
	if compiled, ok := in.Source.(source.Compiled); ok {
		parts = append(parts, compiled.Tools()...)
	}
	return words.Join(", ", parts...)
}
