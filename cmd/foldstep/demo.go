package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/examples"
	"foldstep/loader"
	"foldstep/loader/problem"
	"foldstep/loader/recording"
)

func demoCommand(o *options) *cobra.Command {
	var list, source bool
	cmd := &cobra.Command{
		Use:               "demo [NAME]",
		Short:             "Open a built-in example",
		Long:              "Opens a built-in example, which needs no LLVM. --list names them.\nThe one called tour teaches the keys, and why-not puts a question to a recorded LLVM.",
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
			if source && recording.Looks(example.Data) {
				return problem.New("%s is a recording, and has no source to print", example.Name).Suggest("foldstep demo %s | less prints its transcript.", example.Name)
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

func demos() []examples.Example { return append(examples.All(), examples.Tour(), examples.WhyNot()) }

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
