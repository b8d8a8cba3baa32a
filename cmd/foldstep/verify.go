package main

import (
	"context"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

func verifyCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE [-- COMPILER FLAGS]",
		Short: "Compare the model with the installed LLVM",
		Long: `verify runs each modelled pass beside the installed LLVM, on the same input, and
compares what they leave. It exits with 1 if they disagree, and with 3 if it could not tell.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.NoLLVM {
				return problem.New("verify compares with LLVM, so it cannot do without it").Suggest("Leave out --no-llvm.")
			}
			in, err := o.open(cmd, args)
			if err == nil {
				err = in.besideLLVM(cmd.Context())
			}
			if err != nil {
				return err
			}
			return verify(cmd, in)
		},
	}
}

// besideLLVM has LLVM run the pass of a file that the model alone would read.
func (in *input) besideLLVM(ctx context.Context) error {
	_, compiled := in.Source.(source.Compiled)
	if _, recorded := in.Source.(source.Recording); compiled || recorded || len(in.functions) == 0 {
		return nil
	}
	stages, err := engine.Stages(ctx, in.Source, in.functions[0].Name, source.Variant{})
	if err != nil || stages[0].Observed != nil {
		return err
	}
	toolchain, err := llvm.Find(in.options.LLVMDir)
	switch stage := stages[0]; {
	case err != nil:
		return problem.New("verify needs LLVM, and foldstep %v", err).Suggest("foldstep doctor says what to install.")
	case stage.Document.Form == trace.DAG:
		return problem.New("%s is a dump of a graph, which LLVM cannot read back", in.Name).Suggest("Verify the IR that it came from.")
	case in.Excerpt:
		return problem.New("%s is a dump or an excerpt, which LLVM cannot read back", in.Name).
			Suggest("Verify the C or IR that it came from, or the MIR that llc -stop-before=PASS writes.")
	case passes.Find(stage.Pass) == nil:
		return problem.New("%s is the input of no pass that foldstep has a model of", in.Name).Suggest("foldstep rules lists the passes.")
	case passes.Explains(stage.Pass):
		return problem.New("%s only explains code that LLVM has made, so there is nothing to compare", stage.Pass).Suggest("foldstep explain shows what it says.")
	}
	in.Source, err = toolchain.OpenPass(stages[0].Document, llvm.Request{UserFlags: in.options.ToolFlags, TimeLimit: in.options.TimeLimit})
	return err
}

func verify(cmd *cobra.Command, in *input) error {
	v := report.Verification{Page: newPage(cmd)}
	err := each(in.traces(cmd.Context()), func(t *trace.Trace) error {
		v.Add(t)
		return v.Page.Flush()
	})
	if err != nil {
		return err
	}
	v.Conclude()
	switch err := v.Page.Flush(); {
	case err != nil:
		return err
	case v.Count(trace.Disagrees) > 0:
		return foundDifference
	case v.Count(trace.Inconclusive) > 0:
		return couldNotTell
	}
	return nil
}
