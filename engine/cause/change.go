package cause

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// wholeFile is the entry of a change that needs clang's front end.
const wholeFile source.Entry = "file"

// withCallees is the entry of a change that needs the optimiser to have the bodies of the functions that the question is about.
const withCallees source.Entry = "callees"

// A change is one thing to try.
type change struct {
	Change
	// detail tells apart changes of one obstacle and subject, such as the flags of one instruction.
	detail string
	// entry is the latest place at which a compilation with the change can start. An edit needs that very place.
	entry   source.Entry
	variant source.Variant // what it changes in the compilation
	edit    func(instructions)
	// distance counts the steps from the instruction that was asked about to the one that is changed.
	distance int
	rank     rank
	caution  string
	remedy   *Remedy // the change in the user's terms, if it has such a form
	readBy   string  // the pass that reads the switch, if the change sets one
	scale    *scale  // set if the change picks a number
	rare     bool    // it adds a feature that few processors have
	// background follows Because, once for all the changes that have it.
	background string
}

// instructions finds those of a freshly parsed function by their keys, which are the same on each parse.
type instructions map[trace.Key]*ir.Instr

// A scale is the numbers that a change might have picked.
type scale struct {
	real, tried int64
	least, most int64
	with        func(int64) *change
	// describe words the numbers that work, given those next to them.
	describe func(low, high int64) string
	// bothEnds is set if the far end of the numbers that work is of interest too.
	bothEnds bool
}

// A rank says how much a kind of change explains. The lowest explains most.
type rank int

const (
	inTheWay     rank = 10 // something in the code, or the user's own flag, that only gets in the way
	commonSwitch rank = 14 // a feature that many processors have, or a remedy that a guard names
	threshold    rank = 15 // a number that the deciding step compares with
	otherReader  rank = 16 // a use that cannot go without changing what is computed
	otherSwitch  rank = 22
	oneStep      rank = 26 // a combine
	wholePass    rank = 28
	otherProgram rank = 32 // a constant or a type: the code then computes something else
	otherMachine rank = 36 // any other feature, or another level of optimisation
)

func (c *change) id() string {
	return string(c.entry) + " " + string(c.Obstacle) + " " + c.Subject + " " + c.detail
}

// A set is changes that are tried together.
type set []*change

func (s set) id() string {
	ids := make([]string, len(s))
	for i, c := range s {
		ids[i] = c.id()
	}
	slices.Sort(ids)
	return strings.Join(ids, "\n")
}

func (s set) with(more ...*change) set { return slices.Concat(s, more) }

func (s set) without(c *change) set {
	return slices.DeleteFunc(slices.Clone(s), func(other *change) bool { return other.id() == c.id() })
}

func (s set) has(c *change) bool {
	return slices.ContainsFunc(s, func(other *change) bool { return other.id() == c.id() })
}

func (s set) includes(other set) bool {
	return !slices.ContainsFunc(other, func(c *change) bool { return !s.has(c) })
}

var entries = []source.Entry{wholeFile, withCallees, source.Optimiser, source.BackEnd}

// entry is the place at which a compilation with all the changes starts.
func (s set) entry() source.Entry {
	earliest := len(entries) - 1
	for _, c := range s {
		earliest = min(earliest, slices.Index(entries, c.entry))
	}
	return entries[earliest]
}

// fits reports whether the changes can be made together: an edit is to the IR at one entry, and a number has one value.
func (s set) fits() bool {
	for i, c := range s {
		if c.edit != nil && c.entry != s.entry() {
			return false
		}
		if c.scale != nil && slices.ContainsFunc(s[:i], c.sameSubject) {
			return false
		}
	}
	return true
}

func (c *change) sameSubject(other *change) bool {
	return c.Obstacle == other.Obstacle && c.Subject == other.Subject
}

// merged gives the changes as the user counts them: several flags on one instruction are one change.
func (s set) merged() (changes []Change) {
	for i, c := range s {
		if slices.ContainsFunc(s[:i], c.sameSubject) {
			continue
		}
		var details []string
		for _, other := range s[i:] {
			if c.sameSubject(other) {
				details = append(details, other.detail)
			}
		}
		whole := c.Change
		if c.Obstacle == Flag {
			whole.Because, whole.If = c.Because+" "+words.List(details), c.If+" "+words.List(details)
		}
		if !slices.ContainsFunc(s[i+1:], func(later *change) bool { return later.background == c.background && !later.sameSubject(c) }) {
			whole.Because += c.background
		}
		changes = append(changes, whole)
	}
	return changes
}

// singly makes a set of each change.
func singly(changes []*change) []set {
	sets := make([]set, len(changes))
	for i, c := range changes {
		sets[i] = set{c}
	}
	return sets
}

// nearest keeps the sets that are closest to the instruction asked about.
func nearest(sets []set, most int) []set {
	slices.SortStableFunc(sets, func(a, b set) int { return a[0].distance - b[0].distance })
	return sets[:min(most, len(sets))]
}
