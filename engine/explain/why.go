package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Page is a titled text: a pane of the screen, or all of it.
type Page struct {
	Title, Footer string
	Entries       []Entry
}

// Why explains a step: what decided it in full, and the rest in brief.
func (f *Function) Why(i int) Page {
	step := f.Step(i)
	if IsCall(step) {
		return f.whyCall(i)
	}
	detail := step.Explain()
	alarm, assurance := f.soundness(i)
	page := Page{Title: whyTitle(step), Entries: alarm}
	switch {
	case len(detail.Checks) > 0:
		page.Entries = append(page.Entries, f.obstacles(i)...)
	case hasOutcome(step) && f.firstRefusal(i) != i:
		// The refusal follows among the nested steps, and is the reason.
	default:
		page.Entries = AppendText(page.Entries, Prose, 0, detail.Reason)
		page.Entries = append(page.Entries, f.changesByLine(i)...)
		page.Entries = append(page.Entries, f.lowerings(i)...)
	}
	if step.Verdict == trace.Applied {
		page.Entries = append(page.Entries, assurance...)
	}
	page.Entries = appendNotes(page.Entries, detail.Notes)
	switch {
	case step.End > i+1:
		page.Entries = AppendSection(page.Entries, f.Outcomes(i+1, step.End))
	case step.Parent != trace.NoStep && hasOutcome(f.Step(step.Parent)):
		page.Footer = f.loopHeadline(step.Parent)
	}
	return page
}

// Guards lists a step's guards, with one of them in full. The selection is on
// that guard, or on one of its reasons if reason is not negative.
func (f *Function) Guards(i, guard, reason int) Page {
	step := f.Step(i)
	detail := step.Explain()
	page := Page{Title: "Guards of " + step.ShortRule(), Footer: fmt.Sprintf("%d/%d", guard+1, len(detail.Checks))}
	for k, check := range detail.Checks {
		heading := guardHeading(check)
		heading.Selected = k == guard && reason < 0
		page.Entries = append(page.Entries, heading)
		if k != guard {
			continue
		}
		page.Entries = append(page.Entries, f.markedFinding(i, check.Finding, reason)...)
		if check.Guard.Needs != "" && check.Guard.Needs != check.Text {
			page.Entries = AppendText(page.Entries, Quiet, 1, "Needs: "+check.Guard.Needs)
		}
		if check.Guard.Why != "" {
			page.Entries = AppendText(page.Entries, Quiet, 1, "Why: "+check.Guard.Why)
		}
	}
	page.Entries = appendNotes(page.Entries, detail.Notes)
	return page
}

func appendNotes(entries []Entry, notes []string) []Entry {
	for _, note := range notes {
		entries = AppendText(entries, Note, 0, note)
	}
	return entries
}

func whyTitle(step *trace.Step) string {
	switch {
	case hasOutcome(step):
		return "Why: " + step.Detail.Outcome.Result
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

// obstacles words the guards of a step that do not hold, and only counts the rest.
func (f *Function) obstacles(i int) []Entry {
	step := f.Step(i)
	detail, deciding := step.Explain(), DecidingCheck(step)
	var entries []Entry
	if step.Guard == nil {
		entries = Paragraphs(Prose, 0, detail.Reason)
	}
	counts := countStatuses(detail.Checks)
	if n := counts[trace.Holds]; n > 0 {
		verb := " hold"
		if n == 1 {
			verb = " holds"
		}
		entries = append(entries, Entry{Kind: Quiet, Sign: Yes, Text: words.Count(n, "guard") + verb, Command: "into"})
	}
	for k, check := range detail.Checks {
		if check.OK() || check.Status == trace.NotReached {
			continue
		}
		heading := guardHeading(check)
		if k == deciding {
			entries = append(entries, heading)
			entries = append(entries, f.markedFinding(i, check.Finding, -1)...)
			continue
		}
		if check.Status != trace.Waived {
			heading.Aside = "next obstacle"
		}
		entries = AppendText(append(entries, heading), Prose, 1, check.Text)
		entries = appendHint(entries, check.Hint)
		for _, b := range Flatten(check.Path) {
			entries = append(entries, Entry{Depth: 1, Lead: b.Lead, Text: b.Text})
		}
	}
	if n := counts[trace.NotReached]; n > 0 {
		entries = append(entries, Entry{Kind: Quiet, Sign: Neutral, Text: fmt.Sprint(n, " not reached")})
	}
	return entries
}

func countStatuses(checks []trace.Check) map[trace.Status]int {
	counts := map[trace.Status]int{}
	for _, check := range checks {
		counts[check.Status]++
	}
	return counts
}

func guardHeading(check trace.Check) Entry {
	e := Entry{Kind: Heading, Sign: StatusSigns[check.Status], Text: check.Guard.ID, Aside: string(check.Guard.Kind), Command: "guard " + check.Guard.ID}
	switch check.Status {
	case trace.Waived:
		e.Aside = "waived"
	case trace.NotReached:
		e.Kind, e.Aside = Quiet, "not reached"
	}
	return e
}

// markedFinding words the finding whose lines are marked in the code, with one of its reasons selected.
func (f *Function) markedFinding(step int, finding trace.Finding, selected int) []Entry {
	entries := appendHint(f.citing(step, finding), finding.Hint)
	marks := f.Marks(step, finding.Lines)
	for i, b := range Flatten(finding.Path) {
		entries = append(entries, Entry{Depth: 1, Lead: b.Lead, Text: b.Text, Mark: slices.Index(marks, b.At) + 1, Selected: i == selected})
	}
	return entries
}
