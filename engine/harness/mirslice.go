package harness

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// mirSlice is a few instructions in their order, on each side.
type mirSlice struct {
	function *mir.Function
	sides    [2][]*mir.Instr
	outputs  [2][]string
	sources  map[string]string // the physical registers that inputs were copied from
	own      []string          // virtual registers that the slice defines
}

func (s *mirSlice) survey(vlen int) outline {
	o := surveyMIR(s.function, s.sides[Before], vlen)
	for physical, input := range s.sources {
		o.aliases[physical] = input
	}
	return o
}

func (s *mirSlice) run(side Side, r *Run) {
	m := r.start(s.function)
	m.Inputs = func(name string, shape machine.Shape) machine.Vector {
		if slices.Contains(s.own, name) { // read above its definition
			return machine.Splat(shape.Width, shape.Lanes, machine.Lane{Kind: machine.Undefined})
		}
		return r.inputs(name, shape)
	}
	m.Hook = func(step *run.Step) {
		if r.noteStep(step); step.Taken != nil {
			r.Exit = step.Taken.String()
		}
		if step.Instr.Is(target.Call) {
			scramble(r.State.Memory)
		}
	}
	r.Halt, r.OwnStack = m.RunSlice(s.sides[side]), true
	m.Cells(s.outputs[side]...) // an input may have taken a result's place, with nothing left to read it
	r.output(s.outputs[side]...)
}

// scramble stands for a callee that writes all the buffers.
func scramble(memory *machine.Memory) {
	old := memory.Contents
	memory.Contents = func(address uint64) byte { return old(address + 16) }
}

// mirCutter follows one function through its steps, and cuts a slice for each.
type mirCutter struct {
	function *mir.Function
	live     map[trace.Key]*mir.Instr
	frozen   map[trace.Key]*mir.Instr // snapshots that are still true, for slices to share
	pending  *neighbourhood
}

func newMIRCutter(f *mir.Function) *mirCutter {
	c := &mirCutter{function: f, live: map[trace.Key]*mir.Instr{}, frozen: map[trace.Key]*mir.Instr{}}
	for in := range f.Instrs() {
		c.live[in.Key] = in
	}
	return c
}

func (c *mirCutter) freeze(in *mir.Instr) *mir.Instr {
	if c.frozen[in.Key] == nil {
		c.frozen[in.Key] = in.Snapshot()
	}
	return c.frozen[in.Key]
}

func (c *mirCutter) before(step *trace.Step) {
	c.pending = nil
	if subject := c.live[step.At]; subject != nil && subject.Block != nil {
		c.pending = c.surround(subject, step.Verdict == trace.Applied)
	}
}

func (c *mirCutter) after(step *trace.Step) *Case {
	n, edits := c.pending, step.Explain().Edits
	if step.Verdict != trace.Applied {
		edits = nil
	}
	for _, edit := range edits {
		delete(c.frozen, edit.Key)
	}
	if n == nil {
		return nil
	}
	unknownReason := c.absorb(n, edits)
	if subject := n.byKey[step.At]; unknownReason == "" && subject.shortened() {
		unknownReason = c.addReaders(n, subject)
	}
	n.cite(step)
	s := mirCase(Slice, c.function, c.cut(n, false))
	if s == nil {
		return nil
	}
	if bare := c.cut(n, true); len(bare.sides[Before]) < len(s.cuts[0].(*mirSlice).sides[Before]) {
		s.cuts = append(s.cuts, bare)
	}
	s.Subject, s.Rewrite, s.UnknownReason = step.At, len(edits) > 0, unknownReason
	for _, m := range slices.Concat(n.members, n.added) {
		if m.focus || m.hazard && n.moves {
			s.Focus = append(s.Focus, m.live.Key)
		}
	}
	return s
}

// absorb marks what the edits did to the neighbourhood. It says so if they go beyond it.
func (c *mirCutter) absorb(n *neighbourhood, edits []trace.Edit) (unknownReason string) {
	for _, edit := range edits {
		switch m := n.byKey[edit.Key]; {
		case m != nil:
			m.touched = m.touched || edit.Op != trace.Replace || !sameMeaning(m.was, m.live)
			m.focus = m.focus || m.touched
			n.moves = n.moves || edit.Op == trace.Insert
		case edit.Op == trace.Replace: // a reader that follows a renaming, or loses a kill flag
		case edit.Op == trace.Insert && c.live[edit.Key] == nil:
			c.adopt(n, edit.Key)
		case c.live[edit.Key] != nil && !c.live[edit.Key].IsDebug():
			unknownReason = "the step moves or erases an instruction outside its slice"
		}
	}
	if n.moves && n.cutShort {
		return "an instruction moves past more code than a slice holds"
	}
	return unknownReason
}

func (c *mirCutter) adopt(n *neighbourhood, key trace.Key) {
	for in := range n.block.Instrs() {
		if in.Key == key {
			c.live[key], n.added = in, append(n.added, &member{live: in, touched: true, focus: true})
		}
	}
}

func sameMeaning(a, b *mir.Instr) bool {
	return a.Opcode == b.Opcode && slices.EqualFunc(a.Operands, b.Operands, mir.Operand.Same)
}

// cut makes the slice. A bare one has no feeders but those that a rule may have reasoned about.
func (c *mirCutter) cut(n *neighbourhood, bare bool) *mirSlice {
	s := &mirSlice{function: c.function}
	kept := n.keep(bare)
	var remaining []*mir.Instr
	for _, m := range n.members {
		switch {
		case kept[m]:
			s.sides[Before] = append(s.sides[Before], m.was)
			s.own = append(s.own, m.defines...)
			if m.live.Block != nil {
				remaining = append(remaining, m.live)
			}
		case m.source != nil:
			if s.sources == nil {
				s.sources = map[string]string{}
			}
			s.sources[m.source.Name] = m.was.Name()
		}
	}
	if !n.rewritten {
		return s
	}
	for _, m := range n.added {
		remaining = append(remaining, m.live)
	}
	slices.SortStableFunc(remaining, n.compare)
	for _, in := range remaining {
		s.sides[After] = append(s.sides[After], c.freeze(in))
	}
	s.outputs = n.outputs(kept)
	return s
}
