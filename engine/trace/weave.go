package trace

import (
	"math"
	"sort"
)

// A weave holds every version of every line of one listing, in listing order,
// each with the steps between which it lived. The code at any step is a filter
// over it, so going backwards costs what going forwards does.
type weave struct {
	form     Form
	strands  []*strand
	versions map[Key][]*strand // oldest first
}

type strand struct {
	line       *Line
	born, died int // the steps that wrote and removed it
	position   int
	next       *strand
}

const (
	fromTheStart = -1
	never        = math.MaxInt
)

// newWeave weaves the listing of steps[first] with the edits of steps[first:end].
func newWeave(steps []Step, first, end int) *weave {
	listing := steps[first].Detail.Listing
	top := &strand{died: never}
	w := &weave{form: listing.Form, versions: make(map[Key][]*strand, len(listing.Lines))}
	last := top
	for _, line := range listing.Lines {
		last = w.add(last, line, fromTheStart)
	}
	for i := first; i < end; i++ {
		if detail := steps[i].Detail; detail != nil {
			for _, edit := range detail.Edits {
				w.apply(top, edit, i)
			}
		}
	}
	for s := top.next; s != nil; s = s.next {
		s.position = len(w.strands)
		w.strands = append(w.strands, s)
	}
	return w
}

func (w *weave) add(after *strand, line *Line, step int) *strand {
	after.next = &strand{line: line, born: step, died: never, next: after.next}
	w.versions[line.Key] = append(w.versions[line.Key], after.next)
	return after.next
}

func (w *weave) apply(top *strand, edit Edit, step int) {
	old := w.at(edit.Key, never)
	switch {
	case edit.Op == Insert:
		after := w.at(edit.After, never)
		if after == nil {
			after = top
		}
		// A diff reads best with what went above what came.
		for after.next != nil && after.next.died != never {
			after = after.next
		}
		w.add(after, edit.Line, step)
	case old == nil:
	case edit.Op == Delete:
		old.died = step
	case !old.line.looksLike(edit.Line):
		old.died = step
		w.add(old, edit.Line, step)
	}
}

func (l *Line) looksLike(other *Line) bool {
	return l.Text == other.Text && l.Margin == other.Margin && l.Slot == other.Slot
}

// at returns the version of a line that stands before the given step, or nil.
func (w *weave) at(key Key, step int) *strand {
	versions := w.versions[key]
	n := sort.Search(len(versions), func(i int) bool { return versions[i].born >= step })
	if n == 0 || !versions[n-1].livesBefore(step) {
		return nil
	}
	return versions[n-1]
}

func (s *strand) livesBefore(step int) bool { return s.born < step && step <= s.died }

// row says how the steps from first up to end treat the strand, if they see it.
func (s *strand) row(first, end int) (Row, bool) {
	before, after := s.livesBefore(first), s.livesBefore(end)
	switch {
	case before && after:
		return Row{s.line, Kept}, true
	case before:
		return Row{s.line, Removed}, true
	}
	return Row{s.line, Added}, after
}
