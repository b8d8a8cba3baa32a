package bug

import (
	"context"

	"foldstep/engine/cause"
	"foldstep/engine/check"
	"foldstep/engine/source"
	"foldstep/engine/whole"
)

// Kind is what is wrong.
type Kind string

// The kinds of bug.
const (
	Crash      Kind = "crash"
	Miscompile Kind = "miscompile"
	Missed     Kind = "missed optimisation"
)

// Finding is a bug as it shows on one input. Beside the claim, the field for its kind is set.
type Finding struct {
	Claim      Claim
	Crash      *source.Crash
	Miscompile *check.Report
	Missed     *cause.Answer
}

// Claim is what has to stay true of a smaller input for it to show the same bug. It is plain
// data, since llvm-reduce has it tested by another process.
type Claim struct {
	Kind     Kind
	Function string // may be empty for a crash
	Pass     string // at fault

	Signature string // of a crash's message

	VLEN  int          // that the user asked for; 0 for any
	Input *whole.Input // on which the whole function is miscompiled; nil if only a rewrite on its own is

	Goal   cause.Goal   // that is missed
	Recipe cause.Recipe // that reaches it; empty if no cause was found
}

// Holds reports whether a compilation shows the bug.
func (c Claim) Holds(ctx context.Context, llvm source.Installation, r source.Reproducer) (bool, error) {
	switch c.Kind {
	case Crash:
		found, err := FindCrash(ctx, llvm, r)
		return c.isSameCrash(found), err
	case Miscompile:
		return c.isSameMiscompile(ctx, llvm, r)
	}
	return c.isMissedForSameCause(ctx, llvm, r)
}

// affects is Holds for another release, in which another pass may be at fault, or another change help.
func (c Claim) affects(ctx context.Context, llvm source.Installation, r source.Reproducer) (bool, error) {
	switch c.Kind {
	case Crash:
		return c.crashes(ctx, llvm, r)
	case Miscompile:
		found, err := c.find(ctx, llvm, r)
		return found != nil, err
	}
	c.Recipe = cause.Recipe{}
	return c.isMissedForSameCause(ctx, llvm, r)
}

// find looks for a bug of the claim's kind afresh. It is nil if there is none.
func (c Claim) find(ctx context.Context, llvm source.Installation, r source.Reproducer) (*Finding, error) {
	if c.Kind == Crash {
		return FindCrash(ctx, llvm, r)
	}
	src, err := llvm.Open(ctx, r)
	if err != nil {
		return nil, err
	}
	if c.Kind == Miscompile {
		return FindMiscompile(ctx, src, c.Function, c.VLEN)
	}
	return FindMissed(ctx, src, c.Function, c.goalOn(r))
}

// limitsReduction is false for a missed optimisation without a cause: an empty function lacks the instruction too.
func (c Claim) limitsReduction() bool { return c.Kind != Missed || len(c.Recipe.Obstacles) > 0 }

// needsNoOtherFlags is false for a missed optimisation, which is all the more missed without the target's features.
func (c Claim) needsNoOtherFlags() bool { return c.Kind != Missed }

// fixme is the sentence that a test has about what it expects.
func (r *Report) fixme() string {
	switch goal := r.Claim.Goal; {
	case r.Claim.Kind == Miscompile:
		return "This code is wrong. " + r.Claim.Pass + " miscompiles it."
	case goal.OfLoop():
		return "The loop should be " + goal.Pattern + "."
	case goal.Unwanted:
		return "This should need no " + goal.Pattern + "."
	default:
		return "This should use " + goal.Pattern + "."
	}
}
