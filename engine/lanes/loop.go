package lanes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
)

// loop shows one iteration, with and without tail predication side by side, and then what the loop leaves.
func (d *drawing) loop() {
	before, after := d.take.Before, d.take.After
	d.view.Iterations = max(before.Iterations, d.take.Last().Iterations)
	if after != nil && after.Halt != nil { // of a loop that runs on, the first iteration too many says it all
		d.view.Iterations = min(d.view.Iterations, before.Iterations+1)
	}
	if d.view.Iteration = d.view.Iterations; d.Iteration > 0 {
		if d.view.Iteration = min(d.Iteration, d.view.Iterations); d.Iteration > d.view.Iterations {
			d.note("There is no iteration %d on these inputs.", d.Iteration)
		}
	}
	d.view.Title = fmt.Sprintf("iteration %d of %d", d.view.Iteration, d.view.Iterations)
	if d.view.Iterations == 0 {
		d.view.Title = "no iteration"
	}
	d.given(false)
	strips, keys, layout := d.iteration(before)
	if !d.scene.Predicated && d.view.Iteration > before.Iterations {
		strips, keys, layout = d.iteration(after)
	}
	if !d.scene.Predicated || after == nil {
		d.add(d.table("", strips, layout))
	} else {
		predicated, theirKeys, theirLayout := d.iteration(after)
		strips, predicated = align(strips, predicated, keys, theirKeys)
		d.add(d.table("Without tail predication", strips, layout))
		t := d.table("With tail predication", predicated, theirLayout)
		t.Beside = len(keys) > 0
		d.add(t)
	}
	d.outcome("After the loop")
	isWrong := func(t Table) bool { return View{Tables: []Table{t}}.Has(func(c Cell) bool { return c.Mark == Wrong }) }
	if i := slices.IndexFunc(d.view.Tables, isWrong); i > 0 { // a small pane shows little more than the first
		wrong := d.view.Tables[i]
		wrong.Title = cmp.Or(wrong.Title, "After the loop")
		d.view.Tables = slices.Insert(slices.Delete(d.view.Tables, i, i+1), 0, wrong)
	}
}

// align gives two iterations the same rows. Where one of them lacks an instruction, its strip has no lanes.
func align(plain, predicated []strip, keys, theirKeys []rowKey) (left, right []strip) {
	absent := func(s strip) strip { return strip{name: s.name, note: s.note} }
	for i, j := 0, 0; i < len(plain) || j < len(predicated); {
		switch {
		case j < len(predicated) && !slices.Contains(keys[i:], theirKeys[j]):
			left, right, j = append(left, absent(predicated[j])), append(right, predicated[j]), j+1
		case j == len(predicated) || keys[i] != theirKeys[j]:
			left, right, i = append(left, plain[i]), append(right, absent(plain[i])), i+1
		default:
			predicated[j].was = plain[i].Vector
			left, right, i, j = append(left, plain[i]), append(right, predicated[j]), i+1, j+1
		}
	}
	return left, right
}

// A rowKey names what one instruction writes to one register.
type rowKey struct {
	line trace.Key
	name string
}

// iteration has a strip for each vector that is written or stored; in a loop without any, for each scalar.
func (d *drawing) iteration(r *harness.Run) (strips []strip, keys []rowKey, layout run.Layout) {
	const most = 200
	events := slices.DeleteFunc(slices.Clone(r.Events), func(e harness.Event) bool { return e.Iteration != d.view.Iteration || e.Iteration == 0 })
	hasVectors := slices.ContainsFunc(events, func(e harness.Event) bool { return e.Layout.Lanes > 0 })
	for _, e := range events {
		if hasVectors && e.Layout.Lanes == 0 || len(strips) >= most {
			continue
		}
		for _, s := range d.results(e) {
			s.note = cmp.Or(s.note, strings.TrimPrefix(e.Opcode, "MVE_"))
			strips, keys = append(strips, s), append(keys, rowKey{e.Key, s.name})
			if strings.HasPrefix(s.note, "VCTP") && layout.Lanes == 0 {
				layout = e.Layout
				if layout.VL = slices.Index(s.Lanes, machine.Of(0)); layout.VL < 0 {
					layout.VL = layout.Lanes
				}
			}
		}
		if r == d.take.After && e.Layout.Lanes > layout.Lanes {
			layout = e.Layout
		}
	}
	return strips, keys, layout
}

func (d *drawing) results(e harness.Event) (strips []strip) {
	stores := len(e.Accesses) > 0 && e.Accesses[0].Write
	touchesMemory := len(e.Accesses) > 0 || strings.Contains(e.Opcode, "LDR") || strings.Contains(e.Opcode, "STR")
	for _, op := range e.Operands {
		s := d.operand(op, e.Layout)
		switch isVector := len(s.Lanes) > 1; {
		case op.Shape.Use == machine.Control || op.Name == "$cpsr":
		case op.Written && op.Index < 0 && s.isMask() && !strings.HasPrefix(e.Opcode, "MVE_VPT"):
			s.note = "then/else" // the block inverts it
			strips = append(strips, s)
		case op.Written && (isVector || e.Layout.Lanes == 0 || !touchesMemory):
			strips = append(strips, s)
		case (stores || strings.Contains(e.Opcode, "VSTR")) && isVector && !s.isMask() && s.use <= machine.Float && e.Layout.Lanes > 0:
			s.name, s.stored = "store "+s.name, true
			s.Vector = machine.Build(s.Width, len(s.Lanes), func(i int) machine.Lane {
				return s.Lanes[i].WithRole(roleOf(e.Layout, i*e.Layout.Lanes/len(s.Lanes)))
			})
			strips = append(strips, s)
		}
	}
	return strips
}

func roleOf(l run.Layout, i int) machine.Role {
	switch {
	case i >= l.VL:
		return machine.Tail
	case l.Mask.Width != 0 && l.Mask.Lane(i).Bits == 0:
		return machine.MaskedOff
	}
	return machine.Active
}

// given lists the inputs: all of them, or only the counts and pointers.
func (d *drawing) given(all bool) {
	var vectors []strip
	for _, input := range d.take.Inputs {
		switch s := (strip{name: input.Name, use: input.Use, Vector: input.Vector}); {
		case len(s.Lanes) > 1 && all:
			vectors = append(vectors, s)
		case len(s.Lanes) == 1 && (all && s.use != machine.Raw || s.use == machine.Length || s.use == machine.Pointer):
			d.fact(s)
		}
	}
	d.registers("At the entry", vectors)
}

// outcome shows what later code can read, on both sides.
func (d *drawing) outcome(title string) {
	var strips []strip
	for i, was := range d.take.Before.Outputs {
		before := strip{name: was.Name, use: UseOf(d.take.Before, was), Vector: was.Vector}
		if !d.take.Comparable() {
			strips = append(strips, before)
			continue
		}
		after := before
		after.note, after.was, after.seen = "after", was.Vector, true
		after.Vector = d.take.After.Outputs[i].View(0, was.Width, len(was.Lanes))
		if alike(was.Vector, after.Vector) {
			if d.scene.Kind == harness.Whole || d.written(was.Name) {
				strips = append(strips, before)
			}
			continue
		}
		before.note = "before"
		strips = append(strips, before, after)
	}
	d.registers(title, strips)
	d.memory(false)
	d.flags()
}

// written reports whether the loop wrote a register.
func (d *drawing) written(name string) bool {
	return slices.ContainsFunc(d.take.Before.Events, func(e harness.Event) bool {
		return e.Iteration > 0 && slices.ContainsFunc(e.Operands, func(op run.Operand) bool { return op.Written && op.Name == name })
	})
}
