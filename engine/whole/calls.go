package whole

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/source"
)

// mostCalls bounds the calls of one run that are compared.
const mostCalls = 200

// A callee is what a call leads to. With no body and no routine, and unless it is pure, the call is an
// event: each stage must make the same events, in the same order and with the same arguments.
type callee struct {
	name    string // without the @; for a pointer that was drawn, its place
	body    *ir.Function
	routine *routine
	pure    bool
}

// resolve takes the number of arguments, or -1 if that is not known.
func (w *world) resolve(address uint64, count int) callee {
	o := w.reference.symbols.objectAt(address)
	if o == nil {
		return callee{name: w.Place(address)}
	}
	c := callee{name: o.symbol.names[0]}
	for _, module := range [...]source.Definitions{w.code.Callees, w.reference.Callees} {
		f, err := module.Function(c.name)
		switch {
		case err != nil:
			w.giveUp("the callee %s cannot be read", c.name)
		case f != nil && w.reference.acrossOptimiser && (count < 0 || count == len(f.Args) || f.Variadic):
			c.body = f
			return c
		}
	}
	if r := routines()[c.name]; r != nil && (count < 0 || count == len(r.params)) && (!r.allocates || w.reference.acrossOptimiser) {
		c.routine = r
	}
	c.pure = w.reference.effectsOf(c.name).isPure()
	return c
}

// Call implements ireval.Host.
func (w *world) Call(m *ireval.Machine, site *ir.Instr, address uint64, arguments []ssa.Value) ssa.Value {
	for i, operand := range site.Operands {
		if size := w.byValueSize(operand.Attributes); size > 0 {
			arguments[i] = m.Load(ssa.Int(8).Of(size), arguments[i].Lane())
		}
	}
	if address < nullPage {
		m.Stop(machine.Haltf(machine.UndefinedBehaviour, "it calls a null pointer"))
	}
	w.stop(m.Halted())
	t := m.TypeOf(site.Ty)
	var result ssa.Value
	if w.halt == nil {
		w.outcome.Steps += m.Steps // so that a callee has only what is left
		m.Limit -= m.Steps
		m.Steps = 0
		result = w.call(m, w.resolve(address, len(arguments)), site, arguments, t)
		m.Limit = w.limit - w.outcome.Steps
	}
	m.Stop(w.halt)
	return t.Hold(result.Vector)
}

// call does what the callee does. An argument that is byval is the bytes themselves. The site is nil in machine code.
func (w *world) call(m *ireval.Machine, c callee, site *ir.Instr, arguments []ssa.Value, result ssa.Type) ssa.Value {
	switch {
	case c.body != nil:
		return w.runCallee(site, c.body, arguments)
	case c.routine != nil:
		var flags ir.Flags
		if site != nil {
			flags = site.Flags
		}
		return c.routine.run(routineCall{w, m, arguments, result, flags})
	case c.pure:
		return w.callPure(m, c.name, site, arguments, result)
	case w.drawer != nil:
		w.drawer.drawReply(m, c.name, site, arguments)
	}
	return w.makeEvent(c.name, arguments)
}

func (w *world) callPure(m *ireval.Machine, name string, site *ir.Instr, arguments []ssa.Value, result ssa.Type) ssa.Value {
	for _, made := range w.pureCalls {
		if made.callee == name && slices.EqualFunc(made.arguments, arguments, w.sameArgument) {
			return made.result
		}
	}
	if w.drawer == nil {
		return ssa.Value{Type: result, Vector: w.garbage(machine.Hash(name), result.Shape())}
	}
	if len(w.pureCalls) == mostCalls {
		w.stop(machine.Haltf(machine.OutOfSteps, "it makes more than %d calls", mostCalls))
	}
	v := w.drawer.drawResult(m, Key{Name: name, Call: -1 - len(w.pureCalls)}, site, arguments)
	w.pureCalls = append(w.pureCalls, pureCall{name, arguments, v})
	return v
}

// sameArgument lets the reference give a call its own result, even where an argument is left open.
func (w *world) sameArgument(want, got ssa.Value) bool {
	if w.drawer != nil && w.isLocalPointer(want) {
		return true // no stage could tell such calls apart
	}
	return w.firstWrongLane(want, got.Vector) < 0
}

// A madeCall is an event as a run made it.
type madeCall struct {
	arguments []ssa.Value
	// Only the expected world keeps the rest.
	memory  *machine.Memory
	extents []int // for each argument that points into the frame, how many bytes lie behind it
}

// expects reports whether the next event is a call of that name, and ends the run if it is not.
// The optimiser turns one function of stdio into another, so there sameCallee may be false.
func (w *world) expects(name string) (expected, sameCallee bool) {
	n := len(w.calls)
	if n == len(w.replies) {
		w.wrongCallee("", name)
		return false, false
	}
	want := w.replies[n].callee
	if want == name || w.reference.acrossOptimiser && slices.Contains(outputFunctions, want) && slices.Contains(outputFunctions, name) {
		return true, want == name
	}
	w.wrongCallee(want, name)
	return false, false
}

// wrongCallee ends a run whose next event is not the reference's. Either name may be empty, for no call.
func (w *world) wrongCallee(want, got string) {
	n := len(w.calls)
	restricted := want != "" && !w.replies[n].effects.isUnrestricted() || got != "" && !w.reference.effectsOf(got).isUnrestricted()
	for _, name := range []string{got, want} {
		switch {
		case name == got && w.code.MIR != nil && w.isRuntimeRoutine(name):
			w.giveUp("the runtime routine %s is not covered", name)
		case slices.Contains(rewrittenFunctions, name), name != "" && restricted && w.reference.acrossOptimiser:
			w.giveUp("LLVM may rewrite a call of %s, which foldstep does not follow", name)
		}
	}
	w.noteUncovered(nil)
	if w.outcome.Obstacle == "" {
		w.noteDifference(&Difference{Place: InCallee, Call: n + 1, Callee: want, OtherCallee: got})
	}
	w.stop(machine.Haltf(machine.StoppedAtCall, "it makes another call than the reference"))
}

// isRuntimeRoutine holds for a function that the back end calls of its own accord.
func (w *world) isRuntimeRoutine(name string) bool {
	return w.reference.symbols.byIdentity[name] != nil && w.code.Callees.Global(name) == nil
}

func (w *world) makeEvent(name string, arguments []ssa.Value) ssa.Value {
	expected, sameCallee := w.expects(name)
	if !expected || w.halt != nil {
		return ssa.Value{}
	}
	n, made := len(w.calls), madeCall{arguments: arguments}
	switch {
	case w.expected != nil && sameCallee:
		w.compareCall(n, arguments)
	case w.expected == nil && w.drawer == nil:
		made.memory, made.extents = w.memory.Clone(), w.extents(arguments)
	}
	w.calls = append(w.calls, made)
	r := w.replies[n]
	if r.noReturn || w.outcome.Difference != nil {
		w.stop(machine.Haltf(machine.StoppedAtCall, "%s does not return", name))
		return ssa.Value{}
	}
	for _, write := range r.writes {
		switch {
		case write.argument == absolute:
			w.memory.Preset(write.offset, write.value)
		case sameCallee:
			w.memory.Preset(arguments[write.argument].Lane().Bits+write.offset, write.value)
		default:
			w.memory.Preset(w.expected.calls[n].arguments[write.argument].Lane().Bits+write.offset, write.value)
		}
	}
	if i := returnedArgument(r.site); i >= 0 && sameCallee {
		return arguments[i]
	}
	return r.result
}

func returnedArgument(site *ir.Instr) int {
	return slices.IndexFunc(site.Operands, func(operand *ir.Use) bool { return ir.Has(operand.Attributes, "returned") })
}

func (w *world) extents(arguments []ssa.Value) []int {
	const longest = 1 << 12
	extents := make([]int, len(arguments))
	for i, argument := range arguments {
		if address := argument.Lane().Bits; w.isLocalPointer(argument) && w.objectAt(address) != nil {
			extents[i] = int(min(w.objectAt(address).end-address, longest))
		}
	}
	return extents
}

// effects is what a callee may do to memory.
type effects struct {
	readsArguments, writesArguments bool
	readsOther, writesOther         bool
	writesHidden                    bool // memory that the module cannot see
}

var anyEffects = effects{true, true, true, true, true}

func (e effects) isPure() bool { return !e.writesArguments && !e.writesOther && !e.writesHidden }

func (e effects) isUnrestricted() bool { return e.readsOther && e.writesOther }

func (e effects) and(other effects) effects {
	return effects{
		e.readsArguments && other.readsArguments, e.writesArguments && other.writesArguments,
		e.readsOther && other.readsOther, e.writesOther && other.writesOther, e.writesHidden && other.writesHidden,
	}
}

// statedEffects reads an attribute such as memory(read, argmem: readwrite).
func statedEffects(attributes ir.Attributes) effects {
	stated, restricts := attributes["memory"]
	if !restricts {
		return anyEffects
	}
	access := map[string]string{}
	for item := range strings.SplitSeq(stated, ",") {
		place, kind, placed := strings.Cut(item, ": ")
		if !placed {
			place, kind = "", item
		}
		access[place] = kind
	}
	may := func(place, action string) bool {
		kind, listed := access[place]
		if !listed {
			kind = access[""]
		}
		return strings.Contains(kind, action)
	}
	hidden := may("inaccessiblemem", "write") || may("errnomem", "write") || ir.Has(attributes, "noreturn")
	return effects{may("argmem", "read"), may("argmem", "write"), may("", "read"), may("", "write"), hidden}
}

// effectsOf takes in what the optimiser has found out about a function, since later stages may rely on that.
func (r *Reference) effectsOf(name string) effects {
	known, cached := r.effects[name]
	if cached {
		return known
	}
	known = anyEffects
	for _, g := range r.declarations(name) {
		known = known.and(statedEffects(g.Attributes))
	}
	r.effects[name] = known
	return known
}

func (r *Reference) declarations(name string) (all []*ir.Global) {
	for _, module := range [...]source.Definitions{r.Globals, r.build.Optimised} {
		if g := module.Global(name); g != nil {
			all = append(all, g)
		}
	}
	return all
}

// argumentHas reports whether a call's argument has any of the attributes, there or in a declaration of the callee.
func (r *Reference) argumentHas(call *reply, i int, attributes ...string) bool {
	lists := []ir.Attributes{call.site.Operands[i].Attributes}
	for _, g := range r.declarations(call.callee) {
		if i < len(g.Params) {
			lists = append(lists, g.Params[i])
		}
	}
	return slices.ContainsFunc(lists, func(list ir.Attributes) bool {
		return slices.ContainsFunc(attributes, func(name string) bool { return ir.Has(list, name) })
	})
}

// CallName words an event: "call 2, of g". A callee that was drawn is named after its pointer.
func (c *Case) CallName(number int) string {
	if len(c.replies) == 1 {
		return "the call of " + c.replies[0].callee
	}
	return fmt.Sprintf("call %d (%s)", number, c.replies[number-1].callee)
}
