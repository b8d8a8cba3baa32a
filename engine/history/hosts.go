package history

import (
	"cmp"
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
		c := &changes[i]
		c.Before = keep(c.Before, f.holds)
		if c.Kind == FoldedInto {
			c.After = principal(c.After)
		}
	}
	// A host that is rewritten, or code that merely loses its line, is no news.
	return keep(changes, func(c Change) bool { return (c.Other.Line > 0 || c.Kind == Merged) && len(c.Before) > 0 })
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

// mergers lists the FoldedInto, Reused and Merged changes of the instructions that a line owns. Those that it holds have its mark.
func (v *stepView) mergers(owns, holds func(*trace.Line) bool) []Change {
	switch {
	case slices.Contains(mergingPasses, v.step().Pass):
		return v.commonCode(owns)
	case v.form == trace.MIR:
		return v.machineMergers(owns)
	}
	return v.foldMergers(owns, holds)
}

// mergingPasses keep one copy of the instructions that several paths begin or end with.
var mergingPasses = []string{"simplifycfg", "branch-folder", "block-placement", "mldst-motion"}

// commonCode finds the copies that stay of the instructions that such a pass removes.
func (v *stepView) commonCode(owns func(*trace.Line) bool) []Change {
	c := Change{Kind: Merged}
	gone, _ := unbalanced(keep(v.rows, func(row trace.Row) bool { return owns(row.Line) }))
	for _, line := range gone {
		was := v.read(line)
		isCopy := func(other *trace.Line) bool {
			in := v.read(other)
			if other.Opcode != line.Opcode || owns(other) || slices.Contains(c.After, other) || in.Callee != was.Callee {
				return false
			}
			if v.form == trace.IR { // its operands may have become phis
				return in.Type == was.Type && v.inserted[other.Key] && (other.Origin.Line == 0 || v.removed[other.Key] != nil)
			}
			return slices.Equal(in.Operands, was.Operands) && slices.Equal(in.Results, was.Results)
		}
		if len(was.Texts(dump.Label)) > 0 {
			continue
		}
		near := v.neighbours(line.Key)
		if i := slices.IndexFunc(near, isCopy); i >= 0 {
			c.Before, c.After = append(c.Before, line), append(c.After, near[i])
			c.Other = cmp.Or(c.Other, near[i].Origin)
		}
	}
	if len(c.Before) == 0 {
		return nil
	}
	return []Change{c}
}

// neighbours lists the instructions that the step leaves in the blocks before and after that of a removed one.
func (v *stepView) neighbours(removed trace.Key) (lines []*trace.Line) {
	home, after := v.flowBefore().BlockOf(removed), v.flowAfter()
	if home == nil {
		return nil
	}
	var blocks []*dump.Block
	if still := after.BlockOf(home.Label); still != nil {
		blocks = slices.Concat(still.Successors, still.Predecessors)
	} else {
		for _, b := range home.Predecessors { // the whole block was the same as another, which they now go to
			if from := after.BlockOf(b.Label); from != nil {
				blocks = append(append(blocks, from), from.Successors...)
			}
		}
	}
	for _, b := range blocks {
		lines = append(lines, b.Instructions...)
	}
	return lines
}

func (v *stepView) foldMergers(owns, holds func(*trace.Line) bool) (changes []Change) {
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
		c := Change{Kind: FoldedInto}
		for _, e := range removed {
			heirs := linesOf(f.Heirs(e))
			if len(heirs) > 0 {
				c.Before = append(c.Before, e.Line)
			}
			c.After = append(c.After, without(heirs, c.After)...)
		}
		if len(c.After) > 0 && (v.form == trace.DAG || fold.IsFolding(v.step().Pass)) {
			c.Other = principal(c.After)[0].Origin
			changes = append(changes, c)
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
