package main

import (
	"context"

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
		Short: "Run the code before and after LLVM's steps, and name a step that changes what it does",
		Long: `Runs each function as the compiler gets it and as final machine code, on the same
inputs. If they differ, it names the pass or the combine at fault, and shows an
input. It also runs each modelled rewrite on its own, which needs no LLVM; with
--waive that shows what a guard is there to prevent. Finding nothing is no proof.

The exit status is 1 if a step miscompiles, else 3 if LLVM fails or some of the
code could not be run. A step that only states something false is a warning.`,
		Example: `  foldstep check kernel.c -- -O2 --target=riscv64 -march=rv64gcv
  foldstep check kernel.mir --waive vmerge-to-mask/mask-independent`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			checks := &report.Checks{Page: newPage(cmd), Waivers: in.variant.Waivers, All: all || len(in.functions) == 1}
			worst := check.Sound
			functions := source.Expect(in.Source, in.functions)
			err = each(engine.InParallel(cmd.Context(), functions, func(ctx context.Context, f source.Function) (*check.Report, error) {
				return check.Function(ctx, in.Source, f.Name, in.variant, check.Options{VLEN: in.options.vlen})
			}), func(r *check.Report) error {
				worst = max(worst, r.Verdict())
				if asJSON {
					checks.Count(r)
					return report.ChecksJSON(cmd.OutOrStdout(), r)
				}
				checks.Function(r)
				return checks.Page.Flush()
			})
			if !asJSON && (err == nil || checks.Any()) {
				checks.Conclude()
				_ = checks.Page.Flush()
			}
			return checkStatus(worst, checks, err)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "one JSON object per finding, rewrite and function")
	cmd.Flags().BoolVar(&all, "all", false, "in a file of several functions, also list those in which nothing broke")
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
	cases, err := harness.Rewrites(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return checked{}, err
	}
	results := check.Run(ctx, cases, check.Options{Effort: effort, VLEN: in.options.vlen})
	return checked{cases.Trace, results}, ctx.Err()
}
