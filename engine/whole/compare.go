package whole

import (
	"cmp"
	"fmt"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/ssa"
)

// Place is the kind of thing in which a stage differs from the reference.
type Place uint8

// The places that the rest of a program can see.
const (
	InResult       Place = iota
	InMemory             // as the function returns or, with a Call, as the callee finds it
	InArgument           // of a Call
	BehindArgument       // in the variable that an argument of a Call points to
	InCallee             // another function is called, or none
	InEnding             // the stage traps, or does not end
	InConvention         // a register is not kept or extended as the calling convention demands
	InAccess             // the stage touches memory that need not be there
)

// Difference is the first way in which a stage was seen to differ from the reference.
type Difference struct {
	Place    Place
	Call     int // from 1; 0 if the difference is not at a call
	Argument int // from 1
	// Callee is whom the reference calls, and OtherCallee whom the stage does. Either may be empty.
	Callee, OtherCallee string
	// Want is what the reference has and Got what the stage has. In memory they are a few elements from Address on.
	Want, Got ssa.Value
	Address   uint64
	// Wrong lists the elements that differ.
	Wrong []int
	// Reason is a clause, for InEnding and InConvention.
	Reason string
}

func (w *world) noteDifference(d *Difference) { w.outcome.Difference = cmp.Or(w.outcome.Difference, d) }

func (c *Case) isLocalPointer(v ssa.Value) bool {
	return len(v.Vector.Lanes) == 1 && v.Vector.Width == c.pointerBits() && v.Type.Use != machine.Float && c.isLocal(v.Lane().Bits)
}

// differs compares the bits that the reference defines. A stage's lane that is undefined counts by the bits that it carries.
func differs(want, got machine.Lane) bool {
	return want.Kind != machine.Poison && got.Kind != machine.Unknown && (want.Bits^got.Bits)&want.Certain() != 0
}

// noteLessDefined notes a lane that does not differ, but is not as well defined as the reference's either.
func (w *world) noteLessDefined(want, got machine.Lane, what func() string) {
	switch {
	case want.Kind == machine.Poison:
	case got.Kind == machine.Unknown && want.Certain() != 0:
		w.noteObstacle(got.Cause() + " is not covered")
	case got.Kind == machine.Poison && want.Kind != machine.Undefined && w.code.MIR == nil:
		w.noteFalseStatement(what() + " is " + ssa.Describe(got))
	}
}

// firstWrongLane is -1 if there is none. No stage need agree on an address in the frame.
func (c *Case) firstWrongLane(want ssa.Value, got machine.Vector) int {
	width := want.Vector.Width
	for i, lane := range want.Vector.Lanes {
		if differs(lane, got.Field(i*width, width)) && !c.isPartOfLocalPointer(want, i*width) {
			return i
		}
	}
	return -1
}

func (c *Case) isPartOfLocalPointer(v ssa.Value, bit int) bool {
	size := c.pointerBits()
	return v.Type.Use != machine.Float && v.Vector.Size() >= size && c.isLocal(v.Vector.Field(bit/size*size, size).Bits)
}

// compareValue notes the difference that d describes, if the values differ.
func (w *world) compareValue(want ssa.Value, got machine.Vector, d Difference, what string) {
	width := want.Vector.Width
	for i, lane := range want.Vector.Lanes {
		w.noteLessDefined(lane, got.Field(i*width, width), func() string { return what })
	}
	if w.firstWrongLane(want, got) < 0 {
		return
	}
	if want.Type.Use == machine.Raw { // a struct, which is kept as single bits
		want = ssa.Int(8).Of((want.Vector.Size() + 7) / 8).Hold(want.Vector)
	}
	w.noteDifference(d.between(want, want.Type.Hold(got)))
}

func (d Difference) between(want, got ssa.Value) *Difference {
	d.Want, d.Got = want, got
	for i := range want.Type.Lanes {
		a, b := want.Element(i).Vector.Lanes, got.Element(i).Vector.Lanes
		if !slices.EqualFunc(a, b, func(want, got machine.Lane) bool { return !differs(want, got) }) {
			d.Wrong = append(d.Wrong, i)
		}
	}
	return &d
}

// A span is some bytes of the reference's memory, and where the stage has them.
type span struct {
	want     *machine.Memory
	from, to uint64
	size     int
}

// compareBytes notes the difference that d describes, if any byte that counts differs.
func (w *world) compareBytes(s span, counts func(address uint64) bool, d Difference) {
	pointerSize := uint64(w.pointerBits() / 8)
	for i := range uint64(s.size) {
		address := s.from + i
		want, got := s.want.Peek(address, 8, 1).Lanes[0], w.memory.Peek(s.to+i, 8, 1).Lanes[0]
		if want == got || !counts(address) {
			continue
		}
		w.noteLessDefined(want, got, func() string { return "the memory at " + w.Place(address) })
		if differs(want, got) && !w.isLocal(s.want.Peek(address/pointerSize*pointerSize, int(8*pointerSize), 1).Lanes[0].Bits) {
			w.noteDifference(w.around(s, address, d))
			return
		}
	}
}

// around gives a difference in memory the elements near it, as far as either stage has written them.
func (w *world) around(s span, address uint64, d Difference) *Difference {
	const most = 8
	element, base := ssa.Int(8), address
	if o := w.drawing.objectAt(address); o != nil && o.element.Bits%8 == 0 && o.element.Bits > 0 && o.element.Bits <= 64 {
		element, base = o.element, o.base
	}
	size, shift := uint64(element.Bits/8), s.to-s.from
	written := func(address uint64) bool { return s.want.Holds(address) || w.memory.Holds(address+shift) }
	first := address - (address-base)%size
	count := 1
	for ; count < most/2 && written(first-size); count++ {
		first -= size
	}
	for count < most && written(first+uint64(count)*size) {
		count++
	}
	read := func(memory *machine.Memory, address uint64) ssa.Value {
		return ssa.Value{Type: element.Of(count), Vector: memory.Peek(address, element.Bits, count)}
	}
	d.Address = first
	return d.between(read(s.want, first), read(w.memory, first+shift))
}

// compareWrites compares what either stage has written since some point of its log.
func (w *world) compareWrites(want *machine.Memory, since [2]int, counts func(address uint64) bool, d Difference) {
	for side, log := range [2][]machine.Access{want.Log, w.memory.Log} {
		for _, access := range log[max(since[side]-1, 0):] { // the last entry may have grown
			if access.Write && !w.isLocal(access.Address) && w.outcome.Difference == nil {
				w.compareBytes(span{want, access.Address, access.Address, access.Size}, counts, d)
			}
		}
	}
}

// outlives reports whether the caller can see a byte.
func (w *world) outlives(address uint64) bool {
	o := w.expected.objectAt(address)
	switch {
	case o == nil:
		return address < machine.Globals || address >= machine.Stack // the optimiser makes globals of its own
	case o.kind == globalObject:
		return w.reference.roleOf(o.symbol).compared
	case o.kind == heapObject:
		return !o.freed && w.objectAt(address) != nil
	}
	return !o.freed
}

// isPublic reports whether any callee can see a byte.
func (w *world) isPublic(address uint64) bool {
	o := w.expected.objectAt(address)
	return w.outlives(address) && (o == nil || !o.isPrivate() && (o.kind != globalObject || !w.reference.roleOf(o.symbol).local))
}

func (w *world) compareCall(n int, arguments []ssa.Value) {
	r, want := &w.replies[n], w.expected.calls[n]
	for i, argument := range want.arguments[:min(len(want.arguments), len(arguments))] {
		at := Difference{Place: InArgument, Call: n + 1, Argument: i + 1, Callee: r.callee}
		w.compareValue(argument, arguments[i].Vector, at, fmt.Sprintf("argument %d of %s", i+1, r.callee))
		if want.extents[i] > 0 && r.effects.readsArguments && !w.reference.argumentHas(r, i, "writeonly", "readnone", "sret", "initializes") {
			at.Place = BehindArgument
			w.compareBytes(span{want.memory, argument.Lane().Bits, arguments[i].Lane().Bits, want.extents[i]}, want.memory.Holds, at)
		}
	}
	if r.effects.readsOther && r.effects.readsArguments && !w.hasInitialisedArgument(r) {
		w.compareWrites(want.memory, w.comparedUpTo, w.isPublic, Difference{Place: InMemory, Call: n + 1, Callee: r.callee})
		w.comparedUpTo = [2]int{len(want.memory.Log), len(w.memory.Log)}
	}
}

// hasInitialisedArgument holds for a callee that overwrites some memory before it reads it, which makes stores to that dead.
func (w *world) hasInitialisedArgument(r *reply) bool {
	return slices.ContainsFunc(r.site.Operands, func(operand *ir.Use) bool { return ir.Has(operand.Attributes, "initializes") })
}

// compareEnding compares all that is left once a stage has stopped.
func (w *world) compareEnding() {
	want := w.expected
	switch {
	case w.outcome.Difference != nil:
	case w.halt != nil && (w.halt.Ending == machine.CannotTell || w.halt.Ending == machine.StoppedAtCall):
		return
	case w.halt != nil && w.outcome.Obstacle != "": // it may have gone astray on a value that is not known
		return
	case w.halt != nil:
		w.noteDifference(&Difference{Place: InEnding, Reason: w.halt.Reason})
	case len(w.calls) < len(w.replies):
		w.wrongCallee(w.replies[len(w.calls)].callee, "")
		return
	default:
		if w.code.IR.Content.Equal(w.reference.IR.Content) { // the optimiser removes a result that no caller uses
			w.compareValue(want.outcome.Result, w.outcome.Result.Vector, Difference{Place: InResult}, "the result")
		}
		w.compareWrites(want.memory, [2]int{}, w.outlives, Difference{Place: InMemory})
	}
	if w.outcome.Difference == nil {
		w.compareAccesses()
	}
}

// compareAccesses looks for an access that could fault: in the null page, or in a page
// behind a pointer of which the reference touches nothing, and about which it promises nothing.
func (w *world) compareAccesses() {
	pages := map[uint64]bool{}
	for _, access := range w.expected.memory.Log {
		for page := access.Address / nullPage; page <= (access.Address+uint64(access.Size))/nullPage; page++ {
			pages[page] = true
		}
	}
	for _, access := range w.memory.Log {
		address := access.Address & integer.Ones(w.pointerBits())
		region := w.regions[address/regionSize]
		if access.Size > 0 && !pages[address/nullPage] && (address < nullPage || region != nil && !region.readable) {
			w.noteDifference(&Difference{Place: InAccess, Address: address})
			return
		}
	}
}
