package vectorize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// NoLoop is the result of a loop of which none is left.
const NoLoop = "no loop"

// Entry is a loop that gets a group in the trace.
type Entry struct {
	Statement trace.Origin
	Explain   func(*rule.Recorder, *rule.Summary)

	code excerpt
	gone bool   // before the vectoriser
	copy string // tells it from the other loops of its line: "2 of 3 from this line"
}

// Entries lists the function's loops, those that are gone included. The others are told by explain.
func (f *Function) Entries(explain func(*History, *rule.Recorder, *rule.Summary)) []Entry {
	var entries []Entry
	total, seen := map[trace.Origin]int{}, map[trace.Origin]int{}
	for _, h := range f.Histories {
		total[h.Statement()]++
	}
	for _, h := range f.Histories {
		line := h.Statement()
		seen[line]++
		var parts []string
		if total[line] > 1 {
			parts = append(parts, fmt.Sprintf("%d of %d from this line", seen[line], total[line]))
		}
		if l := h.First(); l.knowsStatement() && len(l.Facts.Places) > 1 {
			parts = append(parts, "inlined "+At(l.Facts.Places[len(l.Facts.Places)-1], l.Header))
		}
		entries = append(entries, Entry{
			Statement: line, code: h.excerpt(), copy: strings.Join(parts, ", "),
			Explain: func(rec *rule.Recorder, summary *rule.Summary) { explain(h, rec, summary) },
		})
	}
	return append(entries, f.goneEntries()...)
}

// routine hides the entry's group until it is asked for.
func (e Entry) routine() Entry {
	explain := e.Explain
	e.Explain = func(rec *rule.Recorder, summary *rule.Summary) {
		explain(rec, summary)
		summary.Routine = true
	}
	return e
}

// Record gives each entry a group, in the order of the source.
func Record(rec *rule.Recorder, entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Statement.File, b.Statement.File), a.Statement.Line-b.Statement.Line)
	})
	for _, e := range entries {
		subject := rule.Subject{Name: "loop " + At(e.Statement, nil)}
		if len(e.code) > 0 {
			first := e.code[0].loop
			subject = rule.Subject{Name: "loop " + At(e.Statement, first.Header), At: first.Subject().At}
		}
		rec.Group(subject, func(summary *rule.Summary) {
			rec.Show(&e.code)
			e.Explain(rec, summary)
			summary.Outcome.Statement = e.Statement
			if e.copy != "" {
				summary.Outcome.Result += " (" + e.copy + ")"
			}
		})
	}
}
