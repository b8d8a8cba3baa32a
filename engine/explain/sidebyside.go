package explain

import (
	"slices"

	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/trace"
)

// SideBySide sets two compilations in columns: their final code, and then each step that took them apart.
// Choosing a step goes to it in the compilation on the right.
func SideBySide(r *compare.Result, titles [2]string) Page {
	const mostRows = 8
	heading := Entry{Kind: Heading, Text: titles[compare.A], Beside: &Entry{Kind: Heading, Text: titles[compare.B]}}
	heading.Command = GoTo(New(r.Traces[compare.B], nil).Assembly())
	page := Page{Title: "Side by side", Entries: []Entry{heading}}
	if r.Code == nil {
		page.Entries = append(page.Entries, Entry{Text: "The instructions are the same."})
		return page
	}
	page.Entries = append(page.Entries, diffInColumns(Hunks(r.Code), r.Form)...)
	for _, p := range r.Partings {
		heading := Entry{Kind: Heading, Text: stepName(cause.Step{Pass: p.Pass, Phase: p.Phase})}
		if step := p.Steps[compare.B]; step != trace.NoStep {
			heading.Command = GoTo(step)
		}
		var columns [2][]Entry
		for side, rows := range p.Rows {
			columns[side] = CodeLines(rows, p.Form, mostRows)
			if len(rows) == 0 {
				columns[side] = []Entry{{Kind: Quiet, Depth: 2, Text: "no such change"}}
			}
		}
		page.Entries = slices.Concat(page.Entries, []Entry{{}, heading}, inColumns(columns[compare.A], columns[compare.B]))
	}
	return page
}

// diffInColumns puts each run of removed lines beside the added ones that follow it.
func diffInColumns(diff []trace.Row, form trace.Form) (entries []Entry) {
	var left, right []Entry
	for _, row := range diff {
		line := CodeLine(row, form)
		switch row.Change {
		case trace.Removed:
			left = append(left, line)
		case trace.Added:
			right = append(right, line)
		default:
			entries = slices.Concat(entries, inColumns(left, right), inColumns([]Entry{line}, []Entry{line}))
			left, right = nil, nil
		}
	}
	return append(entries, inColumns(left, right)...)
}

func inColumns(left, right []Entry) []Entry {
	pairs := make([]Entry, max(len(left), len(right)))
	copy(pairs, left)
	for i := range pairs {
		pairs[i].Beside = &Entry{}
		if i < len(right) {
			pairs[i].Beside = &right[i]
		}
	}
	return pairs
}
