package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/examples"
	"foldstep/loader"
	"foldstep/loader/problem"
)

func demoCommand(o *options) *cobra.Command {
	var list, source bool
	cmd := &cobra.Command{
		Use:               "demo [NAME]",
		Short:             "Open a built-in example",
		Long:              "Opens a built-in example, which needs no LLVM. --list names them, and the one called tour teaches the keys.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFrom(exampleNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			if list {
				for _, example := range demos() {
					fmt.Fprintf(cmd.OutOrStdout(), "%-18s %s\n", example.Name, example.Summary)
				}
				return nil
			}
			example, err := findExample(append(args, examples.Default)[0])
			if err != nil {
				return err
			}
			if source && example.Name == examples.Tour().Name {
				return problem.New("the tour is a recording, and has no source to print").Suggest("foldstep demo tour | less prints its transcript.")
			}
			if source {
				_, err = cmd.OutOrStdout().Write(example.Data)
				return err
			}
			return o.showExample(cmd, example)
		},
	}
	o.declareRecord(cmd)
	cmd.Flags().BoolVar(&list, "list", false, "list the examples")
	cmd.Flags().BoolVar(&source, "source", false, "print the example's file")
	return cmd
}

func (o *options) showExample(cmd *cobra.Command, example examples.Example) error {
	o.NoLLVM = true
	if err := o.settle(); err != nil {
		return err
	}
	in, err := o.adopt(loader.OpenBytes(cmd.Context(), example.File, example.Data, o.Options))
	if err != nil {
		return err
	}
	if in.Recording != nil && o.record == "" {
		return replay(cmd, in, 1)
	}
	return show(cmd, in)
}

func demos() []examples.Example { return append(examples.All(), examples.Tour()) }

func findExample(name string) (examples.Example, error) {
	names := exampleNames()
	if i := slices.Index(names, name); i >= 0 {
		return demos()[i], nil
	}
	return examples.Example{}, problem.New("there is no example %s", name).Suggest("The examples are %s.", strings.Join(names, ", "))
}

func exampleNames() (names []string) {
	for _, example := range demos() {
		names = append(names, example.Name)
	}
	return names
}
