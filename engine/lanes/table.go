package lanes

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
)

// A strip is a row before it is written out.
type strip struct {
	name, note string
	use        machine.Use
	machine.Vector
	element int            // the width of those that a mask is for
	was     machine.Vector // to mark changes against; may be empty
	seen    bool           // later code reads it, so a change may be wrong
	stored  bool           // lanes that are not active went nowhere
}

func (s strip) isMask() bool { return s.Width == 1 && len(s.Lanes) > 1 }

// size is the number of bits that the strip stands for.
func (s strip) size() int {
	if s.isMask() {
		return s.element * len(s.Lanes)
	}
	return s.Size()
}

// operand is a register as an instruction saw it, without the lanes that it could not reach.
func (d *drawing) operand(op run.Operand, l run.Layout) strip {
	s := strip{name: op.Name, use: op.Shape.Use, Vector: op.Value, element: l.Width}
	if s.use <= machine.Integer && d.floats[op.Name] == s.Width {
		s.use = machine.Float
	}
	switch {
	case l.Lanes == 0 || len(s.Lanes) <= l.Lanes:
	case s.isMask() && d.hasByteMasks():
		s.Vector = resample(s.Vector, l.Lanes)
	case !d.hasByteMasks() && (s.isMask() || !slices.ContainsFunc(s.Lanes[l.Lanes:], isActive)):
		s.Vector = s.View(0, s.Width, l.Lanes)
	}
	return s
}

func isActive(lane machine.Lane) bool { return lane.Role == machine.Active }

func (d *drawing) hasByteMasks() bool {
	return d.scene.Arch().Facts().ByteMasks && d.scene.Form == trace.MIR
}

func resample(v machine.Vector, n int) machine.Vector {
	return machine.Build(v.Width, n, func(i int) machine.Lane { return v.Lane(i * len(v.Lanes) / n) })
}

// reinterpret gives a vector the lanes that the user asked for. Masks and scalars stay as they are.
func (d *drawing) reinterpret(s strip) strip {
	if width := d.As.Width; width != 0 && width != s.Width && len(s.Lanes) > 1 && !s.isMask() {
		s.use, s.Vector = machine.Integer, s.As(width)
	}
	if s.was.Size() > 0 {
		s.was = s.was.View(0, s.Width, len(s.Lanes))
	}
	return s
}

// table lines strips up. If they are of one size, a wide lane spans the narrow ones at its place; otherwise lanes go by number.
func (d *drawing) table(title string, strips []strip, l run.Layout) Table {
	t := Table{Title: title, TailStart: -1}
	size, oneSize := 0, true
	for i := range strips {
		s := d.reinterpret(strips[i])
		if strips[i] = s; len(s.Lanes) > 1 {
			oneSize, size = oneSize && (size == 0 || size == s.size()), s.size()
		}
		if len(s.Lanes) > 1 && !s.isMask() {
			t.Columns = max(t.Columns, len(s.Lanes))
		}
	}
	for _, s := range strips {
		if s.isMask() && (!oneSize || t.Columns == 0) {
			t.Columns = max(t.Columns, len(s.Lanes))
		}
	}
	if l.Lanes > 0 && t.Columns > 0 {
		if t.TailStart = l.VL; oneSize && size == l.Lanes*l.Width {
			t.TailStart = (l.VL*t.Columns + l.Lanes - 1) / l.Lanes
		}
	}
	for _, s := range strips {
		span := 1
		switch {
		case len(s.Lanes) > t.Columns && s.isMask():
			s.Vector, s.was = resample(s.Vector, t.Columns), machine.Vector{}
		case oneSize && len(s.Lanes) > 1 && t.Columns%len(s.Lanes) == 0:
			span = t.Columns / len(s.Lanes)
		}
		t.Rows = append(t.Rows, d.row(s, span))
	}
	d.crop(&t)
	return t
}

func (d *drawing) row(s strip, span int) Row {
	r := Row{Name: s.name, Note: s.note, Span: span, Cells: make([]Cell, len(s.Lanes))}
	for i, lane := range s.Lanes {
		c := Cell{Text: d.text(s.use, s.Width, lane), Kind: lane.Kind, Role: lane.Role}
		switch {
		case s.stored && !isActive(lane):
			c.Text, c.Kind = NotStored, machine.Value
		case s.isMask() && lane.Known():
			c.Text = [...]string{"□", "■"}[lane.Bits]
		}
		if s.was.Size() > 0 {
			c.Mark = s.mark(i)
		}
		r.Cells[i] = c
	}
	return r
}

func (d *drawing) text(use machine.Use, width int, lane machine.Lane) string {
	return Type{Format: d.As.Format}.For(use, width).Text(lane)
}

func (s strip) mark(i int) Mark {
	was, is := s.was.Lane(i), s.Lane(i)
	switch {
	case s.stored && !isActive(was) && !isActive(is):
		return Same
	case s.stored && isActive(was) != isActive(is):
		return Changed
	case s.seen && machine.Refine(was, is, s.Width) == machine.Differs:
		return Wrong
	case was.Kind != is.Kind || was.Known() && was.Bits != is.Bits:
		return Changed
	}
	return Same
}

// crop leaves out most of a long tail, and of a very long body. A wrong lane stays in sight.
func (d *drawing) crop(t *Table) {
	const shownOfTail, unit = 4, 8 // no cell spans more than a unit
	most := 64
	if d.AllRegisters {
		most = 1024
	}
	wrong := t.Columns
	for _, r := range t.Rows {
		if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Mark == Wrong }); i >= 0 {
			wrong = min(wrong, i*r.Span)
		}
	}
	end := t.Columns
	if t.TailStart >= 0 && t.Columns > 2*unit && !d.AllRegisters {
		end = t.TailStart + shownOfTail
	}
	if wrong < t.Columns {
		if end = max(end, wrong+1); wrong >= most {
			t.First = wrong/unit*unit - unit
		}
	}
	end = min((end+unit-1)/unit*unit, t.First+most, t.Columns)
	if t.Columns == 0 || end-t.First == t.Columns {
		return
	}
	t.Omitted, t.Columns = t.Columns-end, end-t.First
	for i, r := range t.Rows {
		if len(r.Cells) > 1 {
			t.Rows[i].Cells = r.Cells[min(t.First/r.Span, len(r.Cells)):min(end/r.Span, len(r.Cells))]
		}
	}
}
