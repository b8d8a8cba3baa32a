package explain

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/fold"
	"foldstep/engine/history"
	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// AtPlace words what a trace says about one value or line. If all is set, it leaves nothing out.
func (f *Function) AtPlace(answer query.Answer, all bool) []Entry {
	isSourceLine := answer.History != nil
	depth, steps := EveryGuard, answer.Steps
	if isSourceLine && !all {
		depth = EveryObstacle
		_, steps = partition(steps, func(i int) bool { return f.historySaysAll(answer.History, i) })
	}
	entries := append(f.History(answer.History, all), f.list(steps, depth, !isSourceLine)...)
	for _, passed := range answer.Passed {
		if isSourceLine && !all {
			// A source line is many instructions, and nearly all are no rule's business.
			passed = passed.Near()
			if len(passed.Misses) == 0 {
				continue
			}
		}
		entries = append(entries, notTried(passed)...)
	}
	return entries
}

// historySaysAll reports whether a decision is in a history, and has no obstacle or warning to add to it.
func (f *Function) historySaysAll(events []query.Event, i int) bool {
	step := f.Step(i)
	return step.Verdict == trace.Applied && len(step.Explain().Notes) == 0 && f.NotableCheck(i) == nil &&
		slices.ContainsFunc(events, func(e query.Event) bool { return e.Step == i && !e.Minor })
}

// notTried says why the rules of a pass do not look at an instruction.
func notTried(passed query.Passed) []Entry {
	title := "what " + passed.Pass + " does not try on " + LineName(passed.Line)
	if passes.Find(passed.Pass) == nil {
		title = "no modelled pass runs on " + LineName(passed.Line)
	}
	entries := []Entry{{Kind: Title, Sign: Neutral, Text: title}}
	for _, miss := range passed.Misses {
		if miss.Rule != nil {
			miss.Reason = miss.Rule.ID + " does not look at it. " + miss.Reason
		}
		entries = append(entries, Entry{Sign: Neutral, Text: miss.Reason})
	}
	code := CodeLine(trace.Row{Line: passed.Line}, "")
	code.IsSubject = true
	return append(entries, code)
}

// LineName is what a step calls a line of code: its first result, or else its opcode.
func LineName(line *trace.Line) string {
	if len(line.Defines) > 0 {
		return line.Defines[0]
	}
	return line.Opcode
}

// History words what became of a source line: first the changes that decided its
// shape, then each step that made a difference. If all is set, minor steps come too.
func (f *Function) History(events []query.Event, all bool) []Entry {
	var keyChanges, entries []Entry
	for i, event := range events {
		step := f.Step(event.Step)
		if event.KeyChange != "" {
			keyChanges = append(keyChanges, Entry{Kind: Hint, Sign: Pointer, Text: step.Pass + " " + event.KeyChange + ".", Command: GoTo(event.Step)})
		}
		if event.Minor && !all {
			continue
		}
		sign := Neutral
		if step.Kind == trace.Decision {
			sign = VerdictSigns[step.Verdict]
		}
		entries = append(entries, Entry{Sign: sign, Text: actor(step) + ": " + event.Text, Command: GoTo(event.Step)})
		if all || i == len(events)-1 {
			entries = append(entries, CodeLines(event.Rows, f.Timeline.Form(event.Step), mostRows)...)
		}
	}
	if slight := history.Slight(f.Trace, events); slight != "" && !all {
		more := f.Medium.Either("--all shows the code at each step.", "With routine steps on (.), the code at each step is shown.")
		entries = append(entries, Entry{Kind: Quiet, Text: slight + " " + more})
	}
	return AppendSection(keyChanges, entries)
}

// actor names a step's pass, and its part in it.
func actor(step *trace.Step) string {
	switch detail := step.Explain(); {
	case step.Rule != "":
		return step.Pass + ", " + step.ShortRule() + " on " + step.Subject
	case detail.Combine != nil:
		return words.Join(", ", step.Pass, fmt.Sprint("combine ", *detail.Combine), fold.ShortName(detail.By))
	case step.Kind == trace.Event && detail.Edits != nil && step.Provenance == trace.LLVM:
		return step.Pass + ", " + step.Subject
	}
	return step.Pass
}

// StepsAbout lists the steps from first up to end that decide on a line of code,
// change it, or name it in their reason. It also reports whether a rule was tried on it.
func (f *Function) StepsAbout(key trace.Key, first, end int) (entries []Entry, tried bool) {
	const most = 200
	found := 0
	for i := first; i < end; i++ {
		step := f.Step(i)
		role := roleOf(key, step)
		if role == "" {
			continue
		}
		tried = tried || step.At == key && step.Kind == trace.Decision
		found++
		if found <= most {
			entries = AppendSection(entries, f.Mention(i, role))
		}
	}
	return AppendSection(entries, AndMore(found-most, "step")), tried
}

// roleOf says what part a line has in a step, if any.
func roleOf(key trace.Key, step *trace.Step) string {
	switch {
	case step.Kind == trace.Instruction:
		return ""
	case step.At == key:
		return "its subject"
	case step.Detail == nil:
		return ""
	case slices.ContainsFunc(step.Detail.Edits, func(e trace.Edit) bool { return e.Key == key }):
		return "changed by it"
	case slices.ContainsFunc(step.Detail.Checks, func(c trace.Check) bool { return !c.OK() && slices.Contains(c.Lines, key) }):
		return "in its way"
	}
	return ""
}

// Misses lists the rules of a pass for which an instruction is no candidate.
func Misses(pass string, misses []rule.Miss) []Entry {
	var entries []Entry
	for _, miss := range misses {
		heading := Entry{Kind: Heading, Sign: Neutral, Text: pass, Aside: "no candidate"}
		if miss.Rule != nil {
			heading.Text = ShortID(miss.Rule)
		}
		entries = AppendSection(entries, AppendText([]Entry{heading}, Prose, 1, miss.Reason))
	}
	return entries
}

// ShortID is a rule's id without its family.
func ShortID(r *rule.Rule) string { return (&trace.Step{Rule: r.ID}).ShortRule() }

// Unremarkable accounts for the functions that a report has left out. What says why.
func Unremarkable(what string, functions []string) []Entry {
	const most = 6
	if len(functions) == 0 {
		return nil
	}
	list := strings.Join(head(functions, most), ", ")
	if len(functions) > most {
		list += ", …"
	}
	return []Entry{{}, {Text: fmt.Sprintf("%s in %s: %s", what, words.Count(len(functions), "function"), list)}}
}
