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

// addLoop shows one iteration, with and without tail predication side by side, and then what the loop leaves.
func (b *builder) addLoop() {
	before, after := b.result.Before, b.result.After
	b.view.Iterations = max(before.Iterations, b.result.Last().Iterations)
	if after != nil && after.Halt != nil { // of a loop that runs on, the first iteration too many says it all
		b.view.Iterations = min(b.view.Iterations, before.Iterations+1)
	}
	b.view.Iteration = b.view.Iterations
	if b.Iteration > 0 {
		b.view.Iteration = min(b.Iteration, b.view.Iterations)
		if b.Iteration > b.view.Iterations {
			b.addNote("There is no iteration %d on these inputs.", b.Iteration)
		}
	}
	b.view.Title = fmt.Sprintf("iteration %d of %d", b.view.Iteration, b.view.Iterations)
	if b.view.Iterations == 0 {
		b.view.Title = "no iteration"
	}
	b.addInputs(false)
	rows, keys, layout := b.iteration(before)
	if !b.code.Predicated && b.view.Iteration > before.Iterations {
		rows, keys, layout = b.iteration(after)
	}
	if !b.code.Predicated || after == nil {
		b.addTable(b.table("", rows, layout))
	} else {
		predicated, predicatedKeys, predicatedLayout := b.iteration(after)
		rows, predicated = align(rows, predicated, keys, predicatedKeys)
		b.addTable(b.table("Without tail predication", rows, layout))
		t := b.table("With tail predication", predicated, predicatedLayout)
		t.Beside = len(keys) > 0
		b.addTable(t)
	}
	b.addOutputs("After the loop")
	isWrong := func(t Table) bool { return View{Tables: []Table{t}}.Has(func(c Cell) bool { return c.Mark == Wrong }) }
	if i := slices.IndexFunc(b.view.Tables, isWrong); i > 0 { // a small pane shows little more than the first
		wrong := b.view.Tables[i]
		wrong.Title = cmp.Or(wrong.Title, "After the loop")
		b.view.Tables = slices.Insert(slices.Delete(b.view.Tables, i, i+1), 0, wrong)
	}
}

// align gives two iterations the same rows. Where one of them lacks an instruction, its row has no lanes.
func align(plain, predicated []rowData, keys, predicatedKeys []rowKey) (left, right []rowData) {
	absent := func(s rowData) rowData { return rowData{name: s.name, note: s.note} }
	for i, j := 0, 0; i < len(plain) || j < len(predicated); {
		switch {
		case j < len(predicated) && !slices.Contains(keys[i:], predicatedKeys[j]):
			left = append(left, absent(predicated[j]))
			right = append(right, predicated[j])
			j = j + 1
		case j == len(predicated) || keys[i] != predicatedKeys[j]:
			left = append(left, plain[i])
			right = append(right, absent(plain[i]))
			i++
		default:
			predicated[j].previous = plain[i].Vector
			left = append(left, plain[i])
			right = append(right, predicated[j])
			i = i + 1
			j = j + 1
		}
	}
	return left, right
}

// A rowKey names what one instruction writes to one register.
type rowKey struct {
	line trace.Key
	name string
}

// iteration has a row for each vector that is written or stored; in a loop without any, for each scalar.
func (b *builder) iteration(r *harness.Run) (rows []rowData, keys []rowKey, layout run.Layout) {
	const limit = 200
	events := slices.DeleteFunc(slices.Clone(r.Events),
		func(e harness.Event) bool { return e.Iteration != b.view.Iteration || e.Iteration == 0 })
	hasVectors := slices.ContainsFunc(events, func(e harness.Event) bool { return e.Layout.Lanes > 0 })
	for _, e := range events {
		if hasVectors && e.Layout.Lanes == 0 || len(rows) >= limit {
			continue
		}
		for _, s := range b.results(e) {
			s.note = cmp.Or(s.note, strings.TrimPrefix(e.Opcode, "MVE_"))
			rows = append(rows, s)
			keys = append(keys, rowKey{e.Key, s.name})
			if strings.HasPrefix(s.note, "VCTP") && layout.Lanes == 0 {
				layout = e.Layout
				layout.VL = slices.Index(s.Lanes, machine.Of(0))
				if layout.VL < 0 {
					layout.VL = layout.Lanes
				}
			}
		}
		if r == b.result.After && e.Layout.Lanes > layout.Lanes {
			layout = e.Layout
		}
	}
	return rows, keys, layout
}

func (b *builder) results(e harness.Event) (rows []rowData) {
	stores := len(e.Accesses) > 0 && e.Accesses[0].Write
	touchesMemory := len(e.Accesses) > 0 || strings.Contains(e.Opcode, "LDR") || strings.Contains(e.Opcode, "STR")
	for _, op := range e.Operands {
		s := b.operand(op, e.Layout)
		switch isVector := len(s.Lanes) > 1; {
		case op.Shape.Use == machine.Control || op.Name == "$cpsr":
		case op.Written && op.Index < 0 && s.isMask() && !strings.HasPrefix(e.Opcode, "MVE_VPT"):
			s.note = "then/else" // the block inverts it
			rows = append(rows, s)
		case op.Written && (isVector || e.Layout.Lanes == 0 || !touchesMemory):
			rows = append(rows, s)
		case (stores || strings.Contains(e.Opcode, "VSTR")) && isVector && !s.isMask() && s.use <= machine.Float && e.Layout.Lanes > 0:
			s.name = "store " + s.name
			s.stored = true
			s.Vector = machine.Build(s.Width, len(s.Lanes), func(i int) machine.Lane {
				return s.Lanes[i].WithRole(roleOf(e.Layout, i*e.Layout.Lanes/len(s.Lanes)))
			})
			rows = append(rows, s)
		}
	}
	return rows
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

// addInputs lists the inputs: all of them, or only the counts and pointers.
func (b *builder) addInputs(all bool) {
	var vectors []rowData
	for _, input := range b.result.Inputs {
		switch s := (rowData{name: input.Name, use: input.Use, Vector: input.Vector}); {
		case len(s.Lanes) > 1 && all:
			vectors = append(vectors, s)
		case len(s.Lanes) == 1 && (all && s.use != machine.Raw || s.use == machine.Length || s.use == machine.Pointer):
			b.addScalar(s)
		}
	}
	b.addRegisters("At the entry", vectors)
}

// addOutputs shows what later code can read, on both sides.
func (b *builder) addOutputs(title string) {
	var rows []rowData
	for i, was := range b.result.Before.Outputs {
		before := rowData{name: was.Name, use: UseOf(b.result.Before, was), Vector: was.Vector}
		if !b.result.Comparable() {
			rows = append(rows, before)
			continue
		}
		after := before
		after.note = "after"
		after.previous = was.Vector
		after.observable = true
		after.Vector = b.result.After.Outputs[i].View(0, was.Width, len(was.Lanes))
		if sameLanes(was.Vector, after.Vector) {
			if b.code.Kind == harness.Whole || b.written(was.Name) {
				rows = append(rows, before)
			}
			continue
		}
		before.note = "before"
		rows = append(rows, before, after)
	}
	b.addRegisters(title, rows)
	b.addMemory(false)
	b.addFlags()
}

// written reports whether the loop wrote a register.
func (b *builder) written(name string) bool {
	return slices.ContainsFunc(b.result.Before.Events, func(e harness.Event) bool {
		return e.Iteration > 0 && slices.ContainsFunc(e.Operands, func(op run.Operand) bool { return op.Written && op.Name == name })
	})
}
