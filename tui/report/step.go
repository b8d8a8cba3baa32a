package report

import (
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/check"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

var (
	verdictMarks = map[trace.Verdict]string{trace.Applied: "✓", trace.Rejected: "✗", trace.Unknown: "?"}
	statusMarks  = map[trace.Status]string{trace.Holds: "✓", trace.Fails: "✗", trace.Waived: "!", trace.CannotTell: "?", trace.NotReached: "·"}
)

// Steps writes the steps of one trace.
type Steps struct {
	Page     Page
	Trace    *trace.Trace
	Timeline *trace.Timeline
	// EveryGuard also words the guards that hold.
	EveryGuard bool
	// WholeHistory gives a source line's code at each step, minor ones too.
	WholeHistory bool
	// terse leaves out the reasoning behind all obstacles but the first.
	terse bool
	// gated is set if a terse report has loops with gates.
	gated bool
	// Checked holds the checks of the rewrites, if they were made.
	Checked check.Results
	// Prefix stands before each step.
	Prefix string
}

// NewSteps prepares to write a trace.
func NewSteps(page Page, t *trace.Trace) *Steps {
	return &Steps{Page: page, Trace: t, Timeline: trace.NewTimeline(t)}
}

// Title is a step in one line: "✗ rvv.vmerge-to-mask on %res, line 19".
func (s *Steps) Title(index int) string {
	step := &s.Trace.Steps[index]
	title := step.Subject
	switch {
	case step.Rule != "":
		title = step.Rule + " on " + step.Subject
	case step.Kind != trace.Pass && step.Provenance != trace.Model:
		title = step.Pass + ": " + step.Subject
	}
	if place := s.place(index); place != "" {
		title += ", " + place
	}
	if step.Provenance != trace.Model {
		title += " [" + string(step.Provenance) + "]"
	}
	return title
}

func (s *Steps) place(index int) string {
	var places []string
	if line := s.Timeline.Line(index, s.Trace.Steps[index].At); line != nil {
		if line.Number > 0 {
			places = append(places, fmt.Sprintf("line %d", line.Number))
		}
		if line.Origin.Line > 0 {
			places = append(places, line.Origin.Short())
		}
	}
	return strings.Join(places, ", ")
}

// Brief writes a step as one paragraph.
func (s *Steps) Brief(index int) {
	step := &s.Trace.Steps[index]
	mark, text := verdictMarks[step.Verdict], s.Title(index)
	if step.Routine || step.Kind == trace.Instruction {
		mark = "·"
	}
	if step.Guard != nil {
		text += ": " + step.Guard.ID
	}
	if reason := step.Explain().Reason; reason != "" {
		text += ". " + reason
	}
	s.Page.Item(0, s.Prefix+mark, text)
}

// Full writes a step with its reasons and its code.
func (s *Steps) Full(index int) {
	step := &s.Trace.Steps[index]
	detail := step.Explain()
	s.Page.Heading(2, s.Prefix+verdictMarks[step.Verdict]+" "+s.Title(index))
	if step.Guard == nil && detail.Reason != "" {
		s.Page.Item(0, "", detail.Reason)
	}
	cited := s.checks(detail.Checks, step.Pass == passes.LoopGates)
	for _, note := range detail.Notes {
		s.Page.Item(0, "!", note)
	}
	if step.Pass == source.AssemblyStage {
		s.firstRows(mostAssembly, assemblyRows(s.Timeline.Diff(index)), trace.NoKey)
	} else if step.Kind != trace.Group {
		s.code(index, append(cited, step.At))
	}
	s.verdict(index)
}

// checks writes the guards that stand in the way, and returns the lines that they speak of.
// A gate gets no tally of its guards, which would read as if the later gates were open.
func (s *Steps) checks(checks []trace.Check, gate bool) (cited []trace.Key) {
	counts, obstacles := map[trace.Status]int{}, 0
	for _, c := range checks {
		counts[c.Status]++
		label := fmt.Sprintf("%s (%s)", c.Guard.ID, c.Guard.Kind)
		switch c.Status {
		case trace.Holds, trace.NotReached:
			if s.EveryGuard && c.Status == trace.Holds {
				s.Page.Item(0, statusMarks[c.Status], c.Guard.ID+": "+c.Text)
			}
			continue
		case trace.Waived:
			label += " is waived"
		default:
			if obstacles++; obstacles > 1 {
				label = "then " + label
			}
			if c.WaiverRefused {
				label += " cannot be waived"
			}
		}
		s.Page.Item(0, statusMarks[c.Status], label+": "+c.Text)
		if s.terse && obstacles > 1 {
			continue
		}
		s.tree(1, c.Path)
		if c.Hint != "" {
			s.Page.Item(1, "", "Try: "+c.Hint)
		}
		cited = append(cited, c.Lines...)
	}
	if obstacles > 0 && len(checks) > 1 && !gate {
		s.Page.Item(0, "", tallyOfGuards(counts, obstacles))
	}
	return cited
}

func tallyOfGuards(counts map[trace.Status]int, obstacles int) string {
	switch {
	case counts[trace.NotReached] > 0:
		return fmt.Sprintf("Guards that hold: %d. Not reached: %d.", counts[trace.Holds], counts[trace.NotReached])
	case obstacles == 1:
		return "Nothing else is in the way."
	}
	return "Every other guard holds."
}

func (s *Steps) tree(depth int, nodes []trace.Node) {
	const deepest = 8
	for _, node := range nodes {
		s.Page.Item(min(depth, deepest), "└", node.Text)
		s.tree(depth+1, node.Children)
	}
}

// code writes the lines that a step changed or speaks of.
func (s *Steps) code(index int, keys []trace.Key) {
	s.firstRows(mostRows, s.Timeline.Excerpt(index, keys...), s.Trace.Steps[index].At)
}

// How many lines a report gives to a step's code, and to a what-if's assembly.
const mostRows, mostAssembly = 14, 80

func (s *Steps) firstRows(most int, rows []trace.Row, subject trace.Key) {
	lines := listRows(rows[:min(most, len(rows))], subject)
	if len(rows) > most {
		lines = append(lines, "  … and "+words.Count(len(rows)-most, "more line"))
	}
	s.Page.Code(lines)
}

// listRows numbers rows, and marks what changed and the subject.
func listRows(rows []trace.Row, subject trace.Key) []string {
	width := 0
	for _, row := range rows {
		if row.Number > 0 {
			width = max(width, len(strconv.Itoa(row.Number)))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		mark, number := []string{" ", "+", "-"}[row.Change], ""
		if row.Change == trace.Kept && row.Key == subject {
			mark = "▸"
		}
		if row.Number > 0 {
			number = strconv.Itoa(row.Number)
		}
		lines[i] = fmt.Sprintf("%s %*s │ %s", mark, width, number, strings.TrimSpace(row.Text))
	}
	return lines
}
