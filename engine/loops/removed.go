package loops

import (
	"maps"
	"slices"

	"foldstep/engine/trace"
)

// RemovalOf says how a remark reports a loop to be gone. It is empty for any other remark.
func RemovalOf(r *trace.Remark) Removal {
	switch {
	case r.Pass == unroller && r.Name == "FullyUnrolled":
		return Unrolled
	case r.Pass == deleter && r.Name == "NeverExecutes":
		return NeverRuns
	case r.Pass == deleter && r.Kind == trace.RemarkPassed:
		return Deleted
	}
	return ""
}

// removedLoops lists the loops that the remarks report gone, and that are not among those left.
// The unroller also reports a remainder that it unrolls, at the statement of a loop that stays.
func (u *Unit) removedLoops(left []Loop) (removed []Loop) {
	if len(u.Functions) == 0 {
		return nil
	}
	type statement struct {
		line, column int
	}
	known := map[statement][]Loop{}
	for _, l := range left {
		known[statement{l.Line, l.Column}] = append(known[statement{l.Line, l.Column}], l)
	}
	for _, name := range slices.Sorted(maps.Keys(u.Remarks)) {
		remarks := u.Remarks[name]
		hasCode := slices.ContainsFunc(u.Functions, func(f Function) bool { return f.IR.Name == name })
		for i := range remarks {
			removal, place := RemovalOf(&remarks[i]), placeOf(&remarks[i])
			if removal == "" && remarks[i].Name == "Vectorized" {
				removal = UnrolledAsVector
			}
			key := statement{place.Line, place.Column}
			isKnown := func(l Loop) bool { return l.same(place) && (l.Function == name || !hasCode) }
			if removal == "" || place.Line == 0 || slices.ContainsFunc(known[key], isKnown) {
				continue
			}
			l := Loop{Place: place, Function: name, Within: Demangled(name), Target: targetName(u.Functions[0].Subtarget), Verdict: Removed, Removal: removal}
			known[key] = append(known[key], l)
			removed = append(removed, l)
		}
	}
	return removed
}
