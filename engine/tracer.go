// Package engine turns the stages of a compilation into a trace. It touches no
// file, process or terminal: all that it needs comes through a source.Source.
package engine

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Trace gives every step taken on a function.
func Trace(ctx context.Context, src source.Source, function string, v source.Variant) (*trace.Trace, error) {
	if recording, ok := src.(source.Recording); ok && recording.Holds(function, v) {
		return recording.Recorded(function, v)
	}
	return Observe(ctx, src, function, v, nil)
}

// Observe traces a function with today's rules, and shows the observer the
// live program at each step.
func Observe(ctx context.Context, src source.Source, function string, v source.Variant, observer rule.Observer) (_ *trace.Trace, err error) {
	t := &tracer{variant: v, recorder: &rule.Recorder{WhatIf: v.WhatIf, Observer: observer}}
	defer t.contain(function, &err)
	stages, err := Stages(ctx, src, function, v)
	if err != nil {
		return nil, err
	}
	if err := t.run(ctx, stages); err != nil {
		return nil, err
	}
	result := &trace.Trace{Function: function, Fork: v.String(), Steps: t.recorder.Steps()}
	if len(stages) > 0 {
		result.Target = stages[0].Target
	}
	describeCombines(result)
	return result, nil
}

// Rewrite runs a stage's modelled pass, and returns the program that it leaves.
func Rewrite(function string, stage source.Stage, w rule.WhatIf) (_ rule.Program, err error) {
	t := &tracer{recorder: &rule.Recorder{WhatIf: w, CodeOnly: true}}
	defer t.contain(function, &err)
	if err := t.load(stage); err != nil {
		return nil, err
	}
	if pass := passes.Find(stage.Pass); pass != nil {
		t.recorder.Pass(pass.Name, func(*rule.Summary) { pass.Run(t.program, t.recorder) })
	}
	return t.program, nil
}

// A tracer takes one function through its stages.
type tracer struct {
	variant  source.Variant
	recorder *rule.Recorder
	pass     string       // the one running
	program  rule.Program // the model's input to it, or nil
}

func (t *tracer) run(ctx context.Context, stages []source.Stage) error {
	if len(stages) > 0 && stages[0].Observed != nil {
		return t.merge(ctx, stages)
	}
	for _, stage := range stages {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.load(stage); err != nil {
			return err
		}
		t.recorder.Pass(stage.Pass, t.model)
		if t.variant.ByInstruction {
			break
		}
	}
	return nil
}

// load parses the model's input to a stage, if it has one of its own.
func (t *tracer) load(stage source.Stage) error {
	t.pass = stage.Pass
	if stage.Chained {
		return nil
	}
	t.program = nil
	if stage.Parse == nil {
		return nil
	}
	program, err := stage.Parse()
	if err != nil {
		return err
	}
	if stage.Observed != nil && stage.Observed.Origins != nil {
		setOrigins(program, stage.Observed.Origins)
	}
	t.program = program
	return nil
}

// model runs the loaded stage's rules within the open pass step.
func (t *tracer) model(summary *rule.Summary) {
	pass := passes.Find(t.pass)
	if pass == nil || t.variant.ByInstruction {
		t.walk(summary)
		return
	}
	first := len(t.recorder.Steps())
	pass.Run(t.program, t.recorder)
	summary.Reason = describeTally(t.recorder.Steps()[first:])
}

func describeTally(steps []trace.Step) string {
	tally := (&trace.Trace{Steps: steps}).Tally()
	if tally.Applied+tally.Rejected+tally.Unknown == 0 {
		if slices.ContainsFunc(steps, func(s trace.Step) bool { return s.Verdict == trace.Unknown }) {
			return "The model cannot tell what the pass does here."
		}
		return "The pass finds nothing to decide here."
	}
	text := fmt.Sprintf("%d applied, %d rejected", tally.Applied, tally.Rejected)
	if tally.Unknown > 0 {
		text += fmt.Sprintf(", %d that the model cannot tell", tally.Unknown)
	}
	return text + "."
}
