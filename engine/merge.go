package engine

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/inside"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// A merger makes one trace of what LLVM was seen to do and what the models say of it.
type merger struct {
	*tracer
	code *dump.Draft // the function as LLVM has it
	// otherCodeShown is set once a step has shown a graph or a model's listing.
	// The next step that edits LLVM's code then has to list it again.
	otherCodeShown bool
	nested         []source.Stage    // those of the running pass that are still to come
	refused        map[refusal]bool  // so far in the block's graph
	graph          int               // counts the graphs of instruction selection, from 1
	decisions      []inside.Decision // those of the running pass that are still to come
	// forked is set once a what-if has changed the code. The trace ends there, since LLVM cannot be resumed from it.
	forked bool
}

func (t *tracer) merge(ctx context.Context, stages []source.Stage) error {
	m := &merger{tracer: t}
	if t.variant.ByInstruction {
		return m.walkFirstModelled(stages)
	}
	for len(stages) > 0 && !m.forked {
		if err := ctx.Err(); err != nil {
			return err
		}
		own := withNested(stages)
		stages = stages[len(own):]
		if err := m.addPass(own[0], own[1:]); err != nil {
			return err
		}
	}
	if m.forked && len(t.variant.Forced) > 0 && len(stages) > 0 {
		m.forked = false
		return m.addPass(stages[len(stages)-1], nil) // what came of the forced answer
	}
	return nil
}

func (m *merger) walkFirstModelled(stages []source.Stage) error {
	i := slices.IndexFunc(stages, func(s source.Stage) bool { return s.Parse != nil && !s.Observed.Nested() })
	if i < 0 {
		return nil
	}
	if err := m.load(stages[i]); err != nil {
		return err
	}
	m.recorder.Pass(stages[i].Pass, m.walk)
	return nil
}

func (m *merger) addPass(stage source.Stage, nested []source.Stage) (err error) {
	m.nested = nested
	if err := m.load(stage); err != nil {
		return err
	}
	m.recorder.Pass(stage.Pass, func(summary *rule.Summary) { err = m.describePass(stage, summary) })
	return err
}

func (m *merger) describePass(stage source.Stage, summary *rule.Summary) error {
	seen := stage.Observed
	summary.Provenance, summary.Verdict = trace.LLVM, trace.Applied
	summary.Ordinal, m.decisions = seen.Run, seen.Decisions
	copyNotes(seen, summary.Detail)
	switch {
	case seen.Kind == source.Inside:
		m.describeInside(seen, summary)
	case seen.Kind == source.Failed:
		summary.Verdict, summary.Reason = trace.Unknown, "LLVM got no further: "+seen.Failure[0]
		summary.Notes = append(summary.Notes, seen.Failure[1:]...)
		return m.addGraphs(seen.Graphs)
	case len(seen.Graphs)+len(m.nested) > 0:
		return m.describeSelection(seen, summary)
	case m.program != nil && seen.Kind == source.Explanation:
		m.runExplaining(seen, summary)
		return nil
	case m.program != nil:
		return m.runModelled(stage, summary)
	case seen.Baseline != nil:
		m.describeAgainstBaseline(seen, summary)
	case m.code == nil || m.code.Listing().Form != seen.Code.Form:
		m.startListing(seen.Code, summary.Detail)
		summary.Reason = describeStart(seen)
	default:
		m.describeChange(seen, summary)
		m.addChanges(seen.Changes, m.code.Listing())
	}
	m.addRemarks(seen.Remarks)
	return nil
}

// copyNotes gives a step the stage's notes, and the reason why its model could not be run.
func copyNotes(seen *source.Observation, detail *trace.Detail) {
	detail.Notes = slices.Clone(seen.Notes)
	if seen.Unmodelled != "" {
		detail.Agreement = trace.Inconclusive
		detail.Notes = append(detail.Notes, "The model cannot be run here: "+seen.Unmodelled)
	}
}

// startListing gives a step the code in a new form.
func (m *merger) startListing(code *trace.Listing, detail *trace.Detail) {
	m.code = dump.NewDraft(m.code.LendOrigins(code))
	m.otherCodeShown = false
	detail.Listing = m.code.Listing()
}

// editTo gives a step the edits that lead to the code.
func (m *merger) editTo(code *trace.Listing, detail *trace.Detail) dump.Revision {
	if m.otherCodeShown {
		detail.Listing = m.code.Listing()
		m.otherCodeShown = false
	}
	revision := m.code.Revise(code)
	detail.Edits = revision.Edits
	return revision
}

func (m *merger) describeChange(seen *source.Observation, summary *rule.Summary) {
	revision := m.editTo(seen.Code, summary.Detail)
	subject := seen.Title
	if seen.Loop != "" {
		subject += ", on the loop " + seen.Loop + ","
	}
	summary.Reason = subject + " " + revision.String() + "."
	if len(revision.Edits) == 0 {
		summary.Verdict = trace.Rejected
	}
	if seen.Skipped {
		summary.Reason = "LLVM skips this pass, as the what-if asks."
		return
	}
	minor := len(revision.Edits) == 0 || revision.Slight
	summary.Routine = minor && len(summary.Notes) == 0 && (len(seen.Remarks) == 0 || remarksAreRoutine(m.pass))
}

// describeAgainstBaseline shows a variant's assembly as a change to the real one.
func (m *merger) describeAgainstBaseline(seen *source.Observation, summary *rule.Summary) {
	code := m.code.LendOrigins(seen.Code)
	m.code = nil
	m.startListing(dump.LendLinks(code, seen.Baseline), summary.Detail)
	revision := m.editTo(code, summary.Detail)
	if len(revision.Edits) == 0 {
		summary.Verdict, summary.Reason = trace.Rejected, "The assembly is the same as the real one."
		return
	}
	summary.Reason = fmt.Sprintf("The what-if %s. The assembly then has %s; the real one has %d.",
		revision, words.Count(dump.Size(seen.Code), "instruction"), dump.Size(seen.Baseline))
}

func describeStart(seen *source.Observation) string {
	size := words.Count(dump.Size(seen.Code), "instruction")
	switch seen.Kind {
	case source.Assembly:
		return "The final assembly has " + size + "."
	case source.Selection:
		return "The IR becomes machine code of " + size + "."
	}
	return "The function starts with " + size + "."
}
