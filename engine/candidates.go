package engine

import (
	"context"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// WhyNotCandidate says why no rule of a pass looks at a line of its input.
func WhyNotCandidate(ctx context.Context, src source.Source, function string, v source.Variant, passName string, line trace.Key) (_ []rule.Miss, err error) {
	pass := passes.Find(passName)
	if pass == nil || pass.WhyNotCandidate == nil {
		return nil, nil
	}
	t := &tracer{}
	defer t.contain(function, &err)
	stages, err := Stages(ctx, src, function, v)
	if err != nil {
		return nil, err
	}
	for _, stage := range stages {
		if stage.Pass == passName && stage.Parse != nil {
			if err := t.load(stage); err != nil {
				return nil, err
			}
			return pass.WhyNotCandidate(t.program, line), nil
		}
	}
	return nil, nil
}
