package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/words"
)

// accesses lists the loads and stores that facts.Accesses describes. It fails without the probe.
func (l *loop) accesses() (accesses []*ir.Instr, described bool) {
	accesses = slices.DeleteFunc(slices.Collect(ir.InstrsOf(l.blocks)), func(in *ir.Instr) bool { return !isAccess(in) })
	return accesses, l.facts != nil && len(accesses) == len(l.facts.Accesses)
}

// A dependence is two accesses, one of them a store, that are sure to meet at one address.
type dependence struct {
	first, second *ir.Instr // in time
	iterations    int       // between the two
	backward      bool      // second stands above first, so vector code would run it first
}

// dependences lists the nearest first.
func (l *loop) dependences() (found []dependence) {
	accesses, described := l.accesses()
	if !described {
		return nil
	}
	for i, first := range l.facts.Accesses {
		for j, second := range l.facts.Accesses {
			ahead := first.Offset - second.Offset
			if first.Step != 0 && second.Step != 0 && first.Group == second.Group && ahead%first.Step == 0 && ahead/first.Step > 0 &&
				(accesses[i].Op == ir.Store || accesses[j].Op == ir.Store) {
				found = append(found, dependence{accesses[i], accesses[j], ahead / first.Step, j < i})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b dependence) int { return a.iterations - b.iterations })
	return found
}

// breaksVectors reports whether both ends fall into one vector, in the wrong order.
func (d dependence) breaksVectors() bool {
	element := d.first.Ty
	if d.first.Op == ir.Store {
		element = d.first.Operand(0).Type()
	}
	bits := element.Bits
	if bits == 0 {
		bits = 32 // a pointer
	}
	return d.backward && d.iterations*bits < mir.VectorBits
}

func (d dependence) readsWritten() bool { return d.second.Op == ir.Load }

func (l *loop) dependenceFinding(d dependence, consequence string) rule.Finding {
	does, did := "overwrites", "wrote"
	if d.readsWritten() {
		does = "reads"
	} else if d.first.Op == ir.Load {
		did = "read"
	}
	return rule.Fails("An iteration %s what an earlier one %s. The %s has the address that the %s had %s before, %s.",
		does, did, described(d.second), described(d.first), words.Count(d.iterations, "iteration"), consequence).At(l.key(d.second), l.key(d.first))
}

// checkKnownDependence goes behind a remark on memory, which reads the same for a dependence that is certain and for
// one that is not ruled out. It reports whether the remark is accounted for.
func (l *loop) checkKnownDependence(p *passage, remark Remark) bool {
	withinArray := strings.Contains(remark.Text, unsafeDependence)
	if _, described := l.accesses(); !described && withinArray {
		p.check(noKnownDependence, rule.CannotTell("LLVM finds that the access %s does or may depend on one of an earlier iteration. Without the probe the model cannot tell which.",
			at(remark.Origin, l.header)))
		return true
	}
	all := l.dependences()
	if i := slices.IndexFunc(all, dependence.breaksVectors); i >= 0 {
		p.check(noKnownDependence, l.dependenceFinding(all[i], "so the two cannot run side by side"))
		return withinArray
	}
	unsure := l.facts != nil && slices.ContainsFunc(l.facts.Accesses, func(a Access) bool { return a.Entangled })
	if i := slices.IndexFunc(all, dependence.readsWritten); i >= 0 && withinArray && !unsure {
		p.check(noKnownDependence, l.dependenceFinding(all[i], "and LLVM expects a vector load to stall on the stores that it straddles"))
		return true
	}
	return false
}

// brokenPromise warns of a vector loop that is made in spite of a known dependence, as it is under assume_safety.
func (c *course) brokenPromise() []string {
	for _, d := range c.scalar.dependences() {
		if d.backward && d.iterations < c.lanes() && len(c.scalar.blocks) == 1 {
			return []string{c.scalar.dependenceFinding(d, "so the vector loop computes something else").Text + " If a pragma promises that the loop is safe, take it away."}
		}
	}
	return nil
}

// overlapHint names restrict only if there are two pointers that it would keep apart.
func (l *loop) overlapHint(otherwise string) string {
	if l.facts == nil || slices.ContainsFunc(l.facts.Accesses, func(a Access) bool { return a.Overlaps }) {
		return "declare the pointers restrict, if the arrays do not overlap."
	}
	return otherwise
}
