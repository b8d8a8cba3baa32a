// Package mveloop follows each loop of a function for Armv8.1-M through the gates on its way to tail predication.
// Whether a gate opened is read from LLVM's code on either side of it. Only the reason is modelled.
package mveloop

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "mve-loop-gates"

// The passes of LLVM that decide a gate, beside the vectoriser and the last one.
const (
	hardwareLoops = "hardware-loops"
	maskConverter = "mve-tail-predication"
	vptOptimiser  = "arm-mve-vpt-opts"
)

// Pass has the gates that come after the vectoriser's own.
var Pass = &rule.Pass{
	Name:  Name,
	Rules: []*rule.Rule{tailFolded, countedInHardware, maskedByVCTP, kept, finalised},
	Run:   run,

	Arch:    target.ARM,
	Feature: "v8.1m.main",
	Explains: &rule.Explains{
		StandsFor: []string{vectorize.Vectoriser, lol.Name},
		Extends:   vectorize.Pass,
		Snapshots: vectorize.Needs.Plus(snapshot.Needs{
			Code: []snapshot.Point{
				snapshot.Before(hardwareLoops), snapshot.Before(vptOptimiser), snapshot.After(vptOptimiser), snapshot.Before(lol.Name), snapshot.After(lol.Name),
			},
			LoopFacts: []string{hardwareLoops},
			Remarks:   []string{hardwareLoops},
		}),
		Wanted: func(set *snapshot.Set) bool {
			return vectorize.HasLoop(set) || set.Code[snapshot.Selection] != nil && slices.ContainsFunc(set.Lines(snapshot.After(lol.Name)), isEnd)
		},
	},
}

// A gate is one decision that a loop has to pass on its way to tail predication.
type gate struct {
	rule    *rule.Rule
	pass    string // the pass of LLVM that decides it
	refused string // what is said of a loop that does not pass
	explain func(*loop, *rule.Attempt)
}

// gates are in the order in which a loop meets them.
var gates = []gate{
	{vectorize.Vectorised, vectorize.Vectoriser, "not vectorised", (*loop).ExplainVectorised},
	{tailFolded, vectorize.Vectoriser, "not tail-folded", (*loop).explainTailFolded},
	{countedInHardware, hardwareLoops, "not counted in hardware", (*loop).explainHardwareLoop},
	{maskedByVCTP, maskConverter, "no VCTP", (*loop).explainVCTP},
	{kept, vptOptimiser, "reverted", (*loop).explainKept},
	{finalised, lol.Name, "refused at the last gate", (*loop).explainFinalised},
}

// A function has what the gates read beyond the optimiser.
type function struct {
	*vectorize.Function
	selection                                            *vectorize.View // the last IR
	beforeVPT, afterVPT, beforeFinaliser, afterFinaliser machineCode
	earlier                                              []trace.Step // of the passes before this one
}

// A loop is the history of one copy of a source loop, up to the machine code.
type loop struct {
	*vectorize.History
	in       *function
	selected *vectorize.Loop // Main, as instruction selection gets it
}

func run(p rule.Program, rec *rule.Recorder) {
	set := p.(*snapshot.Set)
	f := &function{Function: vectorize.NewFunction(set, hardwareLoops), selection: vectorize.NewView(set, snapshot.Selection, nil, 0), earlier: rec.Steps()}
	f.beforeVPT, f.afterVPT = f.machineCodeAt(snapshot.Before(vptOptimiser)), f.machineCodeAt(snapshot.After(vptOptimiser))
	f.beforeFinaliser, f.afterFinaliser = f.machineCodeAt(snapshot.Before(lol.Name)), f.machineCodeAt(snapshot.After(lol.Name))
	entries := f.Entries(func(h *vectorize.History, rec *rule.Recorder, summary *rule.Summary) {
		l := &loop{History: h, in: f, selected: f.atSelection(h.Main)}
		l.explain(rec, summary)
	})
	vectorize.Record(rec, append(entries, f.backEndLoops()...))
}

// atSelection finds a loop of hardware-loops in the last IR, or is nil. No pass in between adds or removes a loop.
func (f *function) atSelection(l *vectorize.Loop) *vectorize.Loop {
	if l == nil {
		return nil
	}
	name := l.Header.BareName()
	isNumbered := strings.Trim(name, "0123456789") == "" // such a block may have another number by then
	if same := f.selection.LoopNamed(name); same != nil && !isNumbered {
		return same
	}
	if len(f.selection.Loops) == len(f.Late.Loops) {
		return f.selection.Loops[slices.Index(f.Late.Loops, l)]
	}
	return nil
}

// explain records the loop's gates, and sums them up.
func (l *loop) explain(rec *rule.Recorder, summary *rule.Summary) {
	results := make([]rule.Explanation, len(gates))
	for i, g := range gates {
		seen := cmp.Or(l.Main, l.Scalar)
		if g.pass == vectorize.Vectoriser {
			seen = l.First()
		}
		results[i] = rec.Explain(g.rule, g.pass, seen.Subject(), func(try *rule.Attempt) { g.explain(l, try) })
	}
	first, next := l.obstacles(results)
	overview := trace.Node{Text: "Gates"}
	for i, result := range results {
		step := &rec.Steps()[result.Step]
		warns := step.Verdict == trace.Applied && step.Detail.Notes != nil
		step.Routine = !warns && (l.IsOuter() || i != first && i != next)
		overview.Children = append(overview.Children, trace.Node{Text: gates[i].overview(result), At: step.At})
	}
	summary.Panels = append([]trace.Node{overview}, l.finalCode()...)

	result := vectorize.NoLoop
	if l.Main != nil {
		result = l.in.formOf(l.selected)
	}
	summary.Verdict = trace.Rejected
	switch {
	case result == tailPredicated:
		summary.Verdict, summary.Reason = trace.Applied, "It passes every gate, and ends in LETP."
	case l.Main == nil:
		summary.Reason = l.Removal()
	case first >= 0:
		result += ", " + gates[first].refused
		summary.Reason = rec.Steps()[results[first].Step].Detail.Reason
	default:
		summary.Verdict, summary.Reason = trace.Unknown, "The model cannot tell which gate stopped it."
	}
	summary.Outcome = trace.Outcome{Result: result, Why: rule.Clause(summary.Reason) + l.companionsClause()}
	l.ExplainCost(rec, summary)
}

// obstacles gives the first gate that refused the loop, and the next that did or else would. Each is -1 if there is none.
func (l *loop) obstacles(results []rule.Explanation) (first, next int) {
	refused := func(e rule.Explanation) bool { return e.Observed == rule.Refused }
	first = slices.IndexFunc(results, refused)
	if first < 0 || l.Main == nil {
		return -1, -1
	}
	later := results[first+1:]
	next = slices.IndexFunc(later, refused)
	if next < 0 {
		next = slices.IndexFunc(later, rule.Explanation.Forecast)
	}
	if next < 0 {
		return first, -1
	}
	return first, first + 1 + next
}

// overview is the gate's line in the list of all.
func (g gate) overview(e rule.Explanation) string {
	name := strings.TrimPrefix(g.rule.ID, "gate.")
	switch {
	case e.Observed == rule.Accepted:
		return "✓ " + name
	case e.Observed == rule.NotNeeded:
		return "✓ " + name + ": not needed"
	case e.Forecast():
		return "· " + name + ": would fail " + e.Cause.Guard.ID
	case e.Observed == rule.NotReached:
		return "· " + name + ": not reached"
	case e.Cause == nil:
		return "? " + name + ": refused in " + g.pass
	}
	return "✗ " + name + ": " + e.Cause.Guard.ID + ", in " + g.pass
}
