// Package history follows a line of the source through an observed compilation, and says
// what each step did to it in terms of the program.
package history

import (
	"fmt"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Event is one step in the history of a source line.
type Event struct {
	Step    int
	Changes []Change    // empty for a remark, a decision or LLVM's failure
	Text    string      // the changes in sentences, or else the step's reason
	Rows    []trace.Row // the line's code that it concerns
	Minor   bool        // it is routine, leaves the operations as they were, repeats an earlier one or is undone by the next
	// KeyChange is set if the step decided the shape that the line ends up in. It
	// follows the name of the pass: "turns the select into a branch".
	KeyChange string

	topic topic
}

// Of follows the code for which holds is true through IR, graphs and machine code down to its assembly,
// with the decisions that it is concerned in.
func Of(t *trace.Trace, timeline *trace.Timeline, holds func(*trace.Line) bool, concerned func(decision int) bool) (events []Event) {
	f := follower{function: newFunction(t, timeline), holds: holds, concerned: concerned}
	for i := range t.Steps {
		for _, event := range []Event{f.arrival(i), f.happening(i)} {
			if event.Text != "" {
				event.Step = i
				events = append(events, event)
			}
		}
	}
	if last := slices.IndexFunc(t.Steps, isFailure); last >= 0 && events != nil {
		events = append(events, Event{Step: last, Text: t.Steps[last].Detail.Reason})
	}
	hideDetours(events)
	hideRepeats(events)
	dropSuperseded(events)
	return events
}

// isFailure holds for the step at which LLVM got no further.
func isFailure(step trace.Step) bool {
	return step.Kind == trace.Pass && step.Provenance == trace.LLVM && step.Verdict == trace.Unknown
}

// hideDetours makes minor each fold that the next undoes, and that one too. On x86 type
// legalisation masks the result of each comparison, and the next combine drops the mask.
func hideDetours(events []Event) {
	last := &Event{}
	for i := range events {
		event := &events[i]
		if event.Minor {
			continue
		}
		if made, undone := last.onlyFold(), event.onlyFold(); made != nil && undone != nil && undone.Undoes(*made) {
			last.Minor, event.Minor = true, true
		}
		last = event
	}
}

// hideRepeats makes minor the combines that have the shape of an earlier one, as in an unrolled loop, and counts them there.
func hideRepeats(events []Event) {
	first, repeats := map[string]int{}, map[int]int{}
	for i := range events {
		event := &events[i]
		last := len(event.Changes) - 1
		if event.Minor || last < 0 || event.Changes[last].Kind != Rewritten || event.Changes[last].Fold.Form != trace.DAG {
			continue
		}
		shape := ""
		for _, c := range event.Changes {
			shape += fmt.Sprint(c.Kind, listOperations(c.Before), listOperations(c.After), c.From, c.To, ";")
		}
		if earlier, seen := first[shape]; seen {
			event.Minor = true
			repeats[earlier]++
		} else {
			first[shape] = i
		}
	}
	for i, n := range repeats {
		events[i].Text += " Likewise in " + words.Count(n, "later step") + "."
	}
}

func (e *Event) onlyFold() *fold.Fold {
	if len(e.Changes) != 1 {
		return nil
	}
	return e.Changes[0].Fold
}

// A function is what all lines of one trace share.
type function struct {
	*trace.Timeline
	trace  *trace.Trace
	reader dump.Reader
	finder *fold.Finder
}

func newFunction(t *trace.Trace, timeline *trace.Timeline) *function {
	return &function{Timeline: timeline, trace: t, reader: dump.Reader{}, finder: fold.NewFinder(t, timeline)}
}

// A follower keeps track of which instructions are a line's.
type follower struct {
	*function
	holds     func(*trace.Line) bool
	concerned func(decision int) bool

	file  string     // of the line
	form  trace.Form // of the last listing
	block int        // the step of the last graph that was listed

	hosts      map[trace.Key]*trace.Line // in the current listing: instructions that the line's code has become part of
	irHosts    []trace.Key               // those in the last IR
	graphHosts []*trace.Line             // those in the selected graphs
	wentTo     trace.Origin              // the last line that took over some of its work
	inlined    []string                  // the functions that it called
	serving    map[trace.Key]bool        // in the current machine code
	spillSlots map[string]bool
	spillCode  map[trace.Key]bool // spills and reloads, which on some targets have the mark of the instruction below them
}

// owns holds for the line's instructions, and for those that it has become part of.
func (f *follower) owns(line *trace.Line) bool {
	return line.Opcode != "" && (f.holds(line) && !f.spillCode[line.Key] || f.hosts[line.Key] != nil)
}

func (f *follower) owned(lines []*trace.Line) []*trace.Line { return keep(lines, f.owns) }

// happening is a remark on the line, a decision about it or a change to it.
func (f *follower) happening(index int) Event {
	step := &f.trace.Steps[index]
	isOwnRemark := step.RemarkOrigin().Line > 0 && f.holds(&trace.Line{Origin: step.RemarkOrigin()})
	switch {
	case step.Detail == nil:
		return Event{}
	case isOwnRemark:
		return Event{Text: step.Detail.Reason, Minor: step.Routine}
	}
	var event Event
	if len(step.Detail.Edits) > 0 && f.Form(index) != trace.Assembly && (step.Kind != trace.Decision || f.Form(index) == trace.DAG) {
		event = f.follow(f.view(index))
	}
	if step.Kind != trace.Decision {
		return event
	}
	if f.concerned(index) {
		return Event{Text: step.Detail.Reason, Minor: step.Routine}
	}
	return Event{}
}

// follow brings the line's instructions past a step, and says what became of them.
func (f *follower) follow(v *stepView) Event {
	if source := v.step().Provenance; source == trace.Model || source == trace.Confirmed && v.form != trace.DAG {
		// A model's listing has keys of its own, so only the marks are left to go by.
		d := description{stepView: v, owns: f.holds, rows: keep(v.rows, func(row trace.Row) bool { return f.holds(row.Line) })}
		return d.event(f.file)
	}
	if f.file == "" && !slices.ContainsFunc(v.rows, func(row trace.Row) bool { return f.holds(row.Line) }) {
		return Event{} // it has had no code yet
	}
	wasOwn := keep(v.rows, func(row trace.Row) bool { return row.Change == trace.Removed && f.owns(row.Line) })
	var merged []Change
	if len(wasOwn) > 0 {
		merged = f.findHosts(v)
	}
	served := f.serving
	if v.form == trace.MIR && !f.trace.Steps[v.index].Routine {
		f.noteSpills(v)
		f.serving = nil
		if slices.ContainsFunc(v.after().Lines, f.owns) {
			f.serving = f.servers(v.dataflow())
		}
	}
	rows := keep(v.rows, func(row trace.Row) bool {
		isNewHost := f.hosts[row.Key] != nil && !f.holds(row.Line) && !slices.Contains(wasOwn, row)
		return served[row.Key] || f.serving[row.Key] || f.owns(row.Line) && (row.Change == trace.Added || !isNewHost)
	})
	for _, row := range rows {
		f.note(row.Line)
	}
	d := description{stepView: v, owns: f.owns, rows: rows, changes: merged}
	if v.movesAny() {
		d.instructions = f.owned(v.after().Lines)
	}
	event := d.event(f.file)
	for _, c := range event.Changes {
		if c.Kind == Inlined {
			f.inlined = append(f.inlined, c.Calls...)
		}
	}
	for _, row := range rows { // a host that is gone has handed on its part
		if f.hosts[row.Key] != nil {
			f.updateHost(row.Key, v)
		}
	}
	return event
}

// note remembers the file that the line is in.
func (f *follower) note(line *trace.Line) {
	if f.file == "" && f.holds(line) {
		f.file = line.Origin.File
	}
}

func keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
