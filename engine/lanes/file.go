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

// file shows every register and value that the run has touched, and the memory.
func (d *drawing) file() {
	r := d.take.Last()
	d.view.Title = "registers and memory"
	if d.scene.Scalable() {
		d.view.Title += fmt.Sprintf(", VLEN %d", d.take.Trial.VLEN)
	}
	uses, parts := usesIn(r), d.partsInUse(r)
	var strips []strip
	for _, name := range slices.SortedFunc(maps.Keys(r.State.Regs), byName) {
		s := strip{name: name, use: uses[name], Vector: r.State.Regs[name]}
		if !slices.ContainsFunc(s.Lanes, func(l machine.Lane) bool { return l.Kind != machine.Undefined }) && !d.isOutput(name) {
			continue // clobbered by a call
		}
		part, isPart := parts[name]
		if isPart {
			s.name, s.use, s.Vector = part.name, part.use, s.View(0, part.Width, len(part.Lanes))
		}
		if i := slices.IndexFunc(d.take.Inputs, func(v harness.Value) bool { return v.Name == name }); i >= 0 {
			input := d.take.Inputs[i]
			if isPart {
				input.Use, input.Vector = s.use, input.View(0, s.Width, len(s.Lanes))
			}
			if alike(input.Vector, s.Vector) {
				s.use, s.Vector = input.Use, input.Vector
			} else if s.was = input.Vector; len(s.Lanes) > 1 && len(s.was.Lanes) > 1 {
				strips = append(strips, strip{name: s.name, note: "at the start", use: input.Use, Vector: input.Vector})
			}
		}
		if d.isOutput(name) && d.scene.Kind == harness.Whole {
			s.note = "returned"
		}
		if d.floats[name] == s.Width {
			s.use = machine.Float
		}
		strips = append(strips, s)
	}
	const most = 2000
	if len(strips) > most {
		d.note("%d more values are left out.", len(strips)-most)
		strips = strips[:most]
	}
	strips = slices.DeleteFunc(strips, func(s strip) bool {
		isFact := len(s.Lanes) == 1 && s.note == "" || d.isStatus(s)
		if isFact {
			d.fact(s)
		}
		return isFact
	})
	d.registers("", strips)
	d.memory(true)
}

func (d *drawing) isOutput(name string) bool {
	return slices.ContainsFunc(d.take.Last().Outputs, func(v harness.Value) bool { return v.Name == name })
}

// byName puts physical registers first, and $v2 before $v10.
func byName(a, b string) int {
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
	bStem, bNumber := split(b)
	return cmp.Or(cmp.Compare(aStem, bStem), cmp.Compare(aNumber, bNumber), cmp.Compare(a, b))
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

// registers draws strips that have no instruction in common: a table for each number of lanes.
func (d *drawing) registers(title string, strips []strip) {
	groups := map[int][]strip{}
	for _, s := range strips {
		if s.isMask() && !d.hasByteMasks() {
			s.Vector = withoutUndefinedEnd(s.Vector)
		}
		s = d.reinterpret(s)
		groups[len(s.Lanes)] = append(groups[len(s.Lanes)], s)
	}
	for _, lanes := range slices.Sorted(maps.Keys(groups)) {
		d.add(d.table(title, groups[lanes], run.Layout{}))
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

// flags shows the sticky flags that either side has raised.
func (d *drawing) flags() {
	before, after := d.take.Before.State.Sticky, d.take.Last().State.Sticky
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))) {
		d.fact(strip{name: name, use: machine.Control, Vector: machine.Scalar(64, after[name]), was: machine.Scalar(64, before[name]), seen: true})
	}
}
