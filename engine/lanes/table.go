package lanes

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
)

// A rowData is a row before it is written out.
type rowData struct {
	name, note string
	margin     string
	register   string // as the machine names it
	use        machine.Use
	machine.Vector
	maskedWidth int            // the width of those that a mask is for
	previous    machine.Vector // to mark changes against; may be empty
	observable  bool           // later code reads it, so a change may be wrong
	stored      bool           // lanes that are not active went nowhere
}

func (s rowData) isMask() bool { return s.Width == 1 && len(s.Lanes) > 1 }

// size is the number of bits that the row stands for.
func (s rowData) size() int {
	if s.isMask() {
		return s.maskedWidth * len(s.Lanes)
	}
	return s.Size()
}

// operand is a register as an instruction saw it, without the lanes that it could not reach.
func (b *builder) operand(op run.Operand, l run.Layout) rowData {
	s := rowData{name: op.Name, use: op.Shape.Use, Vector: op.Value, maskedWidth: l.Width}
	if s.use <= machine.Integer && b.floats[op.Name] == s.Width {
		s.use = machine.Float
	}
	switch {
	case l.Lanes == 0 || len(s.Lanes) <= l.Lanes:
	case s.isMask() && b.hasByteMasks():
		s.Vector = resample(s.Vector, l.Lanes)
	case !b.hasByteMasks() && (s.isMask() || !slices.ContainsFunc(s.Lanes[l.Lanes:], isActive)):
		s.Vector = s.View(0, s.Width, l.Lanes)
	}
	return s
}

func isActive(lane machine.Lane) bool { return lane.Role == machine.Active }

func (b *builder) hasByteMasks() bool {
	return b.code.Arch().Facts().ByteMasks && b.code.Form == trace.MIR
}

func resample(v machine.Vector, n int) machine.Vector {
	return machine.Build(v.Width, n, func(i int) machine.Lane { return v.Lane(i * len(v.Lanes) / n) })
}

// reinterpret gives a vector the lanes that the user asked for. Masks and scalars stay as they are.
func (b *builder) reinterpret(s rowData) rowData {
	if width := b.As.Width; width != 0 && width != s.Width && len(s.Lanes) > 1 && !s.isMask() {
		s.Vector = s.As(width)
		s.use = machine.Integer
	}
	if s.previous.Size() > 0 {
		s.previous = s.previous.View(0, s.Width, len(s.Lanes))
	}
	return s
}

// table lines rows up. If they are of one size, a wide lane spans the narrow ones at its place; otherwise lanes go by number.
func (b *builder) table(title string, rows []rowData, l run.Layout) Table {
	t := Table{Title: title, TailStart: -1}
	size, oneSize := 0, true
	for i := range rows {
		s := b.reinterpret(rows[i])
		rows[i] = s
		if len(s.Lanes) > 1 {
			oneSize = oneSize && (size == 0 || size == s.size())
			size = s.size()
		}
		if len(s.Lanes) > 1 && !s.isMask() {
			t.Columns = max(t.Columns, len(s.Lanes))
		}
	}
	for _, s := range rows {
		if s.isMask() && (!oneSize || t.Columns == 0) {
			t.Columns = max(t.Columns, len(s.Lanes))
		}
	}
	if l.Lanes > 0 && t.Columns > 0 {
		t.TailStart = l.VL
		if oneSize && size == l.Lanes*l.Width {
			t.TailStart = (l.VL*t.Columns + l.Lanes - 1) / l.Lanes
		}
	}
	for _, s := range rows {
		span := 1
		switch {
		case len(s.Lanes) > t.Columns && s.isMask():
			s.Vector = resample(s.Vector, t.Columns)
			s.previous = machine.Vector{}
		case oneSize && len(s.Lanes) > 1 && t.Columns%len(s.Lanes) == 0:
			span = t.Columns / len(s.Lanes)
		}
		t.Rows = append(t.Rows, b.row(s, span))
	}
	b.crop(&t)
	return t
}

func (b *builder) row(s rowData, span int) Row {
	r := Row{Name: s.name, Note: s.note, Margin: s.margin, Width: s.Width, Span: span, Cells: make([]Cell, len(s.Lanes))}
	for i, lane := range s.Lanes {
		c := Cell{Text: b.text(s.use, s.Width, lane), Kind: lane.Kind, Role: lane.Role, bits: lane.Bits}
		switch {
		case s.stored && !isActive(lane):
			c.Text = NotStored
			c.Kind = machine.Value
		case s.isMask() && lane.Known():
			c.Text = [...]string{"□", "■"}[lane.Bits]
		}
		if s.previous.Size() > 0 {
			c.Mark = s.mark(i)
		}
		r.Cells[i] = c
	}
	return r
}

func (b *builder) text(use machine.Use, width int, lane machine.Lane) string {
	return Type{Format: b.As.Format}.For(use, width).Text(lane)
}

func (s rowData) mark(i int) Mark {
	was, is := s.previous.Lane(i), s.Lane(i)
	switch {
	case s.stored && !isActive(was) && !isActive(is):
		return Same
	case s.stored && isActive(was) != isActive(is):
		return Changed
	case s.observable && machine.Refine(was, is, s.Width) == machine.Differs:
		return Wrong
	case was.Kind != is.Kind || was.Known() && was.Bits != is.Bits:
		return Changed
	}
	return Same
}

// crop leaves out most of a long tail, and of a very long body. A wrong lane stays in sight.
func (b *builder) crop(t *Table) {
	const shownOfTail, unit = 4, 8 // no cell spans more than a unit
	limit := 64
	if b.AllRegisters {
		limit = 1024
	}
	wrong := t.Columns
	for _, r := range t.Rows {
		if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Mark == Wrong }); i >= 0 {
			wrong = min(wrong, i*r.Span)
		}
	}
	end := t.Columns
	if t.TailStart >= 0 && t.Columns > 2*unit && !b.AllRegisters {
		end = t.TailStart + shownOfTail
	}
	if wrong < t.Columns {
		end = max(end, wrong+1)
		if wrong >= limit {
			t.First = wrong/unit*unit - unit
		}
	}
	end = min((end+unit-1)/unit*unit, t.First+limit, t.Columns)
	if t.Columns == 0 || end-t.First == t.Columns {
		return
	}
	t.Omitted = t.Columns - end
	t.Columns = end - t.First
	for i, r := range t.Rows {
		if len(r.Cells) > 1 {
			t.Rows[i].Cells = r.Cells[min(t.First/r.Span, len(r.Cells)):min(end/r.Span, len(r.Cells))]
		}
	}
}
