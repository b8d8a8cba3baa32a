package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/loader/problem"
)

// commands lists the subcommands in the order that help shows them.
var commands = []func(*options) *cobra.Command{
	demoCommand,
	explainCommand,
	loopsCommand,
	runCommand,
	lanesCommand,
	checkCommand,
	verifyCommand,
	recordCommand,
	replayCommand,
	diffCommand,
	reportCommand,
	rulesCommand,
	doctorCommand,
	testClaimCommand,
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	o := &options{}
	root := &cobra.Command{
		Use:   "foldstep FILE [-- COMPILER FLAGS]",
		Short: "Step through the decisions of LLVM's back end",
		Long: `foldstep shows which rewrites of LLVM's back end fired, which did not, the
condition that stopped each one, and what the lanes hold before and after.

FILE is MIR, LLVM IR, bitcode, a SelectionDAG dump, C, C++ or a recording; - is
standard input. If the output is no terminal, foldstep prints what explain does.`,
		Example: `  foldstep demo
  foldstep kernel.mir
  foldstep kernel.c -- --target=riscv64 -march=rv64gcv -O2
  foldstep explain kernel.mir --at %sum`,
		Version:           version(),
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: refuseMisplacedFlag,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			if err := mistypedCommand(cmd, args[0]); err != nil {
				return err
			}
			return debugFile(cmd, o, args)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return problem.New("%v", err).Suggest("%s --help lists the flags. Flags for clang or llc go after --.", cmd.CommandPath())
	})
	o.declare(root)
	o.declareCompletions(root)
	o.declareLooks(root)
	o.declareSession(root)
	for _, command := range commands {
		root.AddCommand(command(o))
	}
	return root
}

func mistypedCommand(root *cobra.Command, word string) error {
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, `./\`) {
		return nil
	}
	if _, close := problem.Closest(word, names); !close {
		return nil
	}
	return problem.New("%s is neither a command nor a file", word).DidYouMean(word, names)
}

// respell lets LLVM's long flags keep their single dash.
func respell(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		switch name {
		case "--":
			return args
		case "-mtriple", "-mattr", "-mcpu":
			args[i] = "-" + arg
		case "-run-pass", "--run-pass":
			args[i] = "--pass" + arg[len(name):]
		}
	}
	return args
}
