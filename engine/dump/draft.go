// Package dump compares the texts that LLVM prints, whose lines have no identity of their own.
package dump

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Draft follows a function from one of LLVM's dumps to the next, and gives a
// line that survives the same key throughout.
type Draft struct {
	form        trace.Form
	lines       []*trace.Line
	dump        *trace.Listing // the same lines as LLVM gave them
	texts       []string       // their normalised texts
	lastKey     trace.Key
	normalTexts map[*trace.Line]string // most lines are in every dump
}

// Revision is the way from one dump to the next. It counts instructions only.
type Revision struct {
	Edits                          []trace.Edit
	added, removed, changed, moved int
	// Slight is set if no more changed than liveness flags and the numbers of values and blocks.
	Slight bool
}

// NewDraft starts from a first dump.
func NewDraft(code *trace.Listing) *Draft {
	d := &Draft{form: code.Form, dump: code, normalTexts: map[*trace.Line]string{}}
	d.texts = d.normalised(code.Lines)
	for _, line := range code.Lines {
		d.lines = append(d.lines, d.keyed(line, nil))
	}
	return d
}

// Listing is the code with its keys.
func (d *Draft) Listing() *trace.Listing { return &trace.Listing{Form: d.form, Lines: d.lines} }

// keyed is line as the next version of old, or as a new line if that is nil.
// A line keeps its origin when a pass drops it, as those that move code do.
func (d *Draft) keyed(line, old *trace.Line) *trace.Line {
	if old != nil && old.Text == line.Text && (line.Origin == old.Origin || line.Origin.Line == 0) {
		return old
	}
	next := *line
	switch _, isLinked := PrintedFrom(line); {
	case old != nil:
		next.Key, next.Origin = old.Key, cmp.Or(line.Origin, old.Origin)
	case !isLinked:
		d.lastKey++
		next.Key = d.lastKey
	}
	return &next
}

// normalise gives a line's text without what LLVM changes in passing: liveness
// flags, and the numbers of unnamed IR values.
func normalise(form trace.Form, text string) string {
	switch form {
	case trace.IR:
		return replaceNumbers(text, "%", dropNumber)
	case trace.MIR:
		return withoutLiveness(text)
	}
	return text
}

// SameButForNumbers holds for two texts that differ at most in liveness flags and the numbers of unnamed IR values.
func SameButForNumbers(form trace.Form, a, b string) bool {
	return normalise(form, a) == normalise(form, b)
}

func withoutLiveness(text string) string {
	for _, flag := range []string{"killed ", "dead ", "renamable "} {
		text = strings.ReplaceAll(text, flag, "")
	}
	return text
}

// sameButForNumbers holds if two dumps of one length differ only in liveness flags, and in how they number values and blocks.
func sameButForNumbers(a, b *trace.Listing) bool {
	ours, theirs := numbering{}, numbering{}
	plain := func(n numbering, text string) string {
		return n.apply(n.apply(withoutLiveness(labelAsValue(text)), "%"), "bb.")
	}
	return slices.EqualFunc(a.Lines, b.Lines, func(x, y *trace.Line) bool { return plain(ours, x.Text) == plain(theirs, y.Text) })
}

func (d *Draft) normalised(lines []*trace.Line) []string {
	found := make([]string, len(lines))
	for i, line := range lines {
		if d.normalTexts[line] == "" {
			d.normalTexts[line] = normalise(d.form, line.Text)
		}
		found[i] = d.normalTexts[line]
	}
	return found
}

// Revise brings the draft up to the next dump.
func (d *Draft) Revise(code *trace.Listing) Revision {
	if code == d.dump {
		return Revision{}
	}
	texts := d.normalised(code.Lines)
	m := match(d.form, d.dump.Lines, code.Lines, d.texts, texts)
	var r Revision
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
			r.Edits = append(r.Edits, trace.Edit{Op: trace.Delete, Key: line.Key})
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
		lines[i] = line
		above = line.Key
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
		r.Edits = append(r.Edits, edit)
	}
	r.Slight = len(lines) == len(d.lines) && r.added+r.removed+r.moved == 0 && sameButForNumbers(d.dump, code)
	d.lines, d.dump, d.texts = lines, code, texts
	return r
}

// String words the revision as a predicate: "adds 2 instructions and moves 1".
func (r Revision) String() string {
	var parts []string
	for i, n := range []int{r.added, r.removed, r.changed, r.moved} {
		verb := [...]string{"adds ", "removes ", "changes ", "moves "}[i]
		switch {
		case n == 0:
		case parts == nil:
			parts = append(parts, verb+words.Count(n, "instruction"))
		default:
			parts = append(parts, verb+strconv.Itoa(n))
		}
	}
	switch {
	case r.Slight && len(r.Edits) > 0:
		return "changes only liveness flags or numbering"
	case parts != nil:
		return words.List(parts)
	case len(r.Edits) > 0:
		return "changes what stands around the instructions, and none of them"
	}
	return "changes nothing"
}
