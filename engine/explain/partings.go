package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/inside"
	"foldstep/engine/lazy"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// phaseNames says what a sentence calls each phase of instruction selection.
var phaseNames = map[string]string{
	"build": "building the DAG", "legalize-types": "type legalisation", "legalize-vectors": "vector legalisation",
	"legalize": "lowering", "select": "selection",
}

// stepName is "instcombine (visitLShr)" or "the DAG combiner in x86-isel".
func stepName(s cause.Step) string {
	name := s.Pass
	switch {
	case strings.HasPrefix(s.Phase, "combine"):
		name = "the DAG combiner in " + s.Pass
	case phaseNames[s.Phase] != "":
		name = phaseNames[s.Phase] + " in " + s.Pass
	}
	if s.By != "" {
		name += " (" + inside.Unqualified(s.By) + ")"
	}
	return name
}

// stepEffect words what a step did on one side, as a predicate. It is empty if it did nothing there.
func stepEffect(s cause.Step, side compare.Side) string {
	const longestFold = 130  // characters; a longer one is easier to take in as a list of operations
	const mostWithTypes = 16 // rows; of a step that rewrites more, the types only clutter the list
	before, after := s.Folds[side][0], s.Folds[side][1]
	counts, order := map[string]int{}, []string{}
	for _, row := range s.Rows[side] {
		name := strings.TrimSpace(chainTypes().ReplaceAllString(compare.Operation(s.Form, row.Line), ""))
		if len(s.Rows[side]) > mostWithTypes {
			name = cmp.Or(row.Opcode, name)
		}
		if !slices.Contains(order, name) {
			order = append(order, name)
		}
		counts[name] += [...]int{trace.Added: 1, trace.Removed: -1}[row.Change]
	}
	made := slices.DeleteFunc(slices.Clone(order), func(name string) bool { return counts[name] <= 0 })
	gone := slices.DeleteFunc(slices.Clone(order), func(name string) bool { return counts[name] >= 0 })
	switch {
	case len(order) == 0:
		return ""
	case s.Kind == compare.DelaysPrologue:
		return "puts off the prologue until a block that needs the frame"
	case s.Kind == compare.Moves:
		return "moves " + someNames(order) + " to another block"
	case before != "" && after != "" && len(before)+len(after) <= longestFold:
		return "turns " + before + " into " + after
	case len(made) > 0 && len(gone) > 0:
		return "turns " + someNames(gone) + " into " + someNames(made)
	case len(made) > 0:
		return "makes " + someNames(made)
	case len(gone) > 0:
		return "removes " + someNames(gone)
	}
	return "rearranges " + someNames(order)
}

// chainTypes matches the types of a node's last results, if those only order it among others.
var chainTypes = lazy.Regexp(`([ ,](ch|glue))+$`)

func someNames(names []string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return words.List(names)
}

// Comparison words how two compilations of a function differ: first in their
// instructions, and then in the steps that made those. reason may be nil.
func Comparison(r *compare.Result, reason *cause.Reason, whole bool) Page {
	a, b := r.Traces[compare.A], r.Traces[compare.B]
	page := Page{Title: Name(a.Function)}
	if a.Function != b.Function {
		page.Title += " and " + Name(b.Function)
	}
	if r.Code != nil {
		page.Entries = slices.Concat(codeDifference(r, whole), partingEntries(r, reason, whole))
	} else {
		page.Entries = []Entry{{Text: "The instructions are the same."}}
	}
	page.Entries = append(page.Entries, decisionEntries(r, whole)...)
	return page
}

func codeDifference(r *compare.Result, whole bool) []Entry {
	most := 20
	rows := Hunks(r.Code)
	if whole {
		most = len(rows)
	}
	var sizes [2]int
	for _, row := range r.Code {
		for side, absent := range [2]trace.Change{trace.Added, trace.Removed} {
			if row.Opcode != "" && row.Change != absent {
				sizes[side]++
			}
		}
	}
	heading := Entry{Text: fmt.Sprintf("A (-) has %s, and B (+) has %d.", words.Count(sizes[compare.A], "instruction"), sizes[compare.B])}
	return append([]Entry{heading}, CodeLines(rows, r.Form, most)...)
}

func partingEntries(r *compare.Result, reason *cause.Reason, whole bool) []Entry {
	const mostRows, mostLater = 6, 3
	if reason == nil {
		if r.Input == nil {
			return nil
		}
		changed := compare.Changed(r.Input)
		return append([]Entry{{Text: "They differ from the start, and no step of LLVM takes them further apart."}},
			CodeLines(changed, inputForm(r), mostRows)...)
	}
	first := reason.Steps[0]
	entries := []Entry{{Text: "They part at " + stepName(first) + "."}}
	for _, side := range []compare.Side{compare.A, compare.B} {
		effect := stepEffect(first, side)
		if effect == "" {
			effect = "does no such thing"
		}
		entries = append(entries, Entry{Depth: 1, Text: fmt.Sprintf("In %s it %s.", side, effect)})
		entries = append(entries, CodeLines(shortened(first.Rows[side]), first.Form, mostRows)...)
	}
	if q := reason.Question; q != nil {
		entries = append(entries, Entry{Depth: 1, Text: words.Join(" ", contrastAnswers(q), q.Meaning)})
	}
	later := reason.Steps[1:]
	if !whole {
		later = mostTelling(later, mostLater)
	}
	for _, step := range later {
		var effects []string
		for _, side := range []compare.Side{compare.A, compare.B} {
			if effect := stepEffect(step, side); effect != "" {
				effects = append(effects, fmt.Sprintf("%s in %s", effect, side))
			}
		}
		entries = append(entries, Entry{Sign: Neutral, Text: "Later, " + stepName(step) + " " + strings.Join(effects, ", and ") + "."})
	}
	return append(entries, AndMore(len(reason.Steps)-1-len(later), "step")...)
}

// mostTelling keeps some steps, in their order. One that moves code comes first, since no count of instructions shows that.
func mostTelling(steps []cause.Step, most int) (kept []cause.Step) {
	moving := len(slices.DeleteFunc(slices.Clone(steps), func(s cause.Step) bool { return s.Kind == compare.Rewrites }))
	others := most - moving
	for _, step := range steps {
		if step.Kind == compare.Rewrites {
			others--
		}
		if step.Kind != compare.Rewrites || others >= 0 {
			kept = append(kept, step)
		}
	}
	return head(kept, most)
}

// shortened cuts lines such as a call with its mask of registers down to what fits a screen.
func shortened(rows []trace.Row) []trace.Row {
	const most = 120
	short := slices.Clone(rows)
	for i, row := range short {
		if text := []rune(row.Text); len(text) > most {
			line := *row.Line
			line.Text = string(text[:most-1]) + "…"
			short[i].Line = &line
		}
	}
	return short
}

func inputForm(r *compare.Result) trace.Form { return trace.NewTimeline(r.Traces[compare.A]).Form(0) }

func contrastAnswers(q *cause.Question) string {
	text := fmt.Sprintf("%s %s in A, and %s in B", q.Call, answerText(q.Answers[compare.A]), answerText(q.Answers[compare.B]))
	if q.OneSided {
		text = fmt.Sprintf("In %s, %s %s", q.Side, q.Call, answerText(q.Answers[q.Side]))
	}
	if q.Within != "" {
		text += " (in " + q.Within + ")"
	}
	if q.Confirmed {
		return text + ". Forcing the other answer brings the two closer."
	}
	return text + "."
}

// decisionEntries gives the rules' decisions that differ: the first in full, and a few more in brief.
func decisionEntries(r *compare.Result, whole bool) (entries []Entry) {
	const most = 4
	sides := [2]*Function{New(r.Traces[compare.A], nil), New(r.Traces[compare.B], nil)}
	shown := r.Decisions
	if !whole {
		shown = head(shown, most)
	}
	for n, d := range shown {
		inFull := n == 0 && (r.Form != trace.Assembly || r.Code == nil || whole)
		for side, step := range [2]int{d.A, d.B} {
			label := compare.Side(side).String() + ":"
			var words []Entry
			switch {
			case step == trace.NoStep:
				words = []Entry{{Text: "has no such step."}}
			case inFull:
				words = sides[side].Full(step, EveryObstacle)
			default:
				words = []Entry{sides[side].Brief(step)}
			}
			words[0].Sign, words[0].Command = Sign(strings.TrimSpace(label+" "+string(words[0].Sign))), ""
			if !inFull && side == 0 || inFull && step == trace.NoStep {
				entries = append(entries, Entry{})
			}
			entries = append(entries, words...)
		}
	}
	return append(entries, AndMore(len(r.Decisions)-len(shown), "decision")...)
}
