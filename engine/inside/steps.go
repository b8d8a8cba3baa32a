package inside

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	end := b.conclude()
	root := b.step(d.Call, lineOf(d.Subject))
	root.Detail.Call.Forcible = root.Detail.Call.Forcible && d.asks()
	root.Subject, root.Routine = d.Title(), false
	root.Detail.Reason, root.Detail.By = end.reason, end.by
	root.Detail.Call.Place, root.Detail.Call.Weight = d.Subject.Place(), end.weight
	if d.isAboutPlumbing() {
		root.Detail.Call.Weight = -1
	}
	if end.by.Function != "" {
		root.Verdict = trace.Applied
	} else if d.Activity == Lowering {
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
	return d.Answer.IsYes() && !IsQuestion(d.Function) && d.Subject.Kind != "" && (d.Activity != Lowering || d.Answer.Text != d.Subject.Text)
}

// isAboutPlumbing holds for a copy, a phi or a jump that a pass looks at only because it looks at everything.
func (d Decision) isAboutPlumbing() bool {
	opcode, _, _ := strings.Cut(cmp.Or(d.Subject.Definition, d.Subject.Text), " ")
	return !d.changes() && d.Name() != "joinCopy" &&
		Matches(opcode, "COPY", "PHI", "IMPLICIT_DEF", "RET*", "*RET_GLUE", "PseudoRET", "PseudoBR", "JMP*", "B", "t2B",
			"CopyToReg", "CopyFromReg", "TokenFactor", "br", "ret")
}

type stepBuilder struct {
	Decision
	lineOf   func(Value) trace.Key
	decisive map[*Call]bool
	said     map[string]bool // the questions shown so far, with their answers
}

// A conclusion is what came of a decision.
type conclusion struct {
	reason string // sentences, each on a line and followed by a line that says what it means
	by     trace.Code
	weight int
}

// weightOfChange ranks a change among the refusals: below one that got far, and above the rest.
const weightOfChange = forDepth + forBeingLast + forKnownWords

// conclude also marks the calls that it speaks of.
func (b *stepBuilder) conclude() conclusion {
	if reason := b.describeWidths(); reason != "" {
		return conclusion{reason: reason, weight: weightOfChange}
	}
	if b.changes() {
		return b.concludeChange()
	}
	if fold := b.foldAmongCalls(); fold != nil {
		b.decisive[fold] = true
		return conclusion{fold.Name() + " succeeds.", trace.Code{Function: fold.Function, Source: fold.Source}, weightOfChange}
	}
	refusals := Refusals(b.Call)
	if len(refusals) == 0 && b.asks() && b.blocks() && b.Words() != "" && !b.isProbe() {
		return conclusion{reason: fmt.Sprintf("%s was %s.\n%s", b.Label(b.Subject), b.Answer.Text, b.Words()), weight: 1}
	}
	if node := b.selected(); len(refusals) == 0 && node.Definition != "" {
		return conclusion{reason: "It becomes " + node.Definition + ".", weight: 1}
	}
	if len(refusals) == 0 {
		return conclusion{}
	}
	furthest := refusals[0]
	b.decisive[furthest.Question], b.decisive[furthest.Switch] = true, true
	reason := furthest.Describe(b.Subject) + "\n" + furthest.Question.Words()
	// Another attempt that got about as far is as likely to be the one that the user has in mind.
	if i := slices.IndexFunc(refusals, func(r Refusal) bool {
		return r.Attempt != furthest.Attempt && r.Question.Name() != furthest.Question.Name() && r.Progress >= furthest.Progress-1
	}); i >= 0 {
		b.decisive[refusals[i].Question] = true
		reason += "\n" + refusals[i].Describe(b.Subject) + "\n" + refusals[i].Question.Words()
	}
	return conclusion{reason: reason, weight: furthest.Progress}
}

// selected is the machine node that a pattern made of the subject, if one did.
func (d Decision) selected() (node Value) {
	for call := range d.All() {
		if d.Activity == Selecting && call.Name() == "MorphNode" {
			node = call.Answer
		}
	}
	return node
}

// foldAmongCalls finds the call that changed the code, in a decision that is only a stretch of a pass's calls.
func (b *stepBuilder) foldAmongCalls() *Call {
	for _, call := range b.Calls {
		if RoleOf(b.Function) == Transparent && call.Answer.IsYes() && MayFold(call.Function) && hasPrefixIn(call.Name(), changeWords) {
			return call
		}
	}
	return nil
}

func (b *stepBuilder) concludeChange() conclusion {
	chain := Author(b.Call, b.Subject)
	author := chain[len(chain)-1]
	b.decisive[author] = true
	change := Change{By: author.Function, Before: b.Subject}
	switch {
	case b.Answer.Kind == Register:
		return conclusion{reason: b.Subject.Text + " gets " + b.Answer.Text + ".", weight: 1}
	case b.Answer.Kind == Something:
		return conclusion{reason: "It is " + b.Answer.Text + ".", weight: 1}
	case b.Answer.Kind == Truth && author == b.Call:
		return conclusion{reason: b.Name() + " succeeds.", weight: 1}
	case b.Answer.Kind != Truth && b.Answer.Text != b.Subject.Text:
		change.After = b.Answer
	}
	return conclusion{change.Describe(), trace.Code{Function: author.Function, Source: author.Source}, weightOfChange}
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
		if nested.Name() == call.Name() && nested.Answer.Text == call.Answer.Text && step.Subject == s.Subject && !nested.Forced && !b.decisive[nested] {
			s.Nested = append(s.Nested, step.Nested...) // a target's function that hands on to the generic one
		} else {
			s.Nested = append(s.Nested, step)
		}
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
