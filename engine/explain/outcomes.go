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

// sentenceAt makes the entry of a step from a sentence, after the source line that it is about.
func (f *Function) sentenceAt(step int, origin trace.Origin, text string) Entry {
	if place := f.Place(origin); origin.File == f.File && place != "" {
		text = capital(place) + ": " + text
	} else {
		text = words.Join(": ", place, text)
	}
	return Entry{Sign: SignOf(f.Step(step)), Text: text, Origin: origin, Command: GoTo(step)}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// loop gives what came of a loop. Its first refusal, if it has one, is the reason.
func (f *Function) loop(i int) []Entry {
	group := f.Step(i)
	entries := []Entry{{Kind: Heading, Sign: SignOf(group), Text: f.loopHeadline(i), Origin: f.loopOrigin(i), Command: GoTo(i)}}
	if refusal := f.firstRefusal(i); refusal != i {
		finding, guard := decidingFinding(f.Step(refusal))
		entries[0].Aside, entries[0].Command = guard, GoTo(refusal)
		entries = append(entries, f.reasons(refusal, finding)...)
	} else {
		entries = AppendText(entries, Prose, 1, cmp.Or(group.Detail.Reason, group.Detail.Outcome.Why))
	}
	return AppendText(entries, Prose, 1, strings.Join(group.Detail.Notes, " "))
}

func (f *Function) loopOrigin(i int) trace.Origin {
	return cmp.Or(f.Step(i).Detail.Outcome.Statement, f.SubjectLine(i).Origin)
}

// loopName is "loop at line 12" in a compilation, and the name of the loop's header otherwise.
func (f *Function) loopName(i int) string {
	if origin := f.loopOrigin(i); origin.Line > 0 && f.IsCompilation() {
		return "loop at " + f.Place(origin)
	}
	return f.Step(i).Subject
}

func (f *Function) loopHeadline(i int) string {
	name := f.loopName(i)
	if name != f.Step(i).Subject {
		name = capital(name)
	}
	return name + ": " + f.Step(i).Detail.Outcome.Result
}

// decidingFinding gives what decided a step, with the id of the guard if one did.
func decidingFinding(step *trace.Step) (finding trace.Finding, guard string) {
	detail := step.Explain()
	if deciding := DecidingCheck(step); deciding >= 0 {
		return detail.Checks[deciding].Finding, detail.Checks[deciding].Guard.ID
	}
	return trace.Finding{Text: detail.Reason}, ""
}

// reasons words a refusal's finding and hint below a heading. If the code is the user's own, the lines at fault follow.
func (f *Function) reasons(i int, finding trace.Finding) []Entry {
	const mostLines = 4
	entries := appendHint(Paragraphs(Prose, 1, finding.Text), finding.Hint)
	if f.IsCompilation() {
		return entries
	}
	return append(entries, f.Excerpt(i, head(finding.Lines, mostLines))...)
}

// refusal words a refused step, which stands for some number of like ones.
func (f *Function) refusal(i, times int) []Entry {
	step := f.Step(i)
	finding, guard := decidingFinding(step)
	if !f.IsCompilation() {
		heading := Entry{Kind: Heading, Sign: SignOf(step), Text: f.shortLabel(i), Aside: guard, Command: GoTo(i)}
		return append([]Entry{heading}, f.reasons(i, finding)...)
	}
	heading := f.sentenceAt(i, f.SubjectLine(i).Origin, step.Rule+" does not apply")
	heading.Kind, heading.Aside = Heading, words.Join(", ", guard, repeats(times))
	if step.Verdict == trace.Unknown {
		heading.Text = f.sentenceAt(i, heading.Origin, "cannot tell whether "+step.Rule+" applies").Text
	}
	entries := append([]Entry{heading}, f.reasons(i, finding)...)
	return AppendText(entries, Note, 1, strings.Join(step.Explain().Notes, "\n"))
}

// repeats says how often something happened, if more than once.
func repeats(times int) string {
	if times < 2 {
		return ""
	}
	return fmt.Sprint(times, " times")
}

// explanation gives the reason for an instruction of the final code.
func (f *Function) explanation(i int) []Entry {
	heading := f.sentenceAt(i, f.SubjectLine(i).Origin, f.Step(i).Subject)
	heading.Kind = Heading
	return append([]Entry{heading}, f.Mention(i, "")[1:]...)
}

// caveat words a step that no rule decided, and that has a complaint or a note.
func (f *Function) caveat(i int) []Entry {
	step := f.Step(i)
	heading := Entry{Kind: Heading, Sign: SignOf(step), Text: step.Subject, Command: GoTo(i)}
	if step.Subject != step.Pass {
		heading.Aside = step.Pass
	}
	entries := []Entry{heading}
	if step.Verdict == trace.Applied { // only its notes are out of the ordinary
		entries[0].Sign = Neutral
	} else {
		entries = AppendText(entries, Prose, 1, step.Explain().Reason)
	}
	return AppendText(entries, Note, 1, strings.Join(step.Explain().Notes, "\n"))
}

// notYetSaid drops the steps that have nothing but notes which were given before, and takes those of the rest as given.
func (f *Function) notYetSaid(caveats []int) (fresh []int) {
	if f.Said == nil {
		return caveats
	}
	for _, i := range caveats {
		notes := strings.Join(f.Step(i).Explain().Notes, "\n")
		if f.Step(i).Verdict != trace.Applied || !f.Said[notes] {
			fresh = append(fresh, i)
		}
		f.Said[notes] = true
	}
	return fresh
}

// remarksByPlace makes an item of one remark that each pass has on a source line: what it did, or else its first complaint.
func (f *Function) remarksByPlace(remarks []int) []item {
	type passAndPlace struct {
		pass   string
		origin trace.Origin
	}
	var firsts []int
	for _, same := range groupBy(remarks, func(i int) passAndPlace { return passAndPlace{f.Step(i).Pass, f.Step(i).RemarkOrigin()} }) {
		passed := slices.IndexFunc(same, func(i int) bool { return f.Step(i).Verdict == trace.Applied })
		firsts = append(firsts, same[max(0, passed)])
	}
	return each(firsts, func(i int) []Entry {
		step := f.Step(i)
		e := f.sentenceAt(i, step.RemarkOrigin(), strings.TrimSuffix(gist(step), ".")+".")
		e.Sign, e.Aside = Neutral, "a remark of "+step.Pass
		return []Entry{e}
	})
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

// rewritesByRule makes an item of each rule that applied. A rewrite with a note is an item by itself.
func (f *Function) rewritesByRule(steps []int) []item {
	var items []item
	for _, same := range groupBy(steps, func(i int) string { return f.Step(i).Rule + strings.Join(f.Step(i).Explain().Notes, "") }) {
		items = append(items, item{same[0], func() []Entry { return f.rewrite(same) }})
	}
	return items
}

// rewrite words the steps at which one rule applied.
func (f *Function) rewrite(steps []int) []Entry {
	const mostNamed = 6
	first := f.Step(steps[0])
	if f.IsCompilation() {
		e := f.sentenceAt(steps[0], f.SubjectLine(steps[0]).Origin, first.Explain().Reason)
		e.Aside = words.Join(", ", first.Rule, repeats(len(steps)))
		return AppendText([]Entry{e}, Note, 1, strings.Join(first.Explain().Notes, "\n"))
	}
	var subjects []string
	for _, i := range head(steps, mostNamed) {
		subjects = append(subjects, f.Step(i).Subject)
	}
	text := strings.Join(subjects, ", ")
	if len(steps) > mostNamed {
		text += fmt.Sprintf(" and %d more", len(steps)-mostNamed)
	}
	return []Entry{
		{Kind: Heading, Sign: Yes, Text: first.ShortRule(), Aside: fmt.Sprint(len(steps), " applied"), Command: GoTo(steps[0])},
		{Kind: Quiet, Depth: 1, Text: text},
	}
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
	Loops []Entry     // the results of its first few loops, the worst first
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
	for _, i := range head(f.worstFirst(f.loops), mostLoops) {
		digest.Loops = append(digest.Loops, Entry{Sign: SignOf(f.Step(i)), Text: f.Step(i).Detail.Outcome.Result})
	}
	return digest
}
