package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/bug"
	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/words"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// reporting is what report was asked for.
type reporting struct {
	explanation // for the goal, and the functions that it is sought in
	llvm.ReportOptions
}

func reportCommand(o *options) *cobra.Command {
	r := &reporting{}
	cmd := &cobra.Command{
		Use:   "report FILE [-- COMPILER FLAGS]",
		Short: "Write a bug report for LLVM's maintainers",
		Long: `Writes Markdown on a crash of LLVM, on the first miscompile that check finds, or with
--want or --unwanted on a missed optimisation. It has the versions, the command, the
input as llvm-reduce leaves it, the step at fault, the installed releases that have the
bug, and a lit test. Nothing is sent anywhere.

The exit status is 1 for a miscompile, and 3 for a crash or if not all could be checked.`,
		Example: `  foldstep report kernel.ll >bug.md
  foldstep report kernel.c -f scale --unwanted movzbl -- -O2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			return r.write(cmd, in)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.want, "want", "", "report that the code lacks this `pattern`")
	flags.StringVar(&r.unwanted, "unwanted", "", "report that the code has this `pattern`")
	flags.StringVar(&r.at, "at", "", "the source `line` that --want or --unwanted is about")
	flags.DurationVar(&r.ReduceTime, "reduce-time", 2*time.Minute, "how long llvm-reduce may take; 0 leaves the input as it is")
	flags.StringArrayVar(&r.Folders, "also-llvm", nil, "the `folder` of another LLVM to try, beside those on PATH")
	cmd.MarkFlagsMutuallyExclusive("want", "unwanted")
	return cmd
}

func (r *reporting) write(cmd *cobra.Command, in *input) error {
	reporter, err := r.reporter(in)
	if err != nil {
		return err
	}
	found, err := r.find(cmd, in, reporter)
	if found == nil {
		return err
	}
	made, err := bug.Make(cmd.Context(), reporter, *found, bug.Options{Reduce: r.ReduceTime > 0, Progress: in.options.report})
	if err != nil {
		return err
	}
	if err := report.WriteDocument(cmd.OutOrStdout(), explain.BugReport(made, toolsOf(in.Source))).Flush(); err != nil {
		return err
	}
	switch found.Claim.Kind {
	case bug.Crash:
		return couldNotTell
	case bug.Miscompile:
		return foundDifference
	}
	return nil
}

func (r *reporting) reporter(in *input) (source.Reporter, error) {
	if whatIf := in.variant.String(); whatIf != "" {
		return nil, problem.New("a report is about LLVM as it is, and not %s", whatIf).Suggest("explain --markdown writes up a what-if.")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r.Tester = []string{self, testClaim}
	reporter, err := llvm.NewReporter(in.Source, r.ReportOptions)
	if reporter == nil && err == nil {
		err = problem.New("a report needs a file that LLVM compiles, and %s is not compiled here", in.Name).
			Suggest("explain --markdown writes up what the model or a recording says.")
	}
	return reporter, err
}

// find is nil if there is nothing to report, and has then said so.
func (r *reporting) find(cmd *cobra.Command, in *input, reporter source.Reporter) (*bug.Finding, error) {
	crash, err := bug.FindCrash(cmd.Context(), reporter, reporter.Original())
	switch {
	case crash != nil || err != nil:
		return crash, err
	case cmd.Flags().Changed("want") || cmd.Flags().Changed("unwanted"):
		return r.findMissed(cmd, in)
	case r.at != "":
		return nil, problem.New("--at goes with --want or --unwanted").Suggest("-f picks the function to check.")
	}
	return findMiscompile(cmd.Context(), in)
}

func (r *reporting) findMissed(cmd *cobra.Command, in *input) (*bug.Finding, error) {
	goal, err := r.goal(cmd, in)
	if err != nil {
		return nil, err
	}
	functions, err := r.askedAbout(cmd, in, goal)
	if err != nil {
		return nil, err
	}
	if len(functions) > 1 {
		return nil, problem.New("a report is about one function, and the question fits %d", len(functions)).Suggest("Name one with -f, or a line with --at.")
	}
	in.options.report("Seeking the cause…")
	defer in.options.report("")
	found, err := bug.FindMissed(cmd.Context(), in.Source, functions[0].Name, goal)
	if errors.Is(err, cause.ErrNoLoop) {
		return nil, problem.New("no loop of %s is where the question points", in.Name).Suggest("foldstep loops %s lists the loops.", in.Name)
	}
	if found == nil && err == nil {
		complain("nothing to report: the code of " + functions[0].ShortName() + " is already as " + goal.String() + " asks")
	}
	return found, err
}

func findMiscompile(ctx context.Context, in *input) (*bug.Finding, error) {
	var unknownReason error
	unchecked := 0
	for found, err := range engine.InParallel(ctx, source.Expect(in.Source, in.functions), func(ctx context.Context, f source.Function) (*bug.Finding, error) {
		return bug.FindMiscompile(ctx, in.Source, f.Name, in.options.vlen)
	}) {
		if found != nil || errors.Is(err, context.Canceled) {
			return found, err
		}
		if err != nil {
			unknownReason = cmp.Or(unknownReason, err)
			unchecked++
		}
	}
	const hint = "For a missed optimisation, give --want or --unwanted."
	if unknownReason != nil {
		cause := fmt.Sprintf("no miscompile was found, but %d of %s could not be checked in full", unchecked, words.Count(len(in.functions), "function"))
		return nil, &source.Failure{Cause: cause, More: []string{unknownReason.Error(), hint}}
	}
	complain(fmt.Sprintf("nothing to report: LLVM does not crash, and no miscompile was found in %s\n%s", words.Count(len(in.functions), "function"), hint))
	return nil, nil
}

// testClaim is the command that llvm-reduce runs on each smaller input. It ends with status 0 if the bug is still there.
const testClaim = "test-claim"

func testClaimCommand(*options) *cobra.Command {
	return &cobra.Command{
		Use:    testClaim + " CLAIM FILE",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var claim bug.Claim
			installation, reproducer, err := llvm.ReadClaim(args[0], args[1], &claim)
			if err != nil {
				return err
			}
			holds, err := claim.Holds(cmd.Context(), installation, reproducer)
			if err == nil && !holds {
				return foundDifference
			}
			return err
		},
	}
}
