package report

import (
	"fmt"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
)

// Rules lists the rules by pass, and the named changes.
func Rules(page Page) {
	for _, pass := range passes.All {
		page.Heading(1, pass.Name)
		for _, r := range pass.Rules {
			page.Item(0, fmt.Sprintf("%-28s", r.ID), r.Summary+availability(r))
		}
	}
	page.Heading(1, "upstream changes, for --with and --without")
	for _, change := range rule.Changes {
		page.Item(0, fmt.Sprintf("%-28s", change.Name), map[bool]string{true: "On: ", false: "Off: "}[change.On]+change.Summary+".")
	}
	page.Break()
	page.Item(0, "", "foldstep rules ID gives a rule's guards.")
}

// Rule describes one rule with its guards, in LLVM's order.
func Rule(page Page, r *rule.Rule) {
	page.Heading(1, r.ID)
	page.Item(0, "", r.Summary+availability(r))
	page.Item(0, "Looks at:", r.Candidate+".")
	page.Item(0, "Effect:  ", r.Effect)
	if r.Models != "" {
		page.Item(0, "In LLVM: ", r.Models)
	}
	for _, g := range r.Guards {
		page.Heading(2, fmt.Sprintf("%s (%s)", g.ID, g.Kind))
		page.Item(0, "Needs:     ", g.Needs)
		page.Item(0, "Without it:", g.Why)
	}
}

func availability(r *rule.Rule) string {
	if r.Next {
		return " Newer than LLVM 22.1: needs --with next."
	}
	return ""
}
