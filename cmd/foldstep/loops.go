package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/engine/loops"
	"foldstep/loader"
	"foldstep/loader/problem"
	"foldstep/tui"
	"foldstep/tui/report"
)

// loopListing holds the flags of foldstep loops.
type loopListing struct {
	*options
	json     bool
	baseline string
}

func loopsCommand(o *options) *cobra.Command {
	l := &loopListing{options: o}
	cmd := &cobra.Command{
		Use:   "loops [FILE or FOLDER…] [-- COMPILER FLAGS]",
		Short: "List every loop with its verdict and its cost, worst first",
		Long: `Compiles each file once, several at a time, and gives a row to each loop of the
source: vectorised or not and why, and what an iteration costs. With -p and no
file it takes every file of the build. On a terminal the list opens in the
debugger, where enter goes to a loop's answer.

With --baseline the exit status is 1 if a loop got worse. A file that cannot be
compiled is listed and stops no other, but the exit status is then 2 or 3.`,
		Example: `  foldstep loops kernel.c -- --target=riscv64 -march=rv64gcv -O2
  foldstep loops -p build
  foldstep loops -p build --json >loops.json
  foldstep loops -p build --baseline loops.json`,
		RunE: l.run,
	}
	cmd.Flags().BoolVar(&l.json, "json", false, "write an object for each loop, in the order of the source")
	cmd.Flags().StringVar(&l.baseline, "baseline", "", "say only which loops got worse since this `file`, which --json wrote")
	return cmd
}

func (l *loopListing) run(cmd *cobra.Command, args []string) error {
	ctx, paths := cmd.Context(), l.paths(cmd, args)
	l.Stdin = cmd.InOrStdin()
	if err := cmp.Or(l.settle(), l.readBuild(ctx)); err != nil {
		return err
	}
	var baseline []loops.Loop
	if l.baseline != "" {
		var err error
		if baseline, err = loader.ReadBaseline(ctx, l.baseline); err != nil {
			return err
		}
	}
	units, err := l.unitsIn(paths)
	if err != nil {
		return err
	}
	compiled, err := l.compileAll(ctx, units)
	if err != nil {
		return err
	}
	if len(l.functions) > 0 && len(compiled.Loops) == 0 && compiled.Failures == nil {
		return problem.New("no loop is in a function that --function names").Suggest("Without it, each row names its function.")
	}
	list := explain.NewLoopList(&compiled.Project)
	switch {
	case baseline != nil:
		err = l.compare(cmd, list, baseline)
	case l.json:
		err = report.LoopsJSON(cmd.OutOrStdout(), list.Project)
	case canDraw(cmd) && len(list.Rows) > 0 && units[0].path != loader.Stdin:
		err = l.browse(cmd, list, compiled)
	default:
		err = printPage(cmd, explain.Page{Title: list.Title(), Entries: list.Entries()})
	}
	return cmp.Or(err, compiled.failure)
}

func printPage(cmd *cobra.Command, text explain.Page) error {
	page := newPage(cmd)
	report.WritePage(page, text)
	return page.Flush()
}

func (l *loopListing) compare(cmd *cobra.Command, list *explain.LoopList, baseline []loops.Loop) (err error) {
	comparison := loops.Compare(baseline, list.Loops)
	if l.json {
		err = report.RegressionsJSON(cmd.OutOrStdout(), list.Project, comparison)
	} else {
		err = printPage(cmd, list.Against(comparison))
	}
	switch {
	case err != nil:
		return err
	case len(comparison.Worse) > 0:
		return foundDifference
	case comparison.Compared() == 0 && list.Failures == nil:
		return couldNotTell
	}
	return nil
}

// browse shows the list, and the debugger on each loop that the user picks, until they leave the list.
func (l *loopListing) browse(cmd *cobra.Command, list *explain.LoopList, compiled *compiledProject) error {
	config, err := l.looks(list.Title())
	if err != nil {
		return err
	}
	browser := tui.NewLoopBrowser(list, config)
	for {
		row, err := browser.Pick(cmd.Context())
		if row == nil || err != nil {
			return err
		}
		err = l.debugLoop(cmd, &row.Loop, compiled.unitOf(&row.Loop))
		if errors.Is(err, context.Canceled) {
			return err
		}
		if err != nil {
			browser.Say(fmt.Sprintf("%s cannot be opened: %v", row.Unit, err))
		}
	}
}

func (l *loopListing) debugLoop(cmd *cobra.Command, loop *loops.Loop, u unit) error {
	o := *l.options
	o.Build, o.build, o.functions = u.build, "", []string{loop.Function}
	in, err := o.openPath(cmd, u.path)
	if err != nil {
		return err
	}
	config, err := o.looks(in.Name)
	if err != nil {
		return err
	}
	session := in.session()
	session.Start = debugger.OpenLoop(loop)
	return debug(cmd, in, config, session)
}
