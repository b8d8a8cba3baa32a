package history

import (
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/trace"
)

// findHosts finds the instructions of other lines that take over the work of those that a step
// removes from this one, as an add does that of a load. From then on they are followed too.
func (f *follower) findHosts(v *stepView) (changes []Change) {
	changes = v.mergers(f.owns, f.holds)
	for _, c := range changes {
		for _, host := range c.After {
			f.hosts[host.Key] = host
		}
		if c.Other.Line > 0 {
			f.wentTo = c.Other
		}
	}
	for i := range changes {
		changes[i].Before, changes[i].After = keep(changes[i].Before, f.holds), principal(changes[i].After)
	}
	// A host that is rewritten, or code that merely loses its line, is no news.
	return keep(changes, func(c Change) bool { return c.Other.Line > 0 && len(c.Before) > 0 })
}

// principal is the outermost of the instructions that take the place of others.
func principal(hosts []*trace.Line) []*trace.Line {
	i := max(0, slices.IndexFunc(hosts, func(line *trace.Line) bool { return !isPlumbing(line) }))
	return hosts[i : i+1]
}

func (f *follower) updateHost(key trace.Key, v *stepView) {
	if v.added[key] == nil {
		delete(f.hosts, key)
	} else {
		f.hosts[key] = v.added[key]
	}
}

// mergers lists the FoldedInto and Reused changes of the instructions that a line owns. Those that it holds have its mark.
func (v *stepView) mergers(owns, holds func(*trace.Line) bool) (changes []Change) {
	if v.form == trace.MIR {
		return v.machineMergers(owns)
	}
	stays := map[*trace.Line]bool{} // an address that goes into the line's own load is not followed into another line's store
	for _, f := range v.folds() {
		if slices.ContainsFunc(linesOf(f.Added()), holds) {
			for _, e := range f.Removed() {
				stays[e.Line] = true
			}
		}
	}
	// A conversion beside other code of the line may well have gone into that.
	hasOtherCode := slices.ContainsFunc(v.rows, func(row trace.Row) bool { return row.Change == trace.Added && holds(row.Line) })
	for _, f := range v.folds() {
		removed := keep(f.Removed(), func(e *fold.Expr) bool { return owns(e.Line) && !stays[e.Line] && (!hasOtherCode || !isCast(e.Line)) })
		if len(removed) == 0 || len(f.After) == 0 {
			continue
		}
		old, next := f.Before[0], f.After[0]
		if !next.Changed && next.Line != nil && owns(old.Line) && !owns(next.Line) && v.computesSame(old.Line, next.Line) {
			changes = append(changes, Change{Kind: Reused, Before: []*trace.Line{old.Line}, After: []*trace.Line{next.Line}, Other: next.Line.Origin})
			continue
		}
		kept, added := linesOf(keep(removed, f.Keeps)), linesOf(f.Made())
		if len(kept) > 0 && len(added) > 0 && (v.form == trace.DAG || fold.IsFolding(v.step().Pass)) {
			changes = append(changes, Change{Kind: FoldedInto, Before: kept, After: added, Other: principal(added)[0].Origin})
		}
	}
	return changes
}

// computesSame holds for an instruction and an earlier one that is read in its place. A load may also be
// replaced by what was stored, which is no work of the line's; and an address is no instruction in the end.
func (v *stepView) computesSame(old, next *trace.Line) bool {
	return old.Opcode == next.Opcode && old.Opcode != "getelementptr" && v.read(old).Access().Place == v.read(next).Access().Place
}

func linesOf(operations []*fold.Expr) (lines []*trace.Line) {
	for _, e := range operations {
		lines = append(lines, e.Line)
	}
	return lines
}

// machineMergers is mergers for machine code, which has no expressions to go by.
func (v *stepView) machineMergers(owns func(*trace.Line) bool) (changes []Change) {
	var candidates []*trace.Line
	for _, row := range v.rows {
		if row.Change == trace.Added && !owns(row.Line) && !isPlumbing(row.Line) {
			candidates = append(candidates, row.Line)
		}
	}
	gone, come := unbalanced(keep(v.rows, func(row trace.Row) bool { return owns(row.Line) }))
	for _, line := range gone {
		takesOver := func(host *trace.Line) bool { return v.takesOver(host, line) }
		if slices.ContainsFunc(come, takesOver) {
			continue
		}
		if i := slices.IndexFunc(candidates, takesOver); i >= 0 {
			changes = append(changes, Change{Kind: FoldedInto, Before: []*trace.Line{line}, After: candidates[i : i+1], Other: candidates[i].Origin})
		} else if twin := v.twin(line); twin != nil && len(come) == 0 && !owns(twin) {
			changes = append(changes, Change{Kind: Reused, Before: []*trace.Line{line}, After: []*trace.Line{twin}, Other: twin.Origin})
		}
	}
	return changes
}

// takesOver reports whether a new instruction does the work of a removed one. It does if it makes the same
// access, or if it stands for a reader of the removed one and now reads what that read.
func (v *stepView) takesOver(host, gone *trace.Line) bool {
	if old := v.removed[host.Key]; old != nil && old.Opcode == host.Opcode {
		return false
	}
	in, was := v.read(host), v.read(gone)
	if access := was.Access(); access.Place != "" {
		return slices.ContainsFunc(in.Accesses, func(a dump.Access) bool { return a.Place == access.Place && a.Stores == access.Stores })
	}
	if len(gone.Defines) == 0 || !sharesAny(in.Texts(dump.Value), was.Texts(dump.Value)) {
		return false
	}
	return slices.ContainsFunc(v.rows, func(row trace.Row) bool {
		isFormerSelf := row.Change == trace.Removed && (row.Key == host.Key || sharesAny(row.Defines, host.Defines))
		return isFormerSelf && slices.Contains(v.read(row.Line).Texts(dump.Value), was.Results[0])
	})
}

// twin is the instruction that stays and computes from the same virtual registers what a removed one did.
func (v *stepView) twin(gone *trace.Line) *trace.Line {
	was := v.read(gone)
	if len(gone.Defines) == 0 || !dump.IsVirtual(gone.Defines[0]) || len(was.Operands) == 0 {
		return nil
	}
	for _, line := range v.after().Lines {
		if line.Opcode == gone.Opcode && slices.Equal(v.read(line).Operands, was.Operands) && v.read(line).Predicate == was.Predicate {
			return line
		}
	}
	return nil
}

func sharesAny(some, others []string) bool {
	return slices.ContainsFunc(some, func(name string) bool { return slices.Contains(others, name) })
}
