package loops

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
)

// A family is the loops of the IR that share the iterations of one copy of a source loop.
type family struct {
	main       *ir.Cycle // the one that does most of them
	companions []*ir.Cycle
	statement  ir.Location
}

// families sorts the function's loops. LLVM names the blocks that it makes, and marks the scalar loop beside a vector one.
func (f *function) families() (families []*family) {
	familyOf := map[*ir.Cycle]*family{}
	for _, l := range slices.SortedStableFunc(slices.Values(f.nest.All), func(a, b *ir.Cycle) int { return f.rank(a) - f.rank(b) }) {
		found := f.nearestSenior(l, familyOf)
		if found == nil {
			found = &family{main: l, statement: f.statementOf(l)}
			families = append(families, found)
		} else {
			found.companions = append(found.companions, l)
		}
		familyOf[l] = found
	}
	return families
}

// rank orders the members of a family. A loop can be the companion only of one with a lower rank.
func (f *function) rank(l *ir.Cycle) int {
	const kinds = 3
	kind := 0
	switch {
	case strings.Contains(l.Header.Name, "vec.epilog"):
		kind = 1
	case !isVectorBody(l) && f.wasVectorised(l):
		kind = 2
	}
	return RemainderDepth(l)*kinds + kind
}

// nearestSenior finds the family that a loop is a companion in, or nil. A copy in the
// remainder of an outer loop has a remainder's name too, but no senior beside it.
func (f *function) nearestSenior(l *ir.Cycle, familyOf map[*ir.Cycle]*family) *family {
	if f.rank(l) == 0 {
		return nil
	}
	isSenior := func(other *ir.Cycle) bool {
		return familyOf[other] != nil && other.Parent == l.Parent && f.rank(other) < f.rank(l) && f.sameStatement(l, other) &&
			(RemainderDepth(other) < RemainderDepth(l) || isVectorBody(other))
	}
	if !slices.ContainsFunc(f.nest.All, isSenior) {
		return nil
	}
	neighbours := func(b *ir.Block) []*ir.Block { return append(b.Predecessors(), b.Successors()...) }
	for _, b := range ir.Reachable([]*ir.Block{l.Header}, neighbours, func(*ir.Block) bool { return true }) {
		if other := f.nest.CycleOf(b); other != nil && isSenior(other) {
			return familyOf[other]
		}
	}
	return nil
}

// sameStatement also goes by the branch back, since a remainder may have lost the loop's metadata.
func (f *function) sameStatement(a, b *ir.Cycle) bool {
	return slices.Equal(f.statementOf(a), f.statementOf(b)) || slices.Equal(f.locationOf(a.Latch.Terminator()), f.locationOf(b.Latch.Terminator())) ||
		!f.Optimised // the lines of a file of IR are not those of statements
}

func isVectorBody(l *ir.Cycle) bool { return strings.Contains(l.Header.Name, "vector.body") }

// RemainderDepth is how often the unroller has copied a loop into a remainder.
func RemainderDepth(l *ir.Cycle) int {
	name := l.Header.Name
	return strings.Count(name, ".epil") - strings.Count(name, "vec.epilog") + strings.Count(name, ".prol")
}

func (f *function) metadataOf(l *ir.Cycle) ir.LoopMetadata {
	latches := l.Header.Predecessors()
	if l.Irreducible {
		latches = l.Own()
	}
	for _, latch := range latches {
		if reference := latch.Terminator().Metadata["llvm.loop"]; reference != "" && l.Contains(latch) {
			return f.Debug.Loop(reference)
		}
	}
	return ir.LoopMetadata{}
}

// wasVectorised reports whether the vectoriser made the loop, or left it beside one that it made.
func (f *function) wasVectorised(l *ir.Cycle) bool { return f.metadataOf(l).Hints["isvectorized"] == 1 }

// statementOf locates a loop's for, while or do. Without metadata it takes the branch at which
// the vectoriser has placed its remarks, or else the branch back, or else any instruction.
func (f *function) statementOf(l *ir.Cycle) ir.Location {
	if start := f.metadataOf(l).Start; start != nil {
		return start
	}
	for _, b := range []*ir.Block{l.Latch, l.Entry(), l.Header} {
		if place := f.placeOf(b.Terminator()); place.Line > 0 && len(f.reportsAt(place)) > 0 {
			return f.locationOf(b.Terminator())
		}
	}
	if f.placeOf(l.Latch.Terminator()).Line > 0 {
		return f.locationOf(l.Latch.Terminator())
	}
	if in := l.Find(func(in *ir.Instr) bool { return f.placeOf(in).Line > 0 }); in != nil {
		return f.locationOf(in)
	}
	return ir.Location{{Origin: Place{File: f.File}.Origin()}}
}

// tailOf is empty for a loop that is written with vectors and has no mask or length: what follows it is the source's affair.
func (f *function) tailOf(family *family, loop *Loop) Tail {
	l := family.main
	switch {
	case hardwareEnd(loop.Code) == "letp":
		return TailPredicated
	case l.FindIntrinsic("experimental.get.vector.length") != nil, l.FindIntrinsic("riscv.vsetvli") != nil && l.FindIntrinsic("riscv.vsetvlimax") == nil:
		return TailByLength
	case hasTailMask(l):
		return TailMasked
	case loop.Verdict == ByHand:
		return ""
	}
	// Going round an outer loop does not count as coming after.
	after := ir.Reachable([]*ir.Block{l.Header}, (*ir.Block).Successors, func(b *ir.Block) bool {
		return l.Parent == nil || b != l.Parent.Header && l.Parent.Contains(b)
	})
	tail := TailNone
	for _, companion := range family.companions {
		switch {
		case !slices.Contains(after, companion.Header):
		case isVectorBody(companion):
			return TailEpilogue
		default:
			tail = TailRemainder
		}
	}
	return tail
}

func hasTailMask(l *ir.Cycle) bool {
	return l.Find(func(in *ir.Instr) bool {
		name := in.Intrinsic()
		if name == "get.active.lane.mask" || strings.HasPrefix(name, "arm.mve.vctp") || strings.HasPrefix(name, "aarch64.sve.while") {
			return true
		}
		// Where the target has no instruction for it, the vectoriser rounds the count up and compares the indexes itself.
		return in.Op == ir.ICmp && in.Block == l.Latch && slices.ContainsFunc(in.Operands, func(u *ir.Use) bool { return isRoundedUp(u.Value) })
	}) != nil
}

func isRoundedUp(count ir.Value) bool {
	in, computed := count.(*ir.Instr)
	return computed && len(in.Operands) > 0 && strings.HasPrefix(in.Name, "%n.vec") && strings.HasPrefix(in.Operand(0).String(), "%n.rnd.up")
}
