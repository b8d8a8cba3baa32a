package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/explain"
	"foldstep/engine/inside"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// printInside prints LLVM's calls in one pass.
func (e *explanation) printInside(cmd *cobra.Command, in *input) error {
	if _, compiled := in.Source.(source.Compiled); !compiled {
		return problem.New("--inside takes the real LLVM, and %s is not compiled by it", in.Name).
			Suggest("Give C, C++ or IR for llc, without --no-llvm.")
	}
	page := e.page(cmd, in)
	var quiet []string
	traces := engine.InParallel(cmd.Context(), source.Expect(in.Source, e.candidates(in)), func(ctx context.Context, f source.Function) (*trace.Trace, error) {
		return e.traceInside(ctx, in, f.Name)
	})
	err := each(traces, func(t *trace.Trace) error {
		f := explain.New(t, in.Source)
		switch decisions := f.Decisions(); {
		case e.json:
			return report.JSON(cmd.OutOrStdout(), t, query.Answer{Steps: f.Calls(e.All)}, f.Checked)
		case len(decisions) == 0:
			quiet = append(quiet, t.Function)
		default:
			report.WritePage(page, explain.Page{Title: f.Header(), Entries: f.Inside(e.All)})
		}
		return page.Flush()
	})
	nothing := "No decision of " + e.inside
	if e.at != "" {
		nothing += " about " + e.at
	}
	report.Write(page, explain.Unremarkable(nothing, quiet))
	return cmp.Or(err, page.Flush())
}

func (e *explanation) traceInside(ctx context.Context, in *input, function string) (*trace.Trace, error) {
	variant := in.variant
	place := inside.Place{Pass: e.inside}
	if e.at != "" {
		plain, err := engine.Trace(ctx, in.Source, function, variant)
		if err != nil {
			return nil, err
		}
		place = e.place(in).Inside(in.Source, plain, place)
	}
	variant.Inside = place
	return engine.Trace(ctx, in.Source, function, variant)
}
