package main

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/examples"
	"foldstep/loader"
)

// A medley is one source made of some built-in examples and a compiled file.
type medley struct {
	compiler
	functions []source.Function
	homes     map[string]source.Source
}

// A compiler is a source that can be asked all that the debugger asks.
type compiler interface {
	source.Experimenter
	source.Inspector
}

func openMedley(ctx context.Context, path string, names ...string) (*medley, error) {
	m, all := &medley{homes: map[string]source.Source{}}, examples.All()
	for _, name := range names {
		example := all[slices.IndexFunc(all, func(e examples.Example) bool { return e.Name == name })]
		in, err := loader.OpenBytes(ctx, example.File, example.Data, loader.Options{NoLLVM: true})
		if err != nil {
			return nil, err
		}
		m.add(in.Source)
	}
	in, err := loader.Open(ctx, path, loader.Options{})
	if err != nil {
		return nil, err
	}
	compiled, watched := in.Source.(compiler)
	if !watched {
		return nil, fmt.Errorf("%s was not compiled", path)
	}
	m.compiler = compiled
	m.add(in.Source)
	return m, nil
}

func (m *medley) add(src source.Source) {
	for _, f := range src.Functions() {
		m.functions, m.homes[f.Name] = append(m.functions, f), src
	}
}

func (m *medley) Functions() []source.Function { return m.functions }

func (m *medley) Stages(ctx context.Context, function string, v source.Variant) ([]source.Stage, error) {
	return engine.Stages(ctx, m.homes[function], function, v)
}
