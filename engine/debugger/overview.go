package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// overview gives the selected function's main outcomes, with their reasons.
func (d *Debugger) overview() Page {
	if len(d.survey.functions) == 0 {
		return Page{Title: "Outcomes", Entries: appendText(nil, Prose, 0, "The file defines no function.")}
	}
	f := &d.survey.functions[d.selected]
	page := Page{Title: f.Title()}
	switch v := d.cachedView(d.selectedID()); {
	case v != nil:
		page.Footer = join(" · ", v.trace.Target, Count(len(v.trace.Steps), "step"))
		if page.Entries = v.outcomesWithin(0, len(v.trace.Steps), f.Name); page.Entries == nil {
			page.Entries = v.nothingDecided()
		}
	case d.survey.preview.pending():
		page.Entries = appendText(nil, Quiet, 0, join(": ", "Tracing", d.progress())+"…")
	case f.Err != nil:
		page.Entries = appendText([]Entry{{Kind: Alarm, Text: "This function cannot be traced."}}, Prose, 0, f.Err.Error())
	}
	return page
}

func (v *view) nothingDecided() []Entry {
	entries := appendText(nil, Prose, 0, v.step(0).Explain().Reason)
	if passes := len(v.plain); v.step(0).End < len(v.trace.Steps) {
		entries = appendText(nil, Prose, 0, fmt.Sprintf("No modelled rule has anything to decide here. The trace has %s.", Count(passes, "other step")))
	}
	if v.tally.Routine > 0 {
		entries = appendText(entries, Quiet, 0, fmt.Sprintf("Rules looked and found nothing to do in %s.", Count(v.tally.Routine, "routine step")))
	}
	return entries
}

// outcomesWithin sums up a range of steps: the outcomes of groups, the other
// refusals, then what applied. An entry's command names the function, if given.
func (v *view) outcomesWithin(first, end int, function string) (entries []Entry) {
	const mostGroups, mostPerGroup, mostRefusals = 40, 2, 30
	goTo := func(step int) string { return join(" ", fmt.Sprint("goto ", step), function) }
	groups := between(v.outcomes, first, end)
	for _, i := range head(groups, mostGroups) {
		group := v.step(i)
		part := []Entry{{Kind: Heading, Sign: signOf(group), Text: outcomeOf(group), Command: goTo(i)}}
		refusals := between(v.refusals, i, group.End)
		if len(refusals) == 0 {
			_, rest := headline(group)
			part = appendText(part, Prose, 1, cmp.Or(group.Detail.Reason, rest))
		}
		for _, refusal := range head(refusals, mostPerGroup) {
			part = append(part, v.refusal(refusal, goTo(refusal))...)
		}
		entries = section(entries, part)
	}
	entries = section(entries, andMore(len(groups)-mostGroups, "outcome"))
	refusals := v.outside(groups, v.refusals, first, end)
	for _, i := range head(refusals, mostRefusals) {
		entries = section(entries, v.refusal(i, goTo(i)))
	}
	entries = section(entries, andMore(len(refusals)-mostRefusals, "refusal"))
	return section(entries, v.appliedByRule(v.outside(groups, v.applied, first, end), goTo))
}

// headline splits a group's outcome into what came of it and the rest.
func headline(group *trace.Step) (what, rest string) {
	what, rest, _ = strings.Cut(group.Detail.Outcome, ": ")
	return what, rest
}

func outcomeOf(group *trace.Step) string {
	what, _ := headline(group)
	return group.Subject + ": " + what
}

// outside gives those of the steps in a range that none of the groups holds.
func (v *view) outside(groups, steps []int, first, end int) []int {
	if len(groups) == 0 {
		return between(steps, first, end)
	}
	var found []int
	for _, group := range groups {
		found = append(found, between(steps, first, group)...)
		first = max(first, v.step(group).End)
	}
	return append(found, between(steps, first, end)...)
}

func andMore(n int, noun string) []Entry {
	if n <= 0 {
		return nil
	}
	return []Entry{{Kind: Quiet, Text: "… and " + Count(n, "more "+noun) + "."}}
}

// refusal gives a refused step's reason and hint, and the lines that they speak of.
func (v *view) refusal(i int, command string) []Entry {
	step := v.step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: signOf(step), Text: v.label(i), Command: command}
	finding := trace.Finding{Text: detail.Reason}
	if deciding := decidingCheck(step, detail.Checks); deciding != none {
		finding, heading.Aside = detail.Checks[deciding].Finding, detail.Checks[deciding].Guard.ID
	}
	entries := append([]Entry{heading}, v.citing(i, finding)...)
	if finding.Hint != "" {
		entries = appendText(entries, Hint, 1, "Try: "+finding.Hint)
	}
	const mostLines = 4
	return append(entries, v.excerpt(i, head(finding.Lines, mostLines))...)
}

// excerpt shows a step's subject, the lines that a finding speaks of, and what the step changed.
func (v *view) excerpt(i int, lines []trace.Key) (entries []Entry) {
	const most = 200
	step := v.step(i)
	marks := marksOf(step, lines)
	rows := v.timeline.Excerpt(i, append(slices.Clone(marks), step.At)...)
	// A subject that is only a label says no more than the heading.
	rows = slices.DeleteFunc(rows, func(row trace.Row) bool { return row.Key == step.At && row.Opcode == "" && len(rows) > 1 })
	for _, row := range head(rows, most) {
		entries = append(entries, codeEntry(row, v.timeline.Form(i), slices.Index(marks, row.Key)+1))
	}
	return append(entries, andMore(len(rows)-most, "line")...)
}

func (v *view) appliedByRule(steps []int, goTo func(int) string) (entries []Entry) {
	const mostNamed = 6
	type ruleTally struct {
		first, count int
		subjects     []string
	}
	var tallies []ruleTally
	for _, i := range steps {
		step := v.step(i)
		k := slices.IndexFunc(tallies, func(t ruleTally) bool { return v.step(t.first).Rule == step.Rule })
		if k < 0 {
			k, tallies = len(tallies), append(tallies, ruleTally{first: i})
		}
		if tallies[k].count++; tallies[k].count <= mostNamed {
			tallies[k].subjects = append(tallies[k].subjects, step.Subject)
		}
	}
	for _, t := range tallies {
		subjects := strings.Join(t.subjects, ", ")
		if t.count > mostNamed {
			subjects += fmt.Sprintf(" and %d more", t.count-mostNamed)
		}
		entries = append(entries,
			Entry{Kind: Heading, Sign: Yes, Text: v.step(t.first).ShortRule(), Aside: fmt.Sprint(t.count, " applied"), Command: goTo(t.first)},
			Entry{Kind: Quiet, Depth: 1, Text: subjects})
	}
	return entries
}
