package engine

import (
	"context"

	"foldstep/engine/passes"
	"foldstep/engine/source"
)

// stagesOfOnePass has LLVM run the file's pass, and holds the model against it if there is one.
func stagesOfOnePass(ctx context.Context, src source.PassRunner, function string, v source.Variant) ([]source.Stage, error) {
	stages, err := src.Stages(ctx, function, v)
	if err != nil || stages[0].Pass == passes.None || v.ByInstruction {
		return stages, err
	}
	stage := stages[0]
	before, after, err := src.RunPass(ctx, stage.Pass)
	if err != nil {
		return nil, err
	}
	input, err := src.Read(before, function)
	if err != nil {
		return nil, err
	}
	output, err := src.Read(after, function)
	if err != nil {
		return nil, err
	}
	stage.Observed = &source.Observation{Title: stage.Pass, Code: output.Listing()}
	inputStage := source.Stage{Pass: source.InputStage, Target: stage.Target, Observed: &source.Observation{Kind: source.Input, Code: input.Listing()}}

	pass := passes.Find(stage.Pass)
	if pass == nil {
		stage.Document, stage.Parse = nil, nil
		return []source.Stage{inputStage, stage}, nil
	}
	reprinted := source.Stage{Pass: stage.Pass}
	reprinted.ReadFrom(before, function, src)
	stage.Observed.VersionGap = versionGap(pass, src.LLVM())
	stage.Observed.Comparison, err = Compare(function, reprinted, output)
	if len(stage.Observed.Difference) == 0 {
		return []source.Stage{stage}, err // the model's steps show the user's own text
	}
	return []source.Stage{inputStage, stage}, err
}
