package engine

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// A narrator turns observed stages into steps.
type narrator struct {
	*tracer
	code *dump.Draft // the function as LLVM has it
	// interrupted is set once a step has shown other code, so that edits to ours need a new listing.
	interrupted bool
	nested      []source.Stage   // those of the running pass that are still to come
	said        map[refusal]bool // in the block's graph
	forked      bool             // a what-if changed the code, and LLVM cannot be resumed from there
}

func (t *tracer) runObserved(ctx context.Context, stages []source.Stage) (err error) {
	n := &narrator{tracer: t}
	if t.variant.ByInstruction {
		return n.walkFirstModelled(stages)
	}
	for len(stages) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		stage, end := stages[0], 1
		for end < len(stages) && stages[end].Observed.Nested {
			end++
		}
		n.nested, stages = stages[1:end], stages[end:]
		if err := t.load(stage); err != nil {
			return err
		}
		t.recorder.Pass(stage.Pass, func(summary *rule.Summary) { err = n.pass(stage, summary) })
		if err != nil || n.forked {
			break
		}
	}
	return err
}

func (n *narrator) walkFirstModelled(stages []source.Stage) error {
	i := slices.IndexFunc(stages, func(s source.Stage) bool { return s.Parse != nil && !s.Observed.Nested })
	if i < 0 {
		return nil
	}
	if err := n.load(stages[i]); err != nil {
		return err
	}
	n.recorder.Pass(stages[i].Pass, n.walk)
	return nil
}

func (n *narrator) pass(stage source.Stage, summary *rule.Summary) error {
	seen := stage.Observed
	summary.Provenance, summary.Verdict = trace.LLVM, trace.Applied
	summary.Notes = slices.Clone(seen.Notes)
	noteUnmodelled(seen, summary.Detail)
	switch {
	case seen.Failure != nil:
		summary.Verdict, summary.Reason = trace.Unknown, "LLVM got no further: "+seen.Failure[0]
		summary.Notes = append(summary.Notes, seen.Failure[1:]...)
		return n.graphs(seen.Graphs)
	case len(seen.Graphs)+len(n.nested) > 0:
		return n.selection(stage, summary)
	case n.program != nil && passes.Find(stage.Pass).Review:
		n.review(stage, summary)
		return nil
	case n.program != nil:
		return n.modelled(stage, summary)
	case seen.Baseline != nil:
		n.contrast(seen, summary)
	case n.code == nil || n.code.Listing().Form != seen.Code.Form:
		n.begin(seen.Code, summary.Detail)
		summary.Reason = describeStart(stage.Pass, seen.Code)
	default:
		n.change(seen, summary)
	}
	n.remarks(stage.Pass, seen.Remarks)
	return nil
}

// begin starts on the code in a new form.
func (n *narrator) begin(code *trace.Listing, detail *trace.Detail) {
	n.code, n.interrupted = dump.NewDraft(n.code.LendOrigins(code)), false
	detail.Listing = n.code.Listing()
}

// advance gives a step the edits that lead to the code.
func (n *narrator) advance(code *trace.Listing, detail *trace.Detail) dump.Revision {
	if n.interrupted {
		detail.Listing, n.interrupted = n.code.Listing(), false
	}
	r := n.code.Revise(code)
	detail.Edits = r.Edits
	return r
}

func (n *narrator) change(seen *source.Observation, summary *rule.Summary) {
	r := n.advance(seen.Code, summary.Detail)
	actor := seen.Title
	if seen.Loop != "" {
		actor += ", on the loop " + seen.Loop + ","
	}
	summary.Reason = actor + " " + r.String() + "."
	if len(r.Edits) == 0 {
		summary.Verdict = trace.Rejected
	}
	if seen.Skipped {
		summary.Reason = "LLVM skips this pass, as the what-if asks."
	} else if len(r.Edits) == 0 || r.Slight {
		summary.Routine = len(seen.Notes) == 0 && seen.Unmodelled == "" && (len(seen.Remarks) == 0 || slices.Contains(remarksRoutinely, n.tracer.pass))
	}
}

// contrast shows a variant's assembly as a change to the real one.
func (n *narrator) contrast(seen *source.Observation, summary *rule.Summary) {
	code := n.code.LendOrigins(seen.Code)
	n.code = nil
	n.begin(seen.Baseline, summary.Detail)
	before, after := dump.Size(seen.Baseline), dump.Size(seen.Code)
	if r := n.advance(code, summary.Detail); len(r.Edits) > 0 {
		summary.Reason = fmt.Sprintf("The what-if %s. The assembly then has %s; the real one has %d.", r, words.Count(after, "instruction"), before)
		return
	}
	summary.Verdict, summary.Reason = trace.Rejected, "The assembly is the same as the real one."
}

func describeStart(pass string, code *trace.Listing) string {
	size := words.Count(dump.Size(code), "instruction")
	switch pass {
	case source.AssemblyStage:
		return "The final assembly has " + size + "."
	case source.InputStage:
		return "The function starts with " + size + "."
	}
	return "The IR becomes machine code of " + size + "."
}

// remarks nests LLVM's remarks in the open pass, each at the first line from its place.
func (n *narrator) remarks(pass string, remarks []trace.Remark) {
	if len(remarks) == 0 || n.code == nil {
		return
	}
	first := map[trace.Origin]trace.Key{}
	for _, line := range slices.Backward(n.code.Listing().Lines) {
		first[line.Origin] = line.Key
	}
	for i := range remarks {
		remark := &remarks[i]
		if slices.ContainsFunc(remarks[:i], func(r trace.Remark) bool { return r.Origin == remark.Origin && r.Text == remark.Text }) {
			continue
		}
		subject := rule.Subject{Name: "remark"}
		if remark.Origin.Line > 0 {
			subject.Name = remark.Origin.Short()
			if !n.interrupted {
				subject.At = first[remark.Origin]
			}
		}
		step := n.recorder.Event(subject, remark.Verdict(), "LLVM remarks: "+remark.Text)
		step.Provenance, step.Routine, step.Detail.Remark = trace.LLVM, slices.Contains(remarksRoutinely, pass), remark
	}
}

var remarksRoutinely = []string{"gvn", "licm", "inline", "slp-vectorizer", "tailcallelim", "greedy", "always-inline"}

func noteUnmodelled(seen *source.Observation, detail *trace.Detail) {
	if seen.Unmodelled != "" {
		detail.Agreement = trace.Inconclusive
		detail.Notes = append(detail.Notes, Unmodelled+seen.Unmodelled)
	}
}

func agreement(c source.Comparison) trace.Agreement {
	switch {
	case len(c.Difference) == 0:
		return trace.Agrees
	case c.Undecided:
		return trace.Inconclusive
	}
	return trace.Disagrees
}
