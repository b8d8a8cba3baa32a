package trace

import (
	"slices"
	"sort"
)

// Change is what a step did to a line.
type Change uint8

// The changes.
const (
	Kept Change = iota
	Added
	Removed
)

// Row is a line of a diff. An edited or moved line is two rows with one key.
type Row struct {
	*Line
	Change Change
}

// Timeline gives the code at any step of a trace. It is for one goroutine.
type Timeline struct {
	steps    []Step
	listings []int // the steps that carry one
	weaves   map[int]*weave
}

// NewTimeline indexes a finished trace.
func NewTimeline(t *Trace) *Timeline {
	timeline := &Timeline{steps: t.Steps, weaves: map[int]*weave{}}
	for i := range t.Steps {
		if detail := t.Steps[i].Detail; detail != nil && detail.Listing != nil {
			timeline.listings = append(timeline.listings, i)
		}
	}
	return timeline
}

// span returns the weave that a step is shown in, and where the step ends in it.
func (t *Timeline) span(step int) (*weave, int) {
	n := sort.SearchInts(t.listings, step+1)
	end := len(t.steps)
	if n < len(t.listings) {
		end = t.listings[n]
	}
	if end < t.steps[step].End && (n == 0 || t.listings[n-1] != step) {
		// A step with no code of its own shows the code that its first part starts from.
		w, _ := t.span(end)
		return w, step
	}
	if n == 0 {
		return &weave{}, step
	}
	first := t.listings[n-1]
	if t.weaves[first] == nil {
		t.weaves[first] = newWeave(t.steps, first, end)
	}
	return t.weaves[first], min(end, t.steps[step].End)
}

// Form is the language of the code at a step.
func (t *Timeline) Form(step int) Form {
	w, _ := t.span(step)
	return w.form
}

// Before is the code that a step starts from.
func (t *Timeline) Before(step int) Listing {
	w, _ := t.span(step)
	return w.listing(step)
}

// After is the code that a step and those nested in it leave.
func (t *Timeline) After(step int) Listing {
	w, end := t.span(step)
	return w.listing(end)
}

func (w *weave) listing(step int) Listing {
	listing := Listing{Form: w.form}
	for _, s := range w.strands {
		if s.livesBefore(step) {
			listing.Lines = append(listing.Lines, s.line)
		}
	}
	return listing
}

// Line is one line as it reads before a step, or nil.
func (t *Timeline) Line(step int, key Key) *Line {
	w, _ := t.span(step)
	if s := w.at(key, step); s != nil {
		return s.line
	}
	return nil
}

// Diff is the whole code, with what a step and those nested in it did to it.
func (t *Timeline) Diff(step int) []Row {
	w, end := t.span(step)
	return rows(w.strands, step, end)
}

// Excerpt is the part of Diff that changed, and the given lines. Its cost does
// not depend on the size of the code.
func (t *Timeline) Excerpt(step int, keys ...Key) []Row {
	w, end := t.span(step)
	keys = slices.Clone(keys)
	for i := step; i < end; i++ {
		if detail := t.steps[i].Detail; detail != nil {
			for _, edit := range detail.Edits {
				keys = append(keys, edit.Key)
			}
		}
	}
	var strands []*strand
	for _, key := range keys {
		for _, s := range []*strand{w.at(key, step), w.at(key, end)} {
			if s != nil {
				strands = append(strands, s)
			}
		}
	}
	slices.SortFunc(strands, func(a, b *strand) int { return a.position - b.position })
	return rows(slices.Compact(strands), step, end)
}

func rows(strands []*strand, first, end int) []Row {
	found := make([]Row, 0, len(strands))
	for _, s := range strands {
		if row, seen := s.row(first, end); seen {
			found = append(found, row)
		}
	}
	return found
}
