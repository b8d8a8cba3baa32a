package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// A draft follows a function from one of LLVM's dumps to the next, and gives a
// line that survives the same key throughout.
type draft struct {
	form     trace.Form
	lines    []*trace.Line
	dump     *trace.Listing // the same lines as LLVM gave them
	lastKey  trace.Key
	essences map[string]string // by text, since most lines are in every dump
}

// A revision is the way from one dump to the next. It counts instructions only.
type revision struct {
	edits                          []trace.Edit
	added, removed, changed, moved int
}

func newDraft(code *trace.Listing) *draft {
	d := &draft{form: code.Form, dump: code, essences: map[string]string{}}
	for _, line := range code.Lines {
		d.lines = append(d.lines, d.keyed(line, nil))
	}
	return d
}

func (d *draft) listing() *trace.Listing { return &trace.Listing{Form: d.form, Lines: d.lines} }

// keyed is line as the next version of old, or as a new line if that is nil.
// A line keeps its origin when a pass drops it, as those that move code do.
func (d *draft) keyed(line, old *trace.Line) *trace.Line {
	if old != nil && old.Text == line.Text && (line.Origin == old.Origin || line.Origin.Line == 0) {
		return old
	}
	next := *line
	if old == nil {
		d.lastKey++
		next.Key = d.lastKey
	} else {
		next.Key, next.Origin = old.Key, cmp.Or(line.Origin, old.Origin)
	}
	return &next
}

// essence is a line's text without what LLVM changes in passing: liveness
// flags, and the numbers of unnamed IR values.
func essence(form trace.Form, text string) string {
	switch form {
	case trace.IR:
		return replaceNumbers(text, '%', dropNumber)
	case trace.MIR:
		for _, flag := range []string{"killed ", "dead ", "renamable "} {
			text = strings.ReplaceAll(text, flag, "")
		}
	}
	return text
}

func (d *draft) essencesOf(lines []*trace.Line) []string {
	found := make([]string, len(lines))
	for i, line := range lines {
		if d.essences[line.Text] == "" {
			d.essences[line.Text] = essence(d.form, line.Text)
		}
		found[i] = d.essences[line.Text]
	}
	return found
}

const unmatched = -1

// A matching says which old line each new line is a version of.
type matching struct {
	old   []int // for each new line
	moved map[int]bool
	taken []bool // for each old line
}

func (m *matching) pair(old, next int) { m.old[next], m.taken[old] = old, true }

func (m *matching) move(old, next int) {
	m.pair(old, next)
	m.moved[old] = true
}

func (m *matching) freeOld(start, end int) []int {
	return indexesWhere(start, end, func(i int) bool { return !m.taken[i] })
}

func (m *matching) freeNew(start, end int) []int {
	return indexesWhere(start, end, func(j int) bool { return m.old[j] == unmatched })
}

func indexesWhere(start, end int, holds func(int) bool) (found []int) {
	for i := start; i < end; i++ {
		if holds(i) {
			found = append(found, i)
		}
	}
	return found
}

// revise brings the draft up to the next dump.
func (d *draft) revise(code *trace.Listing) revision {
	m := d.match(code.Lines)
	var r revision
	count := func(n *int, line *trace.Line) {
		if line.Opcode != "" {
			*n++
		}
	}
	for i, line := range d.lines {
		if !m.taken[i] {
			count(&r.removed, line)
		}
		if !m.taken[i] || m.moved[i] {
			r.edits = append(r.edits, trace.Edit{Op: trace.Delete, Key: line.Key})
		}
	}
	lines, above := make([]*trace.Line, len(code.Lines)), trace.NoKey
	for i, line := range code.Lines {
		var old *trace.Line
		if m.old[i] != unmatched {
			old = d.lines[m.old[i]]
		}
		line = d.keyed(line, old)
		edit := trace.Edit{Op: trace.Insert, Key: line.Key, After: above, Line: line}
		lines[i], above = line, line.Key
		switch {
		case old == nil:
			count(&r.added, line)
		case m.moved[m.old[i]]:
			count(&r.moved, line)
		case old.Text != line.Text:
			count(&r.changed, line)
			edit.Op, edit.After = trace.Replace, trace.NoKey
		default:
			continue
		}
		r.edits = append(r.edits, edit)
	}
	d.lines, d.dump = lines, code
	return r
}

// match pairs the lines that stayed, then those that moved, then those that were edited, in place or not.
func (d *draft) match(next []*trace.Line) *matching {
	old := d.dump.Lines
	a, b := d.essencesOf(old), d.essencesOf(next)
	m := &matching{old: slices.Repeat([]int{unmatched}, len(b)), moved: map[int]bool{}, taken: make([]bool, len(a))}
	hunks := Align(a, b, m.pair)

	gone := groupBy(m.freeOld(0, len(a)), func(i int) string { return a[i] })
	for _, j := range m.freeNew(0, len(b)) {
		if twins := gone[b[j]]; len(twins) > 0 && next[j].Opcode != "" && (next[j].Origin.Line == 0 || next[j].Origin == old[twins[0]].Origin) {
			m.move(twins[0], j)
			gone[b[j]] = twins[1:]
		}
	}
	for _, hunk := range hunks {
		m.pairEdited(old, next, m.freeOld(hunk.Start, hunk.End), m.freeNew(hunk.ReplStart, hunk.ReplEnd), likeness, results)
	}
	gone = groupBy(m.freeOld(0, len(a)), func(i int) string { return likeness(old[i]) })
	for key, come := range groupBy(m.freeNew(0, len(b)), func(j int) string { return likeness(next[j]) }) {
		if len(come) == 1 && len(gone[key]) == 1 && next[come[0]].Opcode != "" {
			m.move(gone[key][0], come[0])
		}
	}
	return m
}

func groupBy(indexes []int, key func(int) string) map[string][]int {
	groups := map[string][]int{}
	for _, i := range indexes {
		groups[key(i)] = append(groups[key(i)], i)
	}
	return groups
}

// likeness is equal for what looks like two versions of one line.
func likeness(line *trace.Line) string {
	if line.Opcode == "" {
		first, _, _ := strings.Cut(strings.TrimSpace(line.Text), " ")
		return first
	}
	return operation(line) + " " + strconv.Itoa(line.Origin.Line)
}

// results is equal for an instruction and what took its place.
func results(line *trace.Line) string {
	if len(line.Defines) == 0 {
		return line.Text
	}
	return line.Defines[0] + " " + strconv.Itoa(line.Origin.Line)
}

// pairEdited pairs lines in order by the first key, and what lies between those by the next.
func (m *matching) pairEdited(old, next []*trace.Line, olds, news []int, keys ...func(*trace.Line) string) {
	if len(keys) == 0 || len(olds) == 0 || len(news) == 0 {
		return
	}
	keyed := func(lines []*trace.Line, indexes []int) (found []string) {
		for _, i := range indexes {
			found = append(found, keys[0](lines[i]))
		}
		return found
	}
	for _, rest := range Align(keyed(old, olds), keyed(next, news), func(i, j int) { m.pair(olds[i], news[j]) }) {
		m.pairEdited(old, next, olds[rest.Start:rest.End], news[rest.ReplStart:rest.ReplEnd], keys[1:]...)
	}
}

// String words the revision as a predicate: "adds 2 instructions and moves 1".
func (r revision) String() string {
	var parts []string
	for i, n := range []int{r.added, r.removed, r.changed, r.moved} {
		verb := [...]string{"adds ", "removes ", "changes ", "moves "}[i]
		switch {
		case n == 0:
		case parts == nil:
			parts = append(parts, verb+counted(n, "instruction"))
		default:
			parts = append(parts, verb+strconv.Itoa(n))
		}
	}
	switch {
	case parts != nil:
		return joinAnd(parts)
	case len(r.edits) > 0:
		return "changes what stands around the instructions, and none of them"
	}
	return "changes nothing"
}
