package vsetvli

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/trace"
)

var (
	stateFound = &rule.Guard{ID: "state-before", Kind: rule.Limitation,
		Needs: "Each path to the vsetvli leads back to another, to a call or to the entry, and stays within the ratified vtype.",
		Why:   "There would be nothing to compare the new state with."}
	servesAll = &rule.Guard{ID: "serves-all", Kind: rule.Correctness,
		Needs: "The new state has every field that the instructions under it demand.",
		Why:   "Either the code is wrong, or the rule is wrong about what an instruction demands."}
	needed = &rule.Guard{ID: "needed", Kind: rule.Profitability,
		Needs: "Its result is read, an instruction cannot run in a state that reaches it, or paths join with states that LLVM cannot merge.",
		Why:   "The vsetvli could be left out."}
)

// fieldGuards has a guard for each field.
var fieldGuards = [fieldCount]*rule.Guard{
	fieldGuard("avl", "the AVL", "Nearly all instructions do. One that writes only lane 0 takes any VL above 0, and vmv.x.s takes any."),
	fieldGuard("sew", "SEW", "Unit-stride and strided accesses and operations on masks do not. One that writes only lane 0 takes a wider SEW too."),
	fieldGuard("lmul", "LMUL", "Those that leave SEW free do not, nor do moves to and from a scalar."),
	fieldGuard("ratio", "SEW/LMUL", "It decides VLMAX, so all do that demand their exact VL."),
	fieldGuard("tail", "the tail policy", "All do that write a register, unless only lane 0 matters. LLVM does not take tu for ta."),
	fieldGuard("mask", "the mask policy", "Masked instructions do, unless they store or reduce."),
}

func fieldGuard(id, name, who string) *rule.Guard {
	return &rule.Guard{ID: id + "-demanded", Kind: rule.Profitability,
		Needs: fmt.Sprintf("If %s changes, an instruction demands that, or it goes with another change. %s", name, who),
		Why:   "The old value would have done."}
}

var demandedFields = &rule.Rule{
	ID:        "vsetvli.demanded-fields",
	Summary:   "Accounts for a vsetvli: the fields that it changes, and the instruction that demands each.",
	Candidate: "every vsetvli and vsetivli in the final code",
	Effect:    "None. The verdict is applied if the rule accounts for the vsetvli, and else unknown.",
	Guards:    append([]*rule.Guard{stateFound, servesAll, needed}, fieldGuards[:]...),
}

func (a *account) judge(try *rule.Attempt) {
	if !try.Need(stateFound, a.states()) {
		return
	}
	try.Require(servesAll, a.serves())
	need, remark := a.need()
	try.Require(needed, need)
	for f, guard := range fieldGuards {
		try.Require(guard, a.explained(field(f)))
	}
	if len(a.before) > 1 {
		try.Panel(a.statesPanel())
	}
	try.Apply(strings.TrimSpace(a.summary()+" "+remark), nil)
}

func (a *account) states() rule.Finding {
	switch {
	case len(a.before) == 0:
		return rule.CannotTell("No path from the function's entry leads to it.")
	case slices.ContainsFunc(a.before, func(s state) bool { return s.known && s.vtype.AltFormat != a.vtype.AltFormat }):
		return rule.CannotTell("It switches between the two formats of 16-bit floats, which the rule does not cover.")
	}
	var origins []string
	for _, s := range a.before {
		origins = appendNew(origins, s.origin())
	}
	return rule.Holds("The state before is %s.", strings.Join(origins, "; or "))
}

func (a *account) statesPanel() trace.Node {
	panel := trace.Node{Text: "The state before"}
	for _, s := range a.before {
		node := trace.Node{Text: s.origin()}
		if s.via != nil {
			node.Text = fmt.Sprintf("from %s: %s", s.via, node.Text)
		}
		if s.from != nil {
			node.At = s.from.Key
		}
		panel.Children = append(panel.Children, node)
	}
	return panel
}

func (a *account) serves() rule.Finding {
	for _, d := range a.demands {
		for f := sewField; f < fieldCount; f++ {
			if !d.accepts(f, a.vtype) {
				return rule.CannotTell("By the rule, %s demands %s %s, and it runs under %s.",
					vector.Phrase(d.in), fieldNames[f], f.value(avl{}, d.own), f.value(avl{}, a.vtype)).At(d.in.Key)
			}
		}
	}
	return rule.Holds("Every instruction that runs under it gets what it demands.")
}

func (a *account) neededFrom(old state) bool {
	if !old.known {
		return len(a.demands) > 0 || a.reader != nil
	}
	return slices.ContainsFunc(a.changes(old), func(c change) bool { return c.by != nil })
}

// need also gives a sentence for the summary, where the changes do not tell the whole story.
func (a *account) need() (_ rule.Finding, remark string) {
	differs := func(s state) bool {
		first := a.before[0]
		return s.vtype != first.vtype || s.avl != first.avl || s.sameAVL != first.sameAVL
	}
	switch {
	case slices.ContainsFunc(a.before, a.neededFrom):
		if a.joined != nil {
			remark = fmt.Sprintf("It stands ahead of %s, which then needs none of its own.", a.joined)
		}
		return rule.Holds("The state before will not do."), remark
	case a.reader != nil:
		return rule.Holds("Its result is read by %s.", vector.AssemblyPhrase(a.reader)).At(a.reader.Key), ""
	case len(a.demands) > 0 && slices.ContainsFunc(a.before, differs):
		remark = fmt.Sprintf("Each state would do for %s, but LLVM forgets them where they meet.", vector.Phrase(a.demands[0].in))
		return rule.Holds("%s", remark).At(a.demands[0].in.Key), remark
	case len(a.demands) == 0:
		return rule.CannotTell("%s No instruction runs under it. It may be left over from an intrinsic, or from an instruction that was removed later.", a.summary()), ""
	}
	return rule.CannotTell("%s The state before would do for all that runs under it, and the rule does not know why it is there.", a.summary()), ""
}

// explained is the finding that each change to a field has a cause.
func (a *account) explained(f field) rule.Finding {
	var phrases []string
	finding := rule.Finding{Status: trace.Holds}
	for _, old := range a.before {
		for _, c := range a.changes(old) {
			if c.field != f {
				continue
			}
			phrases = appendNew(phrases, a.phrase([]change{c}))
			if c.by != nil {
				finding = finding.At(c.by.Key)
			}
			if c.cause == unexplained {
				finding.Status = trace.CannotTell
			}
		}
	}
	switch {
	case len(phrases) > 0:
	case slices.ContainsFunc(a.before, func(s state) bool { return !s.known }):
		phrases = []string{"nothing demands the " + fieldNames[f]}
	default:
		phrases = []string{"the " + fieldNames[f] + " stays"}
	}
	finding.Text = vector.Capitalize(strings.Join(phrases, "; or ")) + "."
	return finding
}
