package engine

import (
	"context"

	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// Overlooked says why no rule of a pass looks at a line of its input.
func Overlooked(ctx context.Context, src Source, function string, v Variant, passName string, line trace.Key) (_ []rule.Miss, err error) {
	pass := FindPass(passName)
	if pass == nil || pass.Overlooked == nil {
		return nil, nil
	}
	t := &tracer{}
	defer t.contain(function, &err)
	stages, err := src.Stages(ctx, function, v)
	if err != nil {
		return nil, err
	}
	for _, stage := range stages {
		if stage.Pass == passName && stage.Parse != nil {
			if err := t.load(stage); err != nil {
				return nil, err
			}
			return pass.Overlooked(t.program, line), nil
		}
	}
	return nil, nil
}
