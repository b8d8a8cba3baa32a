package harness

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/targets"
	"foldstep/engine/mir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

func mirCase(kind Kind, f *mir.Function, cuts ...cut) *Case {
	if targets.For(f.Subtarget, DefaultVLEN, false) == nil {
		return nil
	}
	return &Case{Kind: kind, Form: trace.MIR, Subtarget: f.Subtarget, cuts: cuts}
}

// mirFunction runs from the entry to a return. The side before decides the inputs of both.
type mirFunction [2]*mir.Function

func (f mirFunction) survey(vlen int) outline {
	o := surveyMIR(f[Before], instrsOf(f[Before].Blocks...), vlen)
	o.repeats = len(mir.FindLoops(f[Before]).Outermost) > 0
	return o
}

func (f mirFunction) run(side Side, r *Run) {
	m := r.start(f[side])
	r.Halt = m.RunFunction()
	r.output(m.Returned...)
}

// walkCase runs up to one instruction, so that values flow from one step of a walk to the next.
// If the entry does not lead there soon, it starts a little above the instruction.
func walkCase(in *mir.Instr) *Case {
	const farthestAbove = 64
	f, first := in.Block.Function, in
	for n := 0; n < farthestAbove && first.Prev != nil && !first.Prev.Is(target.Call); n++ {
		first = first.Prev
	}
	s := mirCase(Slice, f, mirWalk{subject: in}, mirWalk{first, in}, mirWalk{in, in})
	if s != nil {
		s.Subject, s.Focus = in.Key, []trace.Key{in.Key}
	}
	return s
}

// mirWalk starts at first or, if that is nil, at the entry.
type mirWalk struct{ first, subject *mir.Instr }

const longestWalk = 2000

func (w mirWalk) stretch() (instrs []*mir.Instr) {
	for in := w.first; in != w.subject.Next; in = in.Next {
		instrs = append(instrs, in)
	}
	return instrs
}

func (w mirWalk) survey(vlen int) outline {
	f := w.subject.Block.Function
	if w.first != nil {
		return surveyMIR(f, w.stretch(), vlen)
	}
	var instrs []*mir.Instr
	for in := range f.Instrs() {
		instrs = append(instrs, in)
		if len(instrs) == longestWalk {
			break
		}
	}
	return surveyMIR(f, slices.Clip(instrs), vlen)
}

func (w mirWalk) run(_ Side, r *Run) {
	f := w.subject.Block.Function
	m := r.start(f)
	if w.first != nil {
		r.enterFrame(m)
		r.Halt = m.RunSlice(w.stretch())
		return
	}
	m.Limit = longestWalk
	m.Enter(f.Blocks[0], nil)
	r.Halt = m.RunWhile(func(in *mir.Instr) bool { return in != w.subject })
	switch {
	case r.Halt != nil:
	case m.Next == nil:
		r.Halt = machine.Haltf(machine.UndefinedBehaviour, "the function returns before it gets here")
	default:
		r.Halt = m.Execute(w.subject).Halt
	}
}
