package main

import (
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"foldstep/engine/passes"
	"foldstep/loader"
)

func completeFrom(names func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return names(), cobra.ShellCompDirectiveNoFileComp
	}
}

func (o *options) declareCompletions(root *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"function": o.completeFunction,
		"pass":     completeFrom(passNames),
		"waive":    completeFrom(guardIDs),
		"with":     completeFrom(passes.SwitchNames),
		"without":  completeFrom(passes.SwitchNames),
	} {
		_ = root.RegisterFlagCompletionFunc(flag, complete)
	}
}

// completeFunction reads the file on the command line. A tab never starts a compiler.
func (o *options) completeFunction(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 && args[0] != loader.Stdin {
		if in, err := loader.Open(cmd.Context(), args[0], loader.Options{NoLLVM: true}); err == nil {
			for _, f := range in.Source.Functions() {
				if isOneWord(f.Name) {
					names = append(names, f.Name)
				}
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// isOneWord keeps a name that a shell might expand away from its completion script.
func isOneWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	})
}

func guardIDs() (ids []string) {
	for _, r := range passes.Rules() {
		for _, g := range r.Guards {
			ids = append(ids, r.ID+"/"+g.ID)
		}
	}
	return ids
}
