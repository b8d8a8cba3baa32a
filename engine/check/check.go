// Package check runs each rewrite of a trace before and after on many inputs, and reports an
// input on which the code after does not refine the code before. It proves nothing by finding none.
package check

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/trace"
)

// Effort is how hard to look.
type Effort uint8

// The efforts.
const (
	Quick    Effort = iota // unasked, so it must not be felt
	Thorough               // what foldstep check does
)

// Options says how to check. Equal options give equal results.
type Options struct {
	Effort Effort
	VLEN   int // the only one to try; 0 for several
}

// Verdict is how the check of one rewrite came out. Where verdicts mix, the later one wins.
type Verdict uint8

// The verdicts.
const (
	Sound     Verdict = iota // on the inputs that were tried
	Undecided                // no run got to its end, or an unknown lane reached the comparison
	Unsound
)

func (v Verdict) String() string { return [...]string{"no-difference", "unknown", "unsound"}[v] }

// Result is the check of one rewrite.
type Result struct {
	Step    int
	Verdict Verdict
	Text    string // whole sentences
	Case    *harness.Case
	Trial   *harness.Trial // the counterexample; nil unless it is Unsound

	Compared  int   // inputs on which both sides were compared
	Discarded int   // inputs on which the code before is undefined or does not end
	VLENs     []int // that were tried; empty if VLEN does not matter

	first, end int // the steps that share the case
}

// Results are in the order of their steps.
type Results []Result

// At is the result for a step or for the loop that it is part of, or nil.
func (results Results) At(step int) *Result {
	i, _ := slices.BinarySearchFunc(results, step, func(r Result, step int) int { return r.end - 1 - step })
	if i < len(results) && results[i].first <= step {
		return &results[i]
	}
	return nil
}

// Verdict is the worst of all.
func (results Results) Verdict() (worst Verdict) {
	for _, r := range results {
		worst = max(worst, r.Verdict)
	}
	return worst
}

// Run checks the rewrites of a trace. If the context ends, so do the results.
func Run(ctx context.Context, cases *harness.Cases, o Options) (results Results) {
	steps := cases.Trace.Steps
	for i := 0; i < len(steps) && ctx.Err() == nil; i++ {
		if !harness.Changes(&steps[i]) || cases.Trace.Overruled(i) {
			continue
		}
		r := Result{Step: i, Case: cases.At(i), first: i, end: i + 1}
		switch s := r.Case; {
		case s == nil && len(steps[i].Explain().Edits) > 0 && !steps[i].Routine:
			r.Verdict, r.Text = Undecided, "foldstep cannot run this code."
		case s == nil || !s.Rewrite || s.Step != i:
			continue
		default:
			if s.Kind == harness.Loop {
				r.first, r.end = steps[i].Parent, steps[steps[i].Parent].End
			}
			r.examine(ctx, plan(s, o, isSuspect(steps[r.first:r.end])))
		}
		results = append(results, r)
	}
	return results
}

// isSuspect reports whether a guard was waived, or a rule had something to remark.
func isSuspect(steps []trace.Step) bool {
	return slices.ContainsFunc(steps, func(s trace.Step) bool {
		return s.Verdict == trace.Applied && (harness.Waived(&s) || len(s.Explain().Notes) > 0)
	})
}

func (r *Result) examine(ctx context.Context, b budget) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Verdict, r.Trial, r.Text = Undecided, nil, fmt.Sprintf("foldstep failed to run this code: %v.", cause)
		}
	}()
	unknownReason, discard := b.obstacle, ""
	var wrong *harness.Result
	for trial := range b.trials() {
		if wrong != nil && trial.VLEN != b.vlens[0] {
			continue // a finding reads best at the usual VLEN
		}
		result := r.Case.Run(trial)
		if r.Case.Scalable() && !slices.Contains(r.VLENs, trial.VLEN) {
			r.VLENs = append(r.VLENs, trial.VLEN)
		}
		switch verdict, why := judge(result); {
		case verdict == Unsound:
			r.Compared, wrong = r.Compared+1, result
		case verdict == Undecided:
			unknownReason = why
		case result.After == nil:
			r.Discarded, discard = r.Discarded+1, why
		default:
			r.Compared++
		}
		b.work -= result.Work()
		if b.work < 0 || ctx.Err() != nil || wrong == result && trial.VLEN == b.vlens[0] {
			break
		}
	}
	slices.Sort(r.VLENs)
	if wrong != nil {
		r.markUnsound(wrong)
		return
	}
	r.conclude(unknownReason, discard)
}

// judge gives Sound for a take that is discarded, too. Unless the take is unsound, it says what was in the way.
func judge(result *harness.Result) (verdict Verdict, why string) {
	halt := result.Before.Halt
	if halt == nil {
		halt = result.After.Halt
	}
	switch {
	case halt != nil && (halt.Ending == machine.CannotTell || halt.Ending == machine.DependsOnFrozen && result.After != nil):
		return Undecided, halt.Reason
	case result.After == nil:
		return Sound, halt.Reason
	case !result.Comparable():
		return Unsound, ""
	}
	switch d := result.Difference(); d.Verdict {
	case machine.Differs:
		return Unsound, ""
	case machine.Undecided:
		return Undecided, unknownLane(result, d)
	}
	return Sound, ""
}

func (r *Result) markUnsound(result *harness.Result) {
	result = shrink(r.Case, result)
	r.Verdict, r.Trial, r.Text = Unsound, &result.Trial, describe(r.Case, result)
}

func (r *Result) conclude(unknownReason, discard string) {
	switch {
	case unknownReason != "":
		r.Verdict, r.Text = Undecided, "Cannot tell, because "+unknownReason+"."
	case r.Compared == 0:
		r.Verdict, r.Text = Undecided, "Cannot tell, because no run got to its end: "+discard+"."
	default:
		r.Text = "Nothing broke on " + r.Tried() + "."
	}
}
