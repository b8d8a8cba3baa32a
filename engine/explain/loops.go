package explain

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"foldstep/engine/loops"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// LoopAnswer finds the step that best explains the loop on a line: its first refusal, or else its group.
// Of several copies it takes the one with that header block, and failing that the first that was refused.
func (f *Function) LoopAnswer(line int, header string) (step int, found bool) {
	best, bestScore := 0, 0
	for i := range f.Trace.Steps {
		group := f.Step(i)
		if !group.HasOutcome() || group.Detail.Outcome.Statement.Line != line {
			continue
		}
		score := 1
		if group.Verdict != trace.Applied {
			score++
		}
		if slices.ContainsFunc(f.Trace.Steps[i:group.End], func(s trace.Step) bool { return s.Subject == "loop %"+header }) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if bestScore == 0 {
		return 0, false
	}
	return f.firstRefusal(best), true
}

// LoopList is the loops of a project, worst first.
type LoopList struct {
	*loops.Project
	Rows []loops.Row

	targets   []string
	ambiguous map[string]bool // the base names that several files have
}

// NewLoopList ranks a project's loops.
func NewLoopList(p *loops.Project) *LoopList {
	list := &LoopList{Project: p, Rows: loops.Rows(p.Loops), ambiguous: map[string]bool{}}
	files := map[string]string{}
	for _, l := range p.Loops {
		if !slices.Contains(list.targets, l.Target) {
			list.targets = append(list.targets, l.Target)
		}
		base := path.Base(l.File)
		if other, seen := files[base]; seen && other != l.File {
			list.ambiguous[base] = true
		}
		files[base] = l.File
	}
	return list
}

// Title counts the loops and files, and names the target.
func (list *LoopList) Title() string {
	title := words.Count(len(list.Rows), "loop") + " in " + words.Count(list.Files, "file")
	return words.Join(" · ", title, strings.Join(list.targets, ", "))
}

// Tally counts the rows by their verdicts, in one line.
func (list *LoopList) Tally() string {
	var parts []string
	for _, kind := range []struct {
		text string
		is   func(*loops.Row) bool
	}{
		{"with vectors but slowed", func(r *loops.Row) bool { return r.Grade() == loops.Misleading }},
		{"not vectorised", func(r *loops.Row) bool { return r.Verdict == loops.Scalar }},
		{"with vectors", func(r *loops.Row) bool { return r.IsVector() && r.Grade() != loops.Misleading }},
		{"outer", func(r *loops.Row) bool { return r.Verdict == loops.Outer }},
		{"made by the back end", func(r *loops.Row) bool { return r.Verdict == loops.Generated }},
		{"gone", func(r *loops.Row) bool { return r.Verdict == loops.Removed }},
	} {
		n := 0
		for i := range list.Rows {
			if kind.is(&list.Rows[i]) {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind.text))
		}
	}
	return strings.Join(parts, ", ")
}

// Sign marks a row without colour.
func (list *LoopList) Sign(row *loops.Row) Sign {
	switch grade := row.Grade(); {
	case grade == loops.Misleading:
		return Caution
	case row.Verdict == loops.Scalar:
		return No
	case row.IsVector():
		return Yes
	}
	return Neutral
}

// Place names a row's statement, with its folder only if another file has the same name.
func (list *LoopList) Place(row *loops.Row) string {
	if list.ambiguous[path.Base(row.File)] {
		return fmt.Sprintf("%s:%d", row.File, row.Line)
	}
	return row.Short()
}

// Figures are the instructions and the estimated cycles that an element takes. Each is empty if it is not known, or has no meaning.
func (list *LoopList) Figures(row *loops.Row) (instructions, cycles string) {
	if row.Verdict != loops.Scalar && !row.IsVector() {
		return "", ""
	}
	if row.Cost.Cycles > 0 {
		cycles = loops.Figure(row.Cost.CyclesPerElement())
	}
	return loops.Figure(row.Cost.InstructionsPerElement()), cycles
}

func (list *LoopList) cost(row *loops.Row) string {
	switch instructions, cycles := list.Figures(row); {
	case cycles != "":
		return "an element: instructions " + instructions + ", estimated cycles " + cycles
	case instructions != "":
		return "an element: instructions " + instructions
	}
	return ""
}

func (list *LoopList) heading(row *loops.Row) Entry {
	text := list.Place(row) + " in " + row.Within
	if row.Copies > 1 {
		text += fmt.Sprintf(", worst of %d copies", row.Copies)
	}
	if len(list.targets) > 1 {
		text += ", for " + row.Target
	}
	return Entry{Kind: Heading, Sign: list.Sign(row), Text: text}
}

// Entries is the list as a report: a row for each loop, and the files that failed.
func (list *LoopList) Entries() []Entry {
	entries := Paragraphs(Quiet, 0, list.Tally())
	for i := range list.Rows {
		row := &list.Rows[i]
		heading := list.heading(row)
		heading.Aside = list.cost(row)
		entries = append(entries, heading, Entry{Depth: 1, Text: row.Summary()})
		if row.Grade() == loops.Misleading && row.Pressure != nil && row.Pressure.Explains() {
			entries = append(entries, Entry{Depth: 1, Text: row.PressureText()})
		}
	}
	return AppendSection(entries, list.FailureEntries())
}

// Detail is all that the plain compilation showed of a row.
func (list *LoopList) Detail(row *loops.Row) Page {
	page := Page{Title: list.heading(row).Text}
	if within := loops.Demangled(row.Function); row.InlinedAt.Line > 0 {
		page.Footer = "inlined in " + within + " at " + row.InlinedAt.Short()
	}
	page.Entries = []Entry{{Kind: Heading, Sign: list.Sign(row), Text: row.VerdictText()}}
	for _, sentence := range row.Details() {
		page.Entries = append(page.Entries, Entry{Depth: 1, Text: sentence})
	}
	return page
}

// FailureEntries lists the files that could not be compiled, with each complaint once.
func (list *LoopList) FailureEntries() (entries []Entry) {
	const mostNamed = 5
	for _, failure := range list.Failures {
		files := head(failure.Files, mostNamed)
		if rest := len(failure.Files) - mostNamed; rest > 0 {
			files = append(slices.Clone(files), fmt.Sprint(rest, " more"))
		}
		entries = append(entries, Entry{Kind: Heading, Sign: Unsure, Text: "not compiled: " + words.List(files)})
		first, _, _ := strings.Cut(failure.Message, "\n")
		entries = append(entries, Entry{Depth: 1, Text: first})
	}
	return entries
}

// Against says which loops got worse since a baseline, and how.
func (list *LoopList) Against(c loops.Comparison) Page {
	page := Page{Title: "No loop got worse"}
	switch {
	case len(c.Worse) > 0:
		page.Title = words.Count(len(c.Worse), "loop") + " got worse"
	case c.Compared() == 0:
		page.Title = "No loop was found in the baseline"
	case len(list.Failures) > 0:
		page.Title = "No loop got worse in the files that could be compiled"
	}
	said := map[string]bool{}
	for _, worse := range c.Worse {
		row := &loops.Row{Loop: worse.After, Copies: 1}
		heading := list.heading(row)
		heading.Sign = No
		if complaint := heading.Text + strings.Join(worse.Ways, ""); !said[complaint] { // of another copy
			said[complaint] = true
			page.Entries = append(page.Entries, heading,
				Entry{Depth: 1, Text: strings.Join(worse.Ways, "; ")},
				Entry{Kind: Quiet, Depth: 1, Text: "was: " + worse.Before.Summary()})
		}
	}
	page.Entries = append(page.Entries, Entry{Kind: Quiet, Text: fmt.Sprintf("%d as before, %d better, %d new.", c.Same, c.Better, c.New)})
	page.Entries = AppendSection(page.Entries, list.FailureEntries())
	return page
}
