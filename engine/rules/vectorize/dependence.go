package vectorize

import (
	"cmp"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/words"
)

// A dependence is two accesses, one of them a store, that are sure to meet at one address.
type dependence struct {
	first, second *ir.Instr // in time
	iterations    int       // between the two
	backward      bool      // second stands above first, so vector code would run it first
}

// dependences lists the nearest first.
func (l *Loop) dependences() (found []dependence) {
	accesses, described := l.Accesses()
	if !described {
		return nil
	}
	for i, first := range l.Facts.Accesses {
		for j, second := range l.Facts.Accesses {
			inStep := first.Step != 0 && second.Step != 0 && first.Group == second.Group
			if !inStep || accesses[i].Op != ir.Store && accesses[j].Op != ir.Store {
				continue
			}
			if ahead := first.Offset - second.Offset; ahead%first.Step == 0 && ahead/first.Step > 0 {
				found = append(found, dependence{first: accesses[i], second: accesses[j], iterations: ahead / first.Step, backward: j < i})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b dependence) int { return a.iterations - b.iterations })
	return found
}

// breaksVectors reports whether both ends fall into one vector, in the wrong order.
func (h *History) breaksVectors(d dependence) bool {
	const commonVectorBits = 128
	element := d.first.Ty
	if d.first.Op == ir.Store {
		element = d.first.Operand(0).Type()
	}
	bits := cmp.Or(element.Bits, h.Subtarget.PointerBits())
	return d.backward && d.iterations*bits < cmp.Or(h.Subtarget.VectorBits(), commonVectorBits)
}

func (d dependence) readsWhatWasWritten() bool { return d.second.Op == ir.Load }

func (l *Loop) dependenceFinding(d dependence, consequence string) rule.Finding {
	does, did := "overwrites", "wrote"
	if d.readsWhatWasWritten() {
		does = "reads"
	} else if d.first.Op == ir.Load {
		did = "read"
	}
	return rule.Fails("An iteration %s what an earlier one %s. The %s has the address that the %s had %s before, %s.",
		does, did, Describe(d.second), Describe(d.first), words.Count(d.iterations, "iteration"), consequence).At(l.Key(d.second), l.Key(d.first))
}

// explainMemory goes behind a remark on memory, which is the same for a dependence that is certain and for one that is not ruled out.
func (h *History) explainMemory(try *rule.Attempt, o loops.Objection) {
	l := h.Scalar
	if o.Name == loops.StoreToOneAddress {
		try.Need(independentAccesses, rule.Fails("The store %s writes one address in every iteration.", At(o.Origin, l.Header)).At(l.remarked(o, isAccess)...).
			Try("if no other access of the loop has that address, keep the value in a local variable and store it after the loop."))
		return
	}
	withinArray := o.Reason == loops.Dependence
	if _, described := l.Accesses(); !described && withinArray {
		try.Need(noKnownDependence, rule.CannotTell("LLVM finds that the access %s does or may depend on one of an earlier iteration. Without the probe the model cannot tell which.",
			At(o.Origin, l.Header)))
		return
	}
	all := l.dependences()
	breaking, stalling := slices.IndexFunc(all, h.breaksVectors), slices.IndexFunc(all, dependence.readsWhatWasWritten)
	// The promise that a pragma makes would be false.
	hint := ""
	if !slices.ContainsFunc(all, func(d dependence) bool { return d.backward }) {
		hint = l.Advise(loops.AssumeIndependence, "")
	}
	if breaking >= 0 {
		try.Need(noKnownDependence, l.dependenceFinding(all[breaking], "so the two cannot run side by side"))
	}
	switch {
	case !withinArray:
		try.Need(independentAccesses, rule.Fails("LLVM cannot tell what memory the access %s covers, so it cannot rule out an overlap.", At(o.Origin, l.Header)).
			At(l.remarked(o, isAccess)...).Try("%s", cmp.Or(l.restrictHint(), hint)))
	case breaking >= 0:
	case stalling >= 0 && !slices.ContainsFunc(l.Facts.Accesses, func(a snapshot.Access) bool { return a.Entangled }):
		try.Need(noKnownDependence, l.dependenceFinding(all[stalling], "and LLVM expects a vector load to stall on the stores that it straddles"))
	default:
		try.Need(independentAccesses, rule.Fails("The access %s may depend on one of an earlier iteration, to the same array.", At(o.Origin, l.Header)).
			At(l.remarked(o, isAccess)...).Try("%s", hint))
	}
}

// falsePromise warns of a vector loop that is made in spite of a known dependence, as it is under assume_safety. It is empty for any other.
func (h *History) falsePromise() string {
	lanes := h.Lanes()
	if h.Row != nil {
		lanes = max(lanes, h.Row.Width.LeastLanes())
	}
	for _, d := range h.Scalar.dependences() {
		limitsLength := h.Widened.Intrinsic("experimental.get.vector.length") != nil && h.Widened.Find(func(in *ir.Instr) bool { return in.BareName() == "safe_avl" }) != nil
		if d.backward && d.iterations < lanes && len(h.Scalar.Blocks) == 1 && !limitsLength {
			return h.Scalar.dependenceFinding(d, "so the vector loop computes something else").Text + " If a pragma promises that the loop is safe, take it away."
		}
	}
	return ""
}

// restrictHint is empty unless there are two pointers that restrict would keep apart.
func (l *Loop) restrictHint() string {
	if l.Facts == nil || slices.ContainsFunc(l.Facts.Accesses, func(a snapshot.Access) bool { return a.Overlaps }) {
		return "declare the pointers restrict, if the arrays do not overlap."
	}
	return ""
}
