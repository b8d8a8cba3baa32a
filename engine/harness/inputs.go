package harness

import (
	"cmp"
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// Slot is a place where a user can put an input: a register, a part or a group of them, or a value.
type Slot struct {
	// Value is what it holds in the trial, in the lanes that the code takes it for.
	Value
	trial Trial
	at    run.Location
	cells machine.Vector // all of those that it lies in
}

// Slot finds an input by its own name or by that of a copy. Any physical register is one, read or not.
func (s *Case) Slot(t Trial, name string) (Slot, bool) {
	p := s.profile(t.VLEN)
	result := p.run(t, s.Rewrite, false)
	name = cmp.Or(p.aliases[name], name)
	f := newFeed(p, t)
	for _, input := range result.Inputs {
		f.numbers[input.Name], f.given = len(f.given), append(f.given, input)
	}
	at, found := f.locate(name, result.Before)
	if !found {
		return Slot{}, false
	}
	parts := make([]machine.Vector, len(at.Cells))
	for i, cell := range at.Cells {
		width := min(at.CellBits, 64)
		parts[i] = f.input(cell, machine.Shape{Width: width, Lanes: at.CellBits / width}).Slice(0, at.CellBits)
	}
	cells := machine.Concat(parts...)
	return Slot{Value{name, f.given[f.numbers[at.Cells[0]]].Use, cells.Slice(at.Low, at.Size)}, t, at, cells}, true
}

func (f *feed) locate(name string, r *Run) (run.Location, bool) {
	if n, read := f.numbers[name]; read {
		return run.Whole(f.given[n].Size(), name), true
	}
	if shape, surveyed := f.shapes[name]; surveyed {
		return run.Whole(shape.Size(), name), true
	}
	if r.locate == nil {
		return run.Location{}, false
	}
	return r.locate(name)
}

// Fill returns the trial with the slot holding v, which is of the slot's size.
func (s Slot) Fill(v machine.Vector) Trial {
	t, cells := s.trial, s.cells.Insert(s.at.Low, v)
	for i, name := range s.at.Cells {
		t = t.With(name, cells.Slice(i*s.at.CellBits, s.at.CellBits))
	}
	return t
}

// WithMemory returns the trial with v at an address.
func (t Trial) WithMemory(address uint64, v machine.Vector) Trial {
	t.Memory = append(slices.Clip(t.Memory), Preset{address, v})
	return t
}

// Initial is memory as the take started with it.
func (t *Result) Initial() *machine.Memory { return t.start.Memory }
