package engine

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// addVisit adds the combiner's visit to one node, with the model's decisions if it has any.
func (m *merger) addVisit(visit *source.Visit) (err error) {
	observed := observedStep(visit)
	if !visit.Modelled || len(m.nested) == 0 {
		m.recorder.Add(observed)
		return nil
	}
	stage := m.nested[0]
	m.nested = m.nested[1:]
	if stage.Parse == nil {
		observed.Detail = new(*observed.Detail)
		observed.Routine = false
		copyNotes(stage.Observed, observed.Detail)
		m.recorder.Add(observed)
		return nil
	}
	if err := m.load(stage); err != nil {
		return err
	}
	m.recorder.Group(rule.Subject{Name: visit.Node, At: visit.At}, func(summary *rule.Summary) {
		err = m.describeModelledVisit(observed, stage, summary)
	})
	m.recorder.Hide()
	return err
}

// describeModelledVisit lets the rules explain a visit. The graph that is shown stays LLVM's, and so do the edits.
func (m *merger) describeModelledVisit(observed trace.Step, stage source.Stage, summary *rule.Summary) error {
	seen := stage.Observed
	first := len(m.recorder.Steps())
	m.visitNode(seen.Visited)
	summary.Listing, summary.Ordinal = nil, observed.Ordinal
	if m.hasWhatIf() {
		withoutWhatIf, err := Compare("", stage, m.program)
		if err != nil {
			return err
		}
		m.forked = len(withoutWhatIf.Difference) > 0
	}
	if m.forked {
		summary.Notes = []string{forkEnds}
		return nil
	}

	summary.Verdict = observed.Verdict
	summary.Reason, summary.Combine, summary.By = observed.Detail.Reason, observed.Detail.Combine, observed.Detail.By
	summary.Agreement = seen.Agreement()
	decisions := m.recorder.Steps()[first:]
	m.markRepeatsRoutine(decisions)
	var applied *trace.Detail
	if i := slices.IndexFunc(decisions, func(step trace.Step) bool { return step.Verdict == trace.Applied }); i >= 0 {
		applied = decisions[i].Detail
		applied.Edits = nil
	}
	agrees := summary.Agreement == trace.Agrees
	if agrees {
		summary.Provenance = trace.Confirmed
		summary.Routine = observed.Routine && allRoutine(decisions)
		m.setProvenance(summary.Detail, first, seen, trace.Confirmed)
	} else {
		summary.Provenance = trace.LLVM
		noteMismatch(seen, summary.Detail)
	}
	switch {
	case agrees && applied != nil:
		applied.Edits, applied.Combine, applied.By = observed.Detail.Edits, observed.Detail.Combine, observed.Detail.By
	case len(observed.Detail.Edits) > 0:
		m.recorder.Add(observed)
	}
	return nil
}

// A refusal is one rule's verdict on one node.
type refusal struct {
	node, rule string
	guard      *trace.Guard
}

// markRepeatsRoutine hides the refusals that an earlier visit to the same node has already given.
func (m *merger) markRepeatsRoutine(decisions []trace.Step) {
	for i := range decisions {
		step := &decisions[i]
		if step.Verdict == trace.Applied {
			continue
		}
		this := refusal{step.Subject, step.Rule, step.Guard}
		step.Routine = step.Routine || m.refused[this]
		m.refused[this] = true
	}
}

// visitNode tries the rules on one node of the loaded graph, whose lines get the keys that they have in LLVM's.
func (t *tracer) visitNode(name string) {
	graph := t.program.(*dag.Function).Graphs[0]
	for node := range graph.Nodes() {
		if number, err := strconv.Atoi(strings.TrimPrefix(node.Name, "t")); err == nil {
			node.Key = source.NodeKey(number)
			node.Location.Line = 0
		}
	}
	t.recorder.Show(graph)
	passes.Combiner().Combines.Visit(graph, graph.Find(name), t.recorder)
}
