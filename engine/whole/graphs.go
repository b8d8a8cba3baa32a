package whole

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/machine"
	"foldstep/engine/machine/dageval"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// BlockRun is one pass through a block of newly selected machine code. Its virtual
// registers are those that the block's graph reads, so it gives the graph real inputs.
type BlockRun struct {
	Block *mir.Block

	c         *Case
	memory    *machine.Memory           // as the block starts
	registers map[string]machine.Vector // as it ends
	results   map[string]machine.Vector // of its first call, by register
}

// BlockRuns runs machine code that has just been selected, and lists the first and last few passes through each block, in order.
func (c *Case) BlockRuns(selected Code) (runs []*BlockRun) {
	const most = 6 // at either end
	var open *BlockRun
	counts := map[*mir.Block]int{}
	memory := c.newWorld(selected, ssa.Concrete, 0).memory
	var state *machine.State
	finish := func() {
		open.registers = maps.Clone(state.Regs)
		memory = state.Memory.Clone()
		counts[open.Block]++
		if counts[open.Block] > 2*most { // drop the oldest of the last few
			seen := 0
			runs = slices.DeleteFunc(runs, func(r *BlockRun) bool {
				if r.Block == open.Block {
					seen++
				}
				return r.Block == open.Block && seen == most+1
			})
		}
		runs = append(runs, open)
		open = nil
	}
	c.Run(selected, Watcher{MIR: func(s *run.Step) {
		state = s.Machine.State
		if open == nil {
			open = &BlockRun{Block: s.Instr.Block, c: c, memory: memory}
		}
		if s.Instr.Is(target.Call) && open.results == nil {
			open.results = callResults(s)
		}
		if s.Taken != nil || s.Instr.Next == nil {
			finish()
		}
	}})
	if open != nil {
		finish()
	}
	return runs
}

func callResults(s *run.Step) map[string]machine.Vector {
	results := map[string]machine.Vector{}
	for _, op := range s.Instr.Operands {
		if op.Reg != nil && op.Is(mir.Def) {
			results[op.Reg.Name] = s.Machine.Register(op.Reg.Name)
		}
	}
	return results
}

// A graphRun is a graph that has been run in one order of its nodes.
type graphRun struct {
	*dageval.Machine
	halt           *machine.Halt
	falseAlignment string
}

// GraphOutcome is how one state of a block's graph fares against the first.
type GraphOutcome struct {
	// Difference is a clause that says what differs, or empty.
	Difference string
	// Reordered is set if that shows only in some of the orders that the graph allows.
	Reordered bool
	// Poison is a clause that says what is right only by luck, and FalseAlignment one about a memory operand.
	Poison, FalseAlignment string
	// Obstacle names a node that foldstep cannot run, if something that was to be compared depends on one.
	Obstacle string
}

// Compare runs two states of the block's graph. The later one is run in several orders, since selection may take any.
func (b *BlockRun) Compare(first, later *dag.Graph) (outcome GraphOutcome) {
	want := b.run(dageval.Orders(dageval.FindRoot(first))[0], ssa.Defining)
	if want.halt != nil {
		return GraphOutcome{Obstacle: want.halt.Reason}
	}
	for i, order := range dageval.Orders(dageval.FindRoot(later)) {
		got := b.run(order, ssa.Concrete)
		if got.falseAlignment != "" {
			outcome.FalseAlignment = got.falseAlignment
		}
		b.compareRuns(want, got, &outcome)
		if outcome.Difference != "" {
			outcome.Reordered = i > 0
			break
		}
	}
	return outcome
}

func (b *BlockRun) run(nodes []*dag.Node, mode ssa.Mode) graphRun {
	f := b.Block.Function
	state := machine.NewState(b.c.Seed)
	state.Memory = b.memory.Clone()
	state.Memory.Log = nil
	r := graphRun{Machine: dageval.New(f.Subtarget, state, b.input, b.c.VLEN)}
	r.Mode, r.LeastVL, r.Frame = mode, b.c.LeastVL, &f.Frame
	var current *dag.Node
	r.OnAccess = func(t ssa.Type, address uint64, _ bool) {
		if current.Memory == nil || b.c.isLocal(address) || r.falseAlignment != "" {
			return
		}
		if size, alignment := mir.StatedAlignment(current.Memory.Operand); 8*size == t.Size() && address%uint64(max(alignment, 1)) != 0 {
			r.falseAlignment = fmt.Sprintf("the %s %s says that its address is a multiple of %d, and it is %s", current.Op, current.Name, alignment, b.c.Place(address))
		}
	}
	for _, current = range nodes {
		_, r.halt = r.Execute(current)
		if r.halt != nil {
			break
		}
	}
	return r
}

func (b *BlockRun) input(name string, shape machine.Shape) machine.Vector {
	values := b.registers
	if register, _, isResult := strings.Cut(name, " from "); isResult {
		name, values = register, b.results
	}
	if v, known := values[name]; known {
		return v
	}
	return b.c.garbage(machine.Hash(name), shape)
}

func (b *BlockRun) compareRuns(want, got graphRun, outcome *GraphOutcome) {
	switch {
	case got.halt != nil && got.halt.Ending == machine.UndefinedBehaviour && len(got.Uncovered) == 0:
		outcome.Difference = got.halt.Reason
		return
	case got.halt != nil:
		outcome.Obstacle = got.halt.Reason
		return
	case len(got.State.Calls) != len(want.State.Calls):
		outcome.Obstacle = "a call of a runtime routine"
		return
	case got.Violation != nil:
		outcome.Poison = got.Violation.Reason
	}
	compare := func(what string, want, got machine.Vector) {
		for i, lane := range want.Lanes {
			switch is := got.Field(i*want.Width, want.Width); {
			case lane.Kind == machine.Unknown:
				outcome.Obstacle = lane.Cause()
			case lane.Certain() == 0:
			case is.Kind == machine.Unknown:
				outcome.Obstacle = is.Cause()
			case differs(lane, is):
				outcome.Difference = what + " changes"
			case is.Kind == machine.Poison:
				outcome.Poison = what + " is poison"
			}
		}
	}
	for _, name := range want.Outputs {
		if !slices.Contains(got.Outputs, name) {
			if name == dageval.BranchCell && len(got.Uncovered) > 0 {
				outcome.Obstacle = got.Uncovered[len(got.Uncovered)-1]
			}
			continue
		}
		compare(map[bool]string{true: "the way that the block branches", false: name}[name == dageval.BranchCell], want.State.Regs[name], got.State.Regs[name])
	}
	for n, call := range want.State.Calls {
		for i, argument := range call.Arguments[:min(len(call.Arguments), len(got.State.Calls[n].Arguments))] {
			compare("an argument of "+call.Callee, argument, got.State.Calls[n].Arguments[i])
		}
	}
	for _, access := range slices.Concat(want.State.Memory.Log, got.State.Memory.Log) {
		for address := access.Address; access.Write && address < access.Address+uint64(access.Size); address++ {
			if !b.c.isLocal(address) || want.State.Memory.Holds(address) && got.State.Memory.Holds(address) {
				compare("the memory at "+b.c.Place(access.Address), want.State.Memory.Peek(address, 8, 1), got.State.Memory.Peek(address, 8, 1))
			}
		}
	}
}
