package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/engine/rule"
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

// describeSelection nests the graphs in instruction selection, and ends with the machine code.
func (m *merger) describeSelection(seen *source.Observation, summary *rule.Summary) error {
	summary.Reason = describeStart(seen)
	if err := m.addGraphs(seen.Graphs); err != nil || m.forked {
		return err
	}
	if len(m.nested) > 0 {
		if err := m.addBuiltInGraphs(m.nested[0]); err != nil || m.forked {
			return err
		}
	}
	step := m.recorder.Event(rule.Subject{Name: "machine code"}, trace.Applied, "The selected nodes are put in order, and become instructions.")
	step.Provenance = trace.LLVM
	m.startListing(seen.Code, step.Detail)
	m.addRemarks(seen.Remarks)
	return nil
}

// addBuiltInGraphs runs the model's combines on graphs of its own making, where LLVM's could not be seen.
func (m *merger) addBuiltInGraphs(stage source.Stage) error {
	if err := m.load(stage); err != nil {
		return err
	}
	m.recorder.Group(rule.Subject{Name: "the built-in graphs"}, func(summary *rule.Summary) {
		first := len(m.recorder.Steps())
		m.model(summary)
		m.setProvenance(summary.Detail, first, stage.Observed, trace.Model)
		m.forked = slices.ContainsFunc(m.recorder.Steps()[first:], appliedByWaiver)
	})
	m.recorder.Hide()
	return nil
}

func appliedByWaiver(step trace.Step) bool {
	return step.Verdict == trace.Applied && slices.ContainsFunc(step.Explain().Checks, func(c trace.Check) bool { return c.Status == trace.Waived })
}

func (m *merger) addGraphs(graphs []source.Graph) (err error) {
	for i, graph := range graphs {
		m.graph = i + 1
		m.otherCodeShown = true
		m.recorder.Group(rule.Subject{Name: graph.Block}, func(summary *rule.Summary) { err = m.describeGraph(graph, summary) })
		if err != nil || m.forked {
			return err
		}
	}
	return nil
}

func (m *merger) describeGraph(graph source.Graph, summary *rule.Summary) error {
	summary.Provenance, summary.Ordinal = trace.LLVM, m.graph
	summary.Reason = "The block becomes a graph, which is combined, legalised and selected."
	if graph.Note != "" {
		summary.Notes = []string{graph.Note}
	}
	m.refused = map[refusal]bool{}
	for _, phase := range graph.Phases {
		if err := m.addPhase(phase); err != nil || m.forked {
			return err
		}
	}
	m.addDecisions(nil, func(d inside.Decision) bool { return d.Graph <= m.graph })
	return nil
}

func (m *merger) addPhase(phase source.Phase) (err error) {
	subject := rule.Subject{Name: phase.Name}
	if len(phase.Visits) > 0 {
		m.recorder.Group(subject, func(summary *rule.Summary) { err = m.describeCombinerRun(phase, summary) })
		return err
	}
	m.addDecisionsUpTo(phase.Name, math.MaxInt)
	if m.forked {
		return nil
	}
	index := len(m.recorder.Steps())
	step := m.recorder.Event(subject, trace.Applied, phaseTitles[phase.Name]+" "+describeEdits(phase.Edits)+".")
	step.Provenance = trace.LLVM
	step.Detail.Listing, step.Detail.Edits = phase.Code, phase.Edits
	m.recorder.Within(index, func() { m.addChanges(phase.Lowered, nil) })
	return nil
}

func (m *merger) describeCombinerRun(phase source.Phase, summary *rule.Summary) error {
	first := len(m.recorder.Steps())
	visits, changes := 0, 0
	for i := 0; i < len(phase.Visits) && !m.forked; i++ {
		visit := &phase.Visits[i]
		m.addDecisionsUpTo(phase.Name, visit.Number)
		if m.forked {
			break
		}
		if err := m.addVisit(visit); err != nil {
			return err
		}
		if visit.Number == source.Relegalized {
			continue
		}
		visits++
		if visit.Changed {
			changes++
		}
	}
	summary.Provenance = trace.LLVM
	summary.Listing = phase.Code
	summary.Routine = allRoutine(m.recorder.Steps()[first:])
	summary.Reason = fmt.Sprintf("%s makes %s, and changes the graph in %d.", phaseTitles[phase.Name], words.Count(visits, "visit"), changes)
	return nil
}

func allRoutine(steps []trace.Step) bool {
	return !slices.ContainsFunc(steps, func(step trace.Step) bool { return !step.Routine })
}

// observedStep is a visit as LLVM alone shows it.
func observedStep(visit *source.Visit) trace.Step {
	step := trace.Step{Kind: trace.Event, Provenance: trace.LLVM, Verdict: trace.Rejected, Subject: visit.Node, At: visit.At, Ordinal: visit.Number + 1}
	detail := trace.Detail{Edits: visit.Edits}
	switch {
	case visit.Number == source.Relegalized:
		step.Verdict = trace.Applied
		detail.Reason = "Legalising the next node again " + describeEdits(visit.Edits) + "."
	case visit.Changed:
		step.Verdict = trace.Applied
		detail.Reason = fmt.Sprintf("Combine %d %s.", visit.Number, describeEdits(visit.Edits)) // unless describeCombines has an expression
		detail.Combine, detail.By = &visit.Number, trace.Code{Function: visit.By}
	case visit.Skipped:
		detail.Reason = fmt.Sprintf("LLVM skips combine %d, as the what-if asks.", visit.Number)
	case len(visit.Edits) > 0:
		step.Routine = true
		detail.Reason = "The combiner changes no node that is used. It " + describeEdits(visit.Edits) + "."
	default:
		step.Routine = true
		step.Detail = nothingCombined
		return step
	}
	step.Detail = new(detail)
	return step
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
