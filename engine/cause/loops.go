package cause

import (
	"context"
	"errors"
	"slices"

	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// ErrNoLoop is the error for a goal about loops where there is none.
var ErrNoLoop = errors.New("there is no such loop")

// innerLoops lists the function's loops that hold no others. Only those can be vectorised.
func (s *subject) innerLoops(ctx context.Context, v source.Variant) ([]loops.Loop, error) {
	all, err := s.source.Loops(ctx, v)
	return slices.DeleteFunc(all, func(l loops.Loop) bool {
		return l.Function != s.function || l.Verdict == loops.Outer || l.Verdict == loops.Generated
	}), err
}

// pickLoops finds the statements that the goal is about: the loop at its line, or else all.
func (l *lab) pickLoops(ctx context.Context) error {
	all, err := l.realLoops(ctx)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(slices.Clone(all), func(loop loops.Loop) bool {
		return loop.Verdict == loops.Removed && loop.Removal != loops.UnrolledAsVector && l.goal.At.Line == 0
	})
	if at := l.goal.At; at.Line > 0 {
		isAt := func(place loops.Place) bool { return place.Short() == at.Short() }
		i := slices.IndexFunc(all, func(loop loops.Loop) bool { return isAt(loop.Place) })
		if i < 0 {
			i = slices.IndexFunc(all, func(loop loops.Loop) bool {
				return slices.ContainsFunc(loop.Code, func(in loops.Instruction) bool { return isAt(in.Place) })
			})
		}
		all = all[max(0, i) : i+1]
	}
	for _, loop := range all {
		if !slices.Contains(l.statements, loop.Origin()) {
			l.statements = append(l.statements, loop.Origin())
		}
	}
	if l.statements == nil {
		return ErrNoLoop
	}
	return nil
}

func (s *subject) realLoops(ctx context.Context) (_ []loops.Loop, err error) {
	if s.loops == nil {
		s.loops, err = s.innerLoops(ctx, s.base)
	}
	return s.loops, err
}

// observeLoops counts the statements whose loops are as the goal asks.
func (l *lab) observeLoops(ctx context.Context, v source.Variant) (*outcome, error) {
	all := l.loops
	if v.String() != l.base.String() {
		var err error
		all, err = l.innerLoops(ctx, v)
		if err != nil {
			return nil, err
		}
	}
	o := &outcome{}
	for _, statement := range l.statements {
		copies := slices.DeleteFunc(slices.Clone(all), func(loop loops.Loop) bool { return loop.Short() != statement.Short() })
		if len(copies) == 0 {
			copies = []loops.Loop{{Verdict: loops.Removed}}
		}
		// Of the copies that inlining makes, one that falls short of the goal stands for all.
		short := slices.IndexFunc(copies, func(loop loops.Loop) bool { return !l.asAsked(&loop) })
		o.loops = append(o.loops, copies[max(0, short)])
		if short < 0 {
			o.progress++
		}
	}
	o.met = o.progress == len(l.statements)
	return o, nil
}

func (l *lab) asAsked(loop *loops.Loop) bool {
	holds := loop.IsVector() || loop.Removal == loops.UnrolledAsVector
	if l.goal.Pattern == TailPredicated {
		// On Arm a masked tail is only the first step to the hardware's own predication.
		holds = loop.Tail == loops.TailPredicated ||
			l.command.Settings.Arch() != target.ARM && (loop.Tail == loops.TailByLength || loop.Tail == loops.TailMasked)
	}
	return holds != l.goal.Unwanted
}

// firstShort is the index of the first loop that is not as the goal asks, or else 0.
func (l *lab) firstShort(o *outcome) int {
	return max(0, slices.IndexFunc(o.loops, func(loop loops.Loop) bool { return !l.asAsked(&loop) }))
}

// loopState says how the first loop stands that falls short of the goal.
func (l *lab) loopState(o *outcome) string {
	return describeLoop(&o.loops[l.firstShort(o)])
}

func describeLoop(loop *loops.Loop) string {
	return "The loop at " + loop.Short() + " is " + loop.Summary() + "."
}

// loopEffect says what a trial makes of the first loop that it gets to the goal.
func (l *lab) loopEffect(t *trial) (text string, costsMore bool) {
	for i := range t.loops {
		before, after := &t.start.real.loops[i], &t.loops[i]
		if l.asAsked(after) && !l.asAsked(before) {
			cost, costsMore := loops.CostChange(before, after)
			return words.Join(" ", "The loop at "+after.Short()+" is then "+after.Summary()+".", cost), costsMore
		}
	}
	return "", false
}

// spillGuard is the id of the guard whose finding says why a loop spills.
const spillGuard = "no-spills"

// spillState says why the first loop that the goal is about spills. It is empty if the spills are in no loop.
func (l *lab) spillState(real *trace.Trace) string {
	scope := l.goal.scope(l.real.code)
	for _, step := range real.Steps {
		if step.Guard == nil || step.Parent == trace.NoStep {
			continue
		}
		statement := real.Steps[step.Parent].Explain().Outcome.Statement
		if l.goal.At.Line > 0 && !slices.ContainsFunc(scope, func(line *trace.Line) bool { return line.Origin == statement }) {
			continue
		}
		for _, check := range step.Explain().Checks {
			if check.Guard.ID == spillGuard && check.Status == trace.Fails {
				return "Loop at " + statement.Short() + ": " + check.Text
			}
		}
	}
	return ""
}
