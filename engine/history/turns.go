package history

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// A topic is a question about a line that a pass may settle, and a later one settle anew.
type topic int

const (
	noTopic   topic = iota
	choice          // a select, or a branch
	width           // scalar, or vector
	existence       // code, or none
	placement       // each move counts
)

// standing takes the turns off the moments that a later one overrules.
func standing(moments []Event) []Event {
	settled := map[topic]bool{}
	for i := range slices.Backward(moments) {
		m := &moments[i]
		if settled[m.topic] {
			m.KeyChange = ""
		}
		settled[m.topic] = m.topic != placement
		if slices.ContainsFunc(m.Rows, func(row trace.Row) bool { return row.Change == trace.Kept }) {
			settled[existence] = true // it reaches the next form
		}
	}
	return moments
}

// turn words a change of the line's shape, if what is gone and what has come amount to one.
func (h *historian) turn(index int, gone, come []trace.Row) (topic, string) {
	some := slices.ContainsFunc[[]trace.Row]
	switch {
	case some(gone, isSelect) && some(come, isBranch) && !some(come, isSelect):
		return choice, "turns the " + selectName(gone) + " into a branch"
	case some(gone, isBranch) && some(come, isSelect) && !some(gone, isSelect):
		return choice, "turns the branch into a " + selectName(come)
	case some(gone, func(row trace.Row) bool { return h.selectsInstead(index, row) }):
		return choice, "turns the branch into a select"
	case h.Form(index) == trace.IR && some(come, isVector) && isScalar(h.own(h.Before(index))):
		return width, "makes vector code of it"
	case len(gone) > 0 && len(come) == 0 && len(h.own(h.After(index))) == 0:
		return existence, "removes the last instruction that is marked as this line's"
	}
	return noTopic, ""
}

// selectsInstead reports whether a step adds a select on a branch's condition. LLVM often gives that to no line.
func (h *historian) selectsInstead(index int, branch trace.Row) bool {
	_, condition, found := strings.Cut(branch.Text, " br i1 ")
	condition, _, _ = strings.Cut(condition, ",")
	return found && slices.ContainsFunc(h.steps[index].Detail.Edits, func(edit trace.Edit) bool {
		return edit.Line != nil && edit.Line.Opcode == "select" && strings.Contains(edit.Line.Text, " i1 "+condition+",") &&
			h.isNewSelect(index, edit.Key)
	})
}

func (h *historian) isNewSelect(index int, key trace.Key) bool {
	old := h.Line(index, key)
	return old == nil || old.Opcode != "select"
}

// selects are parts of the names that targets give to a choice between two values.
var selects = []string{"select", "Select_", "CMOV", "MOVCC", "CSEL"}

func isSelect(row trace.Row) bool {
	return slices.ContainsFunc(selects, func(part string) bool { return strings.Contains(row.Opcode, part) })
}

func selectName(rows []trace.Row) string {
	if strings.Contains(rows[slices.IndexFunc(rows, isSelect)].Opcode, "MOV") {
		return "conditional move"
	}
	return "select"
}

func isBranch(row trace.Row) bool {
	return row.Opcode == "switch" || strings.Contains(row.Text, " br i1 ") || row.Opcode != "PHI" && strings.Contains(row.Text, " %bb.")
}

func isVector(row trace.Row) bool {
	_, rest, _ := strings.Cut(row.Text, " <")
	return strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(rest, "vscale x "), "0123456789"), " x ")
}

func isScalar(rows []trace.Row) bool { return len(rows) > 0 && !slices.ContainsFunc(rows, isVector) }
