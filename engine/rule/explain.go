package rule

import (
	"fmt"
	"slices"

	"foldstep/engine/trace"
)

// Observed is what LLVM was seen to do with a subject.
type Observed int

// The things that can be seen.
const (
	Refused    Observed = iota
	Accepted            // it did what the rule stands for
	NotNeeded           // the subject has it already
	NotReached          // an earlier refusal left it nothing to decide
)

// Explanation is a decision whose verdict was known, with the reason that was found for it.
type Explanation struct {
	Step     int // its index
	Observed Observed
	Cause    *trace.Check // the first guard to fail, or nil
}

// Forecast reports whether the subject did not get this far, and a guard says that it would be refused if it did.
func (e Explanation) Forecast() bool {
	return e.Observed == NotReached && e.Cause != nil && e.Cause.Guard.Otherwise == ""
}

// Contradiction opens the note on a decision in which LLVM accepted what a guard refuses.
const Contradiction = "The model expects a refusal here, but LLVM goes ahead, and LLVM's result stands."

// Explain is Try for a decision that LLVM's pass has already taken. The body says what happened with
// Observe, or else it was a refusal. It then tests guards with Need, in any order. They give the
// reason and never the verdict: a refusal that no guard accounts for is unknown.
func (r *Recorder) Explain(rule *Rule, pass string, subject Subject, body func(*Attempt)) Explanation {
	explanation := Explanation{Step: len(r.steps)}
	r.Try(rule, subject, func(try *Attempt) {
		try.explaining = true
		body(try)
		explanation.Observed, explanation.Cause = try.observed, try.Cause()
		try.settle(explanation, pass)
	})
	return explanation
}

// Observe says what LLVM did. Unless that is a refusal, the text tells the user.
func (a *Attempt) Observe(what Observed, format string, args ...any) {
	a.observed = what
	a.effect = fmt.Sprintf(format, args...)
}

// Observed is what Observe was last told.
func (a *Attempt) Observed() Observed { return a.observed }

// Lacks ends the explanation of a subject that never got here, for want of what the guard asks.
func (a *Attempt) Lacks(g *Guard) {
	a.observed = NotReached
	a.Forget()
	a.Need(g, g.Refusal(a.step.Subject))
}

// Presume records guards as holding. A later failure of one takes its place.
func (a *Attempt) Presume(guards ...*Guard) {
	for _, g := range guards {
		a.Need(g, Holds("%s", g.Needs))
	}
}

// Forget drops the findings so far.
func (a *Attempt) Forget() { a.detail.Checks = nil }

// Cause returns the failing guard that comes first in the rule, or nil.
func (a *Attempt) Cause() *trace.Check {
	a.sortChecks()
	i := slices.IndexFunc(a.detail.Checks, func(c trace.Check) bool { return c.Status == trace.Fails })
	if i < 0 {
		return nil
	}
	cause := a.detail.Checks[i]
	return &cause
}

// Unexplained reports whether LLVM refused, and no guard has failed so far.
func (a *Attempt) Unexplained() bool { return a.observed == Refused && a.Cause() == nil }

// Undecided reports whether a guard could not tell.
func (a *Attempt) Undecided() bool {
	return slices.ContainsFunc(a.detail.Checks, func(c trace.Check) bool { return c.Status == trace.CannotTell })
}

// sortChecks puts the findings in the order of the rule's guards, and those borrowed from another rule last.
func (a *Attempt) sortChecks() {
	position := func(c trace.Check) int {
		if i := slices.Index(a.rule.Guards, c.Guard); i >= 0 {
			return i
		}
		return len(a.rule.Guards)
	}
	slices.SortStableFunc(a.detail.Checks, func(x, y trace.Check) int { return position(x) - position(y) })
}

// settle gives the step its verdict, and keeps the findings that bear on it.
func (a *Attempt) settle(e Explanation, pass string) {
	accepted := e.Observed == Accepted || e.Observed == NotNeeded
	findings := a.detail.Checks
	a.explaining, a.detail.Checks = false, nil
	for _, c := range findings {
		// Once a guard has failed, one that could not tell no longer matters.
		if c.OK() || !accepted && (c.Status == trace.Fails || e.Cause == nil) {
			a.record(c)
		}
	}
	if e.Cause != nil && len(e.Cause.Lines) > 0 {
		a.step.At = e.Cause.Lines[0]
	}
	switch {
	case accepted:
		if e.Cause != nil {
			a.Note(fmt.Sprintf("%s It goes by %s: %s", Contradiction, e.Cause.Guard.ID, e.Cause.Text))
		}
		a.Apply(a.effect, nil)
	case a.Unopposed():
		a.GiveUp("The model cannot tell why " + pass + " refused it.")
	case e.Forecast():
		a.Note("It does not get as far as this decision of " + pass + ", so this is the model's forecast.")
	case e.Observed == Refused:
		a.Note("LLVM decides this in " + pass + ".")
	}
}
