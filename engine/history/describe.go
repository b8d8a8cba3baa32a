package history

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/trace"
)

// A description gathers what one step did to one source line.
type description struct {
	*stepView
	owns         func(*trace.Line) bool
	rows         []trace.Row   // the step's that concern the line
	instructions []*trace.Line // those whose order is looked at, as the step leaves them
	changes      []Change

	told map[*trace.Line]bool // the rows that some change accounts for
}

func (d *description) add(c Change) {
	d.changes = append(d.changes, c)
	d.tell(c)
}

func (d *description) tell(c Change) {
	if c.Kind == MovedUp || c.Kind == MovedDown {
		return
	}
	for _, line := range slices.Concat(c.Before, c.After) {
		d.told[line] = true
	}
}

// untold lists the rows that no change accounts for yet.
func (d *description) untold() []trace.Row {
	return keep(d.rows, func(row trace.Row) bool { return !d.told[row.Line] })
}

func (d *description) event(file string) Event {
	if len(d.rows)+len(d.instructions) == 0 && len(d.spills()) == 0 {
		return Event{}
	}
	d.told = map[*trace.Line]bool{}
	for _, c := range d.changes {
		d.tell(c)
	}
	d.spillChanges()
	if d.showsFolds() && len(d.rows) > 0 {
		d.rewrites()
	}
	d.replacements()
	d.properties()
	if d.form != trace.DAG {
		d.motions()
		d.reorderings()
	}
	if len(d.changes) == 0 && len(d.rows) > 0 {
		d.add(Change{Kind: d.slightChange()})
	}
	event := Event{Rows: d.rows, Changes: keep(d.changes, func(c Change) bool { return !c.isMinor() })}
	if len(event.Changes) == 0 {
		event.Changes, event.Minor = d.changes, true
	}
	event.Text = sentences(event.Changes, file)
	event.topic, event.KeyChange = d.keyChange(event.Changes, file)
	return event
}

// slightChange is the kind of a change that leaves the operations as they were.
func (d *description) slightChange() Kind {
	if d.form != trace.MIR && !d.step().Routine {
		for _, row := range d.rows {
			if old := d.removed[row.Key]; row.Change == trace.Added && old != nil && !d.sameOperands(old, row.Line) {
				return Rewired
			}
		}
	}
	return Renamed
}

// rewrites shows the folds that remove or add some of the line's operations.
func (d *description) rewrites() {
	isOwn := func(e *fold.Expr) bool { return d.owns(e.Line) }
	for _, f := range d.folds() {
		removed, added := f.Removed(), f.Added()
		if !slices.ContainsFunc(slices.Concat(removed, added), isOwn) {
			continue
		}
		c := Change{Kind: Rewritten, Before: linesOf(removed), After: linesOf(added), Fold: &f}
		if len(removed) == 1 && len(added) == 1 && d.differOnlyInAttributes(removed[0].Line, added[0].Line) && !f.Rechained {
			continue // "Marks add nuw" is plainer
		}
		const mostLowered, longest = 3, 220
		if d.form == trace.DAG && d.step().Detail.Combine == nil && len(removed) > mostLowered || len(f.String()) > longest {
			continue // the operations that come and go, or their new types, are plainer than so long an expression
		}
		if f.Commutes() {
			c.Kind = Commuted
		}
		for _, old := range removed {
			if i := slices.IndexFunc(added, func(e *fold.Expr) bool { return e.Op == old.Op }); i >= 0 && (isOwn(old) || isOwn(added[i])) {
				d.compareTypes(old.Line, added[i].Line)
			}
		}
		d.add(c)
	}
}

// replacements lists the operations that come and go.
func (d *description) replacements() {
	rows := d.untold()
	gone, come := unbalanced(rows)
	if len(gone) == 0 && len(come) > 0 && d.form == trace.MIR {
		gone = copiesMadeReal(rows, come)
	}
	if strings.HasSuffix(d.step().Pass, "inline") {
		gone = d.inlinings(gone)
	}
	c := Change{Kind: Replaced, Before: gone, After: come}
	decides := func(line *trace.Line) bool { return !d.isJump(line) }
	if d.form != trace.DAG && !slices.ContainsFunc(slices.Concat(gone, come), decides) {
		c.Kind = Relinked
	}
	isOther := func(line *trace.Line) bool { return !slices.Contains([]string{"load", "store", "alloca"}, line.Opcode) }
	if slices.Contains([]string{"sroa", "mem2reg"}, d.step().Pass) && len(come) == 0 && !slices.ContainsFunc(gone, isOther) && !d.leavesNothing() {
		c.Kind = Promoted
	}
	if len(gone)+len(come) > 0 {
		d.add(c)
	}
}

// isJump holds for an unconditional branch within the function.
func (d *description) isJump(line *trace.Line) bool {
	return line.Opcode == "br" && !d.isBranch(line) || slices.Contains([]string{"JMP_1", "PseudoBR"}, line.Opcode)
}

// inlinings accounts for the calls among what the inliner removes, and returns the rest.
func (d *description) inlinings(gone []*trace.Line) []*trace.Line {
	c := Change{Kind: Inlined, Before: keep(gone, func(line *trace.Line) bool { return d.read(line).Callee != "" })}
	for _, call := range c.Before {
		c.Calls = append(c.Calls, d.read(call).Callee)
	}
	if len(c.Before) > 0 {
		d.add(c)
	}
	return without(gone, c.Before)
}

// copiesMadeReal lists the removed copies whose registers a new instruction writes.
func copiesMadeReal(rows []trace.Row, come []*trace.Line) (copies []*trace.Line) {
	for _, row := range rows {
		writesSame := func(line *trace.Line) bool { return sharesAny(line.Defines, row.Defines) }
		if row.Change == trace.Removed && row.Opcode == "COPY" && slices.ContainsFunc(come, writesSame) {
			copies = append(copies, row.Line)
		}
	}
	return copies
}

// leavesNothing reports whether the line has no code after the step.
func (d *description) leavesNothing() bool {
	return !slices.ContainsFunc(d.after().Lines, func(line *trace.Line) bool { return d.owns(line) && !isPlumbing(line) })
}

// plumbing lists the opcodes that come and go without anything being decided.
var plumbing = []string{
	"", "phi",
	"TokenFactor", "CopyToReg", "CopyFromReg", "lifetime.start", "lifetime.end", "LIFETIME_START", "LIFETIME_END",
	"PHI", "COPY", "KILL", "IMPLICIT_DEF", "SUBREG_TO_REG", "INSERT_SUBREG", "EXTRACT_SUBREG", "COPY_TO_REGCLASS", "REG_SEQUENCE", "BUNDLE",
	"CFI_INSTRUCTION", "ADJCALLSTACKDOWN64", "ADJCALLSTACKUP64", "ADJCALLSTACKDOWN", "ADJCALLSTACKUP", "callseq_start", "callseq_end",
}

func isPlumbing(line *trace.Line) bool {
	return slices.Contains(plumbing, line.Opcode) || strings.HasPrefix(dump.Operation(line), "llvm.lifetime.")
}

// unbalanced gives the removed and the added lines that no line of the same operation makes up for.
func unbalanced(rows []trace.Row) (gone, come []*trace.Line) {
	type version struct {
		key       trace.Key
		operation string
	}
	versions, balance := map[version]int{}, map[string]int{}
	for _, row := range rows {
		versions[version{row.Key, operation(row.Line)}]++
		if row.Change == trace.Added {
			balance[operation(row.Line)]++
		} else {
			balance[operation(row.Line)]--
		}
	}
	for _, row := range rows {
		switch name := operation(row.Line); {
		case isPlumbing(row.Line), versions[version{row.Key, name}] == 2:
		case balance[name] < 0 && row.Change == trace.Removed:
			balance[name]++
			gone = append(gone, row.Line)
		case balance[name] > 0 && row.Change == trace.Added:
			balance[name]--
			come = append(come, row.Line)
		}
	}
	return gone, come
}

// operation is the name that a history calls an instruction by.
func operation(line *trace.Line) string { return dump.WithoutTypes(dump.Operation(line)) }
