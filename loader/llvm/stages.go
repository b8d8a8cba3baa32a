package llvm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// A builder completes one function's timeline: with the model's inputs, the graphs and the assembly.
type builder struct {
	*compiledFile
	compilation *compilation
	viewing     *viewing
	timeline    *timeline
	function    string
	variant     source.Variant
}

func (b *builder) build(ctx context.Context) (stages []source.Stage, err error) {
	if b.viewing.failure != nil && len(b.timeline.stages) == 0 {
		return nil, problem.New("LLVM fails before it gets to %s: %s", b.function, b.viewing.failure[0])
	}
	var before *trace.Listing
	for i, stage := range b.timeline.stages {
		seen := *stage.Observed // the timeline's own stays as it is, for the next request
		stage.Observed = &seen
		var nested []source.Stage
		switch {
		case before == nil || seen.Skipped:
		case before.Form != seen.Code.Form:
			nested, err = b.selection(ctx, &stage, before)
		case passes.Find(stage.Pass) != nil:
			err = b.model(ctx, &stage, before)
		}
		if err != nil {
			return nil, err
		}
		if i == 0 || seen.Code != before || stage.Parse != nil || seen.Skipped || len(seen.Remarks)+len(seen.Notes) > 0 || seen.Unmodelled != "" {
			stages = append(append(stages, stage), nested...)
		}
		before = seen.Code
	}
	reviews, err := b.reviews(ctx)
	if err != nil {
		return nil, err
	}
	ending, err := b.ending(before)
	stages = only(b.request.Settings.Pass, slices.Concat(stages, reviews, ending))
	stages[0].Target = b.header
	return stages, err
}

// reviews gives the stages that look back on the whole compilation.
func (b *builder) reviews(ctx context.Context) ([]source.Stage, error) {
	if b.viewing.failure != nil {
		return nil, nil
	}
	gates, err := b.gates(ctx)
	if err != nil {
		return nil, err
	}
	vsetvlis, err := b.vsetvlis(ctx)
	return append(gates, vsetvlis...), err
}

// ending is the assembly, or LLVM's failure.
func (b *builder) ending(last *trace.Listing) ([]source.Stage, error) {
	seen := &source.Observation{}
	if b.viewing.failure != nil {
		seen.Failure = b.viewing.failure
		stages := []source.Stage{{Pass: source.FailureStage, Observed: seen}}
		if s := b.timeline.selection; s != nil && s.doubt == "" && last.Form == trace.IR {
			visits, err := b.visits(s)
			seen.Graphs = s.graphs
			return append(stages, visits...), err
		}
		return stages, nil
	}
	seen.Code = &trace.Listing{Form: trace.Assembly}
	if f := b.viewing.assembly[b.function]; f != nil {
		seen.Code = f.code
	}
	switch real := b.real[b.function]; {
	case real == nil:
	case b.variant.Recompiles():
		seen.Baseline, seen.Notes = real.code, b.unheeded()
	case !sameText(real.code, seen.Code):
		seen.Notes = []string{"LLVM compiled this function differently while it was watched. The steps lead to this code, which is not quite your command's."}
	}
	return []source.Stage{{Pass: source.AssemblyStage, Observed: seen}}, nil
}

// unheeded reports the skips that LLVM did not make, about which it says nothing itself.
func (b *builder) unheeded() (notes []string) {
	for _, pass := range b.variant.SkipPasses {
		ran := slices.Contains(b.pipeline, pass) || slices.ContainsFunc(b.timeline.stages, func(s source.Stage) bool { return s.Pass == pass })
		switch {
		case b.viewing.skipped[pass]:
		case ran:
			notes = append(notes, fmt.Sprintf("LLVM will not skip %s: the pass ran all the same, since it does not ask whether it is wanted.", pass))
		default:
			note := fmt.Sprintf("Nothing was skipped for %s: no pass of that name asked to run.", pass)
			if closest, ok := problem.Closest(pass, b.passNames()); ok {
				note += " Did you mean " + closest + "?"
			}
			notes = append(notes, note)
		}
	}
	if s := b.timeline.selection; s != nil {
		for _, number := range b.variant.SkipCombines {
			if !s.made(number) {
				notes = append(notes, fmt.Sprintf("Combine %d is not one of this function's.", number))
			}
		}
	}
	return notes
}

func (b *builder) passNames() []string {
	names := slices.Clone(b.pipeline)
	for _, stage := range b.timeline.stages {
		names = append(names, stage.Pass)
	}
	return names
}

func (s *selection) made(number int) bool {
	for _, graph := range s.graphs {
		for _, phase := range graph.Phases {
			if slices.ContainsFunc(phase.Visits, func(a source.Visit) bool { return a.Number == number }) {
				return true
			}
		}
	}
	return false
}

// only narrows the stages to a modelled pass that was asked for by name, if it ran.
func only(pass string, stages []source.Stage) []source.Stage {
	i := slices.IndexFunc(stages, func(s source.Stage) bool {
		return s.Pass == pass && !s.Observed.Nested || pass == passes.DAGCombine && strings.HasSuffix(s.Pass, "-isel")
	})
	if passes.Find(pass) == nil {
		return stages
	}
	if i < 1 {
		stages[0].Observed.Notes = []string{pass + " does not run on this function, or has nothing to decide in it, so every pass is shown."}
		return stages
	}
	end := i + 1
	for end < len(stages) && stages[end].Observed.Nested {
		end++
	}
	input := i - 1
	for stages[input].Observed.Nested {
		input--
	}
	return append([]source.Stage{{Pass: source.InputStage, Observed: &source.Observation{Code: stages[input].Observed.Code}}}, stages[i:end]...)
}
