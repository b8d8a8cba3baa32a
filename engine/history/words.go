package history

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// sentences words a step's changes. Lines of the given file go by their number alone.
func sentences(changes []Change, file string) string {
	const mostFolds, mostSentences = 3, 5
	var texts []string
	var folds []string
	for _, c := range changes {
		switch c.Kind {
		case Appears:
			texts = append(texts, c.appearance(file))
		case Rewritten, Commuted:
			folds = appendNew(folds, c.Fold.String())
		default:
			phrase := c.phrase(file)
			texts = appendNew(texts, strings.ToUpper(phrase[:1])+phrase[1:]+".")
		}
	}
	if len(texts) > mostSentences {
		texts = append(texts[:mostSentences-1], "And "+words.Count(len(texts)-mostSentences+1, "more change")+".")
	}
	if len(folds) > mostFolds {
		folds = append(folds[:mostFolds], "and "+words.Count(len(folds)-mostFolds, "more fold"))
	}
	if len(folds) > 0 {
		texts = append(texts, strings.Join(folds, "; ")+".")
	}
	return strings.Join(texts, " ")
}

// phrase words a change so that it can follow the name of a pass.
func (c Change) phrase(file string) string {
	before, after := listOperations(c.Before), listOperations(c.After)
	switch c.Kind {
	case Replaced:
		return replacement(before, after)
	case FoldedInto:
		return "folds " + before + " into " + after + of(c.Other, file)
	case Reused:
		return "drops " + before + ", since the " + after + of(c.Other, file) + " computes the same"
	case Merged:
		return "merges " + before + " with the same code " + cmp.Or(strings.TrimSpace(of(c.Other, file)), "on another path")
	case Inlined:
		return calls("inlines", c.Calls)
	case Narrowed:
		return fmt.Sprintf("narrows %s from %s to %s", after, c.From, c.To)
	case Widened:
		return fmt.Sprintf("widens %s from %s to %s", after, c.From, c.To)
	case Retyped:
		return fmt.Sprintf("changes %s from %s to %s", after, c.From, c.To)
	case PredicateChanged:
		return fmt.Sprintf("changes the condition of %s from %s to %s", after, cmp.Or(c.From, "always"), cmp.Or(c.To, "always"))
	case FlagsGained:
		return "marks " + after + " as " + c.To
	case FlagsLost:
		return "takes " + c.From + " off " + after
	case Realigned:
		return fmt.Sprintf("changes the known alignment of %s from %s to %s", after, c.From, c.To)
	case ConstantsChanged:
		return constantChange(after, c.From, c.To)
	case Hoisted, Sunk, Moved:
		return c.motion(after)
	case MovedUp:
		return "moves " + after + " above " + before + c.ofPassed(file)
	case MovedDown:
		return "moves " + after + " below " + before + c.ofPassed(file)
	case Spilled:
		return "spills its result to " + c.To + inLoop(c.Loop) + calls(", to keep it across", c.Calls)
	case Reloaded:
		return "reloads what it reads from " + c.From + inLoop(c.Loop)
	case Promoted:
		return "keeps its variables in registers, which removes " + before
	}
	return minorPhrases[c.Kind]
}

var minorPhrases = map[Kind]string{
	Relinked:  "splits or joins blocks at it",
	Reordered: "changes its place among the instructions around it",
	Rewired:   "changes only which values it reads",
	Renamed:   "changes only the names of its values, or their copies",
}

func replacement(before, after string) string {
	switch {
	case before == "":
		return "adds " + after
	case after == "":
		return "removes " + before
	}
	return "replaces " + before + " with " + after
}

func constantChange(operations, from, to string) string {
	switch {
	case from == "":
		return "gives " + operations + " the constant " + to
	case to == "":
		return "takes the constant " + from + " from " + operations
	}
	return fmt.Sprintf("changes the constant of %s from %s to %s", operations, from, to)
}

func (c Change) motion(operations string) string {
	verb, passed := "moves ", ""
	switch c.Kind {
	case Hoisted:
		verb, passed = "hoists ", calls(", so that it runs before", c.Calls)
	case Sunk:
		verb, passed = "sinks ", calls(", so that it runs after", c.Calls)
	}
	if c.Loop {
		return fmt.Sprintf("%s%s out of the loop, from %s to %s", verb, operations, c.From, c.To)
	}
	return fmt.Sprintf("%s%s from %s to %s%s", verb, operations, c.From, c.To, passed)
}

func inLoop(is bool) string {
	if is {
		return " in a loop"
	}
	return ""
}

// ofPassed places the instructions that a move passes, if they are from one line.
func (c Change) ofPassed(file string) string {
	if slices.ContainsFunc(c.Before, func(line *trace.Line) bool { return line.Origin != c.Other }) {
		return " of other lines"
	}
	return of(c.Other, file)
}

// of finishes a phrase such as "the add": " of line 12", or " of limit.h:3" in another file.
func of(origin trace.Origin, file string) string {
	if origin.Line == 0 {
		return ""
	}
	return " of " + origin.Within(file)
}

// calls completes a phrase with some called functions, and is empty if there are none.
func calls(phrase string, callees []string) string {
	const mostNamed = 3
	var names []string
	for _, callee := range callees {
		names = appendNew(names, source.Function{Name: callee, Demangled: source.Demangle(callee)}.ShortName())
	}
	switch {
	case len(names) == 0:
		return ""
	case len(names) > mostNamed:
		return phrase + " calls to " + words.Count(len(names), "function")
	}
	return phrase + " the call to " + words.List(names)
}

func someOf(slots []string) string {
	const mostNamed = 3
	if len(slots) > mostNamed {
		return words.Count(len(slots), "stack slot")
	}
	return words.List(slots)
}

var formNames = map[trace.Form]string{trace.IR: "In the IR", trace.DAG: "In the graph", trace.MIR: "In machine code", trace.Assembly: "In the assembly"}

func (c Change) appearance(file string) string {
	where := words.Join(" of ", formNames[c.Form], c.To)
	var parts []string
	if len(c.After) > 0 {
		parts = append(parts, listWithoutPlumbing(c.After))
	}
	if len(c.Hosts) > 0 {
		parts = append(parts, "part of "+listWithoutPlumbing(c.Hosts)+Change{Before: c.Hosts, Other: c.Hosts[0].Origin}.ofPassed(file))
	}
	switch {
	case len(parts) > 0 && len(c.Serving) > 0:
		return where + " it is " + strings.Join(parts, ", and ") + ", served by " + listOperations(c.Serving) + "."
	case len(parts) > 0:
		return where + " it is " + strings.Join(parts, ", and ") + "."
	case len(c.Calls) > 0:
		return where + " it has no instruction of its own. " + calls("LLVM inlined", c.Calls) + ", and that code keeps the lines of the function called."
	case c.Other.Line > 0:
		return where + " it has no instruction of its own. Its work went into the code" + of(c.Other, file) + "."
	}
	return "No instruction of the assembly is marked as this line's. LLVM also drops the mark from code that it moves or merges."
}

func listWithoutPlumbing(lines []*trace.Line) string {
	return cmp.Or(listOperations(keep(lines, func(line *trace.Line) bool { return !isPlumbing(line) })), listOperations(lines))
}

// listOperations words lines by their operations: "load ×2, add and store".
func listOperations(lines []*trace.Line) string {
	const mostNamed = 8
	var names []string
	counts := map[string]int{}
	for _, line := range lines {
		names = appendNew(names, operation(line))
		counts[operation(line)]++
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	if len(names) > mostNamed+1 {
		names = append(names[:mostNamed], strconv.Itoa(len(names)-mostNamed)+" more")
	}
	return words.List(names)
}

// Slight sums up the minor events of a history that are passes, by what they did. It is empty if there are none.
func Slight(t *trace.Trace, events []Event) string {
	passes := map[Kind][]string{}
	for _, event := range events {
		step := &t.Steps[event.Step]
		if event.Minor && step.Kind == trace.Pass && !step.Routine && len(event.Changes) > 0 {
			kind := event.Changes[0].Kind
			passes[kind] = appendNew(passes[kind], step.Pass)
		}
	}
	var texts []string
	for _, group := range []struct {
		kind Kind
		text string
	}{
		{Promoted, "Its variables become values in "},
		{Relinked, "Blocks are split or joined at it in "},
		{Commuted, "Its operands are swapped in "},
		{Reordered, "It changes places with its neighbours in "},
	} {
		if names := passes[group.kind]; len(names) > 0 {
			texts = append(texts, group.text+words.List(names)+".")
		}
	}
	if n := len(passes[Rewired]) + len(passes[Renamed]); n > 0 {
		texts = append(texts, "In "+words.Count(n, "other pass")+" only the values that it reads, or their names, change.")
	}
	return strings.Join(texts, " ")
}
