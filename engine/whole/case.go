package whole

import (
	"cmp"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// Case is an input in full: all that the reference read of its arguments, of memory and of its callees.
type Case struct {
	Input
	// Cells has what was drawn, in the order in which the reference first read it.
	Cells []Cell
	// Discarded says why no stage can be held against the reference on this input. It is nil if they can.
	Discarded *machine.Halt

	reference *Reference
	drawing   *world // the run that drew the case
	arguments []ssa.Value
	bytes     map[uint64]byte
	regions   map[uint64]*object // by their addresses over regionSize
	replies   []reply
	pureCalls []pureCall
	expected  *world // the reference's run on the finished case, once it has been needed
}

// A reply is what a callee does: it gives a result, and writes some of what the reference reads afterwards.
type reply struct {
	callee   string
	site     *ir.Instr
	effects  effects
	result   ssa.Value
	writes   []calleeWrite
	noReturn bool
}

// A calleeWrite is at an offset from an argument, so that it finds a variable wherever a stage keeps it.
type calleeWrite struct {
	argument int // or absolute, for which the offset is an address
	offset   uint64
	value    machine.Vector
}

const absolute = -1

// A pureCall is one to a function that writes nothing. A stage may make it more or less often, and at any time.
type pureCall struct {
	callee    string
	arguments []ssa.Value
	result    ssa.Value
}

// Draw runs the reference on an input.
func (r *Reference) Draw(input Input) *Case {
	c := &Case{Input: input, reference: r, bytes: map[uint64]byte{}, regions: map[uint64]*object{}}
	w := c.newWorld(r.Code, ssa.Defining, cmp.Or(input.Limit, DefaultLimit))
	c.drawing = w
	w.drawer = newDrawer(w)
	w.drawer.drawArguments()
	w.runIR(Watcher{})
	switch {
	case w.outcome.Obstacle != "":
		c.Discarded = machine.Haltf(machine.CannotTell, "%s", w.outcome.Obstacle)
	case w.halt != nil && w.halt.Ending != machine.StoppedAtCall:
		c.Discarded = w.halt
	}
	return c
}

// Reference is the code that drew the case.
func (c *Case) Reference() Code { return c.reference.Code }

// Steps is how many instructions the reference ran.
func (c *Case) Steps() int { return c.drawing.outcome.Steps }

func (c *Case) pointerBits() int { return c.reference.IR.Layout.PointerBits }

// Expected is the reference's own outcome. The case must not be discarded.
func (c *Case) Expected() *Outcome { return &c.expectation().outcome }

// expectation runs the reference again, because what a callee writes is known only once the reference has read it.
func (c *Case) expectation() *world {
	if c.expected == nil {
		c.expected = c.newWorld(c.reference.Code, ssa.Defining, 2*c.Steps()+DefaultLimit)
		c.expected.runIR(Watcher{})
	}
	return c.expected
}

// Run runs a stage on a case that is not discarded, and compares it with the reference.
func (c *Case) Run(code Code, watcher Watcher) *Outcome { return c.run(code, watcher, false) }

func (c *Case) run(code Code, watcher Watcher, choosesOtherwise bool) *Outcome {
	const slowest = 40 // times the reference, past which a run is taken not to end
	expected := c.expectation()
	w := c.newWorld(code, ssa.Concrete, slowest*c.Steps()+5*DefaultLimit)
	w.expected, w.choosesOtherwise = expected, choosesOtherwise
	if code.MIR != nil {
		w.runMachineCode(watcher)
	} else {
		w.runIR(watcher)
	}
	w.compareEnding()
	return &w.outcome
}

// Check is Run, but leaves out a difference that is not the stage's fault.
func (c *Case) Check(code Code) *Outcome {
	outcome := c.Run(code, Watcher{})
	if outcome.Difference == nil && outcome.FalseStatement == "" {
		return outcome
	}
	if outcome.ranCallee && code.Callees != c.reference.Callees { // a callee that is wrong has a check of its own
		code.Callees = c.reference.Callees
		if again := c.Run(code, Watcher{}); again.Agrees() && again.FalseStatement == "" {
			return again
		}
	}
	if own := c.run(c.reference.Code, Watcher{}, true); own.Difference != nil || own.FalseStatement != "" {
		c.Discarded = machine.Haltf(machine.DependsOnFrozen, "the result depends on where a variable lies, or on more of memcmp's result than its sign")
		outcome.Difference, outcome.FalseStatement = nil, ""
	}
	return outcome
}
