package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// Moment is one step in the history of a source line.
type Moment struct {
	Step  int
	Text  string      // what the step did to the line, as a sentence
	Rows  []trace.Row // the line's code that it concerns
	Minor bool        // it only changed operands or order, or is routine
}

// History follows a source line through IR, graphs and machine code down to its assembly.
func History(t *trace.Trace, origin trace.Origin) (moments []Moment) {
	h := historian{Timeline: trace.NewTimeline(t), place: Place{Origin: origin}}
	for i := range t.Steps {
		step := &t.Steps[i]
		for _, tell := range []func(int, *trace.Step) Moment{h.arrival, h.happening} {
			if moment := tell(i, step); moment.Text != "" {
				moment.Step = i
				moments = append(moments, moment)
			}
		}
	}
	if last := slices.IndexFunc(t.Steps, func(s trace.Step) bool { return s.Pass == FailureStage }); last >= 0 && moments != nil {
		moments = append(moments, Moment{Step: last, Text: t.Steps[last].Detail.Reason})
	}
	return moments
}

type historian struct {
	*trace.Timeline
	place Place
	form  trace.Form // of the last listing
	block int        // the step of the last graph that was listed
}

// arrival is the line's code in a form that it has not been seen in.
func (h *historian) arrival(index int, step *trace.Step) (m Moment) {
	if step.Detail == nil || step.Detail.Listing == nil || step.Source == trace.Model {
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
	for _, line := range code.Lines {
		if h.place.Holds(line) && line.Opcode != "" {
			m.Rows = append(m.Rows, trace.Row{Line: line})
		}
	}
	names := map[trace.Form]string{trace.IR: "In the IR", trace.DAG: "In the graph", trace.MIR: "In machine code", trace.Assembly: "In the assembly"}
	switch {
	case len(m.Rows) > 0:
		telling := slices.DeleteFunc(slices.Clone(m.Rows), func(row trace.Row) bool { return slices.Contains(plumbing, operation(row.Line)) })
		m.Text = names[code.Form] + " it is " + cmp.Or(listOpcodes(telling), listOpcodes(m.Rows)) + "."
	case code.Form == trace.Assembly:
		m.Text = "No instruction of the assembly is marked as this line's."
	}
	return m
}

// happening is a remark on the line, a decision about it or a change to it.
func (h *historian) happening(index int, step *trace.Step) (m Moment) {
	detail := step.Detail
	switch {
	case detail == nil:
		return m
	case detail.Origin.Line > 0:
		if h.place.Holds(&trace.Line{Origin: detail.Origin}) {
			m.Text, m.Minor = detail.Reason, step.Routine
		}
		return m
	case step.Kind == trace.Decision:
		if concerns(h.Timeline, index, step, h.place) {
			m.Text, m.Minor = detail.Reason, step.Routine
		}
		return m
	case len(detail.Edits) == 0, step.Pass == AssemblyStage:
		return m
	}
	m.Rows = slices.DeleteFunc(h.Excerpt(index), func(row trace.Row) bool { return row.Change == trace.Kept || !h.place.Holds(row.Line) })
	if len(m.Rows) > 0 {
		m.Text, m.Minor = h.describe(index, m.Rows)
	}
	return m
}

func (h *historian) describe(index int, rows []trace.Row) (text string, minor bool) {
	gone, come := unbalanced(rows)
	var parts []string
	switch {
	case len(gone) > 0 && len(come) > 0:
		parts = []string{"Replaces " + listOpcodes(gone) + " with " + listOpcodes(come) + "."}
	case len(gone) > 0:
		parts = []string{"Removes " + listOpcodes(gone) + "."}
	case len(come) > 0:
		parts = []string{"Adds " + listOpcodes(come) + "."}
	}
	if h.Form(index) != trace.DAG {
		parts = append(parts, h.journeys(index)...)
	}
	if len(parts) == 0 {
		return "Changes only operands, copies or order.", true
	}
	return strings.Join(parts, " "), false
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
			balance[operation(row.Line)]++
		} else {
			balance[operation(row.Line)]--
		}
	}
	for _, row := range rows {
		switch name := operation(row.Line); {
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

// journeys words the line's instructions that a step takes to another block.
func (h *historian) journeys(index int) (sentences []string) {
	type route struct{ from, to string }
	var routes []route
	travellers := map[route][]trace.Row{}
	before, after := blocksOf(h.Before(index)), blocksOf(h.After(index))
	for _, row := range h.Excerpt(index) {
		from, to := before[row.Key], after[row.Key]
		if row.Change != trace.Added || !h.place.Holds(row.Line) || slices.Contains(plumbing, operation(row.Line)) ||
			from == nil || to == nil || from.Key == to.Key || after[from.Key] == nil {
			continue
		}
		r := route{blockName(from), blockName(to)}
		if travellers[r] = append(travellers[r], row); len(travellers[r]) == 1 {
			routes = append(routes, r)
		}
	}
	for _, r := range routes {
		if r.from != r.to {
			sentences = append(sentences, fmt.Sprintf("Moves %s from %s to %s.", listOpcodes(travellers[r]), r.from, r.to))
		}
	}
	return sentences
}

// blocksOf gives the label that each line stands under.
func blocksOf(code trace.Listing) map[trace.Key]*trace.Line {
	labels := make(map[trace.Key]*trace.Line, len(code.Lines))
	var label *trace.Line
	for _, line := range code.Lines {
		if isLabel(line) {
			label = line
		}
		labels[line.Key] = label
	}
	return labels
}

func blockName(label *trace.Line) string {
	if strings.HasPrefix(label.Text, "define ") {
		return "the entry block"
	}
	name, _, _ := strings.Cut(strings.TrimSuffix(label.Text, ":"), " ")
	return name
}

// operation is a line's opcode, or for a call of an intrinsic its name.
func operation(line *trace.Line) string {
	if _, callee, found := strings.Cut(line.Text, " @llvm."); found && line.Opcode == "call" {
		name, _, _ := strings.Cut(callee, "(")
		return "llvm." + name
	}
	return line.Opcode
}

// listOpcodes words rows by their operations: "load ×2, add and store".
func listOpcodes(rows []trace.Row) string {
	const mostNamed = 8
	var names []string
	counts := map[string]int{}
	for _, row := range rows {
		if name := operation(row.Line); name != "" {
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
	if len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	return joinAnd(names)
}

// isIdleVisit holds for the combiner's many visits that did nothing.
func isIdleVisit(step *trace.Step) bool {
	return step.Routine && step.Kind == trace.Event && step.Source == trace.LLVM
}

// addHistory leaves the answer empty if the line never had any code.
func (a *Answer) addHistory(moments []Moment) {
	if len(moments) == 1 && len(moments[0].Rows) == 0 {
		return
	}
	a.History = moments
	for _, moment := range moments {
		a.Steps = append(a.Steps, moment.Step)
	}
	slices.Sort(a.Steps)
	a.Steps = slices.Compact(a.Steps)
}

// settledBy reports whether a pass has made a decision about the source line, which then is the answer.
func (a *Answer) settledBy(t *trace.Trace, pass string) bool {
	return slices.ContainsFunc(a.History, func(m Moment) bool {
		return !m.Minor && t.Steps[m.Step].Kind == trace.Decision && t.Steps[m.Step].Pass == pass
	})
}
