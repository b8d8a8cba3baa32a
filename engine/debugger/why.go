package debugger

import (
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// why explains the step under the cursor.
func (d *Debugger) why() Page {
	step := d.current()
	detail := step.Explain()
	page := Page{Title: whyTitle(step)}
	if i := d.bookmarkAt(d.step); i >= 0 && d.bookmarks[i].note != "" {
		page.Entries = appendText(page.Entries, Remark, 0, "★ "+d.bookmarks[i].note)
	}
	alarm, assurance := d.view.soundness(d.step)
	if d.guard == none {
		page.Entries = append(page.Entries, alarm...)
	}
	switch {
	case d.guard != none:
		page.Title = "Guards of " + step.ShortRule()
		page.Footer = fmt.Sprintf("%d/%d", d.guard+1, len(detail.Checks))
		page.Entries = append(page.Entries, d.everyGuard(detail.Checks)...)
	case len(detail.Checks) > 0:
		page.Entries = append(page.Entries, d.verdict(step, &detail)...)
	case hasOutcome(step) && d.view.cause(d.step) != d.step:
		// Its refusal follows, and is its reason.
	default:
		page.Entries = appendText(page.Entries, Prose, 0, detail.Reason)
		page.Entries = append(page.Entries, d.view.byLine(d.step, 0)...)
	}
	if d.guard == none && step.Verdict == trace.Applied {
		page.Entries = append(page.Entries, assurance...)
	}
	for _, note := range detail.Notes {
		page.Entries = appendText(page.Entries, Remark, 0, note)
	}
	if step.End > d.step+1 {
		page.Entries = section(page.Entries, d.view.outcomesWithin(d.step+1, step.End, ""))
	} else if outer := step.Parent; outer != trace.NoStep && d.guard == none {
		if group := d.view.step(outer); hasOutcome(group) {
			page.Footer = outcomeOf(group)
		}
	}
	page.Entries = append(page.Entries, d.watched()...)
	if d.diff().form != trace.DAG {
		page.Entries = section(page.Entries, panels(detail.Panels))
	}
	return page
}

// Terse reports whether the step is one of LLVM's own, with no decision in it.
func (d *Debugger) Terse() bool {
	return d.view != nil && d.current().Provenance == trace.LLVM && !isFailure(d.current()) && len(between(d.view.refusals, d.step, d.current().End)) == 0
}

// section adds entries below an empty line.
func section(entries, more []Entry) []Entry {
	if len(entries) > 0 && len(more) > 0 {
		entries = append(entries, Entry{})
	}
	return append(entries, more...)
}

func whyTitle(step *trace.Step) string {
	switch {
	case hasOutcome(step):
		what, _ := headline(step)
		return "Why: " + what
	case step.Kind == trace.Instruction:
		return "Instruction"
	case step.Verdict == trace.Unknown:
		return "Why: cannot tell"
	case step.Kind == trace.Decision && step.Verdict == trace.Applied && passes.Explains(step.Pass):
		return "Why"
	case step.Kind == trace.Decision && step.Verdict == trace.Applied:
		return "Why: applied"
	case step.Kind == trace.Decision:
		return "Why: not applied"
	case step.Verdict == trace.Applied:
		return "What changed"
	}
	return "What happened"
}

// verdict gives what decided a step in full, and only counts the rest.
func (d *Debugger) verdict(step *trace.Step, detail *trace.Detail) (entries []Entry) {
	deciding := decidingCheck(step, detail.Checks)
	if step.Guard == nil {
		entries = appendText(entries, Prose, 0, detail.Reason)
	}
	tally := map[trace.Status]int{}
	for _, check := range detail.Checks {
		tally[check.Status]++
	}
	if n := tally[trace.Holds]; n > 0 {
		verb := map[bool]string{true: " holds", false: " hold"}[n == 1]
		entries = append(entries, Entry{Kind: Quiet, Sign: Yes, Text: words.Count(n, "guard") + verb, Command: "into"})
	}
	for i, check := range detail.Checks {
		if check.OK() || check.Status == trace.NotReached {
			continue
		}
		heading := guardHeading(check)
		if i != deciding && check.Status != trace.Waived {
			heading.Aside = "next obstacle"
		}
		entries = append(append(entries, heading), d.finding(check, i == deciding)...)
	}
	if n := tally[trace.NotReached]; n > 0 {
		entries = append(entries, Entry{Kind: Quiet, Sign: Nothing, Text: fmt.Sprint(n, " not reached")})
	}
	return entries
}

func guardHeading(check trace.Check) Entry {
	e := Entry{Kind: Heading, Sign: statusSigns[check.Status], Text: check.Guard.ID, Aside: string(check.Guard.Kind), Command: "guard " + check.Guard.ID}
	switch check.Status {
	case trace.Waived:
		e.Aside = "waived"
	case trace.NotReached:
		e.Kind, e.Aside = Quiet, "not reached"
	}
	return e
}

// everyGuard lists the guards, with the one under the cursor in full.
func (d *Debugger) everyGuard(checks []trace.Check) (entries []Entry) {
	for i, check := range checks {
		heading := guardHeading(check)
		heading.Selected = i == d.guard && d.reason == none
		entries = append(entries, heading)
		if i != d.guard {
			continue
		}
		entries = append(entries, d.finding(check, true)...)
		if check.Guard.Needs != "" && check.Guard.Needs != check.Text {
			entries = appendText(entries, Quiet, 1, "Needs: "+check.Guard.Needs)
		}
		if check.Guard.Why != "" {
			entries = appendText(entries, Quiet, 1, "Why: "+check.Guard.Why)
		}
	}
	return entries
}

// finding words what a guard saw. If its lines are the marked ones, the text refers to the marks.
func (d *Debugger) finding(check trace.Check, marked bool) []Entry {
	entries := appendText(nil, Prose, 1, check.Text)
	if marked {
		entries = d.view.citing(d.step, check.Finding)
	}
	if check.Hint != "" {
		entries = appendText(entries, Hint, 1, "Try: "+check.Hint)
	}
	for i, b := range flatten(check.Path) {
		e := Entry{Depth: 1, Lead: b.lead, Text: b.Text, Selected: marked && i == d.reason}
		if marked {
			e.Mark = slices.Index(d.view.marks(d.step, check.Lines), b.At) + 1
		}
		entries = append(entries, e)
	}
	return entries
}

func panels(trees []trace.Node) (entries []Entry) {
	for _, tree := range trees {
		part := []Entry{{Kind: Heading, Text: tree.Text}}
		for _, b := range flatten(tree.Children) {
			part = append(part, Entry{Lead: b.lead, Text: b.Text})
		}
		entries = section(entries, part)
	}
	return entries
}
