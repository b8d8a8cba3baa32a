package cause

import (
	"context"
	"errors"
	"slices"

	"foldstep/engine/compare"
	"foldstep/engine/inside"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// changeSwitches sets the switches that the deciding passes are seen to read. LLVM has thousands, and a pass reads a few.
func (s *search) changeSwitches(ctx context.Context) error {
	const mostSettings = 60
	inspector, ok := s.source.(source.Inspector)
	if !ok {
		return nil
	}
	passes, err := s.decidingPasses(ctx)
	if err != nil {
		return err
	}
	var settings []*change
	for _, pass := range passes {
		entry, err := s.entryOf(ctx, pass)
		if err != nil {
			return err
		}
		v := s.starts[entry].variant
		v.Inside = inside.Place{Pass: pass, Line: s.goal.At}
		result, err := inspector.Inside(ctx, s.function, v)
		if why, ok := errors.AsType[inside.Unavailable](err); ok {
			s.notes = append(s.notes, "None of LLVM's switches was tried, since "+why.Error()+".")
			return nil
		}
		if err != nil {
			continue
		}
		for _, read := range switchesIn(result) {
			settings = append(settings, s.otherSettings(read, pass, entry)...)
		}
	}
	s.attempt(ctx, singly(settings[:min(mostSettings, len(settings))]))
	return nil
}

func switchesIn(result *inside.Result) (switches []inside.Switch) {
	for _, decision := range result.Decisions {
		for _, read := range decision.Switches() {
			if !slices.ContainsFunc(switches, func(known inside.Switch) bool { return known.Name == read.Name }) {
				switches = append(switches, read)
			}
		}
	}
	return switches
}

// decidingPasses names the passes that the causes so far point to. With no cause, it names those that made the code what it is.
func (s *search) decidingPasses(ctx context.Context) (passes []string, err error) {
	const most = 3
	add := func(pass string) {
		if !slices.Contains(passes, pass) && len(passes) < most {
			passes = append(passes, pass)
		}
	}
	ranked := s.ranked()
	if len(ranked) > 0 && s.score(ranked[0]) < int(threshold) && !s.All {
		return nil, nil // no switch could explain more
	}
	if s.goal.OfLoop() {
		return []string{"loop-vectorize"}, nil
	}
	if len(ranked) > 0 {
		if _, partings := s.contrast(ctx, ranked[0]); len(partings) > 0 {
			add(partings[0].Pass)
		}
	}
	for _, t := range ranked {
		if t.changes[0].Obstacle == Pass {
			add(t.changes[0].Subject)
		}
	}
	if len(passes) > 0 && !s.All {
		return passes, nil
	}
	real, err := s.trace(ctx, s.starts[source.BackEnd].variant)
	if err != nil {
		return nil, err
	}
	if s.goal.Pattern == Spill {
		add("greedy")
	}
	for _, step := range makers(real, s.goal.Find(compare.Final(real))) {
		add(step.Pass)
	}
	for _, pass := range topLevel(real) {
		if isSelection(real.Steps[pass].Pass) {
			add(real.Steps[pass].Pass)
		}
	}
	return passes, nil
}

// entryOf is the latest entry after which a pass runs.
func (s *search) entryOf(ctx context.Context, pass string) (source.Entry, error) {
	t, err := s.trace(ctx, s.starts[source.BackEnd].variant)
	if err != nil || slices.ContainsFunc(t.Steps, func(step trace.Step) bool { return step.Pass == pass }) {
		return source.BackEnd, err
	}
	return source.Optimiser, nil
}
