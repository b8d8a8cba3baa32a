package lanes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
)

// stretches joins the reads or the writes of some runs into ranges, by address. Small gaps are bridged.
func stretches(writes bool, runs ...*harness.Run) (joined []machine.Access) {
	const widestGap = 32
	var accesses []machine.Access
	for _, r := range runs {
		if r != nil {
			accesses = append(accesses, r.State.Memory.Log...)
		}
	}
	slices.SortFunc(accesses, func(a, b machine.Access) int { return cmp.Compare(a.Address, b.Address) })
	for _, a := range accesses {
		switch last := len(joined) - 1; {
		case a.Write != writes || a.Size == 0:
		case last >= 0 && a.Address-joined[last].Address <= uint64(joined[last].Size+widestGap):
			joined[last].Size = max(joined[last].Size, int(a.Address-joined[last].Address)+a.Size)
		default:
			joined = append(joined, a)
		}
	}
	return joined
}

// memory shows what was written, before and after the step, and if asked also what was only read.
func (d *drawing) memory(alsoRead bool) {
	const most = 8
	written := stretches(true, d.take.Before, d.take.After)
	shown := slices.Clone(written)
	if alsoRead {
		for _, a := range stretches(false, d.take.Last()) {
			if !slices.ContainsFunc(written, func(w machine.Access) bool { return covers(w, a.Address) && covers(w, a.Address+uint64(a.Size)-1) }) {
				shown = append(shown, a)
			}
		}
	}
	shown = slices.DeleteFunc(shown, func(a machine.Access) bool {
		return machine.OwnStack(a.Address) && machine.OwnStack(a.Address+uint64(a.Size)-1) && !d.AllRegisters && !d.take.Before.OwnStack
	})
	if d.scene.Kind == harness.Slice && !d.AllRegisters {
		shown = slices.DeleteFunc(shown, d.isBesideThePoint)
	}
	if fault, found := d.wrongByte(); found {
		if i := slices.IndexFunc(shown, func(a machine.Access) bool { return covers(a, fault) }); i > 0 {
			shown[0], shown[i] = shown[i], shown[0]
		}
	}
	for _, a := range shown[:min(len(shown), most)] {
		d.stretch(a)
	}
	if len(shown) > most {
		d.note("%d more stretches of memory are left out.", len(shown)-most)
	}
}

// isBesideThePoint holds for what only the code around a step writes, and writes alike on both sides.
func (d *drawing) isBesideThePoint(a machine.Access) bool {
	for _, e := range slices.Concat(d.inFocus(d.take.Before), d.inFocus(d.take.Last())) {
		if slices.ContainsFunc(e.Accesses, func(own machine.Access) bool { return own.Write && covers(a, own.Address) }) {
			return false
		}
	}
	return alike(d.take.Before.State.Memory.Peek(a.Address, 8, a.Size), d.take.Last().State.Memory.Peek(a.Address, 8, a.Size))
}

func covers(a machine.Access, address uint64) bool { return address-a.Address < uint64(a.Size) }

func (d *drawing) wrongByte() (address uint64, found bool) {
	if !d.take.Comparable() {
		return 0, false
	}
	difference := d.take.Difference()
	return difference.Address, difference.Verdict == machine.Differs && difference.Place == machine.InMemory
}

func (d *drawing) stretch(a machine.Access) {
	const longest = 1 << 13
	element := d.scene.ElementAt(d.take.Trial.VLEN, a.Address)
	if fault, found := d.wrongByte(); found && covers(a, fault) && fault-a.Address >= longest {
		a.Address, a.Size = fault&^63, 128
	}
	if offset := a.Address % harness.BufferSize; a.Address < machine.Globals && offset <= 32 {
		a.Address, a.Size = a.Address-offset, a.Size+int(offset) // so that a column is the element's number
	}
	count := (8*min(a.Size, longest) + element.Width - 1) / element.Width
	read := func(note string, memory *machine.Memory) strip {
		return strip{name: Address(d.take, a.Address), note: note, use: element.Use, Vector: memory.Peek(a.Address, element.Width, count)}
	}
	start, end := read("at the start", d.take.Initial()), read("", d.take.Last().State.Memory)
	strips := []strip{start, end}
	switch before := read("before", d.take.Before.State.Memory); {
	case d.take.After != nil && d.scene.Kind == harness.Slice && !d.AllRegisters && alike(before.Vector, end.Vector):
		strips[1].note = "either way"
	case d.take.After != nil && (!d.AllRegisters || !alike(before.Vector, end.Vector)):
		end.note, end.was, end.seen = "after", before.Vector, !machine.OwnStack(a.Address) || d.take.Before.OwnStack
		strips = []strip{before, end}
	case !a.Write:
		strips = strips[1:]
	default:
		strips[1].was = start.Vector
	}
	if slices.ContainsFunc(end.Lanes, func(l machine.Lane) bool { return l.Kind != machine.Undefined }) || !machine.OwnStack(a.Address) {
		d.add(d.table("Memory", strips, run.Layout{}))
	}
}

// Address names a place in memory by the pointer or object that it is nearest to: "[%dst+4]".
func Address(take *harness.Result, address uint64) string {
	name, offset, found := take.Before.State.Memory.ObjectAt(address)
	for _, input := range take.Inputs {
		base := input.Lane(0).Bits
		if input.Use == machine.Pointer && len(input.Lanes) == 1 && address-base < harness.BufferSize/2 && (!found || address-base < offset) {
			name, offset, found = input.Name, address-base, true
		}
	}
	switch stack := take.Before.Stack; {
	case !found && stack.Top != 0 && address-stack.Top+harness.BufferSize < 2*harness.BufferSize:
		return strings.Replace(fmt.Sprintf("[%s%+d]", stack.Register, int64(address-stack.Top)), "+0]", "]", 1)
	case !found:
		return fmt.Sprintf("[%#x]", address)
	case offset == 0:
		return "[" + name + "]"
	}
	return fmt.Sprintf("[%s+%d]", name, offset)
}
