package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// findCauses is explain --want and explain --unwanted.
func (e *explanation) findCauses(cmd *cobra.Command, in *input) error {
	goal, err := e.goal(cmd, in)
	if err != nil {
		return err
	}
	functions, err := e.askedAbout(cmd, in, goal)
	if err != nil {
		return err
	}
	page := e.page(cmd, in)
	answered := false
	for _, f := range functions {
		answer, err := cause.Find(cmd.Context(), in.Source, f.Name, in.variant, goal, e.searchOptions(in, f))
		in.options.report("")
		switch {
		case errors.Is(err, cause.ErrNoLoop):
			continue
		case errors.Is(err, cause.ErrNoCompiler):
			return cannotExperiment(in)
		case err != nil:
			return err
		case e.json:
			err = report.CausesJSON(cmd.OutOrStdout(), answer)
		default:
			report.WritePage(page, explain.Causes(answer, explain.Report, e.All))
			err = page.Flush()
		}
		if err != nil {
			return err
		}
		answered = true
	}
	if !answered {
		return problem.New("no loop of %s is where the question points", in.Name).Suggest("foldstep loops %s lists the loops.", in.Name)
	}
	return nil
}

func (e *explanation) goal(cmd *cobra.Command, in *input) (cause.Goal, error) {
	goal := cause.NewGoal(e.want+e.unwanted, cmd.Flags().Changed("unwanted"), trace.Origin{})
	if goal.Pattern == "" {
		return goal, problem.New("the pattern is empty").Suggest("Give a mnemonic, a shell pattern for a whole instruction, or vectorised, tail-predicated or spill.")
	}
	if e.at == "" {
		return goal, nil
	}
	goal.At = e.place(in).In(in.Source).Origin
	if goal.At.Line == 0 {
		return goal, problem.New("with --want and --unwanted, --at takes a line, and %s is none", e.at)
	}
	return goal, nil
}

// askedAbout picks the functions to search in. A search takes seconds, so it is not made in every function of a library.
func (e *explanation) askedAbout(cmd *cobra.Command, in *input, goal cause.Goal) ([]source.Function, error) {
	const most = 6
	functions := e.candidates(in)
	if len(functions) == 0 {
		return nil, e.nothingThere(in)
	}
	if experimenter, ok := in.Source.(source.Experimenter); ok && len(functions) > 1 && goal.Unwanted && !goal.OfLoop() {
		having := slices.DeleteFunc(slices.Clone(functions), func(f source.Function) bool {
			code, err := experimenter.Assemble(cmd.Context(), f.Name, in.variant, true)
			return err == nil && len(goal.Find(code)) == 0
		})
		if len(having) > 0 {
			functions = having
		}
	}
	if len(functions) > most && len(in.options.functions) == 0 {
		var names []string
		for _, f := range functions {
			names = append(names, f.ShortName())
		}
		return nil, problem.New("the question fits %d functions of %s: %s", len(functions), in.Name, someOf(names)).
			Suggest("Name one with -f, or a line with --at. -f '*' asks about them all.")
	}
	return functions, nil
}

func (e *explanation) searchOptions(in *input, f source.Function) cause.Options {
	return cause.Options{All: e.All, Progress: func(experiments int) {
		in.options.report(fmt.Sprintf("Trying changes to %s: %s…", f.ShortName(), words.Count(experiments, "experiment")))
	}}
}

func cannotExperiment(in *input) error {
	if in.Recording != nil {
		return problem.New("%s does not hold the answer to that question, and a recording cannot be compiled again", in.Name).
			Suggest("Ask about the file that it was made from.")
	}
	return problem.New("nothing can be tried on %s: %v", in.Name, cause.ErrNoCompiler)
}

// advise is explain --suggest. The experiments on one function take all the cores, so functions go one by one.
func (e *explanation) advise(cmd *cobra.Command, in *input) error {
	if !cause.Possible(in.Source) {
		return problem.New("--suggest cannot work on %s: %v", in.Name, cause.ErrNoCompiler).Suggest("Open the file that it was made from, without --no-llvm.")
	}
	type advised struct {
		trace  *trace.Trace
		advice []cause.Advice
	}
	results := func(yield func(advised, error) bool) {
		for _, f := range in.functions {
			t, err := engine.Trace(cmd.Context(), in.Source, f.Name, in.variant)
			a := advised{trace: t}
			if err == nil {
				a.advice, err = cause.Suggest(cmd.Context(), in.Source, t, in.variant, e.searchOptions(in, f))
				in.options.report("")
			}
			if !yield(a, err) {
				return
			}
		}
	}
	page := e.page(cmd, in)
	var quiet []string
	err := each(results, func(a advised) error {
		switch {
		case e.json:
			return report.AdviceJSON(cmd.OutOrStdout(), a.trace.Function, a.advice)
		case len(a.advice) == 0:
			quiet = append(quiet, a.trace.Function)
		default:
			report.WritePage(page, explain.Page{Title: explain.New(a.trace, nil).Header(), Entries: explain.Advice(a.advice, explain.Report, e.All)})
		}
		return page.Flush()
	})
	report.Write(page, explain.Unremarkable(explain.NothingToSuggest, quiet))
	if len(quiet) > 0 {
		page.Item(0, "", "A flag may still help. --want and --unwanted try many more changes, for any instruction.")
	}
	return cmp.Or(err, page.Flush())
}
