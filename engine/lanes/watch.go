package lanes

import (
	"slices"

	"foldstep/engine/cfg"
	"foldstep/engine/harness"
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// An event is one execution of an instruction in a run of the whole function.
type event struct {
	harness.Event
	loop      int             // the number of the innermost loop around it; 0 for none
	entry     int             // counts how often that loop has been entered, from 1
	unwritten map[string]bool // the operands that still hold what they did at the function's entry
	instr     *mir.Instr      // nil in IR
}

func (e event) isVector() bool { return e.Layout.Lanes > 1 }

// A watched run is the events of one stage on one case.
type watched struct {
	events  []event
	outcome *whole.Outcome
	machine *run.Target // nil for IR
}

// A loopCounter numbers the iterations of a function's loops as control passes through its blocks.
type loopCounter[B comparable] struct {
	loops               *cfg.Loops[B]
	previous            B
	entries, iterations map[*cfg.Loop[B]]int
}

func newLoopCounter[B comparable](g cfg.Graph[B]) *loopCounter[B] {
	return &loopCounter[B]{loops: g.Loops(), previous: g.Blocks[0], entries: map[*cfg.Loop[B]]int{}, iterations: map[*cfg.Loop[B]]int{}}
}

// count places an event in its loop. atTop says that its instruction is the first of the block to run.
func (c *loopCounter[B]) count(e *event, block B, atTop bool) {
	loop, previous := c.loops.LoopOf(block), c.previous
	c.previous = block
	if loop == nil {
		return
	}
	if atTop && block == loop.Header {
		if !loop.Contains(previous) || c.entries[loop] == 0 {
			c.entries[loop]++
			c.iterations[loop] = 0
		}
		c.iterations[loop]++
	}
	e.loop, e.entry, e.Iteration = loop.Number, c.entries[loop], c.iterations[loop]
}

func (s stage) watch(c *whole.Case) *watched {
	w := &watched{}
	if s.code.MIR != nil {
		w.outcome = c.Run(s.code, whole.Watcher{MIR: w.mirWatcher(s.code.MIR)})
	} else {
		w.outcome = c.Run(s.code, whole.Watcher{IR: w.irWatcher(s.code.IR)})
	}
	return w
}

func (w *watched) mirWatcher(f *mir.Function) func(*run.Step) {
	counter := newLoopCounter(f.CFG())
	written := map[string]bool{} // by cell
	return func(s *run.Step) {
		w.machine = s.Machine.Target
		e := event{instr: s.Instr, unwritten: map[string]bool{}}
		e.Event = harness.Event{Key: s.Instr.Key, Opcode: s.Instr.Opcode, Operands: slices.Clone(s.Operands), Layout: s.Layout, Accesses: s.Accesses}
		above := s.Instr.Prev
		for above != nil && above.IsDebug() {
			above = above.Prev
		}
		counter.count(&e, s.Instr.Block, above == nil)
		for _, op := range s.Operands {
			if at, known := s.Machine.Locate(op.Name); known && !op.Written {
				e.unwritten[op.Name] = !written[at.Cells[0]]
			}
		}
		copiesArgument := s.Instr.Opcode == "COPY" && len(s.Operands) == 2 && e.unwritten[s.Operands[0].Name]
		for _, op := range s.Operands {
			if at, known := s.Machine.Locate(op.Name); known && op.Written {
				for _, cell := range at.Cells {
					written[cell] = !copiesArgument
				}
			}
		}
		w.events = append(w.events, e)
	}
}

func (w *watched) irWatcher(f *ir.Function) func(*ireval.Machine, *ir.Instr) {
	counter := newLoopCounter(f.CFG())
	return func(m *ireval.Machine, in *ir.Instr) {
		e := event{Event: harness.InstrEvent(m, in, nil), unwritten: map[string]bool{}}
		if last := len(in.Operands) - 1; in.Op == ir.Load || in.Op == ir.Store {
			e.Accesses = []machine.Access{{Address: m.Value(in.Operand(last)).Lane(0).Bits, Write: in.Op == ir.Store}}
		} else if at := slices.IndexFunc(in.Operands, isPointerOperand); at >= 0 && in.Intrinsic() != "" {
			e.Accesses = []machine.Access{{Address: m.Value(in.Operand(at)).Lane(0).Bits, Write: in.Name == ""}}
		}
		counter.count(&e, in.Block, in == in.Block.First())
		for _, operand := range in.Operands {
			_, e.unwritten[operand.Value.String()] = operand.Value.(*ir.Arg)
		}
		w.events = append(w.events, e)
	}
}

func isPointerOperand(use *ir.Use) bool { return use.Value.Type().Kind == ir.PointerKind }

// shown lists the events of the instructions that a stage shows. If any of those is on vectors, the others are left out.
func (w *watched) shown(s stage) (events []event) {
	for _, e := range w.events {
		if _, isShown := s.shown[e.Key]; isShown {
			events = append(events, e)
		}
	}
	if slices.ContainsFunc(events, event.isVector) {
		return slices.DeleteFunc(events, func(e event) bool { return !e.isVector() })
	}
	return events
}

// mainLoop keeps the events of the loop that holds the most of their instructions, in its first run.
// If none is in a loop, it keeps them all.
func mainLoop(events []event) (kept []event, iterations int) {
	instrs := map[int]map[trace.Key]bool{}
	var best event
	for _, e := range events {
		if instrs[e.loop] == nil {
			instrs[e.loop] = map[trace.Key]bool{}
		}
		instrs[e.loop][e.Key] = true
		if e.loop != 0 && e.loop != best.loop && (best.loop == 0 || len(instrs[e.loop]) > len(instrs[best.loop])) {
			best = e
		}
	}
	for _, e := range events {
		if e.loop == best.loop && e.entry == best.entry {
			kept = append(kept, e)
			iterations = max(iterations, e.Iteration)
		}
	}
	return kept, iterations
}

// score is higher for a run that shows more. It is enough if the run
// reaches vector code, and takes its loop a number of times.
func (w *watched) score(s stage, wantedIterations int) (score int, isEnough bool) {
	const perVector = 1000
	events, iterations := mainLoop(w.shown(s))
	if len(events) == 0 {
		return 0, false
	}
	instrs := map[trace.Key]bool{}
	for _, e := range events {
		instrs[e.Key] = true
	}
	score = len(instrs) + min(iterations, wantedIterations)
	if events[0].isVector() {
		score += perVector * (1 + min(iterations, wantedIterations))
	}
	return score, events[0].isVector() && (iterations >= wantedIterations || !s.showsLoop())
}

// showsLoop reports whether any instruction that is shown stands in a loop.
func (s stage) showsLoop() bool {
	if f := s.code.MIR; f != nil {
		loops := f.CFG().Loops()
		return slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *mir.Instr) bool { return s.shown[in.Key] != "" && loops.LoopOf(in.Block) != nil })
	}
	loops := s.code.IR.CFG().Loops()
	return slices.ContainsFunc(slices.Collect(s.code.IR.Instrs()), func(in *ir.Instr) bool { return s.shown[in.Key] != "" && loops.LoopOf(in.Block) != nil })
}
