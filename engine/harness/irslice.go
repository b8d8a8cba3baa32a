package harness

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// The bounds of a slice of IR.
const (
	deepestValue = 6
	mostValues   = 48
)

// irCutter cuts a slice of a function for each step.
type irCutter struct {
	function *ir.Function
	instrs   map[trace.Key]*ir.Instr

	// The rest is about the step in hand.
	subject *ir.Instr
	depths  map[*ir.Instr]int // of the members
	copies  map[*ir.Instr]*ir.Instr
	ends    []irEnd
	slice   *irSlice
}

// An irEnd is a value that leaves the slice. The use will hold whatever replaces it.
type irEnd struct {
	was *ir.Instr
	use *ir.Use
}

func (c *irCutter) find(key trace.Key) *ir.Instr {
	if c.instrs[key] == nil {
		c.instrs = map[trace.Key]*ir.Instr{}
		for in := range c.function.Instrs() {
			c.instrs[in.Key] = in
		}
	}
	return c.instrs[key]
}

func (c *irCutter) before(step *trace.Step) {
	c.subject = c.find(step.At)
	if c.subject == nil {
		return
	}
	c.slice = &irSlice{function: c.function, inputs: map[*ir.Instr]bool{}, edges: map[*ir.Block][]edge{}}
	c.copies, c.ends = map[*ir.Instr]*ir.Instr{}, nil
	for _, in := range c.gather(step.Verdict == trace.Applied) {
		c.slice.members = append(c.slice.members, c.copy(in, c.copies))
		if in.Op == ir.Phi {
			c.noteEdges(in)
		}
		for use := range in.Uses() {
			if !c.isMember(use.User) {
				c.ends = append(c.ends, irEnd{in, use})
				break
			}
		}
	}
	c.slice.roots[Before] = []ir.Value{c.copies[c.subject]}
}

func (c *irCutter) isMember(v ir.Value) bool {
	in, isInstr := v.(*ir.Instr)
	_, found := c.depths[in]
	return isInstr && found
}

// gather takes what computes the subject's operands, and the phis through which it feeds itself.
func (c *irCutter) gather(rewritten bool) []*ir.Instr {
	c.depths = map[*ir.Instr]int{c.subject: 0}
	members, phis := []*ir.Instr{c.subject}, []*ir.Instr(nil)
	for i := 0; i < len(members) && members[i].Op != ir.Phi; i++ {
		depth := c.depths[members[i]] + 1
		for _, use := range members[i].Operands {
			switch in, isInstr := use.Value.(*ir.Instr); {
			case !isInstr || c.isMember(in) || depth > deepestValue || len(members) >= mostValues:
			case in.Op == ir.Phi && depth <= 2:
				phis = append(phis, in)
			case isPure(in):
				c.depths[in], members = depth, append(members, in)
			}
		}
	}
	for _, phi := range phis {
		loopsBack := slices.ContainsFunc(phi.Operands, func(use *ir.Use) bool { return use.Value == c.subject })
		if !c.isMember(phi) && (loopsBack || rewritten && c.subject.Op == ir.Call && c.subject.Operand(0) == phi) {
			c.depths[phi], members = 1, append(members, phi)
		}
	}
	return members
}

func isPure(in *ir.Instr) bool {
	switch in.Op {
	case ir.ICmp, ir.FCmp, ir.Select, ir.Freeze, ir.FNeg, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		return true
	case ir.Call:
		return in.Intrinsic() != "" && !slices.ContainsFunc(in.Operands, func(use *ir.Use) bool { return use.Value.Type().Scalar().Kind == ir.PointerKind })
	}
	return in.Op.IsBinary() || in.Op.IsCast()
}

// noteEdges lists the ways into a phi's block: first those from outside, then those that go round.
func (c *irCutter) noteEdges(phi *ir.Instr) {
	var edges [2][]edge
	for i := range phi.Labels {
		if c.isMember(phi.Operand(i)) {
			edges[1] = append(edges[1], edge{phi.Target(i), true})
		} else {
			edges[0] = append(edges[0], edge{phi.Target(i), false})
		}
	}
	if len(edges[0]) > 0 {
		c.slice.edges[phi.Block] = slices.Concat(edges[0][:1], edges[1], edges[0][1:])
	}
}

// copy copies an instruction with its operands. One that stood outside the slice before the step is an input.
func (c *irCutter) copy(in *ir.Instr, copies map[*ir.Instr]*ir.Instr) *ir.Instr {
	if old := c.copies[in]; c.slice.inputs[old] {
		return old
	}
	if copies[in] != nil {
		return copies[in]
	}
	twin := *in
	copies[in] = &twin
	if isBefore := c.slice.roots[Before] == nil; isBefore && !c.isMember(in) || len(copies) > 100*mostValues {
		c.slice.inputs[&twin] = true
		return &twin
	}
	copyUses := func(uses []*ir.Use) (twins []*ir.Use) {
		for _, use := range uses {
			twins = append(twins, &ir.Use{Value: c.copyValue(use.Value, copies), User: &twin, Attributes: use.Attributes})
		}
		return twins
	}
	twin.Operands, twin.Labels = copyUses(in.Operands), copyUses(in.Labels)
	if in.Callee != nil {
		twin.Callee = copyUses([]*ir.Use{in.Callee})[0]
	}
	return &twin
}

func (c *irCutter) copyValue(v ir.Value, copies map[*ir.Instr]*ir.Instr) ir.Value {
	if in, isInstr := v.(*ir.Instr); isInstr {
		return c.copy(in, copies)
	}
	return v
}

func (c *irCutter) after(step *trace.Step) *Case {
	if c.subject == nil {
		return nil
	}
	s := &Case{Form: trace.IR, Subtarget: c.function.Subtarget, Subject: step.At, Focus: []trace.Key{step.At}}
	s.Rewrite = step.Kind == trace.Decision && step.Verdict == trace.Applied
	if s.Rewrite {
		later := map[*ir.Instr]*ir.Instr{}
		for _, edit := range step.Explain().Edits {
			if edit.Op == trace.Delete || c.isMember(c.instrs[edit.Key]) {
				s.Focus = append(s.Focus, edit.Key)
			}
		}
		for _, end := range c.ends {
			if end.use.User.Block != nil && (end.use.Value != end.was || slices.Contains(s.Focus, end.was.Key) || len(c.slice.edges) > 0) {
				c.slice.outputs[Before] = append(c.slice.outputs[Before], c.copies[end.was])
				c.slice.outputs[After] = append(c.slice.outputs[After], c.copyValue(end.use.Value, later))
			}
		}
		c.slice.roots[Before] = append(c.slice.roots[Before], c.slice.outputs[Before]...)
		c.slice.roots[After] = c.slice.outputs[After]
	}
	lenient := *c.slice
	lenient.lenient, s.cuts = true, []cut{c.slice, &lenient}
	return s
}
