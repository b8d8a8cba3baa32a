package rule

import (
	"slices"

	"foldstep/engine/trace"
)

// Attempt is one rule being tried on one subject. The first guard to fail gives
// the verdict, as in LLVM; the body goes on where it can, without side effects,
// so that the user also sees the next obstacle.
type Attempt struct {
	recorder *Recorder
	rule     *Rule
	step     trace.Step
	detail   trace.Detail
	brief    bool // a routine refusal: only the fixed-size step is kept

	// These are for Recorder.Explain, in which findings give no verdict.
	explaining bool
	observed   Observed
	effect     string
}

// These stand in front of the rewrite of a rule that is not in force.
var (
	switchedOn = &Guard{ID: "switched-on", Kind: Limitation,
		Needs: "The rule has not been switched off.", Why: "A what-if asked for the pass without it."}
	released = &Guard{ID: "in-this-release", Kind: Limitation,
		Needs: "The rule is part of " + Release + ".", Why: "It was added to LLVM later."}
)

// Require records a guard, and reports whether it holds or is waived. A guard
// that scans may be required many times: its first failure is kept.
func (a *Attempt) Require(g *Guard, f Finding) bool {
	if f.Status == trace.Fails && a.waived(g) {
		f.Status = trace.Waived
	}
	return a.record(trace.Check{Guard: g, Finding: f})
}

// Need is Require for a guard without which nothing further means anything.
// It cannot be waived, and the body returns if it fails.
func (a *Attempt) Need(g *Guard, f Finding) bool {
	return a.record(trace.Check{Guard: g, Finding: f, Essential: true, WaiverRefused: !f.OK() && a.waived(g)})
}

// Relevant is Require for a guard whose failure only means "nothing to do
// here". Nothing is worded unless the step is shown. The body returns if it fails.
func (a *Attempt) Relevant(g *Guard, holds bool) bool {
	switch {
	case holds:
		return a.Require(g, Finding{Status: trace.Holds, Text: g.Needs})
	case a.Unopposed() && !a.waived(g):
		a.step.Verdict, a.step.Guard, a.step.Routine, a.brief = trace.Rejected, g, true, true
		return false
	}
	return a.Require(g, g.Refusal(a.step.Subject))
}

func (a *Attempt) waived(g *Guard) bool {
	return a.recorder.WhatIf.waives(a.rule, g, len(a.recorder.steps))
}

func (a *Attempt) record(check trace.Check) bool {
	checks := &a.detail.Checks
	switch i := a.indexOf(check.Guard); {
	case i < 0:
		*checks = append(*checks, check)
	case (*checks)[i].OK() && !check.OK(), a.explaining && (*checks)[i].Status == trace.CannotTell && check.Status == trace.Fails:
		*checks = append(slices.Delete(*checks, i, i+1), check)
	}
	passes := check.OK() || check.Status == trace.Waived
	if !passes && !a.explaining && a.Unopposed() {
		a.step.Verdict, a.step.Guard, a.detail.Reason = trace.Rejected, check.Guard, check.Text
		if check.Status == trace.CannotTell {
			a.step.Verdict = trace.Unknown
		}
	}
	return passes
}

func (a *Attempt) indexOf(g *Guard) int {
	return slices.IndexFunc(a.detail.Checks, func(c trace.Check) bool { return c.Guard == g })
}

// Unopposed reports whether every guard so far held or was waived.
func (a *Attempt) Unopposed() bool {
	return a.step.Verdict == "" || a.step.Verdict == trace.Applied
}

// GiveUp makes the verdict unknown, for a cause that is no guard's. It
// overrides what the guards found, so it belongs before Apply.
func (a *Attempt) GiveUp(reason string) {
	a.step.Verdict, a.step.Guard, a.detail.Reason = trace.Unknown, nil, reason
	a.step.Routine, a.brief = false, false
}

// Routine hides the step until it is asked for, and keeps its findings.
func (a *Attempt) Routine() { a.step.Routine = true }

// Note adds a remark, such as a known defect of LLVM that the step runs into.
func (a *Attempt) Note(text string) { a.detail.Notes = append(a.detail.Notes, text) }

// Panel adds a titled tree to show beside the reason.
func (a *Attempt) Panel(tree trace.Node) { a.detail.Panels = append(a.detail.Panels, tree) }

// Has reports whether a named upstream change is in force.
func (a *Attempt) Has(change string) bool { return a.recorder.WhatIf.Has(change) }

// Apply runs the rewrite if every guard held or was waived; effect tells the
// user what it does. The rewrite may be nil, and takes no steps of its own.
func (a *Attempt) Apply(effect string, rewrite func()) {
	switch {
	case !a.Unopposed():
	case a.recorder.WhatIf.Runs(a.rule):
		a.step.Verdict, a.detail.Reason = trace.Applied, effect
		a.recorder.announce(a.finish())
		if rewrite != nil {
			rewrite()
		}
	case a.rule.Next && !a.recorder.WhatIf.Has(Next):
		a.Need(released, Fails("%s leaves %s alone. A later release rewrites it: %s", Release, a.step.Subject, effect).
			Try("--with next shows the rewrite."))
	default:
		a.Need(switchedOn, Fails("Every guard holds, but %s is switched off.", a.rule.ID))
	}
}

// finish gives the step as it stands.
func (a *Attempt) finish() trace.Step {
	step := a.step
	if a.brief {
		return step
	}
	if step.Verdict == "" {
		panic("rule " + a.rule.ID + " neither applied nor refused")
	}
	detail := a.detail
	if step.Verdict != trace.Applied {
		for _, g := range a.rule.Guards {
			if a.indexOf(g) < 0 {
				detail.Checks = append(detail.Checks, trace.Check{Guard: g, Finding: Finding{Status: trace.NotReached}})
			}
		}
	}
	step.Detail = &detail
	return step
}
