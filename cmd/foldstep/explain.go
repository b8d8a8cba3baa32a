package main

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/cause"
	"foldstep/engine/check"
	"foldstep/engine/explain"
	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// explanation is what explain was asked for.
type explanation struct {
	explain.Filter
	at, inside, want, unwanted       string
	json, markdown, summary, suggest bool
}

func explainCommand(o *options) *cobra.Command {
	e := &explanation{}
	cmd := &cobra.Command{
		Use:   "explain FILE [-- COMPILER FLAGS]",
		Short: "Print the decisions and their reasons",
		Example: `  foldstep explain kernel.mir --at %sum
  foldstep explain kernel.c --at kernel.c:12 -- --target=arm-none-eabi -mcpu=cortex-m55 -O2
  foldstep explain kernel.c -f scale --want 'vfmadd*' -- -O2 -march=x86-64-v3
  foldstep explain library.mir --rule 'vmerge-*' --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.ContainsFunc(passes.RuleIDs(), e.PicksRule) {
				return problem.New("no rule matches %s", e.Rule).Suggest("foldstep rules lists them.").DidYouMean(e.Rule, passes.RuleIDs())
			}
			if e.summary {
				return e.summarise(cmd, o, args)
			}
			o.ForExperiments = e.want+e.unwanted != ""
			o.WithoutLoops = o.ForExperiments && !cause.NewGoal(e.want+e.unwanted, false, trace.Origin{}).OfLoop()
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("want") || cmd.Flags().Changed("unwanted") {
				return e.findCauses(cmd, in)
			}
			if e.suggest {
				return e.advise(cmd, in)
			}
			if e.inside != "" {
				return e.printInside(cmd, in)
			}
			return e.print(cmd, in)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.at, "at", "", "only what concerns a `place`: %value, t5, a line, or file.c:12")
	flags.StringVar(&e.Rule, "rule", "", "only the rules that match a `glob`")
	flags.StringVar(&e.inside, "inside", "", "step into a `pass` of LLVM, and print the calls of its decisions")
	flags.BoolVar(&e.All, "all", false, "routine steps too; with --want or --unwanted, every cause")
	flags.BoolVar(&e.json, "json", false, "one JSON object per step and line")
	flags.BoolVar(&e.markdown, "markdown", false, "Markdown, for a bug report")
	flags.BoolVar(&e.summary, "summary", false, "rank the guards that block most often, over files and folders")
	flags.BoolVar(&e.suggest, "suggest", false, "try pragmas and flags on a copy, and offer those that remove an obstacle")
	flags.StringVar(&e.want, "want", "", "find by experiment why the assembly has no instruction like this `pattern`, or is not vectorised or tail-predicated")
	flags.StringVar(&e.unwanted, "unwanted", "", "find by experiment why the assembly has an instruction like this `pattern`, or a spill")
	cmd.MarkFlagsMutuallyExclusive("want", "unwanted", "suggest", "summary")
	cmd.MarkFlagsMutuallyExclusive("want", "unwanted", "suggest", "rule")
	_ = cmd.RegisterFlagCompletionFunc("rule", completeFrom(passes.RuleIDs))
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.MarkFlagsMutuallyExclusive("summary", "at")
	cmd.MarkFlagsMutuallyExclusive("suggest", "at")
	for _, other := range []string{"rule", "summary", "suggest", "want", "unwanted"} {
		cmd.MarkFlagsMutuallyExclusive("inside", other)
	}
	return cmd
}

// An answered is one function's part of an explanation.
type answered struct {
	checked
	query.Answer
}

// page starts the output. in is nil for a summary of several files.
func (e *explanation) page(cmd *cobra.Command, in *input) report.Page {
	if e.markdown {
		return e.newMarkdown(cmd.OutOrStdout(), in)
	}
	return newPage(cmd)
}

func (e *explanation) print(cmd *cobra.Command, in *input) error {
	page := e.page(cmd, in)
	var quiet []string
	found, said := false, map[string]bool{}
	answers := engine.InParallel(cmd.Context(), source.Expect(in.Source, e.candidates(in)), func(ctx context.Context, f source.Function) (answered, error) {
		return e.answer(ctx, in, f)
	})
	err := each(answers, func(a answered) error {
		found = found || !a.Empty()
		f := explain.New(a.Trace, in.Source)
		f.Checked, f.Said = a.Results, said
		switch {
		case e.json:
			return report.JSON(cmd.OutOrStdout(), a.Trace, a.Answer, a.Results)
		case e.at != "" && !a.Empty():
			report.WritePage(page, explain.Page{Title: f.Header(), Entries: f.AtPlace(a.Answer, e.All)})
		case e.at != "":
		case f.HasReport(e.Filter) || len(in.functions) == 1 && e.Rule == "":
			report.WritePage(page, explain.Page{Title: f.Header(), Entries: f.Report(e.Filter)})
		default:
			quiet = append(quiet, a.Function)
		}
		return page.Flush()
	})
	if e.at != "" && !found && err == nil {
		return e.nothingThere(in)
	}
	report.Write(page, explain.Unremarkable("Nothing to show", quiet))
	return cmp.Or(err, page.Flush())
}

func (e *explanation) nothingThere(in *input) error {
	if e.place(in).In(in.Source).Origin.Line > 0 {
		return problem.New("no code in %s comes from line %s", in.Name, e.at).
			Suggest("The line may be a declaration, or in a function that nothing calls. Code inlined from a header counts as the line that called it.")
	}
	return problem.New("no instruction of %s is at %s", in.Name, e.at).
		Suggest("--at takes a value (%%sum, t5), the line of an instruction, or a source line (kernel.c:12).")
}

// place takes "kernel.mir:12" for line 12 of the file itself.
func (e *explanation) place(in *input) query.Place {
	place := query.ParsePlace(e.at)
	if _, compiled := in.Source.(source.Compiled); !compiled && path.Base(place.Origin.File) == path.Base(in.Name) {
		return query.Place{Line: place.Origin.Line}
	}
	return place
}

// candidates leaves out the functions that a line cannot be in.
func (e *explanation) candidates(in *input) []source.Function {
	place := e.place(in).In(in.Source)
	if compiled, ok := in.Source.(source.Compiled); ok && place.Origin.Line > 0 {
		names := compiled.FunctionsAt(place.Origin)
		return slices.DeleteFunc(slices.Clone(in.functions), func(f source.Function) bool { return !slices.Contains(names, f.Name) })
	}
	line := place.Line
	return slices.DeleteFunc(slices.Clone(in.functions), func(f source.Function) bool {
		return line > 0 && f.LastLine > 0 && (line < f.FirstLine || line > f.LastLine)
	})
}

func (e *explanation) answer(ctx context.Context, in *input, f source.Function) (a answered, err error) {
	if a.checked, err = in.check(ctx, f, check.Quick); err != nil {
		return a, err
	}
	if e.at == "" {
		a.Steps = e.Select(a.Trace)
		return a, nil
	}
	a.Answer, err = query.Ask(ctx, in.Source, a.Trace, in.variant, e.place(in))
	a.Steps = slices.DeleteFunc(a.Steps, func(i int) bool { return !e.PicksRule(a.Trace.Steps[i].Rule) })
	return a, err
}
