package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// A journey is the way of some instructions from one block to another.
type journey struct {
	rows     []trace.Row
	from, to *block
	across   string // what makes it matter: "out of a loop"
}

func (j *journey) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s from %s to %s, %s", listOpcodes(j.rows), j.from.name, j.to.name, j.across), ", ")
}

// journeys finds those of the rows that a step takes to another block.
func (h *historian) journeys(index int, edits []trace.Edit, rows []trace.Row) (found []*journey) {
	if f := &h.flows; f.step != index || f.before.homes == nil {
		f.step, f.before, f.after = index, flowOf(h.Before(index)), flowOf(h.After(index))
	}
	before, after := h.flows.before, h.flows.after
	for _, row := range rows {
		from, to := before.homes[row.Key], after.homes[row.Key]
		if row.Change != trace.Added || slices.Contains(plumbing, dump.Operation(row.Line)) ||
			from == nil || to == nil || from.label == to.label || from.name == to.name || after.homes[from.label] == nil {
			continue
		}
		isNew := before.homes[to.label] == nil
		if isNew && !slices.ContainsFunc(edits, func(e trace.Edit) bool { return e.Key == row.Key && e.Op == trace.Insert }) {
			continue // the block was split above it
		}
		i := slices.IndexFunc(found, func(j *journey) bool { return j.from == from && j.to == to })
		if i < 0 {
			i, found = len(found), append(found, &journey{from: from, to: to})
		}
		found[i].rows = append(found[i].rows, row)
		if !isNew { // else it may still be half of the old one
			found[i].across = cmp.Or(found[i].across, after.crossing(row.Key, from, to))
		}
	}
	return found
}

// crossing words what an instruction has passed, as far as the branches leave no doubt. from is the block as it was.
func (f flow) crossing(key trace.Key, from, to *block) string {
	now := f.homes[from.label]
	onward, back := f.leads(now, to), f.leads(to, now)
	at := slices.IndexFunc(from.lines, func(line *trace.Line) bool { return line.Key == key })
	stayed := func(lines []*trace.Line) []*trace.Line {
		return slices.DeleteFunc(slices.Clone(lines), func(line *trace.Line) bool { return f.homes[line.Key] != now })
	}
	switch {
	case onward == back:
		return ""
	case f.leads(now, now):
		return "out of a loop"
	case onward:
		return calls("so that it runs after", stayed(from.lines[at:]))
	}
	return calls("so that it runs before", stayed(from.lines[:at]))
}

// calls completes a phrase with the named functions that some lines call, and is empty if there are none.
func calls(phrase string, lines []*trace.Line) string {
	const mostNamed = 3
	var names []string
	for _, line := range lines {
		_, rest, named := strings.Cut(line.Text, " @")
		name := rest[:strings.IndexAny(rest+",", "(,")]
		if named && (dump.Operation(line) == "call" || strings.Contains(line.Text, "<regmask")) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case len(names) == 0:
		return ""
	case len(names) > mostNamed:
		return phrase + " calls to " + words.Count(len(names), "function")
	}
	return phrase + " the call to " + words.List(names)
}

// A flow is the blocks of IR or machine code.
type flow struct {
	homes map[trace.Key]*block // of each line
	named map[string]*block    // as branches spell them
}

type block struct {
	label trace.Key
	name  string
	lines []*trace.Line
}

func flowOf(code trace.Listing) flow {
	f := flow{homes: make(map[trace.Key]*block, len(code.Lines)), named: map[string]*block{}}
	open := &block{}
	for _, line := range code.Lines {
		if dump.IsLabel(line) {
			name, _, _ := strings.Cut(strings.TrimSuffix(line.Text, ":"), " ")
			open = &block{label: line.Key, name: name}
			if parts := strings.SplitN(name, ".", 3); code.Form == trace.MIR && len(parts) == 3 {
				name = parts[0] + "." + parts[1]
			}
			if f.named[name] = open; name == "define" {
				open.name = "the entry block"
			}
		}
		f.homes[line.Key], open.lines = open, append(open.lines, line)
	}
	return f
}

func (f flow) successors(b *block) (found []*block) {
	for _, line := range b.lines {
		sigil := "label %"
		if strings.HasPrefix(line.Text, "  successors:") {
			sigil = "%"
		}
		for _, rest := range strings.Split(line.Text, sigil)[1:] {
			if next := f.named[rest[:strings.IndexAny(rest+" ", " ,(]")]]; next != nil {
				found = append(found, next)
			}
		}
	}
	return found
}

// leads reports whether some branches go from one block to another.
func (f flow) leads(from, to *block) bool {
	seen := map[*block]bool{}
	for queue := f.successors(from); len(queue) > 0 && !seen[to]; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next], queue = true, append(queue, f.successors(next)...)
		}
	}
	return seen[to]
}
