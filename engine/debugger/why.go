package debugger

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// why explains the step under the cursor.
func (d *Debugger) why() Page {
	step := d.current()
	detail := step.Explain()
	page := Page{Title: whyTitle(step, &detail)}
	if i := d.bookmarkAt(d.step); i >= 0 && d.bookmarks[i].note != "" {
		page.Entries = appendText(page.Entries, Remark, 0, "★ "+d.bookmarks[i].note)
	}
	switch {
	case d.guard != none:
		page.Title = "Guards of " + step.ShortRule()
		page.Footer = fmt.Sprintf("%d/%d", d.guard+1, len(detail.Checks))
		page.Entries = append(page.Entries, d.everyGuard(detail.Checks)...)
	case len(detail.Checks) > 0:
		page.Entries = append(page.Entries, d.verdict(step, &detail)...)
	default:
		page.Entries = appendText(page.Entries, Prose, 0, detail.Reason)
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

// section adds entries below an empty line.
func section(entries, more []Entry) []Entry {
	if len(entries) > 0 && len(more) > 0 {
		entries = append(entries, Entry{})
	}
	return append(entries, more...)
}

func whyTitle(step *trace.Step, detail *trace.Detail) string {
	switch {
	case detail.Outcome != "":
		return "Why: " + detail.Outcome
	case step.Kind == trace.Instruction:
		return "Instruction"
	case step.Verdict == trace.Unknown:
		return "Why: cannot tell"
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
		entries = append(entries, Entry{Kind: Quiet, Sign: Yes, Text: Count(n, "guard") + verb, Command: "into"})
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
	text := check.Text
	if marked {
		text = referToMarks(text, d.view.markedLines(d.step, check.Lines))
	}
	entries := appendText(nil, Prose, 1, text)
	if check.Hint != "" {
		entries = appendText(entries, Hint, 1, "Try: "+check.Hint)
	}
	for i, b := range flatten(check.Path) {
		e := Entry{Depth: 1, Lead: b.lead, Text: b.Text, Selected: marked && i == d.reason}
		if marked {
			e.Mark = slices.Index(marksOf(d.current(), check.Lines), b.At) + 1
		}
		entries = append(entries, e)
	}
	return entries
}

// marksOf gives the lines that get a number: all that a finding speaks of but the subject.
func marksOf(step *trace.Step, lines []trace.Key) []trace.Key {
	const digits = 9
	return head(slices.DeleteFunc(slices.Clone(lines), func(key trace.Key) bool { return key == step.At }), digits)
}

// markedLines gives the lines of marksOf, with nil for one that the code no longer has.
func (v *view) markedLines(step int, keys []trace.Key) (lines []*trace.Line) {
	for _, key := range marksOf(v.step(step), keys) {
		lines = append(lines, v.timeline.Line(step, key))
	}
	return lines
}

// referToMarks puts each line's mark after the first words that name the line.
func referToMarks(text string, lines []*trace.Line) string {
	for i, line := range lines {
		if line == nil {
			continue
		}
		names := []string{fmt.Sprint("line ", line.Number)}
		for _, name := range line.Defines {
			if !strings.HasPrefix(name, "$") { // many lines define a physical register
				names = append(names, name)
			}
		}
		for _, name := range names {
			if end := endOfWord(text, name); end > 0 {
				text = fmt.Sprintf("%s (%d)%s", text[:end], i+1, text[end:])
				break
			}
		}
	}
	return text
}

// endOfWord finds where a name first ends in a text, other than within a longer name.
func endOfWord(text, name string) int {
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(name)
		rest := strings.TrimPrefix(text[from:], ".")
		if (start == 0 || !inName(text[start-1])) && (rest == "" || !inName(rest[0]) && rest[0] != '\'') {
			return from
		}
	}
	return 0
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

// explanation is the current step as text to paste elsewhere.
func (d *Debugger) explanation() string {
	switch {
	case d.page != nil:
		return d.page.Title + "\n" + plain(d.page.Entries)
	case d.view == nil:
		overview := d.overview()
		return trace.Printable(overview.Title) + "\n" + plain(overview.Entries)
	}
	step := d.current()
	heading := Entry{Sign: signOf(step), Text: join(" ", step.Rule, step.Subject), Aside: d.whereabouts()}
	check, _ := d.check()
	return plain(section(append([]Entry{heading}, d.why().Entries...), d.view.excerpt(d.step, check.Lines)))
}

func (d *Debugger) whereabouts() string {
	step := d.current()
	return join(", ", d.displayName(d.view.id.function), step.Pass, fmt.Sprint("step ", d.step), string(step.Source), d.view.fork())
}

func (d *Debugger) copyExplanation(call) error {
	d.Wishes.Clipboard = d.explanation()
	d.Inform("Sent %s to the terminal's clipboard.", Count(strings.Count(d.Wishes.Clipboard, "\n"), "line"))
	return nil
}
