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
	source.Compiled
	functions []source.Function
	homes     map[string]source.Source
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
	var watched bool
	if m.Compiled, watched = in.Source.(source.Compiled); !watched {
		return nil, fmt.Errorf("%s was not compiled", path)
	}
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
