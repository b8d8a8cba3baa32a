package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

const inlinedTests = "Tests that were inlined into LLVM's code are not seen: an opcode, a flag, a count of uses."

// IsCall reports whether a step is a call inside LLVM.
func IsCall(step *trace.Step) bool {
	return step.Kind == trace.LLVMCall && step.Detail != nil && step.Detail.Call != nil
}

func callSign(step *trace.Step) Sign {
	switch call := step.Detail.Call; {
	case call.Forced:
		return Caution
	case step.Verdict == trace.Applied:
		return Yes
	case call.Refuses:
		return No
	}
	return Neutral
}

func callRow(step *trace.Step) Row {
	return Row{Sign: callSign(step), Name: step.Subject, Outcome: step.Detail.Call.Answer, Quiet: step.Routine}
}

// Decisions lists the outermost calls.
func (f *Function) Decisions() (decisions []int) {
	for i := 0; i < len(f.Trace.Steps); i++ {
		if IsCall(f.Step(i)) {
			decisions = append(decisions, i)
			i = f.Step(i).End - 1
		}
	}
	return decisions
}

// decisionOf gives the outermost call around a call.
func (f *Function) decisionOf(i int) int {
	for f.Step(i).Parent != trace.NoStep && IsCall(f.Step(f.Step(i).Parent)) {
		i = f.Step(i).Parent
	}
	return i
}

// A callTree chooses how much of a decision's calls to show.
type callTree struct {
	*Function
	all    bool // routine calls too, each on a line of its own
	depth  int  // to which calls are opened, besides those that lead to a decisive one or to the cursor
	cursor int  // a step, or trace.NoStep

	entries []Entry
	shown   int // calls
}

func (t *callTree) children(i int) (children []int) {
	for child := i + 1; child < t.Step(i).End; child = t.Step(child).End {
		if IsCall(t.Step(child)) && (t.all || !t.Step(child).Routine || t.holdsCursor(child)) {
			children = append(children, child)
		}
	}
	return children
}

func (t *callTree) holdsCursor(i int) bool { return i == t.cursor || t.Encloses(i, t.cursor) }

// matters reports whether a call is, or leads to, one that has to be seen.
func (t *callTree) matters(i int) bool {
	return t.holdsCursor(i) || slices.ContainsFunc(t.Trace.Steps[i:t.Step(i).End], func(step trace.Step) bool {
		return IsCall(&step) && (step.Detail.Call.Decisive || step.Detail.Call.Forced)
	})
}

// add appends the calls within a step. Attempts that failed with nothing to show for it share a line.
func (t *callTree) add(parent, depth int) {
	var failed []string
	flush := func() {
		if len(failed) > 0 {
			t.entries = append(t.entries, Entry{Kind: Quiet, Depth: depth, Sign: No, Text: strings.Join(failed, ", ")})
		}
		failed = nil
	}
	for _, i := range t.children(parent) {
		step := t.Step(i)
		call := step.Detail.Call
		open := len(t.children(i)) > 0 && (depth < t.depth || t.matters(i))
		t.shown++
		if !t.all && !open && call.Refuses && !t.matters(i) && step.Detail.Reason == "" && !inside.IsQuestion(call.Function) {
			if name := inside.Unqualified(call.Function); !slices.Contains(failed, name) {
				failed = append(failed, name)
			}
			continue
		}
		flush()
		t.entries = append(t.entries, t.callEntry(i, depth))
		if i == t.cursor {
			t.entries = AppendText(t.entries, Quiet, depth+1, step.Detail.Reason)
		}
		if open {
			t.add(i, depth+1)
		}
	}
	flush()
}

func (t *callTree) callEntry(i, depth int) Entry {
	step := t.Step(i)
	call := step.Detail.Call
	e := Entry{Depth: depth, Sign: callSign(step), Text: step.Subject, Selected: i == t.cursor, Command: GoTo(i)}
	switch {
	case strings.HasPrefix(call.Function, "-") && call.Answer == "":
		e.Text = "reads " + e.Text
	case strings.HasPrefix(call.Function, "-"):
		e.Text = "reads " + e.Text + " = " + call.Answer
	case call.Answer != "" && call.Answer != "none":
		e.Text += " → " + call.Answer
	}
	if call.Source.Line > 0 {
		e.Aside = call.Source.Short()
	}
	if call.Forced {
		e.Text += " (forced)"
	}
	if call.Decisive || call.Forced {
		e.Kind = Heading
	}
	return e
}

// linesOf estimates the height of entries at the usual width.
func linesOf(entries []Entry) (lines int) {
	const width = 76
	for _, e := range entries {
		lines += 1 + len(e.Text)/max(width/4, width-2*e.Depth-2)
	}
	return lines
}

// fitCalls opens a decision's calls as deep as fits in some lines.
func (f *Function) fitCalls(decision, cursor, lines int) *callTree {
	const deepest = 8
	var best *callTree
	for depth := range deepest {
		t := &callTree{Function: f, depth: depth, cursor: cursor}
		t.add(decision, 0)
		if best != nil && linesOf(t.entries) > lines {
			break
		}
		best = t
	}
	return best
}

// conclusion is what came of a decision: the change or the furthest attempt, and below it what the question means.
func (f *Function) conclusion(decision int) []Entry {
	step := f.Step(decision)
	var entries []Entry
	for i, line := range strings.Split(step.Detail.Reason, "\n") {
		entries = AppendText(entries, [...]EntryKind{Prose, Quiet}[i%2], i%2, line)
	}
	if len(entries) == 0 && step.Detail.Call.Refuses {
		entries = Paragraphs(Prose, 0, "No fold applies. Each fails a test that cannot be seen, or is for other code.")
	}
	return appendNotes(entries, step.Detail.Notes)
}

// whyCall is the page of a call: its decision's conclusion, and the tree of calls with this one selected.
func (f *Function) whyCall(i int) Page {
	const lines = 13 // what the pane has on a screen of 24
	decision := f.decisionOf(i)
	root := f.Step(decision)
	page := Page{Title: root.Subject}
	if i == decision {
		page.Entries = f.conclusion(decision)
	}
	room := lines - linesOf(page.Entries)
	tree := f.fitCalls(decision, i, room)
	if i == decision {
		tree.entries = cutTo(tree.entries, room-1)
	}
	page.Entries = append(page.Entries, tree.entries...)
	page.Footer = "inlined tests are not seen"
	if hidden := root.End - decision - 1 - tree.shown; hidden > 0 {
		page.Footer = words.Count(hidden, "call") + " hidden; " + page.Footer
	}
	return page
}

// Inside is the report on the decisions that were stepped into. Unless all is set, it keeps to about a page.
func (f *Function) Inside(all bool) (entries []Entry) {
	const pageLines, fewestLines = 50, 6
	decisions, omitted := f.Decisions(), 0
	if !all {
		decisions, omitted = f.tellingDecisions(decisions)
	}
	left := pageLines
	for n, decision := range decisions {
		if !all && left < fewestLines {
			omitted += len(decisions) - n
			break
		}
		step := f.Step(decision)
		section := []Entry{{Kind: Heading, Sign: callSign(step), Text: step.Subject, Aside: f.Place(step.Detail.Call.Place)}}
		body := f.conclusion(decision)
		if all {
			tree := &callTree{Function: f, all: true, depth: len(f.Trace.Steps), cursor: trace.NoStep}
			tree.add(decision, 0)
			body = append(body, tree.entries...)
		} else {
			share := left * 2 / min(3, len(decisions)-n+1) // two thirds, or all for the last
			tree := f.fitCalls(decision, trace.NoStep, share-linesOf(body)-2)
			body = append(body, cutTo(tree.entries, left-linesOf(body)-2)...)
		}
		for _, e := range body {
			e.Depth++
			section = append(section, e)
		}
		entries = AppendSection(entries, section)
		left -= linesOf(section) + 1
	}
	return AppendSection(entries, f.insideEnding(len(decisions) > 0, omitted))
}

// cutTo leaves out entries until the rest fit in some lines: first those before the
// decisive or selected call that do not lead to it, and then those after it.
func cutTo(entries []Entry, lines int) []Entry {
	excess := linesOf(entries) - lines
	if excess <= 0 {
		return entries
	}
	focus := slices.IndexFunc(entries, func(e Entry) bool { return e.Selected })
	if focus < 0 {
		focus = max(0, slices.IndexFunc(entries, func(e Entry) bool { return e.Kind == Heading }))
	}
	leadsToFocus := func(i int) bool {
		return !slices.ContainsFunc(entries[i+1:focus+1], func(e Entry) bool { return e.Depth <= entries[i].Depth })
	}
	const context = 2 // the entries right before the focus are kept
	var kept []Entry
	for i, e := range entries {
		if excess > 0 && i < focus-context && !leadsToFocus(i) {
			excess -= linesOf(entries[i : i+1])
		} else {
			kept = append(kept, e)
		}
	}
	for after := len(entries) - focus - 1; excess > 0 && after > 1; after-- {
		excess -= linesOf(kept[len(kept)-1:])
		kept = kept[:len(kept)-1]
	}
	return append(kept, Entry{Kind: Quiet, Text: "… and " + words.Count(len(entries)-len(kept), "more line") + " of calls"})
}

// tellingDecisions puts first the decisions that tell most, and leaves out those that come to the same as one of them.
func (f *Function) tellingDecisions(decisions []int) (telling []int, omitted int) {
	weight := func(i int) int { return f.Step(i).Detail.Call.Weight }
	byWeight := slices.SortedStableFunc(slices.Values(decisions), func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	said := map[string]bool{}
	for _, decision := range byWeight {
		step := f.Step(decision)
		gist := step.Detail.Call.Function + step.Detail.Reason
		if question := f.DecisiveCall(decision); question != nil && question.Refuses {
			gist = step.Detail.Call.Function + question.Function
		}
		isEmpty := step.Detail.Reason == "" && len(f.fitCalls(decision, trace.NoStep, 1).entries) == 0
		if !said[gist] && (len(telling) == 0 || weight(decision) >= 0 && !isEmpty) {
			said[gist] = true
			telling = append(telling, decision)
		}
	}
	return telling, len(decisions) - len(telling)
}

// DecisiveCall is the first call within a step that a conclusion speaks of, or nil.
func (f *Function) DecisiveCall(decision int) *trace.Call {
	for i := decision; i < f.Step(decision).End; i++ {
		if step := f.Step(i); IsCall(step) && step.Detail.Call.Decisive {
			return step.Detail.Call
		}
	}
	return nil
}

func (f *Function) insideEnding(shown bool, omitted int) (entries []Entry) {
	var notes []string
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		if step := f.Step(i); step.Pass == f.insidePass() && step.Detail != nil {
			notes = append(notes, step.Detail.Notes...)
		}
	}
	entries = appendNotes(entries, slices.Compact(notes))
	if omitted > 0 {
		entries = AppendText(entries, Quiet, 0, fmt.Sprintf("%s not shown; --all has every call.", words.Count(omitted, "more decision")))
	}
	if shown {
		entries = AppendText(entries, Quiet, 0, inlinedTests)
	}
	return entries
}

// insidePass is the pass that was stepped into, if any decision of it was seen.
func (f *Function) insidePass() string {
	if i := slices.IndexFunc(f.Trace.Steps, func(step trace.Step) bool { return IsCall(&step) }); i >= 0 {
		return f.Step(i).Pass
	}
	return ""
}

// TellingDecision is the decision to show first.
func (f *Function) TellingDecision() (step int, found bool) {
	decisions, _ := f.tellingDecisions(f.Decisions())
	if len(decisions) == 0 {
		return 0, false
	}
	return decisions[0], true
}

// SelectionPass is the name of instruction selection in this trace, or "".
func (f *Function) SelectionPass() string {
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		if inside.IsSelection(f.Step(i).Pass) {
			return f.Step(i).Pass
		}
	}
	return ""
}

// Calls lists the steps that are calls, the routine ones only if all is set.
func (f *Function) Calls(all bool) (calls []int) {
	for i := 0; i < len(f.Trace.Steps); i++ {
		switch step := f.Step(i); {
		case !IsCall(step):
		case step.Routine && !all:
			i = step.End - 1
		default:
			calls = append(calls, i)
		}
	}
	return calls
}
