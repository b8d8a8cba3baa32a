package main

import (
	"github.com/spf13/cobra"

	"foldstep/tui/report"
)

func rulesCommand(*options) *cobra.Command {
	return &cobra.Command{
		Use:               "rules [ID]",
		Short:             "List the modelled rules, or describe one with its guards",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFrom(ruleIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			page := newPage(cmd)
			if len(args) == 0 {
				report.Rules(page)
				return page.Flush()
			}
			r, err := findRule(args[0])
			if err != nil {
				return err
			}
			report.Rule(page, r)
			return page.Flush()
		},
	}
}
