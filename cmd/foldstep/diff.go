package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/compare"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

func diffCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "diff A B [-- COMPILER FLAGS]",
		Short: "Show where two inputs or recordings decide differently",
		Long: `Aligns the decisions of A and B by function, rule and subject. The first that
differs is given in full, the rest in brief. The exit status is 1 if any does.

Flags hold for both sides. To compare two sets of flags or two releases of LLVM,
record each side first.`,
		Example: `  foldstep diff before.mir after.mir
  foldstep record kernel.c -o O2.fstep -- -O2
  foldstep diff O2.fstep kernel.c -- -O3`,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths := o.paths(cmd, args)
			if len(paths) != 2 {
				return problem.New("diff takes two files, and was given %d", len(paths)).Suggest("Usage: %s", cmd.UseLine())
			}
			a, err := o.openPath(cmd, paths[0])
			if err != nil {
				return err
			}
			b, err := o.openPath(cmd, paths[1])
			if err != nil {
				return err
			}
			return diff(cmd, a, b)
		},
	}
}

func diff(cmd *cobra.Command, a, b *input) error {
	page := newPage(cmd)
	comparison := report.Comparison{Page: page, Names: [2]string{a.title(), b.title()}}
	shared, onlyA := b.has(a.functions)
	_, onlyB := a.has(b.functions)
	both := engine.InParallel(cmd.Context(), shared, func(ctx context.Context, f source.Function) (traces [2]*trace.Trace, err error) {
		if traces[0], err = engine.Trace(ctx, a.Source, f.Name, a.variant); err == nil {
			traces[1], err = engine.Trace(ctx, b.Source, f.Name, b.variant)
		}
		return traces, err
	})
	err := each(both, func(traces [2]*trace.Trace) error {
		comparison.Function(traces[0], traces[1], compare.Traces(traces[0], traces[1]))
		return page.Flush()
	})
	if err != nil {
		return err
	}
	for side, functions := range [][]source.Function{onlyA, onlyB} {
		for _, f := range functions {
			comparison.Unpaired(f.Label(), side)
		}
	}
	if comparison.Finish(len(shared)) {
		err = foundDifference
	}
	return cmp.Or(page.Flush(), err)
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

func (in *input) title() string {
	parts := []string{in.Name, in.variant.String()}
	if compiled, ok := in.Source.(source.Compiled); ok {
		parts = append(parts, compiled.Tools()...)
	}
	return words.Join(", ", parts...)
}
