package dump

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

const unmatched = -1

// A matching says which old line each new line is a version of.
type matching struct {
	old   []int // for each new line
	moved map[int]bool
	taken []bool // for each old line
}

func (m *matching) pair(old, next int) {
	m.old[next] = old
	m.taken[old] = true
}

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

// match pairs the lines that stayed, then those that moved, then those that were edited, in place or not.
// a and b are their normalised texts.
func match(form trace.Form, old, next []*trace.Line, a, b []string) *matching {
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
	gone = groupBy(m.freeOld(0, len(a)), func(i int) string { return closeLikeness(form, old[i]) })
	for key, come := range groupBy(m.freeNew(0, len(b)), func(j int) string { return closeLikeness(form, next[j]) }) {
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
	_, callee, _ := strings.Cut(line.Text, " @")
	callee, _, _ = strings.Cut(callee, "(")
	if line.Opcode != "call" {
		callee = ""
	}
	if strings.Contains(line.Text, " from %stack.") || strings.Contains(line.Text, " into %stack.") {
		callee = " on the stack" // a reload is no version of another load
	}
	return line.Opcode + callee + " " + strconv.Itoa(line.Origin.Line)
}

// closeLikeness is likeness for lines that are far apart. Those that have no origin must share their constants.
func closeLikeness(form trace.Form, line *trace.Line) string {
	if line.Origin.Line > 0 {
		return likeness(line)
	}
	in := Read(form, line)
	return strings.Join(slices.Concat([]string{likeness(line)}, in.Texts(Constant), in.Texts(Symbol)), " ")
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
