package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/loader/problem"
)

// sharedFlags mean something to clang or llc too.
var sharedFlags = []string{"mtriple", "mcpu", "mattr", "output"}

// refuseMisplacedFlag catches one of foldstep's own flags among the compiler's.
func refuseMisplacedFlag(cmd *cobra.Command, args []string) error {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 {
		return nil
	}
	for _, word := range args[dash:] {
		flag, _, _ := strings.Cut(word, "=")
		name, long := strings.CutPrefix(flag, "--")
		if flag == "-f" || long && cmd.Flags().Lookup(name) != nil && !slices.Contains(sharedFlags, name) {
			return problem.New("%s is one of foldstep's own flags, so it goes before --", flag).Suggest("Everything after -- is for clang or llc.")
		}
	}
	return nil
}
