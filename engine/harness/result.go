package harness

import (
	"cmp"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Result is one trial of a case.
type Result struct {
	Trial Trial
	// Inputs are those that either side read, in the order of first need.
	Inputs []Value
	Before *Run
	After  *Run // nil if the case is no rewrite, or the side before halted

	start *machine.State
}

// Value is a named register or value.
type Value struct {
	Name string
	Use  machine.Use
	machine.Vector
}

// Run is one side at work, and afterwards what it left.
type Run struct {
	State *machine.State
	Halt  *machine.Halt
	// Outputs are what later code may read. The two sides have them in one order, perhaps under other names.
	Outputs    []Value
	Exit       string // where control goes next, if it has a choice
	OwnStack   bool   // later code may read the function's frame too
	Stack      Stack  // zero unless the code is MIR
	Iterations int
	Events     []Event // only of a run that is watched
	// Work counts the instructions run and the lanes that they touched.
	Work int
	// Register reads any register or value at the end. It is empty for a name that is not known.
	Register func(name string) machine.Vector

	vlen    int
	leastVL bool
	seed    uint64
	inputs  machine.Inputs
	watched bool
	patient bool                                   // the side before ended, so this one gets longer to do so
	locate  func(name string) (run.Location, bool) // nil unless registers overlap
}

// Stack is the stack pointer as a run starts.
type Stack struct {
	Register string
	Top      uint64
}

// Event is one execution of one instruction or node.
type Event struct {
	Key       trace.Key
	Opcode    string
	Iteration int // from 1; 0 outside the loop
	Operands  []run.Operand
	Layout    run.Layout
	Accesses  []machine.Access
}

// The bounds of a run, in units of Work.
const (
	workOfInstruction = 16
	mostWork          = 4 << 20
)

// note counts an event, and reports whether the run may go on.
func (r *Run) note(e Event) bool {
	r.Work += workOfInstruction
	for _, op := range e.Operands {
		r.Work += len(op.Value.Lanes)
	}
	if r.watched {
		e.Iteration = r.Iterations
		r.Events = append(r.Events, e)
	}
	most := mostWork * max(r.vlen/(MostVLEN/4), 1) // the widest registers take much of it in one instruction
	return r.Work < most || r.patient && r.Work < 2*most
}

// Run runs both sides on a trial's inputs.
func (s *Case) Run(t Trial) *Result { return s.profile(t.VLEN).run(t, s.Rewrite, false) }

// Watch is Play, with a record of each instruction.
func (s *Case) Watch(t Trial) *Result { return s.profile(t.VLEN).run(t, s.Rewrite, true) }

func (p *profile) run(t Trial, bothSides, watched bool) *Result {
	f := newFeed(p, t)
	start := f.state()
	side := func(side Side) *Run {
		r := &Run{State: start.Clone(), vlen: t.VLEN, leastVL: t.LeastVL, seed: t.Seed, inputs: f.input, watched: watched, patient: side == After}
		r.Register = func(name string) machine.Vector { return r.State.Regs[name] }
		p.cut.run(side, r)
		for i := range r.Events {
			if p.arch == target.X86 && movesWhole(r.Events[i]) {
				p.retype(&r.Events[i])
			}
		}
		return r
	}
	result := &Result{Trial: t, Before: side(Before), start: start}
	if bothSides && result.Before.Halt == nil {
		result.After = side(After)
	}
	result.Inputs, f.closed = f.given, true
	return result
}

// Last is the side after the step if it was run, and else the side before.
func (t *Result) Last() *Run { return cmp.Or(t.After, t.Before) }

// Work is that of both sides.
func (t *Result) Work() int {
	if t.After == nil {
		return t.Before.Work
	}
	return t.Before.Work + t.After.Work
}

// Comparable reports whether both sides ran to their end, and left for the same place.
func (t *Result) Comparable() bool {
	return t.After != nil && t.After.Halt == nil && t.After.Exit == t.Before.Exit
}

// Difference is the worst way in which the side after fails to refine the side before. The take must be Comparable.
func (t *Result) Difference() machine.Difference {
	var worst machine.Difference
	for i, was := range t.Before.Outputs {
		worst = worst.Worse(machine.CompareVectors(was.Name, was.Vector, t.After.Outputs[i].Vector))
	}
	return worst.Worse(machine.Compare(t.Before.State, t.After.State, machine.Visible{OwnStack: t.Before.OwnStack}))
}

// Unknown names an opcode that left an unknown lane in what a watched run wrote, if one did.
func (r *Run) Unknown() string {
	for _, e := range r.Events {
		for _, op := range e.Operands {
			for _, lane := range op.Value.Lanes {
				if lane.Kind == machine.Unknown {
					return lane.Cause()
				}
			}
		}
	}
	return ""
}
