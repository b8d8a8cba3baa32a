package cause

import (
	"context"

	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// An outcome is a compilation, as far as the goal is concerned.
type outcome struct {
	code  *trace.Listing
	found []*trace.Line // what the goal's pattern matches
	loops []loops.Loop  // those that a goal is about. code is then nil, but from observeWithCode
	// progress is higher the nearer the code is to the goal, and met is set once it is there.
	progress int
	met      bool
}

func (l *lab) observe(ctx context.Context, v source.Variant) (*outcome, error) {
	if l.goal.OfLoop() {
		return l.observeLoops(ctx, v)
	}
	code, err := l.source.Assemble(ctx, l.function, v, l.goal.At.Line > 0)
	if err != nil {
		return nil, err
	}
	return l.goal.judge(code), nil
}

// observeWithCode is observe, for an outcome whose assembly is needed whatever the goal.
func (l *lab) observeWithCode(ctx context.Context, v source.Variant) (*outcome, error) {
	o, err := l.observe(ctx, v)
	if err == nil && o.code == nil {
		o.code, err = l.source.Assemble(ctx, l.function, v, false)
	}
	return o, err
}

func (g Goal) judge(code *trace.Listing) *outcome {
	o := &outcome{code: code, found: g.Find(code)}
	o.met = g.Unwanted == (len(o.found) == 0)
	switch {
	case g.Unwanted:
		o.progress = -len(o.found)
	case o.met:
		o.progress = 1
	}
	return o
}
