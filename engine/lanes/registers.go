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
	r := b.result.Last()
	b.view.Title = "registers and memory"
	if b.code.Scalable() {
		b.view.Title += fmt.Sprintf(", VLEN %d", b.result.Trial.VLEN)
	}
	uses, parts := usesIn(r), b.partsInUse(r)
	var rows []rowData
	for _, name := range slices.SortedFunc(maps.Keys(r.State.Regs), byName) {
		s := rowData{name: name, use: uses[name], Vector: r.State.Regs[name]}
		if !slices.ContainsFunc(s.Lanes, func(l machine.Lane) bool { return l.Kind != machine.Undefined }) && !b.isOutput(name) {
			continue // clobbered by a call
		}
		part, isPart := parts[name]
		if isPart {
			s.Vector = s.View(0, part.Width, len(part.Lanes))
			s.use = part.use
			s.name = part.name
		}
		if i := slices.IndexFunc(b.result.Inputs, func(v harness.Value) bool { return v.Name == name }); i >= 0 {
			input := b.result.Inputs[i]
			if isPart {
				input.Vector = input.View(0, s.Width, len(s.Lanes))
				input.Use = s.use
			}
			if sameLanes(input.Vector, s.Vector) {
				s.use = input.Use
				s.Vector = input.Vector
			} else if s.previous = input.Vector; len(s.Lanes) > 1 && len(s.previous.Lanes) > 1 {
				rows = append(rows, rowData{name: s.name, note: "at the start", use: input.Use, Vector: input.Vector})
			}
		}
		if b.isOutput(name) && b.code.Kind == harness.Whole {
			s.note = "returned"
		}
		if b.floats[name] == s.Width {
			s.use = machine.Float
		}
		rows = append(rows, s)
	}
	const limit = 2000
	if len(rows) > limit {
		b.addNote("%d more values are left out.", len(rows)-limit)
		rows = rows[:limit]
	}
	rows = slices.DeleteFunc(rows, func(s rowData) bool {
		isScalar := len(s.Lanes) == 1 && s.note == "" || b.isStatus(s)
		if isScalar {
			b.addScalar(s)
		}
		return isScalar
	})
	b.addRegisters("", rows)
	b.addMemory(true)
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
	if floatsIn(r)[output.Name] == output.Width {
		return machine.Float
	}
	return max(output.Use, usesIn(r)[output.Name])
}

// addRegisters draws strips that have no instruction in common: a table for each number of lanes.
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
