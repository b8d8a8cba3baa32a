package rvv

import (
	"fmt"

	"foldstep/engine/rule"
)

// A judge hears the findings about a fold. An attempt is one.
type judge interface {
	Require(*rule.Guard, rule.Finding) bool
	Need(*rule.Guard, rule.Finding) bool
	Unopposed() bool
	GiveUp(reason string)
}

// A rehearsal only notes whether anything is in the way.
type rehearsal struct{ opposed bool }

func (r *rehearsal) Require(_ *rule.Guard, f rule.Finding) bool {
	r.opposed = r.opposed || !f.OK()
	return f.OK()
}

func (r *rehearsal) Need(g *rule.Guard, f rule.Finding) bool { return r.Require(g, f) }
func (r *rehearsal) Unopposed() bool                         { return !r.opposed }
func (r *rehearsal) GiveUp(string)                           { r.opposed = true }

// A swapAdviser adds to the verdict on a merge that the false value would have folded, if it would.
type swapAdviser struct {
	*rule.Attempt
	merge instr
}

func (s swapAdviser) Require(g *rule.Guard, f rule.Finding) bool {
	return s.Attempt.Require(g, s.advise(f))
}

func (s swapAdviser) Need(g *rule.Guard, f rule.Finding) bool { return s.Attempt.Need(g, s.advise(f)) }

func (s swapAdviser) advise(f rule.Finding) rule.Finding {
	if f.OK() || !s.Unopposed() || allOnes(s.merge.maskValue()) != nil {
		return f
	}
	if p := (instr{root(s.merge.reg(trueOperand)).Def()}); p.Instr != nil && p.beyondModel() == "" && p.isMasked() && masksAgree(p, s.merge).OK() {
		return f // rvv.vmerge-same-mask is next
	}
	swapped, outcome := newMergeFold(s.merge, trueOperand, falseOperand, s.Has(rule.LookThroughCopies)), &rehearsal{}
	if !swapped.examine(outcome) || outcome.opposed {
		return f
	}
	f.Text += fmt.Sprintf(" Only the true value is ever folded, and %s, which could take the mask, gives the false value.", swapped.p)
	return f.At(swapped.p.Key).Try("invert the mask, and swap the merge's two values (in C, in the vmerge intrinsic).")
}
