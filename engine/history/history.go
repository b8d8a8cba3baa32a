// Package history follows a line of the source through an observed compilation.
package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Event is one step in the history of a source line.
type Event struct {
	Step  int
	Text  string      // what the step did to the line, as a sentence
	Rows  []trace.Row // the line's code that it concerns
	Minor bool        // it only changed operands or order, or is routine
	// KeyChange is set if the step decided the shape that the line ends up in. It
	// follows the name of the pass: "turns the select into a branch".
	KeyChange string
	topic     topic
	inGraph   bool
}

// Of follows the code for which holds is true through IR, graphs and machine code down to its assembly,
// with the decisions that it is concerned in.
func Of(t *trace.Trace, timeline *trace.Timeline, holds func(*trace.Line) bool, concerned func(decision int) bool) (moments []Event) {
	h := historian{Timeline: timeline, steps: t.Steps, holds: holds, concerned: concerned}
	for i := range t.Steps {
		step := &t.Steps[i]
		for _, tell := range []func(int, *trace.Step) Event{h.arrival, h.happening} {
			if moment := tell(i, step); moment.Text != "" {
				moment.Step = i
				moments = append(moments, moment)
			}
		}
	}
	if last := slices.IndexFunc(t.Steps, isFailure); last >= 0 && moments != nil {
		moments = append(moments, Event{Step: last, Text: t.Steps[last].Detail.Reason})
	}
	hushDetours(moments)
	return standing(moments)
}

// hushDetours makes little of nodes that one step adds to a graph and the next takes away again.
func hushDetours(moments []Event) {
	last := &Event{}
	for i := range moments {
		m := &moments[i]
		if m.Minor {
			continue
		}
		if nodes, removed := strings.CutPrefix(m.Text, "Removes "); removed && m.inGraph && last.inGraph && last.Text == "Adds "+nodes {
			last.Minor, m.Minor = true, true
		}
		last = m
	}
}

// isFailure holds for the step at which LLVM got no further.
func isFailure(step trace.Step) bool {
	return step.Kind == trace.Pass && step.Provenance == trace.LLVM && step.Verdict == trace.Unknown
}

type historian struct {
	*trace.Timeline
	steps     []trace.Step
	holds     func(*trace.Line) bool
	concerned func(decision int) bool
	form      trace.Form // of the last listing
	block     int        // the step of the last graph that was listed
	flows     struct {
		step          int
		before, after flow
	} // around the step last asked about
}

// arrival is the line's code in a form that it has not been seen in.
func (h *historian) arrival(index int, step *trace.Step) (m Event) {
	if step.Detail == nil || step.Detail.Listing == nil || step.Provenance == trace.Model {
		return m
	}
	code := step.Detail.Listing
	if code.Form == h.form && (code.Form != trace.DAG || step.Parent == h.block) {
		return m
	}
	if code.Form == trace.Assembly {
		after := h.After(index) // a what-if's is a change to the real one
		code = &after
	}
	h.form, h.block = code.Form, step.Parent
	m.Rows = h.own(*code)
	names := map[trace.Form]string{trace.IR: "In the IR", trace.DAG: "In the graph", trace.MIR: "In machine code", trace.Assembly: "In the assembly"}
	if code.Form == trace.DAG && step.Parent != trace.NoStep {
		names[trace.DAG] += " of " + h.steps[step.Parent].Subject
	}
	switch {
	case len(m.Rows) > 0:
		telling := slices.DeleteFunc(slices.Clone(m.Rows), func(row trace.Row) bool { return slices.Contains(plumbing, dump.Operation(row.Line)) })
		m.Text = names[code.Form] + " it is " + cmp.Or(listOpcodes(telling), listOpcodes(m.Rows)) + "."
	case code.Form == trace.Assembly:
		m.Text = "No instruction of the assembly is marked as this line's. LLVM also drops the mark from code that it moves or merges."
	}
	return m
}

// own picks out the line's instructions.
func (h *historian) own(code trace.Listing) (rows []trace.Row) {
	for _, line := range code.Lines {
		if line.Opcode != "" && h.holds(line) {
			rows = append(rows, trace.Row{Line: line})
		}
	}
	return rows
}

// happening is a remark on the line, a decision about it or a change to it.
func (h *historian) happening(index int, step *trace.Step) (m Event) {
	detail := step.Detail
	switch {
	case detail == nil:
		return m
	case step.RemarkOrigin().Line > 0:
		if h.holds(&trace.Line{Origin: step.RemarkOrigin()}) {
			m.Text, m.Minor = detail.Reason, step.Routine
		}
		return m
	case step.Kind == trace.Decision:
		if h.concerned(index) {
			m.Text, m.Minor = detail.Reason, step.Routine
		}
		return m
	case len(detail.Edits) == 0, h.Form(index) == trace.Assembly:
		return m
	}
	m.Rows = slices.DeleteFunc(h.Excerpt(index), func(row trace.Row) bool { return row.Change == trace.Kept || !h.holds(row.Line) })
	if len(m.Rows) > 0 {
		h.describe(index, &m)
	}
	return m
}

func (h *historian) describe(index int, m *Event) {
	gone, come := unbalanced(m.Rows)
	var parts []string
	switch {
	case len(gone) > 0 && len(come) > 0:
		parts = []string{"Replaces " + listOpcodes(gone) + " with " + listOpcodes(come) + "."}
	case len(gone) > 0:
		parts = []string{"Removes " + listOpcodes(gone) + "."}
	case len(come) > 0:
		parts = []string{"Adds " + listOpcodes(come) + "."}
	}
	if m.inGraph = h.Form(index) == trace.DAG; !m.inGraph {
		m.topic, m.KeyChange = h.turn(index, gone, come)
		for _, j := range h.journeys(index, h.steps[index].Detail.Edits, m.Rows) {
			if parts = append(parts, "Moves "+j.String()+"."); j.across != "" && m.KeyChange == "" {
				m.topic, m.KeyChange = placement, "moves "+j.String()
			}
		}
	}
	m.Text, m.Minor = cmp.Or(strings.Join(parts, " "), "Changes only operands, copies or order."), len(parts) == 0
}

// plumbing lists the opcodes that come and go without anything being decided.
var plumbing = []string{
	"", "phi", "llvm.lifetime.start.p0", "llvm.lifetime.end.p0",
	"TokenFactor", "CopyToReg", "CopyFromReg", "lifetime.start", "lifetime.end", "LIFETIME_START", "LIFETIME_END",
	"PHI", "COPY", "KILL", "IMPLICIT_DEF", "BUNDLE", "CFI_INSTRUCTION", "ADJCALLSTACKDOWN64", "ADJCALLSTACKUP64", "ADJCALLSTACKDOWN", "ADJCALLSTACKUP",
}

// unbalanced gives the removed and the added rows that no row of the same opcode makes up for.
func unbalanced(rows []trace.Row) (gone, come []trace.Row) {
	balance := map[string]int{}
	for _, row := range rows {
		if row.Change == trace.Added {
			balance[dump.Operation(row.Line)]++
		} else {
			balance[dump.Operation(row.Line)]--
		}
	}
	for _, row := range rows {
		switch name := dump.Operation(row.Line); {
		case slices.Contains(plumbing, name):
		case balance[name] < 0 && row.Change == trace.Removed:
			balance[name]++
			gone = append(gone, row)
		case balance[name] > 0 && row.Change == trace.Added:
			balance[name]--
			come = append(come, row)
		}
	}
	return gone, come
}

// listOpcodes words rows by their operations: "load ×2, add and store".
func listOpcodes(rows []trace.Row) string {
	const mostNamed = 8
	var names []string
	counts := map[string]int{}
	for _, row := range rows {
		if name := dump.Operation(row.Line); name != "" {
			if counts[name]++; counts[name] == 1 {
				names = append(names, name)
			}
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	if len(names) > mostNamed+1 {
		names = append(names[:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	return words.List(names)
}
