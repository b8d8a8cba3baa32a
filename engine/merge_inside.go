package engine

import (
	"cmp"
	"fmt"
	"slices"

	"foldstep/engine/inside"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// describeInside makes steps of the decisions of one run of a pass. It comes
// before the pass's own step, so that they are seen on the code that they were about.
func (m *merger) describeInside(seen *source.Observation, summary *rule.Summary) {
	m.editTo(seen.Code, summary.Detail)
	summary.Verdict = trace.Rejected
	summary.Reason = fmt.Sprintf("LLVM is followed through %s of %s.", words.Count(len(seen.Decisions), "decision"), m.pass)
	if len(seen.Decisions) == 0 {
		summary.Reason = m.pass + " decides nothing here."
	}
	m.addDecisions(m.code.Listing(), func(inside.Decision) bool { return true })
}

// addDecisions adds the waiting decisions, as long as they are due. code is nil within a graph.
// A forced answer ends the trace, since what LLVM was seen to do next no longer follows.
func (m *merger) addDecisions(code *trace.Listing, due func(inside.Decision) bool) {
	if len(m.decisions) == 0 {
		return
	}
	lineOf := lineFinder(code)
	for len(m.decisions) > 0 && (m.forked || due(m.decisions[0])) {
		decision := m.decisions[0]
		m.decisions = m.decisions[1:]
		m.addCall(decision.Steps(lineOf))
		for call := range decision.All() {
			m.forked = m.forked || call.Forced
		}
	}
}

func (m *merger) addCall(call inside.Step) {
	m.recorder.Within(m.recorder.Add(call.Step), func() {
		for _, nested := range call.Nested {
			m.addCall(nested)
		}
	})
}

// phaseOrder is that of the phases of instruction selection.
var phaseOrder = []string{"combine1", "legalize-types", "combine-lt", "legalize-vectors", "combine-lv", "legalize", "combine2", "select"}

// addDecisionsUpTo adds the decisions of instruction selection up to a phase of the current graph, and within it up to a combine.
func (m *merger) addDecisionsUpTo(phase string, combine int) {
	m.addDecisions(nil, func(d inside.Decision) bool {
		return cmp.Or(
			cmp.Compare(d.Graph, m.graph),
			cmp.Compare(slices.Index(phaseOrder, d.Phase), slices.Index(phaseOrder, phase)),
			cmp.Compare(d.Combine, combine)) <= 0
	})
}

// lineFinder gives the line that defines a value, or else the first from its place in the source.
func lineFinder(code *trace.Listing) func(inside.Value) trace.Key {
	byName, byOrigin := map[string]trace.Key{}, map[trace.Origin]trace.Key{}
	if code != nil {
		for _, line := range slices.Backward(code.Lines) {
			for _, name := range line.Defines {
				byName[name] = line.Key
			}
			if line.Origin.Line > 0 && line.Opcode != "" {
				byOrigin[line.Origin] = line.Key
			}
		}
	}
	return func(value inside.Value) trace.Key {
		if value.Kind == inside.Node && value.Definition != "" {
			return source.NodeKey(int(value.Number))
		}
		if len(value.Parts) > 0 {
			value = value.Parts[0]
		}
		return cmp.Or(byName[value.Text], byOrigin[value.Origin])
	}
}

// addChanges adds a step for each fold that fired in a pass, or node that was lowered in a phase. The pass or phase has the edits.
func (m *merger) addChanges(changes []inside.Change, code *trace.Listing) {
	if len(changes) == 0 {
		return
	}
	lineOf := lineFinder(code)
	for _, change := range changes {
		step := m.recorder.Event(rule.Subject{Name: change.Before.Brief(), At: lineOf(change.Before)}, trace.Applied, change.Describe())
		step.Provenance, step.Detail.By = trace.LLVM, trace.Code{Function: change.By}
	}
}
