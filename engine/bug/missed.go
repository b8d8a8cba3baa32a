package bug

import (
	"context"

	"foldstep/engine/cause"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// FindMissed seeks the cause of a goal that a function's code does not meet. It is nil if it meets it.
func FindMissed(ctx context.Context, src source.Source, function string, goal cause.Goal) (*Finding, error) {
	answer, err := cause.Find(ctx, src, function, source.Variant{}, goal, cause.Options{})
	if err != nil || answer.Met {
		return nil, err
	}
	claim := Claim{Kind: Missed, Function: function, Goal: goal}
	if len(answer.Causes) > 0 {
		claim.Recipe = answer.Causes[0].Recipe()
	}
	return &Finding{Claim: claim, Missed: answer}, nil
}

// goalOn drops the goal's source line for IR that has been taken out of its file, and no longer has it.
func (c Claim) goalOn(r source.Reproducer) cause.Goal {
	goal := c.Goal
	if r.Reducible {
		goal.At = trace.Origin{}
	}
	return goal
}

func (c Claim) isMissedForSameCause(ctx context.Context, llvm source.Installation, r source.Reproducer) (bool, error) {
	if len(c.Recipe.Obstacles) == 0 && c.Goal.At.Line > 0 && r.Reducible {
		return false, nil // nothing would tell the line's instructions from others
	}
	src, err := llvm.Open(ctx, r)
	if err != nil {
		return false, err
	}
	return cause.Confirm(ctx, src, c.Function, c.goalOn(r), c.Recipe)
}
