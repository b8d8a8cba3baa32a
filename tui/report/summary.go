package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Summary counts the guards that block rewrites, over any number of files.
type Summary struct {
	Filter
	blocks    map[string]*block
	tally     trace.Tally
	files     map[string]bool
	functions int
}

type block struct {
	Rule   string          `json:"rule"`
	Guard  string          `json:"guard"`
	Kind   trace.GuardKind `json:"kind"`
	Needs  string          `json:"needs"`
	Count  int             `json:"count"`
	Places []blockedPlace  `json:"places"`
}

type blockedPlace struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function"`
	Subject  string `json:"subject"`
}

// Add counts one function.
func (s *Summary) Add(file string, t *trace.Trace) {
	if s.blocks == nil {
		s.blocks, s.files = map[string]*block{}, map[string]bool{}
	}
	s.files[file] = true
	s.functions++
	timeline := trace.NewTimeline(t)
	for _, i := range s.Select(t) {
		switch step := &t.Steps[i]; {
		case step.Kind != trace.Decision:
		case step.Verdict == trace.Applied:
			s.tally.Applied++
		case step.Verdict == trace.Unknown || step.Guard == nil:
			s.tally.Unknown++
		default:
			s.tally.Rejected++
			s.count(step, placeIn(file, t.Function, step, timeline.Line(i, step.At)))
		}
	}
}

func placeIn(file, function string, step *trace.Step, line *trace.Line) blockedPlace {
	place := blockedPlace{File: file, Function: function, Subject: step.Subject}
	switch {
	case line == nil:
	case line.Origin.Line > 0:
		place.File, place.Line = line.Origin.File, line.Origin.Line
	default:
		place.Line = line.Number
	}
	return place
}

func (s *Summary) count(step *trace.Step, place blockedPlace) {
	id := step.Rule + "/" + step.Guard.ID
	if s.blocks[id] == nil {
		s.blocks[id] = &block{Rule: step.Rule, Guard: step.Guard.ID, Kind: step.Guard.Kind, Needs: step.Guard.Needs}
	}
	s.blocks[id].Count++
	s.blocks[id].Places = append(s.blocks[id].Places, place)
}

func (s *Summary) ranked() []*block {
	return slices.SortedFunc(maps.Values(s.blocks), func(a, b *block) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Guard, b.Guard))
	})
}

// JSON writes one object per guard and line, with all of its places.
func (s *Summary) JSON(w io.Writer) error { return WriteJSON(w, s.ranked()) }

// Write ranks the guards, each with its first places.
func (s *Summary) Write(page Page) {
	const shown = 4
	page.Heading(1, fmt.Sprintf("%s in %s", words.Count(s.functions, "function"), words.Count(len(s.files), "file")))
	page.Item(0, "", describe(s.tally)+".")
	for _, b := range s.ranked() {
		page.Heading(2, fmt.Sprintf("%d × %s/%s (%s)", b.Count, b.Rule, b.Guard, b.Kind))
		page.Item(0, "Needs:", b.Needs)
		for _, p := range b.Places[:min(shown, b.Count)] {
			if p.Line > 0 {
				p.File += fmt.Sprintf(":%d", p.Line)
			}
			page.Item(0, "·", fmt.Sprintf("%s, %s in %s", p.File, p.Subject, label(p.Function)))
		}
		if b.Count > shown {
			page.Item(0, "·", fmt.Sprintf("and %d more, which --json lists", b.Count-shown))
		}
	}
}
