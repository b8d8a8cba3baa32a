package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// outcome gives what came of a group, explained by its first refusal if it has one.
func (v *view) outcome(i int, goTo link) []Entry {
	group := v.step(i)
	if cause := v.cause(i); cause != i {
		entries := v.refusal(cause, goTo)
		entries[0].Sign, entries[0].Text = signOf(group), outcomeOf(group)
		return entries
	}
	_, rest := headline(group)
	heading := Entry{Kind: Heading, Sign: signOf(group), Text: outcomeOf(group), Command: goTo(i)}
	return appendText([]Entry{heading}, Prose, 1, cmp.Or(group.Detail.Reason, rest))
}

// cause is the first refusal within a step, or else the step.
func (v *view) cause(i int) int {
	if refusals := between(v.refusals, i+1, v.step(i).End); len(refusals) > 0 {
		return v.firstHand(refusals[0])
	}
	return i
}

// account gives a review's reason for an instruction of the final code.
func (v *view) account(i int, goTo link) []Entry {
	entries := v.brief(i, "")
	entries[0].Text, entries[0].Command = v.step(i).Subject, goTo(i)
	if origin := (&spot{v, i}).lineAt(v.step(i).At).Origin; origin.Line > 0 {
		entries[0].Aside = origin.Short()
	}
	return entries
}

func (v *view) remark(i int, goTo link) []Entry {
	step := v.step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: signOf(step), Text: step.Subject, Aside: step.Pass, Command: goTo(i)}
	switch {
	case step.RemarkOrigin().Line > 0:
		heading.Text, heading.Aside = step.Pass, "remark, "+step.RemarkOrigin().Short()
	case step.Subject == step.Pass:
		heading.Aside = ""
	}
	entries := appendText([]Entry{heading}, Prose, 1, gist(step))
	return appendText(entries, Remark, 1, strings.Join(detail.Notes, "\n"))
}

// headline splits a group's outcome into what came of it and the rest.
func headline(group *trace.Step) (what, rest string) {
	return group.Detail.Outcome.Result, group.Detail.Outcome.Why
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
	return []Entry{{Kind: Quiet, Text: "… and " + words.Count(n, "more "+noun) + "."}}
}

// refusal gives a refused step's reason and hint, and the lines that they speak of.
func (v *view) refusal(i int, goTo link) []Entry {
	step := v.step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: signOf(step), Text: v.label(i), Command: goTo(i)}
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
	marks := v.marks(i, lines)
	rows := v.timeline.Excerpt(i, append(slices.Clone(marks), step.At)...)
	// A subject that is only a label says no more than the heading.
	rows = slices.DeleteFunc(rows, func(row trace.Row) bool { return row.Key == step.At && row.Opcode == "" })
	for _, row := range head(rows, most) {
		entries = append(entries, codeEntry(row, v.timeline.Form(i), slices.Index(marks, row.Key)+1))
	}
	return append(entries, andMore(len(rows)-most, "line")...)
}

func (v *view) appliedByRule(steps []int, goTo link) (entries []Entry) {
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
