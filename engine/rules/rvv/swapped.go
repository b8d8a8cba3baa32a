package rvv

import (
	"fmt"

	"foldstep/engine/rule"
)

// A guardChecker receives the findings about a fold. A *rule.Attempt records them, and a dryRun does not.
type guardChecker interface {
	Require(*rule.Guard, rule.Finding) bool
	Need(*rule.Guard, rule.Finding) bool
	Unopposed() bool
	GiveUp(reason string)
}

// A dryRun only notes whether any guard fails.
type dryRun struct{ failed bool }

func (r *dryRun) Require(_ *rule.Guard, f rule.Finding) bool {
	r.failed = r.failed || !f.OK()
	return f.OK()
}

func (r *dryRun) Need(g *rule.Guard, f rule.Finding) bool { return r.Require(g, f) }
func (r *dryRun) Unopposed() bool                         { return !r.failed }
func (r *dryRun) GiveUp(string)                           { r.failed = true }

// A swapHinter adds to the verdict on a merge that the false value would have folded, if it would.
type swapHinter struct {
	*rule.Attempt
	merge instr
}

func (s swapHinter) Require(g *rule.Guard, f rule.Finding) bool {
	return s.Attempt.Require(g, s.addSwapHint(f))
}

func (s swapHinter) Need(g *rule.Guard, f rule.Finding) bool {
	return s.Attempt.Need(g, s.addSwapHint(f))
}

func (s swapHinter) addSwapHint(f rule.Finding) rule.Finding {
	if f.OK() || !s.Unopposed() || allOnesDef(s.merge.maskValue()) != nil {
		return f
	}
	if producer := (instr{copySource(s.merge.reg(trueOperand)).Def()}); producer.Instr != nil &&
		producer.whyUnmodelled() == "" && producer.isMasked() && masksAgree(producer, s.merge).OK() {
		return f // rvv.vmerge-same-mask is next
	}
	swapped := newMergeFold(s.merge, trueOperand, falseOperand, s.Has(rule.LookThroughCopies))
	outcome := &dryRun{}
	if !swapped.checkGuards(outcome) || outcome.failed {
		return f
	}
	f.Text += fmt.Sprintf(" Only the true value is ever folded, and %s, which could take the mask, gives the false value.",
		swapped.producer)
	return f.At(swapped.producer.Key).Try("invert the mask, and swap the merge's two values (in C, in the vmerge intrinsic).")
}
