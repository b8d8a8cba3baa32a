package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/loader/document"
	"foldstep/loader/problem"
)

func runCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "run FILE",
		Short: "Print the module after the modelled pass",
		Long: `Prints MIR or IR as the modelled pass leaves it, for llc or opt to read back.
What no rule touched is printed as it was written. LLVM itself is not run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.NoLLVM = true
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			printer, ok := in.Source.(document.Printer)
			if !ok {
				return problem.New("%s is no module that llc or opt could read back", in.Name).
					Suggest("run takes MIR or textual IR. explain shows the rewrites of any input.")
			}
			return printer.Print(cmd.OutOrStdout(), engine.InParallel(cmd.Context(), in.Source.Functions(), in.rewrite))
		},
	}
}

// rewrite runs a function's first stage, or no pass on one that was not picked.
func (in *input) rewrite(ctx context.Context, f source.Function) (rule.Program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stages, err := engine.Stages(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	stage := stages[0]
	switch {
	case stage.Pass == passes.Combiner().Name, len(in.options.functions) > 0 && !slices.Contains(in.functions, f):
		stage.Pass = passes.None
	case stage.Pass != passes.None && passes.Find(stage.Pass) == nil:
		return nil, problem.New("foldstep has no model of %s, which the RUN line asks for", stage.Pass).
			Suggest("--pass names another.")
	}
	return engine.Rewrite(f.Name, stage, in.variant.WhatIf)
}
