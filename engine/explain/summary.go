package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Summary counts the guards that block rewrites, over any number of files.
type Summary struct {
	Filter    Filter
	blockers  map[string]*Blocker // by rule and guard
	tally     trace.Tally
	files     map[string]bool
	functions int
}

// Blocker is a guard of one rule, with the places where it fails. The JSON names are those of explain --summary --json.
type Blocker struct {
	Rule   string          `json:"rule"`
	Guard  string          `json:"guard"`
	Kind   trace.GuardKind `json:"kind"`
	Needs  string          `json:"needs"`
	Count  int             `json:"count"`
	Places []BlockedPlace  `json:"places"`
}

// BlockedPlace is where a guard fails.
type BlockedPlace struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function"`
	Subject  string `json:"subject"`
}

// Add counts one function.
func (s *Summary) Add(file string, t *trace.Trace) {
	if s.blockers == nil {
		s.blockers, s.files = map[string]*Blocker{}, map[string]bool{}
	}
	s.files[file] = true
	s.functions++
	timeline := trace.NewTimeline(t)
	for _, i := range s.Filter.Select(t) {
		switch step := &t.Steps[i]; {
		case step.Kind != trace.Decision:
		case step.Verdict == trace.Applied:
			s.tally.Applied++
		case step.Verdict == trace.Unknown || step.Guard == nil:
			s.tally.Unknown++
		default:
			s.tally.Rejected++
			s.count(step, blockedPlace(file, t.Function, step, timeline.Line(i, step.At)))
		}
	}
}

func blockedPlace(file, function string, step *trace.Step, line *trace.Line) BlockedPlace {
	place := BlockedPlace{File: file, Function: function, Subject: step.Subject}
	switch {
	case line == nil:
	case line.Origin.Line > 0:
		place.File, place.Line = line.Origin.File, line.Origin.Line
	default:
		place.Line = line.Number
	}
	return place
}

func (s *Summary) count(step *trace.Step, place BlockedPlace) {
	id := step.Rule + "/" + step.Guard.ID
	if s.blockers[id] == nil {
		s.blockers[id] = &Blocker{Rule: step.Rule, Guard: step.Guard.ID, Kind: step.Guard.Kind, Needs: step.Guard.Needs}
	}
	s.blockers[id].Count++
	s.blockers[id].Places = append(s.blockers[id].Places, place)
}

// Ranked lists the guards, with the one that blocks most often first.
func (s *Summary) Ranked() []*Blocker {
	return slices.SortedFunc(maps.Values(s.blockers), func(a, b *Blocker) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Guard, b.Guard))
	})
}

// Page words the ranking, each guard with its first places.
func (s *Summary) Page() Page {
	const mostPlaces = 4
	entries := []Entry{{Text: wordTally(s.tally) + "."}}
	for _, b := range s.Ranked() {
		entries = append(entries,
			Entry{Kind: Title, Text: fmt.Sprintf("%d × %s/%s (%s)", b.Count, b.Rule, b.Guard, b.Kind)},
			Entry{Kind: Definition, Lead: "Needs: ", Text: b.Needs})
		for _, p := range head(b.Places, mostPlaces) {
			if p.Line > 0 {
				p.File += fmt.Sprintf(":%d", p.Line)
			}
			entries = append(entries, Entry{Sign: Neutral, Text: fmt.Sprintf("%s, %s in %s", p.File, p.Subject, Name(p.Function))})
		}
		if b.Count > mostPlaces {
			entries = append(entries, Entry{Sign: Neutral, Text: fmt.Sprintf("and %d more, which --json lists", b.Count-mostPlaces)})
		}
	}
	return Page{Title: words.Count(s.functions, "function") + " in " + words.Count(len(s.files), "file"), Entries: entries}
}
