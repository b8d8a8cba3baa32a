package inside

import (
	"slices"

	"foldstep/engine/trace"
)

// Step is a call as the trace has it, with those nested in it.
type Step struct {
	trace.Step
	Nested []Step
}

// Steps words a decision and its calls. lineOf finds the line of the listing that a value stands for.
func (d Decision) Steps(lineOf func(Value) trace.Key) Step {
	b := stepBuilder{Decision: d, lineOf: lineOf, decisive: map[*Call]bool{}, said: map[string]bool{}}
	reason, by := b.conclude()
	root := b.step(d.Call, lineOf(d.Subject))
	root.Subject, root.Routine = d.Title(), false
	root.Detail.Reason, root.Detail.By = reason, by
	root.Detail.Call.Place = d.Subject.Origin
	if !d.changes() {
		root.Verdict = trace.Rejected
	}
	if slices.ContainsFunc(slices.Collect(d.All()), func(c *Call) bool { return c.Cut }) {
		root.Detail.Notes = []string{"It makes too many calls to follow, so some are missing."}
	}
	return root
}

// changes reports whether the decision is known to have changed the code.
// A target that is asked to lower a node answers with the same node if it is legal as it is.
func (d Decision) changes() bool {
	return d.Answer.IsYes() && (d.Activity != Lowering || d.Answer.Text != d.Subject.Text)
}

type stepBuilder struct {
	Decision
	lineOf   func(Value) trace.Key
	decisive map[*Call]bool
	said     map[string]bool // the questions shown so far, with their answers
}

// conclude says in a sentence or two what came of the decision, and marks the calls that it speaks of.
func (b *stepBuilder) conclude() (reason string, by trace.Code) {
	if b.changes() && b.Subject.Kind != "" {
		chain := Author(b.Call, b.Subject)
		author := chain[len(chain)-1]
		b.decisive[author] = true
		change := Change{By: author.Function, Before: b.Subject}
		switch {
		case b.Answer.Kind == Register:
			return b.Subject.Text + " gets " + b.Answer.Text + ".", by
		case b.Answer.Kind == Truth && author == b.Call:
			return b.Name() + " succeeds.", by
		case b.Answer.Kind != Truth && b.Answer.Text != b.Subject.Text:
			change.After = b.Answer
		}
		return change.Describe(), trace.Code{Function: author.Function, Source: author.Source}
	}
	refusals := Refusals(b.Call)
	if len(refusals) == 0 {
		return "", by
	}
	furthest := refusals[0]
	b.decisive[furthest.Question], b.decisive[furthest.Switch] = true, true
	return furthest.Describe(b.Subject) + "\n" + furthest.Question.Words(), by
}

func (b *stepBuilder) step(call *Call, at trace.Key) Step {
	if key := b.lineOf(SubjectOf(call.Arguments)); key != trace.NoKey {
		at = key
	}
	result := call.Result()
	s := Step{Step: trace.Step{
		Kind: trace.LLVMCall, Provenance: trace.LLVM, Verdict: trace.Rejected, Subject: call.Label(b.Subject), At: at,
		Detail: &trace.Detail{Reason: call.Words(), Call: &trace.Call{
			Function: call.Function, Answer: result.Brief(), Source: call.Source, Decision: b.Number, Number: call.Number,
			Refuses: call.Answer.IsNo(), Forcible: call.Answer.Kind == Truth, Forced: call.Forced, Decisive: b.decisive[call],
		}},
	}}
	if call.Switch != nil {
		s.Detail.Call.Function = s.Subject
	}
	if call.Answer.IsYes() {
		s.Verdict = trace.Applied
	}
	last := lastAnswered(call.Calls)
	for i, nested := range call.Calls {
		step := b.step(nested, at)
		// The last question of an attempt that failed is its likeliest reason, however common.
		explains := i == last && call.Answer.IsNo() && nested.blocks() && call != b.Call && len(call.Calls) > 1
		step.Routine = b.isRoutine(nested, step, explains)
		s.Nested = append(s.Nested, step)
	}
	return s
}

func (b *stepBuilder) isRoutine(call *Call, step Step, explains bool) bool {
	shown := slices.ContainsFunc(step.Nested, func(s Step) bool { return !s.Routine })
	text := step.Subject + step.Detail.Call.Answer
	repeated := b.said[text]
	b.said[text] = true
	switch {
	case b.decisive[call] || call.Forced:
		return false
	case call.Switch != nil:
		return repeated
	case call.isProbe() && call.Answer.IsNo() && !b.leadsToDecisive(call):
		return !explains || repeated
	case shown:
		return false
	}
	return repeated && !explains || call.Answer.Kind == "" && call.Words() == ""
}

func (b *stepBuilder) leadsToDecisive(call *Call) bool {
	for nested := range call.All() {
		if b.decisive[nested] || nested.Forced {
			return true
		}
	}
	return false
}

// PlaceOf gives the place of a step of an observed compilation: its pass's run, and within instruction
// selection its graph, phase or visit. It is the zero Place for a step that is not of a pass of LLVM's.
func PlaceOf(t *trace.Trace, index int) (place Place) {
	var path []*trace.Step // from the pass down
	for i := index; i != trace.NoStep; i = t.Steps[i].Parent {
		path = slices.Insert(path, 0, &t.Steps[i])
	}
	if path[0].Ordinal == 0 {
		return place
	}
	place = Place{Pass: path[0].Pass, Run: path[0].Ordinal}
	if len(path) < 2 || path[1].Ordinal == 0 {
		return place
	}
	place.Graph = path[1].Ordinal
	if len(path) > 3 && path[3].Ordinal > 0 {
		return AtCombine(place.Pass, path[3].Ordinal-1)
	}
	if len(path) > 2 && path[2].Kind != trace.LLVMCall {
		place.Phase = path[2].Subject
	}
	return place
}
