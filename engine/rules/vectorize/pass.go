// Package vectorize says, on any target, what the vectoriser did with each loop and what the loop costs.
// The verdict is read from LLVM's code and remarks. Only the reason is modelled.
package vectorize

import (
	"slices"
	"strings"

	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Name is the pass's name.
const Name = "loop-verdicts"

// Vectoriser is the pass of LLVM that this one explains.
const Vectoriser = "loop-vectorize"

// Pass gives each loop a verdict and a cost.
var Pass = &rule.Pass{
	Name:  Name,
	Rules: []*rule.Rule{Vectorised, cost},
	Run:   run,

	AnyRelease: true,
	Explains:   &rule.Explains{StandsFor: []string{Vectoriser}, Snapshots: Needs, Wanted: HasLoop},
}

// Needs is what NewFunction reads.
var Needs = snapshot.Needs{
	Code:      []snapshot.Point{snapshot.FrontEnd, snapshot.Before(Vectoriser), snapshot.After(Vectoriser), snapshot.Selection},
	LoopFacts: []string{Vectoriser},
	Remarks:   append([]string{Vectoriser, hoister}, removers...),
	Loops:     true,
}

// HasLoop is a quick test that every function passes which has a loop at any point.
func HasLoop(set *snapshot.Set) bool {
	if set.Code[snapshot.Selection] == nil {
		return false
	}
	for _, code := range set.Code {
		if code.Form == trace.IR && branchesBack(code) {
			return true
		}
	}
	return len(removals(set)) > 0
}

func branchesBack(code *trace.Listing) bool {
	above := map[string]bool{}
	for _, line := range code.Lines {
		if label, found := strings.CutSuffix(line.Text, ":"); found {
			above[label] = true
		}
		for _, operand := range strings.Split(line.Text, "label %")[1:] {
			label, _, _ := strings.Cut(operand, ",")
			if above[strings.TrimSpace(label)] {
				return true
			}
		}
	}
	return false
}

func run(p rule.Program, rec *rule.Recorder) {
	f := NewFunction(p.(*snapshot.Set), "instruction selection")
	entries := f.Entries((*History).explain)
	for i := range entries {
		if entries[i].gone {
			entries[i] = entries[i].routine()
		}
	}
	Record(rec, entries)
}

// explain records the loop's decisions, and sums them up.
func (h *History) explain(rec *rule.Recorder, summary *rule.Summary) {
	vectorised := rec.Explain(Vectorised, Vectoriser, h.First().Subject(), h.ExplainVectorised)
	decision := &rec.Steps()[vectorised.Step]
	refused := vectorised.Observed == rule.Refused
	// That an outer loop is scalar, or any loop where nothing could be vectorised, is no news.
	expected := h.IsOuter() || h.Scalar == nil && !h.FromSource() || decision.Guard == hasVectors || decision.Guard == hasMVE
	decision.Routine = refused && expected || !refused && decision.Detail.Notes == nil

	summary.Verdict, summary.Reason = decision.Verdict, decision.Detail.Reason
	switch {
	case h.Main == nil:
		summary.Verdict, summary.Reason = trace.Rejected, h.Removal()
		summary.Outcome = trace.Outcome{Result: NoLoop, Why: rule.Clause(summary.Reason)}
	case h.IsOuter():
		summary.Outcome = trace.Outcome{Result: "outer loop"}
	case refused:
		summary.Outcome = trace.Outcome{Result: "not vectorised", Why: rule.Clause(summary.Reason)}
	case h.Row != nil && h.Row.IsVector():
		summary.Outcome = trace.Outcome{Result: h.Row.VerdictText()}
	case h.IsVectorised():
		summary.Outcome = trace.Outcome{Result: "vectorised"}
	default:
		summary.Outcome = trace.Outcome{Result: "written with vectors"}
	}
	summary.Routine = h.Main == nil || refused && expected
	h.ExplainCost(rec, summary)
}

// ExplainCost records what the loop costs in the final code, and adds to its outcome what the verdict would hide.
func (h *History) ExplainCost(rec *rule.Recorder, summary *rule.Summary) {
	row := h.Row
	if row == nil {
		return
	}
	rec.Try(cost, h.Main.Subject(), h.checkCost)
	panel := trace.Node{Text: "Cost"}
	for _, sentence := range slices.DeleteFunc([]string{row.CostText(), row.ChecksText(), row.CompanionsText()}, func(s string) bool { return s == "" }) {
		panel.Children = append(panel.Children, trace.Node{Text: sentence})
	}
	summary.Panels = append(summary.Panels, panel)
	if !hasCostlyFault(row) {
		return
	}
	summary.Routine = false
	summary.Outcome.Why = words.Join("; ", summary.Outcome.Why, row.ComplaintsText())
	if summary.Verdict == trace.Applied {
		summary.Verdict = trace.Rejected
	}
}

// hasCostlyFault leaves out the spills of outer loops and around calls in scalar ones, which most large functions have.
func hasCostlyFault(row *loops.Loop) bool {
	spills := row.Pressure != nil || row.Cost.Spills+row.Cost.Reloads > 0
	return row.Grade() == loops.Misleading || row.Verdict == loops.Scalar && spills && row.Cost.Calls == nil
}
