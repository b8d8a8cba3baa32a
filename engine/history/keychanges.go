package history

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A topic is a question about a line that a pass may settle, and a later one settle anew.
type topic int

const (
	noTopic   topic = iota
	choice          // a select, or a branch
	width           // scalar, or vector
	existence       // code, or none
	placement       // where it runs, and where its values are kept; each change counts
)

// dropSuperseded clears KeyChange on each event that a later pass undoes. If simplifycfg turns a branch
// into a select and x86-cmov-conversion turns it back, only the second is reported.
func dropSuperseded(events []Event) {
	settled := map[topic]bool{}
	for i := range slices.Backward(events) {
		event := &events[i]
		if settled[event.topic] {
			event.KeyChange = ""
		}
		settled[event.topic] = event.topic != placement
		if slices.ContainsFunc(event.Changes, func(c Change) bool { return c.Kind == Appears && len(c.After) > 0 }) {
			settled[existence] = true
		}
	}
}

// keyChange words a change of the line's shape, if the step makes one.
func (d *description) keyChange(changes []Change, file string) (topic, string) {
	if d.form == trace.DAG {
		return noTopic, ""
	}
	gone, come := unbalanced(d.rows)
	some := slices.ContainsFunc[[]*trace.Line]
	switch {
	case some(gone, isSelect) && some(come, d.isBranch) && !some(come, isSelect):
		return choice, "turns the " + selectName(gone) + " into a branch"
	case some(gone, d.isBranch) && some(come, isSelect) && !some(gone, isSelect):
		return choice, "turns the branch into a " + selectName(come)
	case some(gone, d.becomesSelect):
		return choice, "turns the branch into a select"
	case some(gone, d.isBranch) && d.predicatesAny():
		return choice, "turns the branch into conditional instructions"
	case d.vectorises():
		return width, "makes vector code of it"
	}
	for _, c := range changes {
		switch {
		case c.Kind == Spilled, (c.Kind == Hoisted || c.Kind == Sunk) && (c.Loop || len(c.Calls) > 0):
			return placement, c.phrase(file)
		case c.Kind == Replaced && len(c.After) == 0 && d.leavesNothing():
			return existence, "removes the last instruction that is marked as this line's"
		}
	}
	return noTopic, ""
}

// becomesSelect reports whether the step adds a select on a branch's condition. LLVM often gives that to no line.
func (d *description) becomesSelect(branch *trace.Line) bool {
	if branch.Opcode != "br" || !d.isBranch(branch) {
		return false
	}
	condition := d.read(branch).Operands[0]
	return slices.ContainsFunc(d.stepView.rows, func(row trace.Row) bool {
		if row.Change != trace.Added || row.Opcode != "select" || d.removed[row.Key] != nil && d.removed[row.Key].Opcode == "select" {
			return false
		}
		operands := d.read(row.Line).Operands
		return len(operands) > 0 && operands[0] == condition
	})
}

// predicatesAny reports whether the step puts a condition on some machine instruction that always ran.
func (d *description) predicatesAny() bool {
	return d.form == trace.MIR && slices.ContainsFunc(d.stepView.rows, func(row trace.Row) bool {
		old := d.removed[row.Key]
		return row.Change == trace.Added && old != nil && !d.isBranch(row.Line) && d.read(old).Predicate == "" && d.read(row.Line).Predicate != ""
	})
}

// selects are parts of the names that targets give to a choice between two values.
var selects = []string{"select", "Select_", "CMOV", "MOVCC", "CSEL"}

func isSelect(line *trace.Line) bool {
	return slices.ContainsFunc(selects, func(part string) bool { return strings.Contains(line.Opcode, part) })
}

func selectName(lines []*trace.Line) string {
	if strings.Contains(lines[slices.IndexFunc(lines, isSelect)].Opcode, "MOV") {
		return "conditional move"
	}
	return "select"
}

// isBranch holds for a branch of machine code, and a conditional one of IR.
func (d *description) isBranch(line *trace.Line) bool {
	labels := len(d.read(line).Texts(dump.Label))
	return line.Opcode == "switch" || d.form == trace.IR && labels > 1 || d.form == trace.MIR && labels > 0 && line.Opcode != "PHI"
}

// vectorises reports whether the line had only scalar code, and now has some vector code.
func (d *description) vectorises() bool {
	isVector := func(line *trace.Line) bool { return dump.IsVector(d.read(line).Type) }
	if d.form != trace.IR || !slices.ContainsFunc(d.rows, func(row trace.Row) bool { return row.Change == trace.Added && isVector(row.Line) }) {
		return false
	}
	had := keep(d.before().Lines, d.owns)
	return len(had) > 0 && !slices.ContainsFunc(had, isVector)
}
