package trace

import (
	"math"
	"sort"
)

// A versionList holds every version of every line of one listing, in listing order,
// each with the steps between which it is there. The code at any step is a filter
// over it, so going backwards costs what going forwards does.
type versionList struct {
	form  Form
	all   []*version
	byKey map[Key][]*version // oldest first
}

type version struct {
	line               *Line
	addedAt, removedAt int // the steps that wrote and removed it
	position           int
	next               *version
}

const (
	fromTheStart = -1
	never        = math.MaxInt
)

// newVersionList applies the edits of steps[first:end] to the listing of steps[first].
func newVersionList(steps []Step, first, end int) *versionList {
	listing := steps[first].Detail.Listing
	top := &version{removedAt: never}
	list := &versionList{form: listing.Form, byKey: make(map[Key][]*version, len(listing.Lines))}
	last := top
	for _, line := range listing.Lines {
		last = list.add(last, line, fromTheStart)
	}
	for i := first; i < end; i++ {
		if detail := steps[i].Detail; detail != nil {
			for _, edit := range detail.Edits {
				list.apply(top, edit, i)
			}
		}
	}
	for v := top.next; v != nil; v = v.next {
		v.position = len(list.all)
		list.all = append(list.all, v)
	}
	return list
}

func (list *versionList) add(after *version, line *Line, step int) *version {
	after.next = &version{line: line, addedAt: step, removedAt: never, next: after.next}
	list.byKey[line.Key] = append(list.byKey[line.Key], after.next)
	return after.next
}

func (list *versionList) apply(top *version, edit Edit, step int) {
	old := list.at(edit.Key, never)
	switch {
	case edit.Op == Insert:
		after := list.at(edit.After, never)
		if after == nil {
			after = top
		}
		// A diff reads best with what went above what came.
		for after.next != nil && after.next.removedAt != never {
			after = after.next
		}
		list.add(after, edit.Line, step)
	case old == nil:
	case edit.Op == Delete:
		old.removedAt = step
	case !old.line.looksLike(edit.Line):
		old.removedAt = step
		list.add(old, edit.Line, step)
	}
}

func (l *Line) looksLike(other *Line) bool {
	return l.Text == other.Text && l.Margin == other.Margin && l.Slot == other.Slot
}

// at returns the version of a line that stands before the given step, or nil.
func (list *versionList) at(key Key, step int) *version {
	versions := list.byKey[key]
	n := sort.Search(len(versions), func(i int) bool { return versions[i].addedAt >= step })
	if n == 0 || !versions[n-1].presentBefore(step) {
		return nil
	}
	return versions[n-1]
}

func (v *version) presentBefore(step int) bool { return v.addedAt < step && step <= v.removedAt }

// row says how the steps from first up to end treat the version, if they see it.
func (v *version) row(first, end int) (Row, bool) {
	before, after := v.presentBefore(first), v.presentBefore(end)
	switch {
	case before && after:
		return Row{v.line, Kept}, true
	case before:
		return Row{v.line, Removed}, true
	}
	return Row{v.line, Added}, after
}
