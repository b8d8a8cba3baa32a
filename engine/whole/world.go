package whole

import (
	"cmp"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/source"
)

// deepestCall bounds the nesting of callees that are run.
const deepestCall = 24

// A world is the program around one run of one stage. It is in one of three parts. With a drawer it
// makes the case up. With an expected world it is compared with that. With neither it is the expected one.
type world struct {
	*Case
	code    Code
	mode    ssa.Mode
	limit   int
	memory  *machine.Memory
	outcome Outcome
	halt    *machine.Halt

	drawer   *drawer
	expected *world
	// choosesOtherwise makes the choices that a program must not depend on in another way.
	choosesOtherwise bool

	frames []*object
	heap   map[uint64]*object // by their addresses over heapBlockSize
	depth  int

	calls []madeCall
	// comparedUpTo is how much of the memory's log, here and in the expected world, has been compared at a call.
	comparedUpTo [2]int
}

func (c *Case) newWorld(code Code, mode ssa.Mode, limit int) *world {
	w := &world{Case: c, code: code, mode: mode, limit: limit, memory: machine.NewMemory(c.Seed), heap: map[uint64]*object{}}
	w.memory.Contents = w.firstByte
	w.memory.Uninitialised = startsUndefined
	w.memory.Symbols = c.reference.symbols.address
	w.outcome = Outcome{Memory: w.memory, Blocks: map[int]bool{}}
	return w
}

// firstByte is what memory holds as the function starts.
func (w *world) firstByte(address uint64) byte {
	if b, drawn := w.bytes[address]; drawn {
		return b
	}
	if machine.Globals <= address && address < machine.Stack {
		for _, module := range [...]source.Definitions{w.code.Globals, w.reference.Globals} {
			if b, defined := w.reference.symbols.firstByte(module, address); defined {
				return b
			}
		}
	}
	return byte(machine.Mix(w.Seed, address))
}

// stop ends the run, unless halt is nil. The first reason stands.
func (w *world) stop(halt *machine.Halt) { w.halt = cmp.Or(w.halt, halt) }

func (w *world) noteObstacle(clause string) { w.outcome.Obstacle = cmp.Or(w.outcome.Obstacle, clause) }

func (w *world) noteFalseStatement(clause string) {
	w.outcome.FalseStatement = cmp.Or(w.outcome.FalseStatement, clause)
}

// giveUp ends a run that foldstep cannot go on with.
func (w *world) giveUp(format string, args ...any) {
	w.stop(machine.Haltf(machine.CannotTell, format, args...))
}

func (w *world) noteUncovered(names []string) {
	if len(names) > 0 {
		w.noteObstacle(names[0] + " is not covered")
	}
	if w.halt != nil && w.halt.Ending == machine.CannotTell {
		w.noteObstacle(w.halt.Reason)
	}
}

func (w *world) newEvaluator(f *ir.Function) *ireval.Machine {
	state := &machine.State{Regs: map[string]machine.Vector{}, Memory: w.memory}
	m := ireval.New(f, state, nil, w.VLEN)
	m.Host, m.Cache = w, &w.reference.evalCache
	m.Mode, m.LeastVL, m.LooseLibm = w.mode, w.LeastVL, w.reference.acrossOptimiser
	m.Limit = w.limit - w.outcome.Steps
	if w.drawer != nil {
		w.drawer.follow(m)
	}
	return m
}

// ownArguments gives the case's arguments in the order of the stage's parameters.
// The optimiser may have removed some from a static function, so they are then found by name.
func (w *world) ownArguments() (arguments []ssa.Value, matched bool) {
	theirs := w.reference.IR.Args
	if slices.EqualFunc(w.code.IR.Args, theirs, func(a, b *ir.Arg) bool { return a.Ty.Equal(b.Ty) }) {
		return w.arguments, true
	}
	for _, arg := range w.code.IR.Args {
		i := slices.IndexFunc(theirs, func(other *ir.Arg) bool { return other.Name == arg.Name && other.Ty.Equal(arg.Ty) })
		if i < 0 {
			w.giveUp("the function has gained the parameter %s", arg.Name)
			w.noteUncovered(nil)
			return nil, false
		}
		arguments = append(arguments, w.arguments[i])
	}
	return arguments, true
}

// Takes reports whether a stage's parameters are all among the reference's.
func (r *Reference) Takes(code Code) bool {
	w := &world{Case: &Case{reference: r, arguments: make([]ssa.Value, len(r.IR.Args))}, code: code}
	_, matched := w.ownArguments()
	return matched
}

func (w *world) runIR(watcher Watcher) {
	arguments, matched := w.ownArguments()
	if !matched || w.halt != nil {
		return
	}
	m := w.newEvaluator(w.code.IR)
	follow := m.Hook
	m.Hook = func(in *ir.Instr) {
		if in.Op.IsTerminator() {
			w.outcome.Blocks[in.Block.Index] = true
		}
		if follow != nil {
			follow(in)
		}
		if watcher.IR != nil {
			watcher.IR(m, in)
		}
	}
	w.outcome.Result = w.evaluate(m, arguments)
}

// evaluate runs a function of IR, the stage's own or a callee.
func (w *world) evaluate(m *ireval.Machine, arguments []ssa.Value) ssa.Value {
	f := m.Function()
	for i, arg := range f.Args {
		m.Write(arg.Name, m.Checked(arguments[i], arg.Ranges, arg.Attributes, arg.Name))
	}
	w.stop(m.Halted())
	if w.halt == nil {
		w.stop(m.RunFunction())
	}
	w.outcome.Steps += m.Steps
	if m.Violation != nil {
		w.noteFalseStatement(m.Violation.Reason)
	}
	w.noteUncovered(m.Uncovered)
	return ssa.Value{Type: m.TypeOf(f.Content), Vector: m.Returned}
}

// Allocate implements ireval.Host.
func (w *world) Allocate(alloca *ir.Instr, size, alignment int) uint64 {
	return w.newFrameObject(alloca.Name, size, cmp.Or(alignment, w.code.IR.Layout.PreferredAlign(alloca.Elem)))
}

// runCallee runs a function of the module. Its frame ends with it.
func (w *world) runCallee(site *ir.Instr, f *ir.Function, arguments []ssa.Value) ssa.Value {
	if w.depth == deepestCall {
		w.stop(machine.Haltf(machine.OutOfSteps, "its calls nest more than %d deep", deepestCall))
		return ssa.Value{}
	}
	w.outcome.ranCallee = true
	arguments = slices.Clone(arguments[:len(f.Args)])
	for i, arg := range f.Args {
		if size := w.byValueSize(arg.Attributes); size > 0 {
			address := w.newFrameObject(arg.Name, size, 0)
			w.memory.Preset(address, arguments[i].Vector)
			arguments[i] = w.pointer(address)
		}
	}
	if w.drawer != nil {
		w.drawer.enterCallee(site, f, arguments)
	}
	w.depth++
	result := w.evaluate(w.newEvaluator(f), arguments)
	w.depth--
	return result
}

// byValueSize is 0 unless a parameter is byval.
func (w *world) byValueSize(attributes ir.Attributes) int {
	spelling, byValue := attributes["byval"]
	if !byValue {
		return 0
	}
	for _, module := range [...]source.Definitions{w.code.Callees, w.reference.Globals} {
		if t := module.Type(spelling); t != nil && t.Kind != ir.OpaqueKind {
			return w.code.IR.Layout.Size(t)
		}
	}
	return 0
}

func (c *Case) pointer(address uint64) ssa.Value {
	bits := c.pointerBits()
	return ssa.Value{Type: ssa.Type{Bits: bits, Lanes: 1, Use: machine.Pointer}, Vector: machine.Values(bits, address)}
}

// garbage is a value that nothing may depend on.
func (c *Case) garbage(salt uint64, shape machine.Shape) machine.Vector {
	return machine.Build(shape.Width, shape.Lanes, func(i int) machine.Lane {
		return machine.Of(machine.Mix(c.Seed^salt, uint64(i))).Field(0, shape.Width)
	})
}
