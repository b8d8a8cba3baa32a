package llvm

import (
	"fmt"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/document"
	"foldstep/loader/problem"
)

// A builder makes a source.Run of one function's timeline.
type builder struct {
	*compiledFile
	document.Reader
	compilation *compilation
	observed    *observedRun
	timeline    *timeline
	function    string
	variant     source.Variant
}

func (b *builder) build() (*source.Run, error) {
	if b.observed.failure != nil && len(b.timeline.stages) == 0 {
		return nil, &source.Failure{Cause: fmt.Sprintf("LLVM fails before it gets to %s: %s", b.function, b.observed.failure[0])}
	}
	if len(b.timeline.stages) == 0 {
		return nil, &source.Failure{Cause: "LLVM ran no pass on " + b.function + " that could be watched"}
	}
	run := &source.Run{
		Target: b.header, Settings: b.settings, LLVM: b.command.release(), Details: b,
		FromSource: b.request.Source, Probed: b.observed.unprobed == "",
	}
	run.Settings.Pass = b.request.Settings.Pass
	run.Settings.Flags = slices.Concat(b.settings.Flags, readSettings(b.variant.Flags, b.request.Source).Flags)
	var form trace.Form // of the code so far
	for _, stage := range b.timeline.stages {
		stage.Observed = new(*stage.Observed) // the timeline's own stays as it is, for the next request
		switch seen := stage.Observed; {
		case stage.Pass == source.InputStage:
			seen.Kind = source.Input
			if b.observed.unplaced {
				seen.Notes = []string{"The IR has no source lines: this release prints them only with the whole module, which is too large for that. Watching fewer functions (-f) may help."}
			}
		case form == trace.IR && seen.Code.Form == trace.MIR:
			seen.Kind = source.Selection
			b.addGraphs(run, seen)
		}
		form = stage.Observed.Code.Form
		run.Stages = append(run.Stages, stage)
	}
	if b.request.MIR && !hasDebugInfo(b.request.Text) {
		b.placeInFile(run.Stages)
	}
	if b.observed.failure == nil {
		if !b.command.endsInMIR() {
			run.Stages = append(run.Stages, b.assemblyStage())
		}
		return run, nil
	}
	failed := &source.Observation{Kind: source.Failed, Failure: b.observed.failure}
	if s := b.timeline.selection; s != nil && s.checkFailure == "" && form == trace.IR {
		failed.Graphs, run.Visited = s.graphs, s.visits
	}
	run.Stages = append(run.Stages, source.Stage{Pass: source.FailureStage, Observed: failed})
	return run, nil
}

// addGraphs gives instruction selection its graphs, or says why they are missing.
func (b *builder) addGraphs(run *source.Run, seen *source.Observation) {
	why := "The probe is not used, because " + b.observed.unprobed + "."
	switch s := b.timeline.selection; {
	case s != nil && s.checkFailure == "":
		seen.Graphs, run.Visited = s.graphs, s.visits
		if unnamed := b.observed.naming.unnamed; unnamed != "" {
			seen.Notes = []string{"The folds have no names: " + unnamed}
		} else if !run.Probed && run.LLVM.Major == Release && !b.request.MIR {
			seen.Notes = []string{why + " The graphs were followed from outside instead, which is slower."}
		}
		return
	case s != nil:
		why = "The probe failed its own check: " + s.checkFailure + "."
	case run.Probed:
		return // GlobalISel builds no graph
	}
	run.GraphsMissing = true
	seen.Notes = []string{words.Join(" ", "LLVM's own combines cannot be shown.", why, b.observed.naming.unnamed)}
}

func (b *builder) assemblyStage() source.Stage {
	seen := &source.Observation{Kind: source.Assembly, Code: &trace.Listing{Form: trace.Assembly}}
	if f := b.observed.assembly[b.function]; f != nil {
		seen.Code = f.code
	}
	switch real := b.real[b.function]; {
	case real == nil:
	case b.variant.Recompiles():
		seen.Baseline, seen.Notes = real.code, b.ignoredSkips()
	case !sameInstructions(real.code, seen.Code):
		seen.Notes = []string{"LLVM compiled this function differently while it was watched. The steps lead to this code, which is not quite your command's."}
	}
	return source.Stage{Pass: source.AssemblyStage, Observed: seen}
}

func (c *Command) release() source.Release {
	return source.Release{Major: c.tool.Major(), Version: c.tool.Version()}
}

// ignoredSkips reports the skips that LLVM did not make, about which it says nothing itself.
func (b *builder) ignoredSkips() (notes []string) {
	for _, pass := range b.variant.SkipPasses {
		ran := slices.Contains(b.pipeline, pass) || slices.ContainsFunc(b.timeline.stages, func(s source.Stage) bool { return s.Pass == pass })
		switch {
		case b.observed.skipped[pass]:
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
