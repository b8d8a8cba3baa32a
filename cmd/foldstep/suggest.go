package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// advised is one function's part of explain --suggest.
type advised struct {
	trace  *trace.Trace
	advice []suggest.Advice
}

func (e *explanation) advise(cmd *cobra.Command, in *input) error {
	if err := suggest.Possible(in.Source); err != nil {
		return problem.New("--suggest cannot work on %s: %v", in.Name, err).Suggest("Open the file that it was made from, without --no-llvm.")
	}
	page := e.page(cmd)
	var quiet []string
	results := engine.InParallel(cmd.Context(), in.functions, func(ctx context.Context, f source.Function) (a advised, err error) {
		if a.trace, err = engine.Trace(ctx, in.Source, f.Name, in.variant); err == nil {
			a.advice, err = suggest.Try(ctx, in.Source, a.trace, in.variant)
		}
		return a, err
	})
	err := each(results, func(a advised) error {
		switch {
		case e.json:
			return report.AdviceJSON(cmd.OutOrStdout(), a.trace, a.advice)
		case len(a.advice) == 0:
			quiet = append(quiet, a.trace.Function)
		default:
			report.NewSteps(page, a.trace).Advice(a.advice, e.All)
		}
		return page.Flush()
	})
	report.Write(page, explain.Unremarkable("No obstacle that a pragma or a flag might remove", quiet))
	return cmp.Or(err, page.Flush())
}
