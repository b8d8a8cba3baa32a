package explain

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/check"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Findings words all that the runs of the whole function have found. An input that two findings share is drawn once.
func (f *Function) Findings(findings []check.Finding) (entries []Entry) {
	var drawn []string
	for _, finding := range findings {
		input := finding.Example.InputText()
		entries = append(entries, f.finding(finding, !slices.Contains(drawn, input))...)
		drawn = append(drawn, input)
	}
	return entries
}

func (f *Function) finding(finding check.Finding, withExample bool) []Entry {
	const mostLines = 12
	title := Entry{Kind: Title, Sign: No, Text: f.faultName(finding) + " miscompiles the function", Command: GoTo(finding.Step)}
	if finding.Kind == check.FalseStatement {
		title.Sign, title.Text = Caution, f.faultName(finding)+" states something false"
	}
	entries := []Entry{title, {Text: words.Join(" ", finding.Text, finding.Example.LeastVLNote())}}
	if withExample {
		entries = append(entries, ExampleLines(finding.Example)...)
	}
	for _, note := range finding.Notes {
		entries = append(entries, Entry{Kind: Note, Text: note})
	}
	if finding.Last != finding.Step {
		return entries
	}
	changes := slices.DeleteFunc(f.Timeline.Diff(finding.Step), func(row trace.Row) bool { return row.Change == trace.Kept })
	if len(changes) > 0 {
		entries = append(entries, Entry{Text: "The step's change:"})
	}
	return append(entries, CodeLines(changes, f.Timeline.Form(finding.Step), mostLines)...)
}

// faultName is "step 12: x86-isel, combine 7, visitSTORE,".
func (f *Function) faultName(finding check.Finding) string {
	step := f.Step(finding.Step)
	name := step.Pass
	switch combine := step.Explain().Combine; {
	case combine != nil:
		name += fmt.Sprint(", combine ", *combine)
	case step.Kind != trace.Pass:
		name += ", " + step.Subject
	}
	if finding.By.Function != "" {
		name += ", in " + finding.By.Function
	}
	if finding.Last != finding.Step {
		name += ", or a later step"
	}
	if strings.Contains(name, ",") {
		name += ","
	}
	return fmt.Sprintf("step %d: %s", finding.Step, name)
}

// ExampleLines draws an input, and below it what should come of it and what does, with the wrong values marked.
func ExampleLines(e check.Example) []Entry {
	const mostRows = 10
	type line struct {
		heading string
		check.Row
	}
	var lines []line
	for _, row := range head(e.Inputs, mostRows) {
		lines = append(lines, line{"", row})
	}
	if e.VLEN > 0 {
		lines = append(lines, line{"", check.Row{Label: "VLEN", Values: []string{fmt.Sprint(e.VLEN)}}})
	}
	if rest := len(e.Inputs) - mostRows; rest > 0 {
		lines = append(lines, line{"", check.Row{Label: "… and " + words.Count(rest, "more row")}})
	}
	if len(lines) > 0 {
		lines[0].heading = "with"
	}
	if len(e.Actual.Values) > 0 {
		expected, actual := aroundFirstWrong(e.Expected, e.Actual)
		lines = append(lines, line{"should be", expected}, line{"but is", actual})
	}
	labelWidth, widths := 0, map[string]int{} // of the values of each type
	for i, l := range lines {
		labelWidth = max(labelWidth, len([]rune(l.Label)))
		if len(l.Values) > mostValues {
			lines[i].Values = append(slices.Clone(l.Values[:mostValues]), "…")
		}
		for _, value := range lines[i].Values {
			widths[l.Type] = max(widths[l.Type], len([]rune(value)))
		}
	}
	var entries []Entry
	for _, l := range lines {
		text := fmt.Sprintf("%-9s  %-*s  %-3s ", l.heading, labelWidth, l.Label, l.Type)
		for i, value := range l.Values {
			text += fmt.Sprintf(" %*s", widths[l.Type], value) + map[bool]string{true: string(No), false: " "}[slices.Contains(l.Wrong, i)]
		}
		entries = append(entries, Entry{Kind: Excerpt, Depth: 1, Text: strings.TrimRight(text, " ")})
	}
	return entries
}

// mostValues is how many values of a row are drawn.
const mostValues = 16

// aroundFirstWrong cuts two long rows so that they start a little before the first value that is wrong.
func aroundFirstWrong(expected, actual check.Row) (_, _ check.Row) {
	if len(actual.Wrong) == 0 || actual.Wrong[0] < mostValues {
		return expected, actual
	}
	first := actual.Wrong[0] / 4 * 4
	expected.Label += fmt.Sprintf(", from lane %d", first)
	cut := check.Row{Label: expected.Label, Type: actual.Type, Values: actual.Values[first:]}
	expected.Values = expected.Values[first:]
	for _, i := range actual.Wrong {
		cut.Wrong = append(cut.Wrong, i-first)
	}
	return expected, cut
}

// Coverage says how much of the function was run from its start to its end, and what could not be.
func Coverage(r *check.Report) (entries []Entry) {
	c := r.Coverage
	for _, obstacle := range c.Obstacles {
		entries = append(entries, Entry{Sign: Unsure, Text: "Not all of it can be run: " + obstacle + "."})
	}
	if c.Compared == 0 || slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Kind == check.Miscompile }) {
		return entries
	}
	sign, text := Yes, "From start to end"
	if len(c.Obstacles) > 0 {
		sign, text = Neutral, "As far as it can be run"
	}
	text += ", no difference on " + words.Count(c.Compared, "input")
	if len(c.VLENs) > 0 {
		text += " at VLEN " + check.List(c.VLENs)
	}
	text += fmt.Sprintf(". They reach %d of the final code's %s.", c.Reached, words.Count(c.Blocks, "block"))
	if c.FromCallers {
		text += " It is static, so the start is where the optimiser has fitted it to its callers."
	}
	return append(entries, Entry{Sign: sign, Text: text})
}
