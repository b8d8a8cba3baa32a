package main

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/document"
	"foldstep/loader/problem"
)

func runCommand(o *options) *cobra.Command {
	var assembly bool
	cmd := &cobra.Command{
		Use:   "run FILE [-- COMPILER FLAGS]",
		Short: "Print the module after the modelled pass, or the assembly",
		Long: `Prints MIR or IR as the modelled pass leaves it, for llc or opt to read back.
What no rule touched is printed as it was written. LLVM itself is not run.

With --assembly it prints the instructions that the watched compilation ends
with, function by function. --skip and --skip-combine apply to it.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.NoLLVM = o.NoLLVM || !assembly
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if isTerminal(out) {
				out = transform.NewWriter(out, runes.Map(printable))
			}
			if assembly {
				return in.printAssembly(cmd.Context(), out)
			}
			return in.printModule(cmd.Context(), out)
		},
	}
	cmd.Flags().BoolVar(&assembly, "assembly", false, "print the assembly of the watched compilation")
	return cmd
}

// printable keeps a file's layout, and takes out what could steer a terminal.
func printable(r rune) rune {
	if r == '\n' || r == '\t' {
		return r
	}
	safe, _ := utf8.DecodeRuneInString(trace.Printable(string(r)))
	return safe
}

func (in *input) printModule(ctx context.Context, out io.Writer) error {
	printer, ok := in.Source.(document.Printer)
	if !ok {
		return problem.New("%s is no module that llc or opt could read back", in.Name).
			Suggest("run takes MIR or textual IR. explain shows the rewrites of any input.")
	}
	return printer.Print(out, engine.InParallel(ctx, in.Source.Functions(), in.rewrite))
}

func (in *input) printAssembly(ctx context.Context, out io.Writer) error {
	if w := in.variant.WhatIf; len(w.Waivers)+len(w.With)+len(w.Without) > 0 {
		return problem.New("--waive, --with and --without change the model, and LLVM cannot go on to assembly from there").
			Suggest("--skip and --skip-combine change LLVM's own compilation.")
	}
	return each(engine.InParallel(ctx, source.Expect(in.Source, in.functions), in.assembly), func(code *trace.Listing) error {
		var text strings.Builder
		for _, line := range code.Lines {
			text.WriteString(line.Text + "\n")
		}
		_, err := io.WriteString(out, text.String()+"\n")
		return err
	})
}

// assembly is the code that a function's steps end with.
func (in *input) assembly(ctx context.Context, f source.Function) (*trace.Listing, error) {
	stages, err := in.Source.Stages(ctx, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	for _, stage := range stages {
		switch stage.Pass {
		case source.AssemblyStage:
			return stage.Observed.Code, nil
		case source.FailureStage:
			return nil, &source.Failure{Cause: "LLVM fails on " + in.Name, More: stage.Observed.Failure}
		}
	}
	return nil, problem.New("the steps of %s do not go as far as assembly", in.Name).
		Suggest("--assembly takes C, C++, Rust or IR that the installed LLVM compiles to the end, without --pass.")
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
