package rule

import "foldstep/engine/trace"

// Observer sees the live program around each decision, which is how lanes and
// the check get at code that they can run.
type Observer interface {
	// Before is called once the verdict is known, with the program still unchanged.
	Before(index int, step *trace.Step, p Program)
	// After is called once the step has its edits.
	After(index int, step *trace.Step, p Program)
}

// Recorder collects the steps of one function. Its zero value is ready for use.
type Recorder struct {
	WhatIf   WhatIf
	Observer Observer // sees passes and groups as well as decisions; may be nil
	// CodeOnly leaves out listings and edits, for a caller that only wants the rewritten program.
	CodeOnly bool

	steps   []trace.Step
	open    []int // the passes and groups being recorded, outermost first
	program Program
}

// Steps returns all that was recorded. The caller may amend them.
func (r *Recorder) Steps() []trace.Step { return r.steps }

// Show makes p the code that the innermost open pass or group starts from.
// It belongs before the first step nested there.
func (r *Recorder) Show(p Program) {
	r.program = p
	index := r.open[len(r.open)-1]
	if !r.CodeOnly {
		r.steps[index].Detail.Listing = p.Listing()
	}
	if r.Observer != nil {
		r.Observer.Before(index, &r.steps[index], p)
	}
}

// Hide ends what Show began, for a pass that goes on without the program.
func (r *Recorder) Hide() { r.program = nil }

// Try runs a rule's body on a subject, and reports whether the rule applied.
func (r *Recorder) Try(rule *Rule, subject Subject, body func(*Attempt)) bool {
	try := Attempt{recorder: r, rule: rule, step: r.newStep(trace.Decision, subject)}
	try.step.Rule = rule.ID
	r.setSubject(subject.At)
	body(&try)
	r.setSubject(trace.NoKey)
	if rule.Next && !r.WhatIf.Runs(rule) && try.step.Guard != released {
		return false // the modelled release does not even look
	}
	step := try.finish()
	applied := step.Verdict == trace.Applied
	if applied {
		step.Detail.Edits = r.takeEdits()
	} else {
		r.announce(step)
	}
	r.conclude(r.Add(step))
	return applied
}

// setSubject tells a program which line a rule is about, if it words its places with that in mind.
func (r *Recorder) setSubject(key trace.Key) {
	if p, ok := r.program.(interface{ SetSubject(trace.Key) }); ok {
		p.SetSubject(key)
	}
}

// Event records something that no rule decided, with any changes made to the
// program since the last step. The result is valid until the next step.
func (r *Recorder) Event(subject Subject, verdict trace.Verdict, reason string) *trace.Step {
	step := r.newStep(trace.Event, subject)
	step.Verdict, step.Detail = verdict, &trace.Detail{Reason: reason, Edits: r.takeEdits()}
	return &r.steps[r.Add(step)]
}

// Add nests a finished step in the open pass or group, and returns its index.
func (r *Recorder) Add(step trace.Step) int {
	index := len(r.steps)
	step.Parent, step.End = trace.NoStep, index+1
	if len(r.open) > 0 {
		step.Parent = r.open[len(r.open)-1]
		step.Pass = r.steps[step.Parent].Pass
	}
	r.steps = append(r.steps, step)
	return index
}

// Pass records a pass, with the steps that body takes nested in it. Unless body
// says otherwise, the pass is applied if one of them is.
func (r *Recorder) Pass(name string, body func(*Summary)) {
	r.program = nil
	step := r.newStep(trace.Pass, Subject{Name: name})
	step.Pass = name
	r.nest(step, body)
}

// Group is Pass for a loop, a block or a phase within a pass.
func (r *Recorder) Group(subject Subject, body func(*Summary)) {
	r.nest(r.newStep(trace.Group, subject), body)
}

// FromNestedSteps, as a summary's verdict, makes it applied if a nested step is.
const FromNestedSteps trace.Verdict = ""

// Within nests the steps that body takes in a step that has just been added.
func (r *Recorder) Within(index int, body func()) {
	r.open = append(r.open, index)
	body()
	r.open = r.open[:len(r.open)-1]
	r.steps[index].End = len(r.steps)
}

// Summary is what a pass or group says of itself.
type Summary struct {
	Verdict    trace.Verdict
	Provenance trace.Provenance
	Routine    bool
	Ordinal    int
	*trace.Detail
}

func (r *Recorder) nest(step trace.Step, body func(*Summary)) {
	step.Detail = &trace.Detail{}
	r.announce(step)
	index := r.Add(step)
	r.open = append(r.open, index)
	summary := Summary{Provenance: step.Provenance, Detail: step.Detail}
	body(&summary)
	r.open = r.open[:len(r.open)-1]

	if summary.Verdict == FromNestedSteps {
		summary.Verdict = overall(r.steps[index+1:])
	}
	done := &r.steps[index]
	done.Verdict, done.Provenance, done.Routine, done.End = summary.Verdict, summary.Provenance, summary.Routine, len(r.steps)
	done.Ordinal = summary.Ordinal
	r.conclude(index)
}

func overall(nested []trace.Step) trace.Verdict {
	verdict := trace.Rejected
	for i := range nested {
		if nested[i].Kind == trace.LLVMCall { // its verdict is only an answer
			continue
		}
		switch nested[i].Verdict {
		case trace.Applied:
			return trace.Applied
		case trace.Unknown:
			verdict = trace.Unknown
		}
	}
	return verdict
}

func (r *Recorder) newStep(kind trace.StepKind, subject Subject) trace.Step {
	return trace.Step{Kind: kind, Provenance: trace.Model, Subject: subject.Name, At: subject.At}
}

func (r *Recorder) takeEdits() []trace.Edit {
	if r.program == nil {
		return nil
	}
	return r.program.Edits()
}

// announce shows the observer the step that is about to be added.
func (r *Recorder) announce(step trace.Step) {
	if r.Observer != nil && r.program != nil {
		shown := step // a copy, so that only an observed run puts it on the heap
		r.Observer.Before(len(r.steps), &shown, r.program)
	}
}

func (r *Recorder) conclude(index int) {
	if r.Observer != nil && r.program != nil {
		r.Observer.After(index, &r.steps[index], r.program)
	}
}
