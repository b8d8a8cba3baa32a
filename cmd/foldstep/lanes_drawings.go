package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// This file finds the code that the lanes command draws.

// needsModel reports whether the request speaks of registers or of a modelled pass, and not of the function's arguments.
func (l *laneRequest) needsModel() bool {
	namesRegister := slices.ContainsFunc(l.Sets, func(set string) bool { return strings.Contains(set, "$") })
	return len(l.shows) > 0 || l.before || l.AllRegisters || namesRegister
}

// compilation is nil if the request is not about LLVM's own code, or the input has none.
func (l *laneRequest) compilation(ctx context.Context, in *input, t *trace.Trace) (*lanes.Compilation, error) {
	builder, canBuild := in.Source.(source.Builder)
	if !canBuild || l.needsModel() || in.options.Settings.Pass != "" {
		return nil, nil
	}
	return lanes.NewCompilation(ctx, builder, t, in.variant)
}

// assembly draws some lines of the final code. There is no drawing if none of them is left, or the target is not covered.
func (l *laneRequest) assembly(ctx context.Context, in *input, f source.Function) ([]drawing, error) {
	if _, canBuild := in.Source.(source.Builder); !canBuild {
		return nil, nil
	}
	t, err := engine.Trace(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	compilation, err := l.compilation(ctx, in, t)
	if compilation == nil {
		return nil, err
	}
	var wanted lanes.Filter
	if l.at != "" {
		wanted = (&explanation{at: l.at}).place(in).Resolve(in.Source, t).Holds
	}
	excerpt, err := compilation.Assembly(wanted)
	if errors.Is(err, lanes.ErrNoCode) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	title := words.Join(" · ", f.Label(), l.at, "assembly", t.Target)
	return []drawing{{heading: titled(title), excerpt: excerpt}}, nil
}

func titled(title string) func(report.Page) {
	return func(page report.Page) { page.Heading(1, title) }
}

// ofFunction draws the assembly. Failing that, it draws what the models make of the function.
func (l *laneRequest) ofFunction(ctx context.Context, in *input, f source.Function) ([]drawing, error) {
	drawings, err := l.assembly(ctx, in, f)
	if err != nil {
		return nil, err
	}
	if len(drawings) > 0 {
		if _, err := drawings[0].view(l.Options); !errors.Is(err, lanes.ErrNoSuchInput) {
			return drawings, nil
		}
	}
	modelled, err := l.modelledFunction(ctx, in, f)
	return append(drawings, modelled...), err
}

// modelledFunction draws the code that is nearest to the machine. That is the code after the last pass
// that gets a whole function, or before the first of the passes that get it in that form.
func (l *laneRequest) modelledFunction(ctx context.Context, in *input, f source.Function) ([]drawing, error) {
	stages, err := engine.Stages(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	var chosen []drawing
	for _, stage := range slices.Backward(stages) {
		if stage.Parse == nil || stage.Observed != nil && (passes.Explains(stage.Pass) || stage.Observed.Visited != "") {
			continue
		}
		original, err := stage.Parse()
		program, side := original, harness.Before
		if err == nil && !l.before {
			program, err = engine.Rewrite(f.Name, stage, in.variant.WhatIf)
			side = harness.After
		}
		if err != nil {
			return nil, err
		}
		code := harness.Function(original, program)
		if code == nil || chosen != nil && chosen[0].modelled.Form != code.Form {
			continue
		}
		var when string
		if passes.Find(stage.Pass) != nil {
			when = fmt.Sprintf("%s %s", side, stage.Pass)
		}
		chosen = []drawing{{heading: titled(words.Join(" · ", f.Label(), when, stages[0].Target)), modelled: code}}
		if !l.before {
			break
		}
	}
	return chosen, nil
}

// ofStep draws the step that --step names.
func (l *laneRequest) ofStep(ctx context.Context, in *input, f source.Function) ([]drawing, error) {
	t, err := engine.Trace(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	cases, err := harness.Capture(ctx, in.Source, t, in.variant)
	if err != nil {
		return nil, err
	}
	d := drawing{heading: captioned(t, l.step, true), modelled: cases.At(l.step)}
	if d.modelled != nil {
		return []drawing{d}, nil
	}
	compilation, err := l.compilation(ctx, in, t)
	if err != nil {
		return nil, err
	}
	if compilation == nil || l.step < 0 || l.step >= len(t.Steps) {
		return nil, problem.New("step %d of %s has no lanes", l.step, t.Function).Suggest("%s", lanes.WhyNone(t, l.step))
	}
	d.excerpt, err = compilation.Step(l.step, nil)
	if errors.Is(err, lanes.ErrNoCode) {
		return nil, nil
	}
	return []drawing{d}, err
}

func captioned(t *trace.Trace, step int, withHeader bool) func(report.Page) {
	return func(page report.Page) {
		steps := report.NewSteps(page, t)
		if withHeader {
			steps.WriteHeader()
		}
		steps.Caption(step)
	}
}

// atPlace draws the assembly that comes from the place that --at names, and then the model's steps about it.
// A place with neither is drawn as an instruction of a walk through the code.
func (l *laneRequest) atPlace(ctx context.Context, in *input, f source.Function) ([]drawing, error) {
	drawings, err := l.assembly(ctx, in, f)
	if err != nil {
		return nil, err
	}
	steps, err := l.stepsAtPlace(ctx, in, f, in.variant)
	if err == nil && len(drawings)+len(steps) == 0 && !in.variant.ByInstruction {
		walk := in.variant
		walk.ByInstruction = true
		steps, err = l.stepsAtPlace(ctx, in, f, walk)
	}
	return append(drawings, steps...), err
}

func (l *laneRequest) stepsAtPlace(ctx context.Context, in *input, f source.Function, v source.Variant) ([]drawing, error) {
	t, err := engine.Trace(ctx, in.Source, f.Name, v)
	if err != nil {
		return nil, err
	}
	picked := l.pick(in, t)
	if len(picked) == 0 {
		return nil, nil
	}
	cases, err := harness.Capture(ctx, in.Source, t, v)
	if err != nil {
		return nil, err
	}
	var drawings []drawing
	for _, step := range picked {
		code := cases.At(step)
		if code != nil && !slices.ContainsFunc(drawings, func(other drawing) bool { return other.modelled == code }) {
			drawings = append(drawings, drawing{heading: captioned(t, step, len(drawings) == 0), modelled: code})
		}
	}
	return drawings, nil
}

func (l *laneRequest) pick(in *input, t *trace.Trace) (picked []int) {
	place := (&explanation{at: l.at}).place(in).In(in.Source)
	timeline := trace.NewTimeline(t)
	for i, step := range t.Steps {
		about := step.Subject == l.at || step.Subject == "loop "+l.at || place.Holds(timeline.Line(i, step.At))
		if about && !step.Routine && (step.Kind == trace.Decision || step.Kind == trace.Instruction || step.HasOutcome()) {
			picked = append(picked, i)
		}
	}
	return picked
}
