package lanes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// addAllRegisters shows every register and value that the run has touched, and the memory.
func (b *builder) addAllRegisters() {
	const maxRows = 2000
	r := b.result.Last()
	b.view.Title = "registers and memory"
	if b.code.Scalable() {
		b.view.Title += fmt.Sprintf(", VLEN %d", b.result.Trial.VLEN)
	}
	uses, parts := usesIn(r), b.partsInUse(r)
	var rows []rowData
	for _, name := range slices.SortedFunc(maps.Keys(r.State.Regs), byName) {
		row := rowData{name: name, use: uses[name], Vector: r.State.Regs[name]}
		if isUndefined(row.Vector) && !b.isOutput(name) {
			continue // clobbered by a call
		}
		part, isPart := parts[name]
		if isPart {
			row = rowData{name: part.name, use: part.use, Vector: row.View(0, part.Width, len(part.Lanes))}
		}
		rows = append(rows, b.withInitialValue(name, row, isPart)...)
		final := &rows[len(rows)-1]
		if b.isOutput(name) && b.code.Kind == harness.Whole {
			final.note = "returned"
		}
		if b.floats[name] == final.Width {
			final.use = machine.Float
		}
	}
	if len(rows) > maxRows {
		b.addNote("%d more values are left out.", len(rows)-maxRows)
		rows = rows[:maxRows]
	}
	var vectors []rowData
	for _, row := range rows {
		if len(row.Lanes) == 1 && row.note == "" || b.isStatus(row) {
			b.addScalar(row)
		} else {
			vectors = append(vectors, row)
		}
	}
	b.addRegisters("", vectors)
	b.addMemory(true)
}

func isUndefined(v machine.Vector) bool {
	return !slices.ContainsFunc(v.Lanes, func(l machine.Lane) bool { return l.Kind != machine.Undefined })
}

// withInitialValue gives the rows of a register: its final value, below its first one if it is an input that has changed.
func (b *builder) withInitialValue(name string, final rowData, isPart bool) []rowData {
	i := slices.IndexFunc(b.result.Inputs, func(v harness.Value) bool { return v.Name == name })
	if i < 0 {
		return []rowData{final}
	}
	initial := rowData{name: final.name, use: b.result.Inputs[i].Use, Vector: b.result.Inputs[i].Vector}
	if isPart {
		initial.use = final.use
		initial.Vector = initial.View(0, final.Width, len(final.Lanes))
	}
	if sameLanes(initial.Vector, final.Vector) {
		return []rowData{initial}
	}
	final.previous = initial.Vector
	if len(final.Lanes) == 1 || len(initial.Lanes) == 1 {
		return []rowData{final}
	}
	initial.note = "at the start"
	return []rowData{initial, final}
}

func (b *builder) isOutput(name string) bool {
	return slices.ContainsFunc(b.result.Last().Outputs, func(v harness.Value) bool { return v.Name == name })
}

// byName puts physical registers first, and $v2 before $v10.
func byName(a, other string) int {
	split := func(name string) (string, int) {
		at := max(strings.IndexAny(name, "0123456789"), 0)
		rest := strings.TrimLeft(name[at:], "0123456789")
		n, err := strconv.Atoi(name[at : len(name)-len(rest)])
		if err != nil {
			return name, 0
		}
		return name[:at], n
	}
	aStem, aNumber := split(a)
	bStem, bNumber := split(other)
	return cmp.Or(cmp.Compare(aStem, bStem), cmp.Compare(aNumber, bNumber), cmp.Compare(a, other))
}

// usesIn says what a run took each register for. A copy is what its source is.
func usesIn(r *harness.Run) map[string]machine.Use {
	uses := map[string]machine.Use{}
	for _, e := range r.Events {
		source := machine.Raw
		for _, op := range e.Operands {
			switch {
			case op.Shape.Use == machine.Raw && op.Written:
				uses[op.Name] = source
			case op.Shape.Use == machine.Raw:
				source = uses[op.Name]
			case op.Written || op.Shape.Use > machine.Integer:
				uses[op.Name] = op.Shape.Use
			}
		}
	}
	return uses
}

// UseOf is what a watched run took one of its outputs for.
func UseOf(r *harness.Run, output harness.Value) machine.Use {
	if floatsIn(r.Events)[output.Name] == output.Width {
		return machine.Float
	}
	return max(output.Use, usesIn(r)[output.Name])
}

// addRegisters draws rows that have no instruction in common: a table for each number of lanes.
func (b *builder) addRegisters(title string, rows []rowData) {
	groups := map[int][]rowData{}
	for _, s := range rows {
		if s.isMask() && !b.hasByteMasks() {
			s.Vector = withoutUndefinedEnd(s.Vector)
		}
		s = b.reinterpret(s)
		groups[len(s.Lanes)] = append(groups[len(s.Lanes)], s)
	}
	for _, lanes := range slices.Sorted(maps.Keys(groups)) {
		b.addTable(b.table(title, groups[lanes], run.Layout{}))
		title = ""
	}
}

// withoutUndefinedEnd halves a mask for as long as that loses nothing.
func withoutUndefinedEnd(v machine.Vector) machine.Vector {
	defined := func(l machine.Lane) bool { return l.Kind != machine.Undefined }
	for len(v.Lanes) > 4 && !slices.ContainsFunc(v.Lanes[len(v.Lanes)/2:], defined) {
		v = v.View(0, 1, len(v.Lanes)/2)
	}
	return v
}

// addFlags shows the sticky flags that either side has raised.
func (b *builder) addFlags() {
	before, after := b.result.Before.State.Sticky, b.result.Last().State.Sticky
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))) {
		b.addScalar(rowData{name: name, use: machine.Control, Vector: machine.Scalar(64, after[name]),
			previous: machine.Scalar(64, before[name]), observable: true})
	}
}
