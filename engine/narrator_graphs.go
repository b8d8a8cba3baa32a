package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/rules/combine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// phaseTitles says what each phase of instruction selection is.
var phaseTitles = map[string]string{
	"combine1":         "The combiner's first run, on the graph as it was built,",
	"legalize-types":   "Type legalisation",
	"combine-lt":       "The combiner's run after type legalisation",
	"legalize-vectors": "Vector legalisation",
	"combine-lv":       "The combiner's run after vector legalisation",
	"legalize":         "Legalisation",
	"combine2":         "The combiner's last run",
	"select":           "Selection",
}

// nothingCombined is shared by the great majority of all steps.
var nothingCombined = &trace.Detail{Reason: "The combiner visits it and changes nothing."}

// selection nests the graphs in instruction selection, and ends with the machine code.
func (n *narrator) selection(stage source.Stage, summary *rule.Summary) error {
	seen := stage.Observed
	summary.Reason = describeStart(stage.Pass, seen.Code)
	if err := n.graphs(seen.Graphs); err != nil || n.forked {
		return err
	}
	if len(n.nested) > 0 {
		if err := n.builtInGraphs(n.nested[0]); err != nil || n.forked {
			return err
		}
	}
	step := n.recorder.Event(rule.Subject{Name: "machine code"}, trace.Applied, "The selected nodes are put in order, and become instructions.")
	step.Provenance = trace.LLVM
	n.begin(seen.Code, step.Detail)
	n.remarks(stage.Pass, seen.Remarks)
	return nil
}

// builtInGraphs is the model's account of the combines, where the probe gave none.
func (n *narrator) builtInGraphs(stage source.Stage) error {
	if err := n.load(stage); err != nil {
		return err
	}
	first := len(n.recorder.Steps())
	n.recorder.Group(rule.Subject{Name: "the built-in graphs"}, func(summary *rule.Summary) {
		n.model(summary)
		summary.Notes = append(summary.Notes, stage.Observed.Notes...)
		n.attribute(summary.Detail, first+1, stage.Observed, trace.Model)
	})
	n.recorder.Hide()
	n.forked = slices.ContainsFunc(n.recorder.Steps()[first:], isWaived)
	return nil
}

func isWaived(step trace.Step) bool {
	return step.Verdict == trace.Applied && slices.ContainsFunc(step.Explain().Checks, func(c trace.Check) bool { return c.Status == trace.Waived })
}

func (n *narrator) graphs(graphs []source.Graph) (err error) {
	for _, graph := range graphs {
		n.recorder.Group(rule.Subject{Name: graph.Block}, func(summary *rule.Summary) {
			summary.Provenance, summary.Reason = trace.LLVM, "The block becomes a graph, which is combined, legalised and selected."
			n.said = map[refusal]bool{}
			if graph.Note != "" {
				summary.Notes = []string{graph.Note}
			}
			for i := 0; i < len(graph.Phases) && err == nil && !n.forked; i++ {
				err = n.phase(graph.Phases[i])
			}
		})
		if n.interrupted = true; err != nil || n.forked {
			break
		}
	}
	return err
}

func (n *narrator) phase(phase source.Phase) (err error) {
	subject := rule.Subject{Name: phase.Name}
	if len(phase.Visits) == 0 {
		step := n.recorder.Event(subject, trace.Applied, phaseTitles[phase.Name]+" "+describeEdits(phase.Edits)+".")
		step.Provenance, step.Detail.Listing, step.Detail.Edits = trace.LLVM, phase.Code, phase.Edits
		return nil
	}
	n.recorder.Group(subject, func(summary *rule.Summary) {
		first, visits, changes := len(n.recorder.Steps()), 0, 0
		for i := 0; i < len(phase.Visits) && err == nil && !n.forked; i++ {
			attempt := &phase.Visits[i]
			if err = n.attempt(attempt); attempt.Number != source.Relegalized {
				if visits++; attempt.Changed {
					changes++
				}
			}
		}
		summary.Provenance, summary.Listing = trace.LLVM, phase.Code
		summary.Routine = !slices.ContainsFunc(n.recorder.Steps()[first:], func(step trace.Step) bool { return !step.Routine })
		summary.Reason = fmt.Sprintf("%s makes %s, and changes the graph in %d.", phaseTitles[phase.Name], words.Count(visits, "visit"), changes)
	})
	return err
}

func (n *narrator) attempt(a *source.Visit) error {
	if !a.Modelled {
		n.recorder.Add(observedStep(a))
		return nil
	}
	stage := n.nested[0]
	n.nested = n.nested[1:]
	if stage.Parse == nil {
		step := observedStep(a)
		detail := *step.Detail
		detail.Notes, step.Detail, step.Routine = stage.Observed.Notes, &detail, false
		noteUnmodelled(stage.Observed, &detail)
		n.recorder.Add(step)
		return nil
	}
	err := n.load(stage)
	if err != nil {
		return err
	}
	n.recorder.Group(rule.Subject{Name: a.Node, At: a.At}, func(summary *rule.Summary) { err = n.modelledVisit(a, stage, summary) })
	n.recorder.Hide()
	return err
}

// step is the attempt as LLVM alone tells it.
func observedStep(a *source.Visit) trace.Step {
	step := trace.Step{Kind: trace.Event, Provenance: trace.LLVM, Verdict: trace.Applied, Subject: a.Node, At: a.At}
	switch {
	case a.Number == source.Relegalized:
		step.Detail = &trace.Detail{Reason: "Legalising the next node again " + describeEdits(a.Edits) + "."}
	case a.Changed:
		step.Detail = &trace.Detail{Reason: fmt.Sprintf("Combine %d %s.", a.Number, describeEdits(a.Edits)), Combine: &a.Number}
	case a.Skipped:
		step.Verdict, step.Detail = trace.Rejected, &trace.Detail{Reason: fmt.Sprintf("LLVM skips combine %d, as the what-if asks.", a.Number)}
	case len(a.Edits) > 0:
		step.Verdict, step.Routine = trace.Rejected, true
		step.Detail = &trace.Detail{Reason: "The combiner changes no node that is used. It " + describeEdits(a.Edits) + "."}
	default:
		step.Verdict, step.Routine, step.Detail = trace.Rejected, true, nothingCombined
		return step
	}
	step.Detail.Edits = a.Edits
	return step
}

// modelledVisit lets the rules explain a visit. The graph that is shown stays LLVM's, and so do the edits.
func (n *narrator) modelledVisit(a *source.Visit, stage source.Stage, summary *rule.Summary) (err error) {
	seen, real, first := stage.Observed, observedStep(a), len(n.recorder.Steps())
	n.visit(seen.Visited)
	summary.Listing = nil
	if n.bent() {
		if n.forked, err = n.leftThePath(stage); n.forked || err != nil {
			summary.Notes = []string{forkEnds}
			return err
		}
	}
	decisions := n.recorder.Steps()[first:]
	summary.Provenance, summary.Verdict, summary.Reason, summary.Combine = trace.Confirmed, real.Verdict, real.Detail.Reason, real.Detail.Combine
	summary.Agreement = agreement(seen.Comparison)
	applied := slices.IndexFunc(decisions, func(step trace.Step) bool { return step.Verdict == trace.Applied })
	if applied >= 0 {
		decisions[applied].Detail.Edits = nil
	}
	if len(seen.Difference) > 0 {
		summary.Provenance, summary.Notes = trace.LLVM, []string{dissent(seen.Comparison)}
		summary.Panels = []trace.Node{tree("Where they differ", seen.Difference)}
	} else {
		n.attribute(summary.Detail, first, seen, trace.Confirmed)
	}
	summary.Routine = n.hushRepeats(decisions) && real.Routine && len(seen.Difference) == 0
	switch {
	case applied >= 0 && len(seen.Difference) == 0:
		decisions[applied].Detail.Edits, decisions[applied].Detail.Combine = a.Edits, real.Detail.Combine
	case len(a.Edits) > 0:
		n.recorder.Add(real)
	}
	return nil
}

// A refusal is one rule's verdict on one node.
type refusal struct {
	node, rule string
	guard      *trace.Guard
}

// hushRepeats makes routine the refusals of an earlier visit, and reports whether all is routine then.
func (n *narrator) hushRepeats(decisions []trace.Step) bool {
	quiet := true
	for i := range decisions {
		step := &decisions[i]
		if r := (refusal{step.Subject, step.Rule, step.Guard}); step.Verdict != trace.Applied {
			step.Routine, n.said[r] = step.Routine || n.said[r], true
		}
		quiet = quiet && step.Routine
	}
	return quiet
}

// leftThePath reports whether the what-if made the model's visit end otherwise.
func (n *narrator) leftThePath(stage source.Stage) (bool, error) {
	plain, err := Compare("", stage, n.program)
	return len(plain.Difference) > 0, err
}

// visit tries the rules on one node of the loaded graph.
func (t *tracer) visit(node string) {
	graph := t.program.(*dag.Function).Graphs[0]
	for n := range graph.Nodes() {
		if number, err := strconv.Atoi(strings.TrimPrefix(n.Name, "t")); err == nil {
			n.Key, n.Location.Line = source.NodeKey(number), 0
		}
	}
	t.recorder.Show(graph)
	combine.Visit(graph, graph.Find(node), t.recorder)
}

// describeEdits words a change to a graph as a predicate: "inserts t9 (shl) and deletes t7 (mul)".
func describeEdits(edits []trace.Edit) string {
	const mostNamed = 3
	var parts []string
	for _, op := range []trace.EditOp{trace.Insert, trace.Replace, trace.Delete} {
		var nodes []string
		for _, edit := range edits {
			if edit.Op == op {
				nodes = append(nodes, edit.Line.Defines[0]+" ("+edit.Line.Opcode+")")
			}
		}
		if len(nodes) > mostNamed {
			nodes = []string{words.Count(len(nodes), "node")}
		}
		if len(nodes) > 0 {
			parts = append(parts, [...]string{"inserts ", "changes ", "deletes "}[op]+strings.Join(nodes, ", "))
		}
	}
	if len(parts) == 0 {
		return "gives the graph another root"
	}
	return strings.Join(parts, "; ")
}
