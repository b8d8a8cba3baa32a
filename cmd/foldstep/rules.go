package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/tui/report"
)

func rulesCommand(*options) *cobra.Command {
	return &cobra.Command{
		Use:               "rules [ID]",
		Short:             "List the modelled rules, or describe a rule or a guard",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFrom(passes.RuleIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			page := newPage(cmd)
			if len(args) == 0 {
				report.Rules(page)
				return page.Flush()
			}
			rules, err := lookUp(args[0])
			for _, r := range rules {
				report.Rule(page, r)
			}
			return cmp.Or(err, page.Flush())
		},
	}
}

// lookUp takes RULE, RULE/GUARD or GUARD. A guard comes as the rules that have it, less their other guards.
func lookUp(name string) ([]*rule.Rule, error) {
	id, guard, paired := strings.Cut(name, "/")
	named, err := findRule(id)
	rules := []*rule.Rule{named}
	switch {
	case paired:
		if _, err := parseWaiver(name); err != nil {
			return nil, err
		}
	case err == nil:
		return rules, nil
	default:
		guard, rules = name, rulesWithGuard(name)
		if len(rules) == 0 {
			return nil, err
		}
	}
	for i, r := range rules {
		narrowed := *r
		narrowed.Guards = slices.DeleteFunc(slices.Clone(r.Guards), func(g *rule.Guard) bool { return g.ID != guard })
		rules[i] = &narrowed
	}
	return rules, nil
}
