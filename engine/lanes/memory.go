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

// accessedRanges joins the reads or the writes of some runs into ranges, by address. Small gaps are bridged.
func accessedRanges(writes bool, runs ...*harness.Run) (joined []machine.Access) {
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

// addMemory shows what was written, before and after the step, and if asked also what was only read.
func (b *builder) addMemory(alsoRead bool) {
	const limit = 8
	written := accessedRanges(true, b.result.Before, b.result.After)
	shown := slices.Clone(written)
	if alsoRead {
		for _, a := range accessedRanges(false, b.result.Last()) {
			if !slices.ContainsFunc(written, func(w machine.Access) bool { return covers(w, a.Address) && covers(w, a.Address+uint64(a.Size)-1) }) {
				shown = append(shown, a)
			}
		}
	}
	shown = slices.DeleteFunc(shown, func(a machine.Access) bool {
		return machine.OwnStack(a.Address) && machine.OwnStack(a.Address+uint64(a.Size)-1) && !b.AllRegisters && !b.result.Before.OwnStack
	})
	if b.code.Kind == harness.Slice && !b.AllRegisters {
		shown = slices.DeleteFunc(shown, b.isUnrelatedWrite)
	}
	if wrongAddress, found := b.wrongByte(); found {
		if i := slices.IndexFunc(shown, func(a machine.Access) bool { return covers(a, wrongAddress) }); i > 0 {
			shown[0], shown[i] = shown[i], shown[0]
		}
	}
	for _, a := range shown[:min(len(shown), limit)] {
		b.addMemoryRange(a)
	}
	if len(shown) > limit {
		b.addNote("%d more ranges of memory are left out.", len(shown)-limit)
	}
}

// isUnrelatedWrite holds for what only the code around a step writes, and writes alike on both sides.
func (b *builder) isUnrelatedWrite(a machine.Access) bool {
	for _, e := range slices.Concat(b.focusEvents(b.result.Before), b.focusEvents(b.result.Last())) {
		if slices.ContainsFunc(e.Accesses, func(own machine.Access) bool { return own.Write && covers(a, own.Address) }) {
			return false
		}
	}
	return sameLanes(b.result.Before.State.Memory.Peek(a.Address, 8, a.Size), b.result.Last().State.Memory.Peek(a.Address, 8, a.Size))
}

func covers(a machine.Access, address uint64) bool { return address-a.Address < uint64(a.Size) }

func (b *builder) wrongByte() (address uint64, found bool) {
	if !b.result.Comparable() {
		return 0, false
	}
	difference := b.result.Difference()
	return difference.Address, difference.Verdict == machine.Differs && difference.Place == machine.InMemory
}

func (b *builder) addMemoryRange(a machine.Access) {
	const maxBytes = 1 << 13
	element := b.code.ElementAt(b.result.Trial.VLEN, a.Address)
	if wrongAddress, found := b.wrongByte(); found && covers(a, wrongAddress) && wrongAddress-a.Address >= maxBytes {
		a.Address = wrongAddress &^ 63
		a.Size = 128
	}
	if offset := a.Address % harness.BufferSize; a.Address < machine.Globals && offset <= 32 {
		a.Address = a.Address - offset
		a.Size = a.Size + int(offset) // so that a column is the element's number
	}
	count := (8*min(a.Size, maxBytes) + element.Width - 1) / element.Width
	read := func(note string, memory *machine.Memory) rowData {
		return rowData{name: Address(b.result, a.Address), note: note, use: element.Use,
			Vector: memory.Peek(a.Address, element.Width, count)}
	}
	start := read("at the start", b.result.Initial())
	end := read("", b.result.Last().State.Memory)
	rows := []rowData{start, end}
	switch before := read("before", b.result.Before.State.Memory); {
	case b.result.After != nil && b.code.Kind == harness.Slice && !b.AllRegisters && sameLanes(before.Vector, end.Vector):
		rows[1].note = "either way"
	case b.result.After != nil && (!b.AllRegisters || !sameLanes(before.Vector, end.Vector)):
		end.note = "after"
		end.previous = before.Vector
		end.observable = !machine.OwnStack(a.Address) || b.result.Before.OwnStack
		rows = []rowData{before, end}
	case !a.Write:
		rows = rows[1:]
	default:
		rows[1].previous = start.Vector
	}
	if slices.ContainsFunc(end.Lanes, func(l machine.Lane) bool { return l.Kind != machine.Undefined }) || !machine.OwnStack(a.Address) {
		b.addTable(b.table("Memory", rows, run.Layout{}))
	}
}

// Address names a place in memory by the pointer or object that it is nearest to: "[%dst+4]".
func Address(result *harness.Result, address uint64) string {
	name, offset, found := result.Before.State.Memory.ObjectAt(address)
	if pointer, distance, isBuffer := pointerTo(result, address); isBuffer && (!found || distance < offset) {
		name, offset, found = pointer, distance, true
	}
	switch stack := result.Before.Stack; {
	case !found && stack.Top != 0 && address-stack.Top+harness.BufferSize < 2*harness.BufferSize:
		return strings.Replace(fmt.Sprintf("[%s%+d]", stack.Register, int64(address-stack.Top)), "+0]", "]", 1)
	case !found:
		return fmt.Sprintf("[%#x]", address)
	case offset == 0:
		return "[" + name + "]"
	}
	return fmt.Sprintf("[%s+%d]", name, offset)
}

// pointerTo finds the pointer input that is nearest below an address.
func pointerTo(result *harness.Result, address uint64) (name string, offset uint64, found bool) {
	offset = harness.BufferSize / 2
	for _, input := range result.Inputs {
		if distance := address - input.Lane(0).Bits; input.Use == machine.Pointer && len(input.Lanes) == 1 && distance < offset {
			name, offset, found = input.Name, distance, true
		}
	}
	return name, offset, found
}
