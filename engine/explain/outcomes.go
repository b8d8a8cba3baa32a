package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// loop gives what came of a loop, explained by its first refusal if it has one.
func (f *Function) loop(i int) []Entry {
	group := f.Step(i)
	if refusal := f.firstRefusal(i); refusal != i {
		entries := f.refusal(refusal)
		entries[0].Sign, entries[0].Text = SignOf(group), loopHeadline(group)
		return entries
	}
	heading := Entry{Kind: Heading, Sign: SignOf(group), Text: loopHeadline(group), Command: GoTo(i)}
	return AppendText([]Entry{heading}, Prose, 1, cmp.Or(group.Detail.Reason, group.Detail.Outcome.Why))
}

func loopHeadline(group *trace.Step) string {
	return group.Subject + ": " + group.Detail.Outcome.Result
}

// explanation gives the reason for an instruction of the final code.
func (f *Function) explanation(i int) []Entry {
	entries := f.Mention(i, "")
	entries[0].Text = f.Step(i).Subject
	entries[0].Aside = cmp.Or(f.Place(f.SubjectLine(i).Origin), entries[0].Aside)
	return entries
}

func (f *Function) remark(i int) []Entry {
	step := f.Step(i)
	heading := Entry{Kind: Heading, Sign: SignOf(step), Text: step.Subject, Aside: step.Pass, Command: GoTo(i)}
	switch origin := step.RemarkOrigin(); {
	case origin.Line > 0:
		heading.Text, heading.Aside = step.Pass, "remark, "+f.Place(origin)
	case step.Subject == step.Pass:
		heading.Aside = ""
	}
	entries := AppendText([]Entry{heading}, Prose, 1, gist(step))
	return AppendText(entries, Note, 1, strings.Join(step.Explain().Notes, "\n"))
}

// refusal gives a refused step's reason and hint, and the lines that they speak of.
func (f *Function) refusal(i int) []Entry {
	const mostLines = 4
	step := f.Step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: SignOf(step), Text: f.shortLabel(i), Command: GoTo(i)}
	finding := trace.Finding{Text: detail.Reason}
	if deciding := DecidingCheck(step); deciding >= 0 {
		finding = detail.Checks[deciding].Finding
		heading.Aside = detail.Checks[deciding].Guard.ID
	}
	entries := append([]Entry{heading}, f.citing(i, finding)...)
	entries = appendHint(entries, finding.Hint)
	return append(entries, f.Excerpt(i, head(finding.Lines, mostLines))...)
}

func appendHint(entries []Entry, hint string) []Entry {
	if hint == "" {
		return entries
	}
	return AppendText(entries, Hint, 1, "Try: "+hint)
}

// Mention gives a step's name, reason and hint. The aside says why it is mentioned.
func (f *Function) Mention(i int, aside string) []Entry {
	step := f.Step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: SignOf(step), Text: Label(step), Aside: words.Join(" · ", aside, fmt.Sprint("step ", i)), Command: GoTo(i)}
	entries := AppendText([]Entry{heading}, Prose, 1, detail.Reason)
	if deciding := DecidingCheck(step); deciding >= 0 {
		entries = appendHint(entries, detail.Checks[deciding].Hint)
	}
	return entries
}

// Excerpt shows a step's subject, the lines that a finding speaks of, and what the step changed.
func (f *Function) Excerpt(i int, lines []trace.Key) []Entry {
	const most = 200
	subject := f.Step(i).At
	marks := f.Marks(i, lines)
	rows := f.Timeline.Excerpt(i, append(slices.Clone(marks), subject)...)
	// A subject that is only a label says no more than the heading.
	rows = slices.DeleteFunc(rows, func(row trace.Row) bool { return row.Key == subject && row.Opcode == "" })
	entries := CodeLines(rows, f.Timeline.Form(i), most)
	for k, row := range head(rows, most) {
		entries[k].Mark = slices.Index(marks, row.Key) + 1
	}
	return entries
}

// rewritesByRule gives each rule that applied one heading, with its subjects below.
func (f *Function) rewritesByRule(steps []int) []Entry {
	const mostNamed = 6
	var entries []Entry
	for _, same := range groupBy(steps, func(i int) string { return f.Step(i).Rule }) {
		var subjects []string
		for _, i := range head(same, mostNamed) {
			subjects = append(subjects, f.Step(i).Subject)
		}
		text := strings.Join(subjects, ", ")
		if len(same) > mostNamed {
			text += fmt.Sprintf(" and %d more", len(same)-mostNamed)
		}
		entries = append(entries,
			Entry{Kind: Heading, Sign: Yes, Text: f.Step(same[0]).ShortRule(), Aside: fmt.Sprint(len(same), " applied"), Command: GoTo(same[0])},
			Entry{Kind: Quiet, Depth: 1, Text: text})
	}
	return entries
}

// groupBy puts together the items with the same key, in the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Digest is what a list of functions says of one.
type Digest struct {
	Tally trace.Tally // Applied counts rewrites only
	Loops []Entry     // the results of its first few loops
}

// Digest sums the function up.
func (f *Function) Digest() Digest {
	const mostLoops = 8
	digest := Digest{Tally: f.Tally}
	for _, i := range slices.Concat(f.rewrites, f.explanations) {
		if passes.Explains(f.Step(i).Pass) {
			digest.Tally.Applied--
		}
	}
	for _, i := range head(f.preferExplained(f.loops), mostLoops) {
		digest.Loops = append(digest.Loops, Entry{Sign: SignOf(f.Step(i)), Text: f.Step(i).Detail.Outcome.Result})
	}
	return digest
}
