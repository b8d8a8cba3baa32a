package llvm

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/ll"
)

var _ source.Experimenter = (*compiledFile)(nil)

func (s *compiledFile) Command() source.Command {
	return source.Command{Clang: s.request.Source, Target: s.header, Settings: s.settings, Flags: s.command.Flags()}
}

var targetFeatures = lazy.Regexp(`"target-features"="[^"]+`)

// withFeatures adds features to each function of a module. clang's flags do not reach a function that lists its own.
func withFeatures(module string, features []string) string {
	if len(features) == 0 {
		return module
	}
	return targetFeatures().ReplaceAllString(module, "${0},"+strings.Join(features, ","))
}

func (s *compiledFile) Cut(ctx context.Context, function string, v source.Variant, entry source.Entry, callees ...string) (*source.Cut, error) {
	if s.request.MIR || entry == source.Optimiser && !s.request.Source {
		return nil, nil
	}
	text, err := s.cutText(ctx, function, v, entry, callees)
	if err != nil {
		return nil, err
	}
	module, err := ll.Index(s.request.Path, text)
	if err != nil || module.Definition(function) == "" {
		return nil, nil // what foldstep cannot read it cannot edit, and experiments are made on the file itself
	}
	return &source.Cut{
		Module:     source.Module{Entry: entry, Text: text, Title: "with " + function + " cut out of its file"},
		Definition: module.Definition(function),
		Parse: func() (*ir.Function, error) {
			f, err := module.Function(function)
			if err != nil {
				return nil, err
			}
			f.Subtarget = s.settings.Subtarget(f.Attributes)
			f.Layout = ir.NewLayout(dataLayoutOf(text), s.settings)
			return f, nil
		},
	}, nil
}

func (s *compiledFile) cutText(ctx context.Context, function string, v source.Variant, entry source.Entry, callees []string) (string, error) {
	if entry == source.BackEnd {
		module, err := s.emit(ctx, v, s.backEndInput())
		return cutForBackEnd(module, function), err
	}
	module, err := s.emit(ctx, v, InputIR)
	if err != nil {
		return "", err
	}
	// Other flags seldom change what the functions of a file know of each other, and it takes long to optimise them all again.
	optimised, err := s.emit(ctx, source.Variant{Module: v.Module}, OptimisedIR)
	return cutForOptimiser(module, optimised, function, callees), err
}

func (s *compiledFile) backEndInput() Product {
	if s.request.Source {
		return OptimisedIR
	}
	return InputIR
}

func dataLayoutOf(module string) string {
	_, layout, _ := strings.Cut(module, `target datalayout = "`)
	layout, _, _ = strings.Cut(layout, `"`)
	return layout
}

func (s *compiledFile) Remarks(ctx context.Context, function string, v source.Variant, pass string) ([]trace.Remark, error) {
	c, err := s.command.With(ctx, v)
	if err != nil {
		return nil, err
	}
	output, err := c.Compile(ctx, Job{Remarks: "^" + regexp.QuoteMeta(pass) + "$"})
	if err != nil {
		return nil, err
	}
	return output.Remarks[function], nil
}

func (s *compiledFile) Features(ctx context.Context) (features []source.Feature, err error) {
	c, err := s.command.With(ctx, source.Variant{Features: []string{"+help"}})
	if err != nil {
		return nil, err
	}
	listed := false
	_, err = c.onEmptyModule(s.settings.Triple).run(ctx, Job{Log: func(line []byte) {
		name, help, described := strings.Cut(string(line), " - ")
		name = strings.TrimSpace(name)
		switch {
		case strings.HasPrefix(name, "Available "):
			listed = strings.HasPrefix(name, "Available features") && features == nil
		case listed && described:
			features = append(features, source.Feature{Name: name, Help: strings.TrimSuffix(help, ".")})
		}
	}})
	return features, err
}

func (s *compiledFile) Standalone(v source.Variant) (module string, flags []string) {
	flags = slices.Concat(without(s.command.Flags(), v.DropFlags), v.Flags, s.command.spellFeatures(v.Features))
	if len(v.SkipPasses) > 0 {
		flags = append(flags, "-opt-disable="+strings.Join(v.SkipPasses, ","))
	}
	if len(v.SkipCombines) > 0 {
		flags = append(flags, combineCounter(v.SkipCombines))
	}
	switch {
	case v.Module == nil && IsBitcode(s.request.Text):
		return "", flags
	case v.Module == nil:
		return string(s.request.Text), flags
	case hasDebugInfo(s.request.Text):
		return v.Module.Text, flags
	}
	return withoutPlaces(v.Module.Text), flags
}
