// Package gates follows each loop through the gates on its way to tail predication.
// Whether a gate opened is read from LLVM's code on either side of it. Only the why is modelled.
package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/lol"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "mve-loop-gates"

// Pass lists the gates in the order in which a loop meets them.
var Pass = &rule.Pass{
	Name:  Name,
	Rules: []*rule.Rule{vectorised, tailFolded, countedInHardware, maskedByVCTP, kept, finalised},
	Run:   run,

	Arch:     target.ARM,
	Feature:  "v8.1m.main",
	Explains: &rule.Explains{StandsFor: []string{Vectoriser, lol.Name}, Snapshots: needs, Wanted: hasLoop},
}

var allGates = []gate{
	{vectorised, Vectoriser, "not vectorised", (*course).vectorised},
	{tailFolded, Vectoriser, "not tail-folded", (*course).tailFolded},
	{countedInHardware, HardwareLoops, "not counted in hardware", (*course).countedInHardware},
	{maskedByVCTP, MaskConverter, "no VCTP", (*course).maskedByVCTP},
	{kept, VPTOptimiser, "reverted", (*course).kept},
	{finalised, lol.Name, "refused at the last gate", (*course).finalised},
}

// An entry is a loop to report on.
type entry struct {
	statement trace.Origin
	code      excerpt
	tell      func(*rule.Recorder, *rule.Summary)
}

func run(p rule.Program, rec *rule.Recorder) {
	f := newFunction(newDossier(p.(*snapshot.Set)), rec.Steps())
	courses := f.courses()
	var entries []entry
	for i, label := range labels(courses) {
		c := courses[i]
		entries = append(entries, entry{c.source.statement(), c.excerpt(), func(rec *rule.Recorder, summary *rule.Summary) { c.tell(rec, summary, label) }})
	}
	entries = slices.Concat(entries, f.vanished(courses), f.lateLoops())
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.statement.File, b.statement.File), a.statement.Line-b.statement.Line)
	})
	for _, e := range entries {
		subject := rule.Subject{Name: "loop " + at(e.statement, nil)}
		if len(e.code) > 0 {
			first := e.code[0].loop
			subject = rule.Subject{Name: "loop " + at(e.statement, first.header), At: first.headerKey()}
		}
		rec.Group(subject, func(summary *rule.Summary) {
			rec.Show(&e.code)
			e.tell(rec, summary)
		})
	}
}

// labels tells apart the loops that share a line, and says where an inlined one is called.
func labels(courses []*course) []string {
	total, seen := map[trace.Origin]int{}, map[trace.Origin]int{}
	for _, c := range courses {
		total[c.source.statement()]++
	}
	found := make([]string, len(courses))
	for i, c := range courses {
		var parts []string
		l, line := c.source, c.source.statement()
		if seen[line]++; total[line] > 1 {
			parts = append(parts, fmt.Sprintf("%d of %d from this line", seen[line], total[line]))
		}
		if l.marked() && len(l.facts.Places) > 1 {
			parts = append(parts, "inlined "+at(l.facts.Places[len(l.facts.Places)-1], l.header))
		}
		if len(parts) > 0 {
			found[i] = " (" + strings.Join(parts, ", ") + ")"
		}
	}
	return found
}

// tell records the loop's gates, and sums them up.
func (c *course) tell(rec *rule.Recorder, summary *rule.Summary, label string) {
	passages := make([]passage, len(allGates))
	for i, g := range allGates {
		passages[i] = g.assess(c)
	}
	first, next := c.obstacles(passages)
	overview := trace.Node{Text: "Gates"}
	for i, g := range allGates {
		p := passages[i]
		seen := cmp.Or(c.main, c.source)
		if g.pass == Vectoriser {
			seen = c.source
		}
		subject := rule.Subject{Name: "loop " + seen.header.Name, At: seen.headerKey()}
		if cause := p.cause(); cause != nil && len(cause.Lines) > 0 {
			subject.At = cause.Lines[0]
		}
		rec.Try(g.Rule, subject, func(try *rule.Attempt) { g.record(try, p, c.isOuter() || i != first && i != next) })
		overview.Children = append(overview.Children, trace.Node{Text: g.overview(p), At: subject.At})
	}
	summary.Panels = append([]trace.Node{overview}, c.parts()...)

	form := noLoop
	if c.main != nil {
		form = c.formOf(c.final)
	}
	summary.Verdict = trace.Rejected
	switch {
	case form == tailPredicated:
		summary.Verdict, summary.Reason = trace.Applied, "It passes every gate, and ends in LETP."
	case c.main == nil:
		summary.Reason = c.removal()
	case first >= 0:
		form, summary.Reason = form+", "+allGates[first].refused, allGates[first].reason(passages[first])
	default:
		summary.Verdict, summary.Reason = trace.Unknown, "The model cannot tell which gate stopped it."
	}
	summary.Outcome = trace.Outcome{Result: form + label, Why: rule.Clause(summary.Reason) + c.besides()}
}

func (c *course) isOuter() bool { return len(c.source.inner) > 0 }

// obstacles gives the first gate that is shut and the next that is, or failing that the next that would be; -1 for none.
func (c *course) obstacles(passages []passage) (first, next int) {
	isShut := func(p passage) bool { return p.state == shut }
	if first = slices.IndexFunc(passages, isShut); first < 0 || c.main == nil {
		return -1, -1
	}
	if next = slices.IndexFunc(passages[first+1:], isShut); next < 0 {
		next = slices.IndexFunc(passages[first+1:], func(p passage) bool { return p.foreseen() })
	}
	if next < 0 {
		return first, -1
	}
	return first, first + 1 + next
}

// overview is the gate's line in the list of all.
func (g gate) overview(p passage) string {
	name, cause := strings.TrimPrefix(g.ID, "gate."), p.cause()
	switch {
	case p.state == opened:
		return "✓ " + name
	case p.state == bypassed:
		return "✓ " + name + ": not needed"
	case p.foreseen():
		return "· " + name + ": would fail " + cause.Guard.ID
	case p.state == unreached:
		return "· " + name + ": not reached"
	case cause == nil:
		return "? " + name + ": shut in " + g.pass
	}
	return "✗ " + name + ": " + cause.Guard.ID
}
