package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// How many lines a report gives to a step's code, and to a what-if's assembly.
const mostRows, mostAssembly = 14, 80

// Title is a step in one line: "rvv.vmerge-to-mask on %res, line 19".
func (f *Function) Title(i int) string {
	step := f.Step(i)
	title := step.Subject
	switch {
	case step.Rule != "":
		title = step.Rule + " on " + step.Subject
	case step.Kind != trace.Pass && step.Provenance != trace.Model:
		title = step.Pass + ": " + step.Subject
	}
	line := f.SubjectLine(i)
	if line.Number > 0 {
		title += fmt.Sprintf(", line %d", line.Number)
	}
	if line.Origin.Line > 0 {
		title += ", " + line.Origin.Short()
	}
	if step.Provenance != trace.Model {
		title += " [" + string(step.Provenance) + "]"
	}
	return title
}

// Brief words a step as one paragraph.
func (f *Function) Brief(i int) Entry {
	step := f.Step(i)
	e := Entry{Sign: VerdictSigns[step.Verdict], Text: f.Title(i), Command: GoTo(i)}
	if step.Routine || step.Kind == trace.Instruction {
		e.Sign = Neutral
	}
	if step.Guard != nil {
		e.Text += ": " + step.Guard.ID
	}
	e.Text = words.Join(". ", e.Text, step.Explain().Reason)
	return e
}

// Depth says how much of a decision's reasoning Full gives.
type Depth uint8

// The depths.
const (
	EveryObstacle Depth = iota
	EveryGuard          // also those that hold
)

// Full words a step with its reasons and its code.
func (f *Function) Full(i int, depth Depth) []Entry {
	step := f.Step(i)
	detail := step.Explain()
	entries := []Entry{{Kind: Title, Sign: VerdictSigns[step.Verdict], Text: f.Title(i), Command: GoTo(i)}}
	if step.Guard == nil && detail.Reason != "" {
		entries = append(entries, Entry{Text: detail.Reason})
	}
	guards, cited := wordChecks(step, depth)
	entries = append(entries, guards...)
	entries = appendNotes(entries, detail.Notes)
	switch {
	case step.Pass == source.AssemblyStage:
		entries = append(entries, CodeLines(Hunks(f.Timeline.Diff(i)), trace.Assembly, mostAssembly)...)
	case step.Kind != trace.Group:
		entries = append(entries, f.Code(i, append(cited, step.At))...)
	}
	return append(entries, f.notableCheck(i)...)
}

// wordChecks words the guards that stand in a step's way, and gives the lines that they speak of.
func wordChecks(step *trace.Step, depth Depth) (entries []Entry, cited []trace.Key) {
	checks, obstacles := step.Explain().Checks, 0
	for _, c := range checks {
		if c.Status == trace.Holds && depth == EveryGuard {
			entries = append(entries, Entry{Sign: Yes, Text: c.Guard.ID + ": " + c.Text})
		}
		if c.Status == trace.Holds || c.Status == trace.NotReached {
			continue
		}
		if c.Status != trace.Waived {
			obstacles++
		}
		entries = append(entries, Entry{Sign: StatusSigns[c.Status], Text: obstacleLabel(c, obstacles > 1) + ": " + c.Text})
		entries = appendHint(appendTree(entries, 1, c.Path), c.Hint)
		cited = append(cited, c.Lines...)
	}
	// An explaining pass gets no count of its guards, which would read as if LLVM's later tests had passed.
	if obstacles > 0 && len(checks) > 1 && !passes.Explains(step.Pass) {
		entries = append(entries, Entry{Text: otherGuards(countStatuses(checks), obstacles)})
	}
	return entries, cited
}

func obstacleLabel(c trace.Check, later bool) string {
	label := fmt.Sprintf("%s (%s)", c.Guard.ID, c.Guard.Kind)
	if c.Status == trace.Waived {
		return label + " is waived"
	}
	if later {
		label = "then " + label
	}
	if c.WaiverRefused {
		label += " cannot be waived"
	}
	return label
}

func otherGuards(counts map[trace.Status]int, obstacles int) string {
	switch {
	case counts[trace.NotReached] > 0:
		return fmt.Sprintf("Guards that hold: %d. Not reached: %d.", counts[trace.Holds], counts[trace.NotReached])
	case obstacles == 1:
		return "Nothing else is in the way."
	}
	return "Every other guard holds."
}

func appendTree(entries []Entry, depth int, nodes []trace.Node) []Entry {
	const deepest = 8
	for _, node := range nodes {
		entries = append(entries, Entry{Depth: min(depth, deepest), Lead: "└ ", Text: node.Text})
		entries = appendTree(entries, depth+1, node.Children)
	}
	return entries
}

// Code gives the lines that a step changed, and those with the given keys.
func (f *Function) Code(i int, keys []trace.Key) []Entry {
	rows := f.Timeline.Excerpt(i, keys...)
	entries := CodeLines(rows, f.Timeline.Form(i), mostRows)
	for k, row := range head(rows, mostRows) {
		entries[k].IsSubject = row.Key == f.Step(i).At
	}
	return entries
}

// Hunks keeps the rows of a diff that changed, and two on each side. A row of "…" stands for each gap.
func Hunks(diff []trace.Row) []trace.Row {
	const context = 2
	var rows []trace.Row
	inGap := false
	for i, row := range diff {
		around := diff[max(0, i-context):min(len(diff), i+context+1)]
		if !slices.ContainsFunc(around, func(r trace.Row) bool { return r.Change != trace.Kept }) {
			inGap = len(rows) > 0
			continue
		}
		if inGap {
			rows = append(rows, trace.Row{Line: &trace.Line{Key: row.Key, Text: "…"}})
		}
		rows = append(rows, row)
		inGap = false
	}
	return rows
}
