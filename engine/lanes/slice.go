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

// addSlice shows the operands and results of the instructions in focus, and below them what the step makes of the results.
func (b *builder) addSlice() {
	events := b.focusEvents(b.result.Before)
	layout := b.leadingLayout(events)
	b.view.Title = b.title(layout)
	var rows []rowData
	for _, e := range events {
		rows = b.appendEvent(rows, e)
	}
	if b.result.After != nil {
		rows = b.withAfter(rows)
	}
	hasVectors := slices.ContainsFunc(rows, func(s rowData) bool { return len(s.Lanes) > 1 })
	rows = slices.DeleteFunc(rows, func(s rowData) bool {
		isScalar := b.isStatus(s) || hasVectors && len(s.Lanes) == 1 && s.note == ""
		if isScalar {
			b.addScalar(s)
		}
		return isScalar
	})
	t := b.table("", rows, layout)
	if bits := b.registerBits(); b.code.Form != trace.MIR && bits > 0 && layout.Lanes*layout.Width > bits && layout.Width >= 8 {
		t.LanesPerRegister = max(bits*(t.Columns+t.Omitted+t.First)/(layout.Lanes*layout.Width), 1)
	}
	b.addTable(t)
	b.addMemory(false)
	b.addFlags()
	if b.view.IsEmpty() && b.result.Before.Halt == nil {
		b.addNote("It reads and writes no register.")
	}
}

// focusEvents is the last execution of each instruction in focus. Copies say nothing new, unless they are the subject.
func (b *builder) focusEvents(r *harness.Run) (events []harness.Event) {
	for _, e := range r.Events {
		if slices.Contains(b.code.Focus, e.Key) && (e.Opcode != "COPY" || e.Key == b.code.Subject) {
			events = append(slices.DeleteFunc(events, func(old harness.Event) bool { return old.Key == e.Key }), e)
		}
	}
	return events
}

func (b *builder) leadingLayout(events []harness.Event) (l run.Layout) {
	for _, e := range events {
		if e.Layout.Lanes > 0 && (l.Lanes == 0 || e.Key == b.code.Subject) {
			l = e.Layout
		}
	}
	return l
}

func (b *builder) title(l run.Layout) string {
	title := l.Title
	if l.Lanes > 0 && (l.VL < l.Lanes || b.code.Scalable() && b.code.Form == trace.MIR) {
		title += fmt.Sprintf(", vl %d of %d", l.VL, l.Lanes)
	}
	if bits := b.registerBits(); b.code.Form != trace.MIR && bits > 0 && l.Lanes > 1 && l.Width >= 8 {
		title += fmt.Sprintf(", in %s of %d bits", words.Count((l.Lanes*l.Width+bits-1)/bits, "register"), bits)
	}
	return title
}

// registerBits is the size of the target's vector registers, or 0.
func (b *builder) registerBits() int {
	switch {
	case b.code.Scalable():
		return b.result.Trial.VLEN
	case b.code.Subtarget == nil:
		return 0
	}
	return b.code.Subtarget.VectorBits()
}

// appendEvent adds an instruction's mask, its other operands and then its results.
func (b *builder) appendEvent(rows []rowData, e harness.Event) []rowData {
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
	slices.SortStableFunc(operands, func(a, other run.Operand) int { return rank(a) - rank(other) })
	for _, op := range operands {
		s, i := b.operand(op, e.Layout), indexOf(rows, op.Name)
		switch {
		case op.Name == "$x0" || len(s.Lanes) == 0:
			continue
		case i >= 0 && !op.Written:
			continue
		case i >= 0: // it is overwritten
			s.previous = rows[i].Vector
		}
		if op.Written && (b.result.After == nil || i >= 0) && op.Shape.Use != machine.Control && (len(s.Lanes) == 1 || i >= 0) {
			s.note = "result"
		}
		rows = append(rows, s)
	}
	return rows
}

func indexOf(rows []rowData, name string) int {
	for i, s := range slices.Backward(rows) {
		if s.name == name {
			return i
		}
	}
	return -1
}

// withAfter puts what is different after the step below what it takes the place of.
func (b *builder) withAfter(rows []rowData) []rowData {
	shown := map[string]bool{}
	pair := func(before string, after rowData) {
		i := indexOf(rows, before)
		if i < 0 {
			rows = append(rows, after)
			return
		}
		after.use = rows[i].use
		after.maskedWidth = rows[i].maskedWidth
		after.previous = rows[i].Vector
		after.Vector = after.View(0, rows[i].Width, len(rows[i].Lanes))
		rows[i].note = "before"
		rows[i].previous = machine.Vector{}
		rows = slices.Insert(rows, i+1, after)
	}
	for n, is := range b.result.After.Outputs {
		was := b.result.Before.Outputs[n]
		i := indexOf(rows, was.Name)
		if i < 0 {
			i = len(rows)
			rows = append(rows, rowData{name: was.Name, use: was.Use, Vector: was.Vector})
		}
		if difference := machine.CompareVectors("", was.Vector, is.Vector); difference.Verdict == machine.Differs &&
			difference.Lane*was.Width >= rows[i].Size() {
			rows[i].Vector = was.As(rows[i].Width) // the fault is beyond the instruction's reach
		}
		pair(was.Name, rowData{name: is.Name, note: "after", Vector: is.Vector, observable: true})
		shown[is.Name] = true
	}
	for _, e := range b.focusEvents(b.result.After) {
		for _, op := range e.Operands {
			s := b.operand(op, e.Layout)
			if i := indexOf(rows, op.Name); op.Written && !shown[op.Name] && op.Shape.Use != machine.Control &&
				(i < 0 || !sameLanes(rows[i].Vector, s.Vector)) {
				s.note = "after"
				pair(op.Name, s)
			}
		}
	}
	return rows
}

func sameLanes(a, other machine.Vector) bool {
	s := rowData{Vector: other.View(0, a.Width, len(a.Lanes)), previous: a}
	for i := range s.Lanes {
		if s.mark(i) != Same {
			return false
		}
	}
	return true
}
