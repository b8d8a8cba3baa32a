package engine

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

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

// match pairs the lines that stayed, then those that moved, then those that were edited in place.
func (d *draft) match(next []*trace.Line) *matching {
	a, b := d.essencesOf(d.lines), d.essencesOf(next)
	m := &matching{old: slices.Repeat([]int{unmatched}, len(b)), moved: map[int]bool{}, taken: make([]bool, len(a))}
	hunks := Align(a, b, m.pair)
	gone := map[string][]int{}
	for i, text := range a {
		if !m.taken[i] && d.lines[i].Opcode != "" {
			gone[text] = append(gone[text], i)
		}
	}
	for i, text := range b {
		if twins := gone[text]; m.old[i] == unmatched && len(twins) > 0 && mayBeOne(d.dump.Lines[twins[0]], next[i]) {
			m.pair(twins[0], i)
			m.moved[twins[0]], gone[text] = true, twins[1:]
		}
	}
	for _, hunk := range hunks {
		olds, news := leftOver(d.dump.Lines, hunk.Start, hunk.End, func(i int) bool { return !m.taken[i] }),
			leftOver(next, hunk.ReplStart, hunk.ReplEnd, func(i int) bool { return m.old[i] == unmatched })
		Align(olds.likenesses, news.likenesses, func(i, j int) { m.pair(olds.indexes[i], news.indexes[j]) })
	}
	return m
}

func mayBeOne(old, next *trace.Line) bool { return next.Origin.Line == 0 || old.Origin == next.Origin }

type candidates struct {
	indexes    []int
	likenesses []string // equal for what looks like two versions of one line
}

func leftOver(lines []*trace.Line, start, end int, free func(int) bool) (c candidates) {
	for i := start; i < end; i++ {
		if line := lines[i]; free(i) {
			likeness := line.Opcode + strconv.Itoa(line.Origin.Line)
			if line.Opcode == "" {
				likeness, _, _ = strings.Cut(strings.TrimSpace(line.Text), " ")
			}
			c.indexes, c.likenesses = append(c.indexes, i), append(c.likenesses, likeness)
		}
	}
	return c
}

// Align reports the equal lines of two texts in order, and returns the stretches
// between them. It first pins the lines that are unique on both sides: the diff
// alone gives up on a pass that makes hundreds of changes.
func Align(a, b []string, equal func(i, j int)) (hunks []lcs.Diff) {
	i, j := 0, 0
	sameUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			equal(i, j)
		}
	}
	for _, pin := range append(pins(a, b), [2]int{len(a), len(b)}) {
		fromA, fromB := i, j
		if !slices.Equal(a[i:pin[0]], b[j:pin[1]]) {
			for _, d := range lcs.DiffLines(a[i:pin[0]], b[j:pin[1]]) {
				sameUpTo(fromA + d.Start)
				hunks = append(hunks, lcs.Diff{Start: i, End: fromA + d.End, ReplStart: j, ReplEnd: fromB + d.ReplEnd})
				i, j = fromA+d.End, fromB+d.ReplEnd
			}
		}
		sameUpTo(min(pin[0]+1, len(a)))
	}
	return hunks
}

// pins is the longest run of lines that occur once in each text, in the same order.
func pins(a, b []string) [][2]int {
	type tally struct{ inA, inB, atB int }
	seen := make(map[string]tally, len(a))
	for _, text := range a {
		seen[text] = tally{inA: seen[text].inA + 1}
	}
	for j, text := range b {
		if t, ok := seen[text]; ok {
			seen[text] = tally{t.inA, t.inB + 1, j}
		}
	}
	type link struct {
		pin      [2]int
		previous *link
	}
	var tails []*link // the best last link for each length of run
	for i, text := range a {
		t := seen[text]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		n := sort.Search(len(tails), func(k int) bool { return tails[k].pin[1] > t.atB })
		next := &link{pin: [2]int{i, t.atB}}
		if n > 0 {
			next.previous = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, nil)
		}
		tails[n] = next
	}
	run := make([][2]int, len(tails))
	if len(tails) > 0 {
		for k, l := len(run)-1, tails[len(tails)-1]; l != nil; k, l = k-1, l.previous {
			run[k] = l.pin
		}
	}
	return run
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
