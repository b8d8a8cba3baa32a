package cause

import (
	"context"
	"fmt"

	"foldstep/engine"
	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A subject is the function that is asked about, with what several questions about it can share.
type subject struct {
	source   source.Experimenter
	command  source.Command
	function string
	base     source.Variant // the compilation that the user asked about

	cuts        map[string]*source.Cut
	traces      map[string]*trace.Trace
	featureList []source.Feature
	loops       []loops.Loop // of the real compilation, once they are known
}

func newSubject(src source.Source, function string, v source.Variant) (*subject, error) {
	experimenter, ok := src.(source.Experimenter)
	if !ok {
		return nil, ErrNoCompiler
	}
	return &subject{
		source: experimenter, command: experimenter.Command(), function: function, base: v,
		cuts: map[string]*source.Cut{}, traces: map[string]*trace.Trace{},
	}, nil
}

func (s *subject) cut(ctx context.Context, entry source.Entry, callees []string) (*source.Cut, error) {
	key := fmt.Sprint(entry, callees)
	if cut, known := s.cuts[key]; known {
		return cut, nil
	}
	cut, err := s.source.Cut(ctx, s.function, s.base, entry, callees...)
	if err == nil {
		s.cuts[key] = cut
	}
	return cut, err
}

// trace watches a compilation, once.
func (s *subject) trace(ctx context.Context, v source.Variant) (*trace.Trace, error) {
	if t := s.traces[v.String()]; t != nil {
		return t, nil
	}
	t, err := engine.Trace(ctx, s.source, s.function, v)
	if err == nil {
		s.traces[v.String()] = t
	}
	return t, err
}
