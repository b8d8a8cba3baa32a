package machine

import (
	"fmt"
	"maps"
	"slices"
)

// Verdict is whether what came after a rewrite refines what came before. Where verdicts mix, the later one wins.
type Verdict uint8

// The verdicts.
const (
	Refines   Verdict = iota
	Undecided         // an unknown lane reached the comparison
	Differs
)

// Refine compares two lanes: a value must stay that value, and no lane may become less defined.
func Refine(before, after Lane, width int) Verdict {
	before, after = before.Field(0, width), after.Field(0, width)
	switch {
	case before.Kind == Poison:
		return Refines
	case (before.Bits^after.Bits)&before.Certain()&after.Certain() != 0:
		return Differs
	case before.Kind == Unknown, after.Kind == Unknown && (before.Kind != Undefined || before.CertainBits != 0):
		return Undecided
	case after.Kind == Unknown:
		return Refines
	case after.Kind > before.Kind, before.Certain()&^after.Certain() != 0:
		return Differs
	}
	return Refines
}

// Place is the kind of thing in which two outcomes differ.
type Place uint8

// The places that the rest of a program can see.
const (
	InRegister Place = iota
	InMemory
	InFlags
	InCall
)

// Difference is the worst thing that a comparison found. The zero Difference says that after refines before.
type Difference struct {
	Verdict       Verdict
	Place         Place
	Name          string // the register or flags; for a call, what differs about it
	Lane          int    // in a register or an argument
	Address       uint64 // in memory
	Width         int    // of Before and After; 0 if the calls themselves differ
	Before, After Lane
}

// Worse returns the difference with the worse verdict, or d if the verdicts are equal.
func (d Difference) Worse(other Difference) Difference {
	if other.Verdict > d.Verdict {
		return other
	}
	return d
}

// CompareVectors compares a register lane by lane, at the width that it had before.
func CompareVectors(name string, before, after Vector) Difference {
	var worst Difference
	for i, old := range before.Lanes {
		current := after.Field(i*before.Width, before.Width)
		if verdict := Refine(old, current, before.Width); verdict > worst.Verdict {
			worst = Difference{Verdict: verdict, Name: name, Lane: i, Width: before.Width, Before: old, After: current}
		}
	}
	return worst
}

// Visible is what the rest of the program can see, besides memory, calls and sticky flags.
type Visible struct {
	Registers []string // keys of State.Regs
	OwnStack  bool     // the function goes on, so its frame counts too
}

// Compare compares two runs that started from the same state.
func Compare(before, after *State, visible Visible) Difference {
	var worst Difference
	for _, name := range visible.Registers {
		worst = worst.Worse(CompareVectors(name, before.Regs[name], after.Regs[name]))
	}
	return worst.Worse(compareCalls(before.Calls, after.Calls, before.Memory.Contents)).
		Worse(compareMemory(before.Memory, after.Memory, visible.OwnStack, before.Memory.pages, after.Memory.pages)).
		Worse(compareFlags(before.Sticky, after.Sticky))
}

// compareMemory compares the bytes that were written in either set of pages, and reports the lowest that differs.
func compareMemory(before, after *Memory, ownStack bool, pages, otherPages map[uint64]*page) Difference {
	var worst Difference
	for _, address := range slices.AppendSeq(slices.Collect(writtenIn(pages)), writtenIn(otherPages)) {
		if OwnStack(address) && !ownStack {
			continue
		}
		old, current := before.byteAt(address), after.byteAt(address)
		if verdict := Refine(old, current, 8); verdict > worst.Verdict || verdict == Differs && address < worst.Address {
			worst = Difference{Verdict: verdict, Place: InMemory, Address: address, Width: 8, Before: old, After: current}
		}
	}
	return worst
}

func compareFlags(before, after map[string]Lane) Difference {
	var worst Difference
	for _, name := range append(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))...) {
		old, current := before[name], after[name]
		worst = worst.Worse(Difference{Verdict: Refine(old, current, 64), Place: InFlags, Name: name,
			Width: 64, Before: old, After: current})
	}
	return worst
}

func compareCalls(before, after []Call, contents func(uint64) byte) Difference {
	if len(before) != len(after) {
		return Difference{Verdict: Differs, Place: InCall,
			Name: fmt.Sprintf("the number of calls, %d before and %d after", len(before), len(after))}
	}
	var worst Difference
	seenBefore := &Memory{Contents: contents, pages: map[uint64]*page{}}
	seenAfter := &Memory{Contents: contents, pages: map[uint64]*page{}}
	for i, old := range before {
		current := after[i]
		if old.Callee != current.Callee || len(old.Arguments) != len(current.Arguments) {
			return Difference{Verdict: Differs, Place: InCall,
				Name: fmt.Sprintf("call %d, to %s before and %s after", i+1, old.Callee, current.Callee)}
		}
		for n := range old.Arguments {
			d := CompareVectors(fmt.Sprintf("argument %d of %s", n+1, old.Callee), old.Arguments[n], current.Arguments[n])
			d.Place = InCall
			worst = worst.Worse(d)
		}
		maps.Copy(seenBefore.pages, old.changed)
		maps.Copy(seenAfter.pages, current.changed)
		d := compareMemory(seenBefore, seenAfter, false, old.changed, current.changed)
		d.Name = "at the call of " + old.Callee
		worst = worst.Worse(d)
	}
	return worst
}
