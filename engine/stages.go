package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Stages gives a function's stages. Where LLVM runs a pass that has a model,
// the stage gets the model's input, and how the model's output compares with LLVM's.
func Stages(ctx context.Context, src source.Source, function string, v source.Variant) ([]source.Stage, error) {
	switch src := src.(type) {
	case source.Watcher:
		run, err := src.Watch(ctx, function, v)
		if err != nil {
			return nil, err
		}
		return (&watchedRun{Run: run, function: function}).stages(ctx)
	case source.PassRunner:
		return stagesOfOnePass(ctx, src, function, v)
	}
	return src.Stages(ctx, function, v)
}

// A watchedRun is a run of LLVM to which the models are being attached.
type watchedRun struct {
	*source.Run
	function string
}

func (r *watchedRun) stages(ctx context.Context) ([]source.Stage, error) {
	var stages []source.Stage
	var before *trace.Listing
	for _, stage := range r.Stages {
		leading, nested, err := r.attachModels(ctx, &stage, before)
		if err != nil {
			return nil, err
		}
		if showsSomething(stage, before) {
			stages = append(stages, leading...)
			stages = append(stages, stage)
			stages = append(stages, nested...)
		}
		before = stage.Observed.Code
	}
	stages = narrowTo(r.Settings.Pass, stages)
	stages[0].Target = r.Target
	return stages, nil
}

// attachModels completes a stage, and returns the models' own stages that go before it and within it.
func (r *watchedRun) attachModels(ctx context.Context, stage *source.Stage, before *trace.Listing) (leading, nested []source.Stage, err error) {
	seen := stage.Observed
	switch {
	case seen.Kind == source.Assembly:
		leading, err = r.explanations(ctx, before)
	case len(seen.Graphs) > 0:
		nested, err = r.visits(ctx)
	case seen.Kind == source.Selection && r.GraphsMissing:
		nested, err = r.builtInGraphs(ctx, stage, before)
	case seen.Kind == source.PassRun && before != nil && !seen.Skipped:
		if pass := passes.Find(stage.Pass); pass != nil {
			err = r.attachModel(ctx, pass, stage, before)
		}
	}
	return leading, nested, err
}

func showsSomething(stage source.Stage, before *trace.Listing) bool {
	seen := stage.Observed
	return seen.Kind != source.PassRun || seen.Code != before || stage.Parse != nil || seen.Skipped ||
		len(seen.Remarks)+len(seen.Notes) > 0 || seen.Unmodelled != ""
}

// attachModel gives a real pass its model. If the model cannot read the input, the stage says so and stays LLVM's alone.
func (r *watchedRun) attachModel(ctx context.Context, pass *rule.Pass, stage *source.Stage, before *trace.Listing) error {
	seen := stage.Observed
	unchanged := seen.Code == before
	if unchanged && !pass.TriggeredBy(before) {
		return nil
	}
	input, err := r.documentAt(ctx, snapshot.Before(stage.Pass), before.Form, pass)
	if err != nil {
		return goOnWithoutModel(ctx, stage, err)
	}
	output := input
	if !unchanged || r.Probed {
		output, err = r.documentAt(ctx, snapshot.After(stage.Pass), before.Form, pass)
	}
	if err == nil {
		err = r.setInput(pass, stage, input, before)
	}
	if err == nil {
		err = r.compare(stage, output)
	}
	return goOnWithoutModel(ctx, stage, err)
}

// builtInGraphs has the model build graphs from the IR, in place of LLVM's that could not be seen.
func (r *watchedRun) builtInGraphs(ctx context.Context, selection *source.Stage, before *trace.Listing) ([]source.Stage, error) {
	pass := passes.Combiner()
	if !pass.TriggeredBy(before) {
		return nil, nil
	}
	stage := source.Stage{Pass: pass.Name, Observed: &source.Observation{Kind: source.BuiltInGraphs}}
	input, err := r.documentAt(ctx, snapshot.Before(selection.Pass), before.Form, pass)
	if err == nil {
		err = r.setInput(pass, &stage, input, before)
	}
	if err != nil {
		return nil, goOnWithoutModel(ctx, selection, err)
	}
	return []source.Stage{stage}, nil
}

// visits makes a stage of each visit of the combiner that the rules know about.
func (r *watchedRun) visits(ctx context.Context) (stages []source.Stage, err error) {
	pass := passes.Combiner()
	for _, graph := range r.Visited {
		stage := source.Stage{Pass: pass.Name, Observed: &source.Observation{Kind: source.CombinerVisit, Visited: graph.Node}}
		stage.Observed.VersionGap = versionGap(pass, r.LLVM)
		stage.ReadFrom(r.document("before the visit to "+graph.Node, trace.DAG, pass, graph.Before), r.function, r)
		failure := r.compare(&stage, r.document("after the visit to "+graph.Node, trace.DAG, pass, graph.After))
		if err := goOnWithoutModel(ctx, &stage, failure); err != nil {
			return nil, err
		}
		stages = append(stages, stage)
	}
	return stages, nil
}

func (r *watchedRun) documentAt(ctx context.Context, at snapshot.Point, form trace.Form, reader *rule.Pass) (*source.Document, error) {
	text, err := r.Text(ctx, at, form)
	return r.document(at.String(), form, reader, text), err
}

func (r *watchedRun) document(name string, form trace.Form, reader *rule.Pass, text string) *source.Document {
	doc := &source.Document{Name: r.function + " " + name, Form: form, Text: text, Settings: r.Settings}
	doc.Settings.Pass = reader.Name
	return doc
}

// setInput makes a document the stage's input. Its source lines come from the observed listing of the same code.
func (r *watchedRun) setInput(pass *rule.Pass, stage *source.Stage, input *source.Document, observed *trace.Listing) error {
	stage.ReadFrom(input, r.function, r)
	program, err := stage.Parse()
	if err != nil {
		return err
	}
	stage.Observed.Origins = r.Origins(program.Listing(), observed)
	stage.Observed.VersionGap = versionGap(pass, r.LLVM)
	return nil
}

func (r *watchedRun) compare(stage *source.Stage, llvmOutput *source.Document) error {
	program, err := r.Read(llvmOutput, r.function)
	if err != nil {
		return err
	}
	stage.Observed.Comparison, err = Compare(r.function, *stage, program)
	return err
}

// goOnWithoutModel keeps a fault of the model or its readers as the stage's
// Unmodelled, since LLVM's own steps are still good. It returns any other error.
func goOnWithoutModel(ctx context.Context, stage *source.Stage, err error) error {
	if _, failed := errors.AsType[*source.Failure](err); err == nil || failed || ctx.Err() != nil {
		return err
	}
	stage.Document, stage.Snapshots, stage.Parse = nil, nil, nil
	stage.Observed.Unmodelled = err.Error()
	return nil
}

func versionGap(pass *rule.Pass, llvm source.Release) string {
	if pass.AnyRelease || llvm.Major == rule.MajorRelease {
		return ""
	}
	return fmt.Sprintf("The model follows LLVM %d, and this is LLVM %s.", rule.MajorRelease, llvm.Version)
}

// narrowTo keeps only the modelled pass that was asked for by name, with its input, if it ran.
func narrowTo(name string, stages []source.Stage) []source.Stage {
	pass := passes.Find(name)
	if pass == nil {
		return stages
	}
	first := slices.IndexFunc(stages, func(s source.Stage) bool {
		return s.Pass == name && !s.Observed.Nested() || pass.Combines != nil && s.Observed.Kind == source.Selection
	})
	if first < 1 {
		stages[0].Observed.Notes = []string{name + " does not run on this function, or has nothing to decide in it, so every pass is shown."}
		return stages
	}
	previous := first - 1
	for stages[previous].Observed.Nested() {
		previous--
	}
	input := source.Stage{Pass: source.InputStage, Observed: &source.Observation{Kind: source.Input, Code: stages[previous].Observed.Code}}
	return append([]source.Stage{input}, withNested(stages[first:])...)
}

// withNested gives the first of the stages, and those that are nested in it.
func withNested(stages []source.Stage) []source.Stage {
	end := 1
	for end < len(stages) && stages[end].Observed.Nested() {
		end++
	}
	return stages[:end]
}
