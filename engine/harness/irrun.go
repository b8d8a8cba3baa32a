package harness

import (
	"cmp"
	"fmt"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
)

// irSlice is copies of some instructions on each side. If it has a phi, it goes round a few times.
type irSlice struct {
	function       *ir.Function
	members        []*ir.Instr // before the step, the subject first
	roots, outputs [2][]ir.Value
	inputs         map[*ir.Instr]bool
	edges          map[*ir.Block][]edge // in the order in which the rounds take them
	lenient        bool                 // a feeder that is not covered counts as an input
}

type edge struct {
	from *ir.Block
	back bool
}

func (s *irSlice) survey(int) outline {
	o := outline{fragile: map[string]bool{}}
	for _, in := range s.members {
		for _, use := range in.Operands {
			if number := ir.IntValue(use.Value); number != nil && number.IsUint64() {
				o.constants = append(o.constants, int64(number.Uint64()))
			}
			if ir.LocalOf(use.Value) != nil {
				o.fragile[use.Value.String()] = true
			}
		}
	}
	return o
}

// An irRound is one time round a slice.
type irRound struct {
	*irSlice
	*Run
	machine *ireval.Machine
	number  int
	done    map[*ir.Instr]bool
	carried map[*ir.Instr]machine.Vector // what each phi takes from the round before
	phis    []*ir.Instr
}

func (s *irSlice) run(side Side, r *Run) {
	rounds := 1
	if len(s.edges) > 0 {
		rounds = [...]int{2, 1, 3}[r.seed%3]
	}
	round := &irRound{irSlice: s, Run: r, carried: map[*ir.Instr]machine.Vector{}}
	round.machine = ireval.New(s.function, r.State, round.input, r.vlen)
	for ; round.number < rounds && r.Halt == nil; round.number++ {
		for in := range s.inputs {
			delete(r.State.Regs, in.Name)
		}
		round.done, round.phis = map[*ir.Instr]bool{}, nil
		for _, root := range s.roots[side] {
			round.evaluate(root)
		}
		for i := 0; i < len(round.phis); i++ {
			if v, e := round.incoming(round.phis[i], round.number+1); e.back {
				round.evaluate(v)
				round.carried[round.phis[i]] = round.machine.Value(v)
			}
		}
	}
	for _, v := range s.outputs[side] {
		r.Outputs = append(r.Outputs, Value{v.String(), round.machine.ShapeOf(v.Type()).Use, round.machine.Value(v)})
	}
}

// input gives an instruction outside the slice another value in each round.
func (r *irRound) input(name string, shape machine.Shape) machine.Vector {
	if r.number > 0 && !slices.ContainsFunc(r.function.Args, func(arg *ir.Arg) bool { return arg.Name == name }) {
		name = fmt.Sprintf("%s#%d", name, r.number+1)
	}
	return r.Run.inputs(name, shape)
}

func (r *irRound) incoming(phi *ir.Instr, round int) (ir.Value, edge) {
	edges := r.edges[phi.Block]
	for i := range phi.Labels {
		if e := edges[max(min(round, len(edges)-1), 0):]; len(e) > 0 && phi.Target(i) == e[0].from {
			return phi.Operand(i), e[0]
		}
	}
	return nil, edge{}
}

func (r *irRound) evaluate(v ir.Value) {
	in, isInstr := v.(*ir.Instr)
	if !isInstr || r.irSlice.inputs[in] || r.done[in] || r.Halt != nil {
		return
	}
	r.done[in] = true
	if in.Op == ir.Phi {
		r.enter(in)
		return
	}
	for _, use := range in.Operands {
		r.evaluate(use.Value)
	}
	if r.Halt != nil {
		return
	}
	logged := len(r.State.Memory.Log)
	covered, halt := r.machine.Execute(in)
	if !covered && r.lenient && slices.ContainsFunc(r.members[1:], func(m *ir.Instr) bool { return m.Key == in.Key }) {
		delete(r.State.Regs, in.Name)
		return
	}
	r.Halt = halt
	r.note(InstrEvent(r.machine, in, r.State.Memory.Log[logged:]))
}

func (r *irRound) enter(phi *ir.Instr) {
	r.phis = append(r.phis, phi)
	switch v, e := r.incoming(phi, r.number); {
	case e.back:
		r.State.Regs[phi.Name] = r.carried[phi]
	case v != nil:
		r.evaluate(v)
		r.State.Regs[phi.Name] = r.machine.Value(v)
	}
	r.note(InstrEvent(r.machine, phi, nil))
}

// InstrEvent records an IR instruction that has just run.
func InstrEvent(m *ireval.Machine, in *ir.Instr, accesses []machine.Access) Event {
	e := Event{Key: in.Key, Opcode: cmp.Or(in.Intrinsic(), string(in.Op)), Accesses: slices.Clone(accesses)}
	add := func(v ir.Value, use machine.Use, written bool) {
		shape := m.ShapeOf(v.Type())
		if v.Type().IsVector() && (written || e.Layout.Lanes == 0) {
			e.layOut(v.Type().String(), shape, m.Layout)
		}
		if shape.Size() > 0 && ir.LocalOf(v) != nil {
			e.addValue(v.String(), shape, use, written, m.Value(v))
		}
	}
	for i := range in.Operands {
		if in.Op != ir.Phi {
			add(in.Operand(i), ireval.UseOf(in, i), false)
		}
	}
	if in.Name != "" {
		add(in, machine.Raw, true)
	}
	e.addEnvironment(m.State)
	return e
}

// Returned is the name under which a run of an IR function leaves its result.
const Returned = "ret"

// irFunction runs from the entry to a return.
type irFunction struct{ *ir.Function }

func (f irFunction) survey(vlen int) outline {
	m := ireval.New(f.Function, nil, nil, vlen)
	o := outline{repeats: len(f.Blocks) > 1}
	for _, arg := range f.Args {
		shape := m.ShapeOf(arg.Ty)
		for use := range arg.Uses() {
			if i := slices.Index(use.User.Operands, use); i >= 0 && shape.Use == machine.Integer {
				shape.Use = max(shape.Use, ireval.UseOf(use.User, i))
			}
		}
		if shape.Size() > 0 && shape.Size() <= ssa.MostBits {
			o.inputs = append(o.inputs, run.Input{Name: arg.Name, Shape: shape})
		}
	}
	return o
}

func (f irFunction) run(_ Side, r *Run) {
	m := ireval.New(f.Function, r.State, r.inputs, r.vlen)
	m.Hook = func(in *ir.Instr) {
		if !r.note(InstrEvent(m, in, nil)) {
			m.Limit = 0
		}
	}
	r.Halt = m.RunFunction()
	if m.Returned.Size() > 0 {
		r.State.Regs[Returned] = m.Returned
		r.Outputs = []Value{{Returned, m.ShapeOf(f.Content).Use, m.Returned}}
	}
}
