package lanes

import (
	"fmt"
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// slice shows the operands and results of the instructions in focus, and below them what the step makes of the results.
func (d *drawing) slice() {
	events := d.inFocus(d.take.Before)
	layout := d.leadingLayout(events)
	d.view.Title = d.title(layout)
	var strips []strip
	for _, e := range events {
		strips = d.appendEvent(strips, e)
	}
	if d.take.After != nil {
		strips = d.withAfter(strips)
	}
	hasVectors := slices.ContainsFunc(strips, func(s strip) bool { return len(s.Lanes) > 1 })
	strips = slices.DeleteFunc(strips, func(s strip) bool {
		isFact := d.isStatus(s) || hasVectors && len(s.Lanes) == 1 && s.note == ""
		if isFact {
			d.fact(s)
		}
		return isFact
	})
	t := d.table("", strips, layout)
	if bits := d.registerBits(); d.scene.Form != trace.MIR && bits > 0 && layout.Lanes*layout.Width > bits && layout.Width >= 8 {
		t.LanesPerRegister = max(bits*(t.Columns+t.Omitted+t.First)/(layout.Lanes*layout.Width), 1)
	}
	d.add(t)
	d.memory(false)
	d.flags()
	if len(d.view.Tables)+len(d.view.Scalars) == 0 && d.take.Before.Halt == nil {
		d.note("It reads and writes no register.")
	}
}

// inFocus is the last execution of each instruction in focus. Copies say nothing new, unless they are the subject.
func (d *drawing) inFocus(r *harness.Run) (events []harness.Event) {
	for _, e := range r.Events {
		if slices.Contains(d.scene.Focus, e.Key) && (e.Opcode != "COPY" || e.Key == d.scene.Subject) {
			events = append(slices.DeleteFunc(events, func(old harness.Event) bool { return old.Key == e.Key }), e)
		}
	}
	return events
}

func (d *drawing) leadingLayout(events []harness.Event) (l run.Layout) {
	for _, e := range events {
		if e.Layout.Lanes > 0 && (l.Lanes == 0 || e.Key == d.scene.Subject) {
			l = e.Layout
		}
	}
	return l
}

func (d *drawing) title(l run.Layout) string {
	title := l.Title
	if l.Lanes > 0 && (l.VL < l.Lanes || d.scene.Scalable() && d.scene.Form == trace.MIR) {
		title += fmt.Sprintf(", vl %d of %d", l.VL, l.Lanes)
	}
	if bits := d.registerBits(); d.scene.Form != trace.MIR && bits > 0 && l.Lanes > 1 && l.Width >= 8 {
		title += fmt.Sprintf(", in %s of %d bits", words.Count((l.Lanes*l.Width+bits-1)/bits, "register"), bits)
	}
	return title
}

// registerBits is the size of the target's vector registers, or 0.
func (d *drawing) registerBits() int {
	switch {
	case d.scene.Scalable():
		return d.take.Trial.VLEN
	case d.scene.Subtarget == nil:
		return 0
	}
	return d.scene.Subtarget.VectorBits()
}

// appendEvent adds an instruction's mask, its other operands and then its results.
func (d *drawing) appendEvent(strips []strip, e harness.Event) []strip {
	operands := slices.Clone(e.Operands)
	rank := func(op run.Operand) int {
		switch {
		case op.Written:
			return 2
		case op.Shape.Use == machine.Mask:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(operands, func(a, b run.Operand) int { return rank(a) - rank(b) })
	for _, op := range operands {
		s, i := d.operand(op, e.Layout), indexOf(strips, op.Name)
		switch {
		case op.Name == "$x0" || len(s.Lanes) == 0:
			continue
		case i >= 0 && !op.Written:
			continue
		case i >= 0: // it is overwritten
			s.was = strips[i].Vector
		}
		if op.Written && (d.take.After == nil || i >= 0) && op.Shape.Use != machine.Control && (len(s.Lanes) == 1 || i >= 0) {
			s.note = "result"
		}
		strips = append(strips, s)
	}
	return strips
}

func indexOf(strips []strip, name string) int {
	for i, s := range slices.Backward(strips) {
		if s.name == name {
			return i
		}
	}
	return -1
}

// withAfter puts what is different after the step below what it takes the place of.
func (d *drawing) withAfter(strips []strip) []strip {
	shown := map[string]bool{}
	pair := func(before string, after strip) {
		i := indexOf(strips, before)
		if i < 0 {
			strips = append(strips, after)
			return
		}
		after.use, after.element, after.was = strips[i].use, strips[i].element, strips[i].Vector
		after.Vector = after.View(0, strips[i].Width, len(strips[i].Lanes))
		strips[i].note, strips[i].was = "before", machine.Vector{}
		strips = slices.Insert(strips, i+1, after)
	}
	for n, is := range d.take.After.Outputs {
		was := d.take.Before.Outputs[n]
		i := indexOf(strips, was.Name)
		if i < 0 {
			strips, i = append(strips, strip{name: was.Name, use: was.Use, Vector: was.Vector}), len(strips)
		}
		if difference := machine.CompareVectors("", was.Vector, is.Vector); difference.Verdict == machine.Differs && difference.Lane*was.Width >= strips[i].Size() {
			strips[i].Vector = was.As(strips[i].Width) // the fault is beyond the instruction's reach
		}
		pair(was.Name, strip{name: is.Name, note: "after", Vector: is.Vector, seen: true})
		shown[is.Name] = true
	}
	for _, e := range d.inFocus(d.take.After) {
		for _, op := range e.Operands {
			s := d.operand(op, e.Layout)
			if i := indexOf(strips, op.Name); op.Written && !shown[op.Name] && op.Shape.Use != machine.Control && (i < 0 || !alike(strips[i].Vector, s.Vector)) {
				s.note = "after"
				pair(op.Name, s)
			}
		}
	}
	return strips
}

func alike(a, b machine.Vector) bool {
	s := strip{Vector: b.View(0, a.Width, len(a.Lanes)), was: a}
	for i := range s.Lanes {
		if s.mark(i) != Same {
			return false
		}
	}
	return true
}
