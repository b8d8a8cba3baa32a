package debugger

import (
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// A topic is some steps of one kind, with the way to sum them up.
type topic struct {
	steps []int
	tell  func(steps []int, goTo link) []Entry
}

// A link gives the command that goes to a step.
type link = func(step int) string

// agenda lists what there is to say of a range of steps, the likeliest answer to a question first.
func (v *view) agenda(first, end int) []topic {
	groups := between(v.outcomes, first, end)
	loose := func(steps []int) []int { return v.outside(groups, steps, first, end) }
	// The combines of a whole compilation are many, and seldom what was asked about.
	refusals, combines := partition(loose(v.refusals), func(i int) bool { return !v.observed() || v.timeline.Form(i) != trace.DAG })
	refusals, unaccounted := partition(refusals, func(i int) bool { return !v.isAccount(i) })
	accounts := slices.Sorted(slices.Values(slices.Concat(loose(v.accounts), unaccounted)))
	var lone []int
	if len(accounts) == 1 { // all vector code has one vsetvli, so that one raises no question
		accounts, lone = nil, accounts
	}
	setbacks, gains := partition(withoutReviewed(v.trace, groups), func(i int) bool { return v.step(i).Verdict != trace.Applied })
	failures, remarks := partition(loose(v.remarks), func(i int) bool { return isFailure(v.step(i)) })
	notable, _ := partition(v.notable, func(i int) bool { return first <= i && i < end })
	return []topic{
		{between(v.unsound, first, end), oneByOne(30, "unsound step", v.result)},
		{failures, oneByOne(1, "failure", v.remark)},
		{slices.Concat(setbacks, gains), oneByOne(40, "outcome", v.outcome)},
		{refusals, oneByOne(30, "refusal", v.refusal)},
		{accounts, oneByOne(8, "instruction", v.account)},
		{combines, oneByOne(30, "refusal", v.refusal)},
		{loose(v.applied), v.appliedByRule},
		{lone, oneByOne(1, "instruction", v.account)},
		{notable, oneByOne(len(notable), "pass", v.notablePass)},
		{remarks, oneByOne(12, "remark", v.remark)},
	}
}

// outcomesWithin words the agenda. An entry's command names the function, if one is given.
func (v *view) outcomesWithin(first, end int, function string) (entries []Entry) {
	goTo := func(step int) string { return words.Join(" ", fmt.Sprint("goto ", step), function) }
	for _, t := range v.agenda(first, end) {
		entries = section(entries, t.tell(t.steps, goTo))
	}
	return entries
}

func oneByOne(most int, noun string, describe func(int, link) []Entry) func([]int, link) []Entry {
	return func(steps []int, goTo link) (entries []Entry) {
		var last Entry
		for _, i := range head(steps, most) {
			// What is said twice of one thing stands under one heading.
			if part := describe(i, goTo); last.Text == part[0].Text && last.Aside == part[0].Aside {
				entries = append(entries, part[1:]...)
			} else {
				entries, last = section(entries, part), part[0]
			}
		}
		return section(entries, andMore(len(steps)-most, noun))
	}
}

// isAccount holds for a review's reason for one instruction of the final code.
func (v *view) isAccount(i int) bool {
	step := v.step(i)
	return step.Kind == trace.Decision && passes.Explains(step.Pass) && (step.Parent == trace.NoStep || v.step(step.Parent).Kind == trace.Pass)
}

// withoutReviewed keeps only a review's groups, if there are any: they tell the whole story of the same loops.
func withoutReviewed(t *trace.Trace, groups []int) []int {
	if reviews, _ := partition(groups, func(i int) bool { return passes.Explains(t.Steps[i].Pass) }); len(reviews) > 0 {
		return reviews
	}
	return groups
}

// firstHand gives the refusal that a review only passes on, since that one has the code and the lanes.
func (v *view) firstHand(refusal int) int {
	told := v.step(refusal)
	for _, i := range between(v.refusals, 0, refusal) {
		if step := v.step(i); passes.Explains(told.Pass) && !passes.Explains(step.Pass) && step.Explain().Reason == told.Explain().Reason {
			return i
		}
	}
	return refusal
}

func partition(steps []int, holds func(int) bool) (yes, no []int) {
	for _, i := range steps {
		if holds(i) {
			yes = append(yes, i)
		} else {
			no = append(no, i)
		}
	}
	return yes, no
}
