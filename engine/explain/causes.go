package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Causes words the answer to a question. Unless all is set, only the best cause is given in full.
func Causes(a *cause.Answer, m Medium, all bool) Page {
	page := Page{Title: words.Join(" · ", Name(a.Function), a.Target)}
	add := func(entries ...Entry) { page.Entries = append(page.Entries, entries...) }
	switch {
	case a.Met:
		add(Entry{Text: alreadyMet(a)})
		add(CodeLines(keptRows(a.Found), trace.Assembly, 4)...)
		add(makerEntries(a)...)
		return page
	case a.State != "":
		add(Entry{Text: a.State})
	}
	for i := range a.Causes {
		switch c := &a.Causes[i]; {
		case i == 0:
			add(causeInFull(a, i, m, all)...)
			add(makerEntries(a)...)
		case all:
			add(Entry{})
			add(causeInFull(a, i, m, all)...)
		default:
			text := alsoIf(c)
			if !a.Goal.OfLoop() {
				text = words.Join(" ", text, c.Effect)
			}
			// In one line there is no room for all that a change gives up.
			add(Entry{Sign: Neutral, Text: words.Join(" ", text, slower(c), strings.Join(head(c.Cautions, 1), "")), Command: showCause(i)})
		}
	}
	if len(a.Causes) == 0 {
		add(Entry{Text: noCause(a)})
		add(Paragraphs(Hint, 1, a.Next)...)
		add(CodeLines(keptRows(a.Instead), trace.Assembly, 8)...)
		if len(a.Intrinsics) > 0 {
			add(Entry{Text: "The code is written with the target's intrinsics (" + someNames(a.Intrinsics) +
				"). Most of LLVM's folds look only at generic operations, and selection takes each intrinsic as it stands."})
		}
		add(makerEntries(a)...)
	}
	for _, note := range a.Notes {
		add(Entry{Kind: Note, Text: note})
	}
	add(Entry{Kind: Quiet, Text: tried(a, m)})
	return page
}

// alsoIf words a cause other than the best.
func alsoIf(c *cause.Cause) string {
	// The conditions of these point back at the obstacle: "that constant is 8".
	pointsBack := []cause.Obstacle{cause.OtherBlock, cause.Alias, cause.Freeze, cause.Constant, cause.Type, cause.Combine}
	switch {
	case c.Remedy != nil:
		return "Also if you " + c.Remedy.Text + "."
	case slices.ContainsFunc(c.Changes, func(change cause.Change) bool { return slices.Contains(pointsBack, change.Obstacle) }):
		return "Also because " + strings.Join(becausesOf(c), ", and ") + ". It changes if " + c.Conditions() + "."
	}
	return "Also if " + c.Conditions() + "."
}

func becausesOf(c *cause.Cause) (becauses []string) {
	for _, change := range c.Changes {
		becauses = append(becauses, change.Because)
	}
	return becauses
}

// showCause is the debugger's command that puts a cause's compilation beside the real one.
func showCause(i int) string { return fmt.Sprint("cause ", i+1) }

func keptRows(lines []*trace.Line) (rows []trace.Row) {
	for _, line := range lines {
		rows = append(rows, trace.Row{Line: line})
	}
	return rows
}

// subjectOf names what a goal is about, by the instruction itself where there is one.
func subjectOf(a *cause.Answer) string {
	name := a.Goal.Pattern
	if len(a.Found) > 0 && name != cause.Spill {
		name = a.Found[0].Opcode
	}
	if strings.ContainsAny(name, " *?") {
		name = "'" + name + "'"
	}
	if a.Goal.At.Line > 0 {
		name += " at " + a.Goal.At.Short()
	}
	return name
}

func alreadyMet(a *cause.Answer) string {
	switch {
	case a.Goal.OfLoop():
		return a.State + " There is nothing to explain."
	case a.Goal.Unwanted:
		return "The assembly has no " + subjectOf(a) + ", so there is nothing to explain."
	}
	return "The assembly has " + subjectOf(a) + " already."
}

func noCause(a *cause.Answer) string {
	switch {
	case a.Goal.OfLoop():
		return "No change that was tried alters that."
	case a.Goal.Unwanted:
		return "No change that was tried gets rid of " + subjectOf(a) + "."
	}
	return "No change that was tried gets " + subjectOf(a) + ". LLVM may have no fold that leads there from this code, or may spell the instruction otherwise."
}

// labelled is a line of a cause, under a word that is padded so that the lines start in one column.
func labelled(label, text string) Entry {
	return Entry{Kind: Definition, Depth: 1, Lead: fmt.Sprintf("%-15s", label), Text: text}
}

func causeInFull(a *cause.Answer, i int, m Medium, whole bool) []Entry {
	c := &a.Causes[i]
	becauses := becausesOf(c)
	reason := causeReason(c.Reason, a.Goal.OfLoop())
	if first := c.Changes[0]; c.Reason != nil && (first.Obstacle == cause.Pass || first.Obstacle == cause.Combine) {
		// What the step does is the cause itself, and not something that follows from it.
		if step := c.Reason.Steps[0]; stepEffect(step, compare.A) != "" && stepEffect(step, compare.B) == "" {
			becauses[0] = stepName(step) + " " + stepEffect(step, compare.A)
			reason = questionEntries(c.Reason.Question)
		}
	}
	if first := c.Changes[0]; c.Reason != nil && c.Reason.Question != nil && c.Reason.Question.Function == "-"+first.Subject {
		reason = reason[:len(reason)-1] // the switch has been named already
	}
	opening, label := "There is no "+subjectOf(a), "It comes if"
	switch {
	case a.Goal.OfLoop():
		opening, label = "That is", "It changes if"
	case a.Goal.Pattern == cause.Spill && a.State != "":
		opening, label = "That comes about", "It stops if"
	case a.Goal.Pattern == cause.Spill:
		opening, label = "The code spills", "It stops if"
	case a.Goal.Unwanted:
		opening, label = subjectOf(a)+" is there", "It goes if"
	}
	entries := []Entry{
		{Text: opening + " because " + strings.Join(becauses, ", and ") + ".", Command: showCause(i)},
		labelled(label, words.Join(" ", c.Conditions()+".", c.Effect, slower(c))),
	}
	if c.Remedy != nil {
		entries = append(entries, labelled("To get that", c.Remedy.Text+"."))
	}
	entries = append(entries, reason...)
	entries = append(entries, assemblyDiff(c.Diff, m, whole)...)
	return append(entries, cautions(c, 1)...)
}

func slower(c *cause.Cause) string {
	if c.CostsMore {
		return "That makes the loop slower, so it is no remedy."
	}
	return ""
}

func cautions(c *cause.Cause, depth int) (entries []Entry) {
	for _, caution := range c.Cautions {
		entries = append(entries, Entry{Kind: Note, Depth: depth, Text: caution})
	}
	return entries
}

// causeReason words where the real compilation, which is side A, and the changed one part.
func causeReason(r *cause.Reason, ofLoop bool) []Entry {
	switch {
	case r == nil:
		return nil
	case ofLoop: // a whole loop is rewritten, and a list of its operations says nothing
		return questionEntries(r.Question)
	}
	step := r.Steps[0]
	real, changed := stepEffect(step, compare.A), stepEffect(step, compare.B)
	text := stepName(step) + " " + changed
	switch {
	case changed == real: // they differ in what these words leave out
		text += ", as it does now, but with another result"
	case changed == "":
		text = stepName(step) + " no longer " + real
	case real != "" && len(real)+len(changed) > 200:
		step.Folds = [2][2]string{}
		text = stepName(step) + " " + stepEffect(step, compare.B) + ", where it now " + stepEffect(step, compare.A)
	case real != "":
		text += ", where it now " + real
	}
	return append([]Entry{labelled("Then", text+".")}, questionEntries(r.Question)...)
}

func questionEntries(q *cause.Question) []Entry {
	if q == nil {
		return nil
	}
	label, text := "As it is", q.Call+" "+answerText(q.Answers[compare.A])
	if q.OneSided && q.Side == compare.B {
		label, text = "There", q.Call+" "+answerText(q.Answers[compare.B])
	}
	text = words.Join(" ", text+within(q)+".", q.Meaning)
	if q.Confirmed {
		text += " Forcing the other answer is enough."
	}
	return []Entry{labelled(label, text)}
}

func answerText(answer string) string {
	if answer == "" {
		return "finds nothing"
	}
	return "is " + answer
}

func within(q *cause.Question) string {
	if q.Within == "" {
		return ""
	}
	return ", in " + q.Within
}

// makerEntries tells how the instruction that was asked about came to be, from the first step on.
func makerEntries(a *cause.Answer) (entries []Entry) {
	const most = 4
	steps := slices.Clone(a.Makers)
	slices.Reverse(steps)
	for len(steps) > most { // the first step and the last say most
		steps = slices.Delete(steps, len(steps)-2, len(steps)-1)
	}
	var clauses []string
	for _, step := range steps {
		clauses = append(clauses, stepName(step)+" "+stepEffect(step, 0))
	}
	if clauses == nil {
		return nil
	}
	return []Entry{{Text: "How it came to be: " + strings.Join(clauses, "; ") + "."}}
}

var obstacleNouns = map[cause.Obstacle]string{
	cause.OtherUse: "other use", cause.Freeze: "freeze", cause.Flag: "instruction's flags", cause.Volatile: "volatile access", cause.Alignment: "alignment",
	cause.Alias: "possible alias", cause.OtherBlock: "block boundary", cause.Constant: "constant", cause.Type: "width", cause.Feature: "target feature",
	cause.Option: "LLVM option", cause.Pass: "pass", cause.Combine: "combine", cause.Pragma: "pragma", cause.DriverFlag: "compiler flag",
}

// tried counts the experiments. If they came to nothing, it says of which kinds they were.
func tried(a *cause.Answer, m Medium) string {
	text := "Tried " + words.Count(a.Experiments(), "change")
	if len(a.Causes) == 0 {
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(a.Tried)) {
			kinds = append(kinds, fmt.Sprintf("%s %d", obstacleNouns[kind], a.Tried[kind]))
		}
		text += " (" + strings.Join(kinds, ", ") + ")"
		if a.Failures > 0 {
			text += fmt.Sprintf(". LLVM did not get through %s", words.Count(a.Failures, "experiment"))
		}
	}
	if !a.Exhausted {
		return text + m.Either("; --all tries every kind.", ". enter puts a cause beside the real compilation.")
	}
	return text + "."
}

// assemblyDiff gives a short diff, or of a long one the loop that changes most, as it ends up.
func assemblyDiff(diff []trace.Row, m Medium, whole bool) []Entry {
	const most = 12
	rows := Hunks(diff)
	if whole || len(rows) <= most {
		return CodeLines(rows, trace.Assembly, len(rows))
	}
	if changed := compare.Changed(diff); len(changed) <= most {
		return CodeLines(changed, trace.Assembly, most)
	}
	shown := rows
	if others := otherOperations(diff); 0 < len(others) && len(others) <= most/2 {
		shown = others
	} else if loop := newestLoop(diff); loop != nil {
		shown = slices.DeleteFunc(slices.Clone(loop), func(row trace.Row) bool { return row.Change == trace.Removed })
	}
	if len(shown) > most {
		gap := trace.Row{Line: &trace.Line{Text: "…"}}
		shown = slices.Concat(shown[:most-3], []trace.Row{gap}, shown[len(shown)-2:])
	}
	return append(CodeLines(shown, trace.Assembly, most), Entry{Kind: Quiet, Depth: 2, Text: m.Either("--all", "enter") + " shows the whole diff, of " + words.Count(len(rows), "line") + "."})
}

// otherOperations keeps the rows of a diff whose mnemonic one side has more often, and so drops those that only moved or got other registers.
func otherOperations(diff []trace.Row) []trace.Row {
	surplus := map[string]int{}
	sign := [...]int{trace.Added: 1, trace.Removed: -1}
	for _, row := range diff {
		surplus[row.Opcode] += sign[row.Change]
	}
	return slices.DeleteFunc(slices.Clone(diff), func(row trace.Row) bool { return row.Opcode == "" || surplus[row.Opcode]*sign[row.Change] <= 0 })
}

// newestLoop finds the loop of one block that has the most new instructions, with the line that leads into it.
func newestLoop(diff []trace.Row) (loop []trace.Row) {
	const tailPredicated = 1 << 20 // outweighs any size
	label, added, best := -1, 0, 0
	for i, row := range diff {
		switch {
		case row.Change == trace.Removed:
			continue
		case strings.HasSuffix(row.Text, ":"):
			label, added = i, 0
		case row.Opcode == "letp":
			added += tailPredicated
		case row.Change == trace.Added:
			added++
		}
		if label >= 0 && added > best && strings.HasSuffix(row.Text+":", " "+diff[label].Text) {
			loop, best = diff[max(0, label-1):i+1], added
		}
	}
	return loop
}
