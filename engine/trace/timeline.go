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
	lists    map[int]*versionList
}

// NewTimeline indexes a finished trace.
func NewTimeline(t *Trace) *Timeline {
	timeline := &Timeline{steps: t.Steps, lists: map[int]*versionList{}}
	for i := range t.Steps {
		if detail := t.Steps[i].Detail; detail != nil && detail.Listing != nil {
			timeline.listings = append(timeline.listings, i)
		}
	}
	return timeline
}

// span returns the list of versions that a step is shown in, and where the step ends in it.
func (t *Timeline) span(step int) (*versionList, int) {
	n := sort.SearchInts(t.listings, step+1)
	end := len(t.steps)
	if n < len(t.listings) {
		end = t.listings[n]
	}
	if end < t.steps[step].End && (n == 0 || t.listings[n-1] != step) {
		// A step with no code of its own shows the code that its first part starts from.
		list, _ := t.span(end)
		return list, step
	}
	if n == 0 {
		return &versionList{}, step
	}
	first := t.listings[n-1]
	if t.lists[first] == nil {
		t.lists[first] = newVersionList(t.steps, first, end)
	}
	return t.lists[first], min(end, t.steps[step].End)
}

// Form is the language of the code at a step.
func (t *Timeline) Form(step int) Form {
	list, _ := t.span(step)
	return list.form
}

// Before is the code that a step starts from.
func (t *Timeline) Before(step int) Listing {
	list, _ := t.span(step)
	return list.listing(step)
}

// After is the code that a step and those nested in it leave.
func (t *Timeline) After(step int) Listing {
	list, end := t.span(step)
	return list.listing(end)
}

func (list *versionList) listing(step int) Listing {
	listing := Listing{Form: list.form}
	for _, v := range list.all {
		if v.presentBefore(step) {
			listing.Lines = append(listing.Lines, v.line)
		}
	}
	return listing
}

// Line is one line as it reads before a step, or nil.
func (t *Timeline) Line(step int, key Key) *Line {
	list, _ := t.span(step)
	if v := list.at(key, step); v != nil {
		return v.line
	}
	return nil
}

// Diff is the whole code, with what a step and those nested in it did to it.
func (t *Timeline) Diff(step int) []Row {
	list, end := t.span(step)
	return rows(list.all, step, end)
}

// Excerpt is the part of Diff that changed, and the given lines. Its cost does
// not depend on the size of the code.
func (t *Timeline) Excerpt(step int, keys ...Key) []Row {
	list, end := t.span(step)
	keys = slices.Clone(keys)
	for i := step; i < end; i++ {
		if detail := t.steps[i].Detail; detail != nil {
			for _, edit := range detail.Edits {
				keys = append(keys, edit.Key)
			}
		}
	}
	var versions []*version
	for _, key := range keys {
		for _, v := range []*version{list.at(key, step), list.at(key, end)} {
			if v != nil {
				versions = append(versions, v)
			}
		}
	}
	slices.SortFunc(versions, func(a, b *version) int { return a.position - b.position })
	return rows(slices.Compact(versions), step, end)
}

func rows(versions []*version, first, end int) []Row {
	found := make([]Row, 0, len(versions))
	for _, v := range versions {
		if row, seen := v.row(first, end); seen {
			found = append(found, row)
		}
	}
	return found
}
