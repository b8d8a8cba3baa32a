package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

func checkCommand(o *options) *cobra.Command {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Run each rewrite before and after, and report what differs",
		Long: `Runs the code on either side of each applied rewrite on many inputs, and reports
a lane, byte or flag that later code could tell apart. With --waive it shows what
a guard is there to prevent. Finding nothing is no proof.

The exit status is 1 if a rewrite is unsound, else 3 if one could not be checked
or the model could not tell what a pass does.`,
		Example: `  foldstep check kernel.mir
  foldstep check kernel.mir --waive vmerge-to-mask/mask-independent`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			checks := &report.Checks{Page: newPage(cmd), Waivers: in.variant.Waivers, All: all || len(in.functions) == 1}
			worst := check.Sound
			err = each(engine.InParallel(cmd.Context(), in.functions, func(ctx context.Context, f source.Function) (checked, error) {
				return in.check(ctx, f, check.Thorough)
			}), func(c checked) error {
				doubts := check.Doubts(c.Trace)
				if worst = max(worst, c.Verdict(), doubts.Verdict()); asJSON {
					checks.Count(c.Trace, c.Results)
					return report.ChecksJSON(cmd.OutOrStdout(), c.Trace, slices.Concat(c.Results, doubts))
				}
				checks.Function(c.Trace, c.Results, doubts)
				return checks.Page.Flush()
			})
			if !asJSON && (err == nil || checks.Any()) {
				checks.Conclude()
				_ = checks.Page.Flush()
			}
			return checkStatus(worst, checks, err)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "one JSON object per rewrite and line")
	cmd.Flags().BoolVar(&all, "all", false, "in a file of several functions, also list the rewrites in which nothing broke")
	return cmd
}

func checkStatus(worst check.Verdict, checks *report.Checks, err error) error {
	switch refusal := checks.Unwaivable(); {
	case worst == check.Unsound:
		return foundDifference
	case err != nil:
		return err
	case refusal != "":
		return problem.New("%s", refusal)
	case worst == check.Undecided:
		return couldNotTell
	}
	return nil
}

// A checked is a function's trace, with the check of each rewrite in it.
type checked struct {
	*trace.Trace
	check.Results
}

func (in *input) check(ctx context.Context, f source.Function, effort check.Effort) (checked, error) {
	reel, err := harness.Rewrites(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return checked{}, err
	}
	results := check.Run(ctx, reel, check.Options{Effort: effort, VLEN: in.options.vlen})
	return checked{reel.Trace, results}, ctx.Err()
}
