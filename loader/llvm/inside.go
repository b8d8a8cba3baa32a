package llvm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"foldstep/engine/inside"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	stepping "foldstep/loader/inside"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/problem"
)

// traced runs the command as it is when it is watched, but under step, which steps into it.
// The outcome has no text if step ends the process early. A tool that fails is no error.
func (c *Command) traced(ctx context.Context, step func(context.Context, stepping.Compilation) error) (*outcome, error) {
	folder, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return nil, asFailure(err)
	}
	run := &finishedRun{folder: folder, path: c.path}
	defer run.remove()
	run.Invocation, err = c.Prepare(folder, Job{Places: c.neutralPlaces()})
	if err == nil {
		run.log, err = os.Create(filepath.Join(folder, "log"))
	}
	if err != nil {
		return nil, asFailure(err)
	}
	cache, _ := cacheFolder() // without one, the names are found anew each time
	limited, cancel := context.WithTimeout(ctx, c.request.TimeLimit)
	defer cancel()
	err = step(limited, stepping.Compilation{
		Command: ptrace.Command{Path: run.Path, Args: run.Args, Dir: run.Dir, Env: append(os.Environ(), run.Env...), Output: run.log},
		Release: c.tool.Major(), Origin: newPlaces(c.path).origin, Cache: cache, Progress: c.request.Progress,
	})
	ended, failed := errors.AsType[*ptrace.Ended](err)
	switch name := filepath.Base(run.Path); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		run.failure = &toolFailure{tool: name, ending: fmt.Sprintf("was stopped at the time limit of %v", c.request.TimeLimit), timedOut: true}
	case failed:
		run.failure = &toolFailure{tool: name, ending: ended.Error(), crashed: ended.Signal != ""}
	case err != nil:
		return nil, err
	default:
		text, _ := os.ReadFile(run.OutputFile)
		run.Text = string(text)
	}
	return &run.outcome, run.readLog(ctx, nil)
}

// Inside makes a compiled file a source.Inspector.
func (s *compiledFile) Inside(ctx context.Context, function string, v source.Variant) (*inside.Result, error) {
	place := v.Inside
	if place.Line.Line == 0 && place.Subject == "" { // which need no listing, and so no run to watch
		command, err := s.command.With(ctx, v)
		if err != nil {
			return nil, err
		}
		return s.inspect(ctx, command, &timeline{function: function}, v)
	}
	c, observed, err := s.runOf(ctx, function, v)
	if err != nil {
		return nil, err
	}
	t, err := observed.timeline(ctx, function)
	if err != nil {
		return nil, err
	}
	return s.inspect(ctx, c.command, t, v)
}

func (s *compiledFile) inspect(ctx context.Context, c *Command, t *timeline, v source.Variant) (result *inside.Result, err error) {
	s.request.Progress("Stepping into " + v.Inside.Pass + "…")
	defer s.request.Progress("")
	runs := t.runs[v.Inside.Pass]
	request := stepping.Request{Function: t.function, Place: v.Inside, Forced: v.Forced, Before: func(run int) *trace.Listing {
		if run > len(runs) {
			return nil
		}
		return runs[run-1].before
	}}
	if len(runs) > 0 {
		request.Title = runs[0].title
	}
	ran, err := c.traced(ctx, func(ctx context.Context, compilation stepping.Compilation) (err error) {
		result, err = stepping.Inspect(ctx, compilation, request)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case ran.failure != nil:
		result.Failure = ran.report()
	case len(v.Forced) > 0:
		result.Assembly = c.Functions(ran.Text)[t.function]
	}
	return result, nil
}

// addInside puts the decisions that the variant asks for among a function's stages.
func (b *builder) addInside(ctx context.Context, run *source.Run) error {
	place := b.variant.Inside
	if place.Pass == "" {
		return nil
	}
	runs := b.timeline.runs[place.Pass]
	if len(runs) == 0 {
		return problem.New("no pass %s runs on %s", place.Pass, b.function).DidYouMean(place.Pass, slices.Sorted(maps.Keys(b.timeline.runs)))
	}
	result, err := b.inspect(ctx, b.compilation.command, b.timeline, b.variant)
	if why, unavailable := errors.AsType[inside.Unavailable](err); unavailable {
		return &source.Failure{Cause: why.Error()}
	} else if err != nil {
		return err
	}
	if result.Runs == 0 && result.Failure == nil {
		return &source.Failure{Cause: fmt.Sprintf("foldstep cannot find where %s starts in this build of LLVM", place.Pass),
			More: []string{"It can step into a pass that runs on a function or a loop, but not into one that runs on the whole module."}}
	}
	if len(b.variant.Forced) > 0 {
		run.Stages[len(run.Stages)-1] = b.forcedEnding(result)
	} else if result.Failure != nil {
		result.Notes = append(result.Notes, "LLVM failed while it was followed: "+result.Failure[0])
	}
	if result.Omitted > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("Past the limit, %s not followed. Ask about one line.", words.Count(result.Omitted, "more decision")))
	}
	run.Stages = withDecisions(run.Stages, place, runs, result)
	return nil
}

// withDecisions gives instruction selection its own decisions. Those of any other pass become a stage before each run that has some.
func withDecisions(stages []source.Stage, place inside.Place, runs []passRun, result *inside.Result) []source.Stage {
	if i := slices.IndexFunc(stages, func(s source.Stage) bool { return s.Pass == place.Pass && len(s.Observed.Graphs) > 0 }); i >= 0 {
		seen := stages[i].Observed
		seen.Decisions, seen.Notes = result.Decisions, slices.Concat(seen.Notes, result.Notes)
		return stages
	}
	byRun := map[int][]inside.Decision{}
	for _, d := range result.Decisions {
		run := min(d.Run, len(runs))
		byRun[run] = append(byRun[run], d)
	}
	if len(byRun) == 0 {
		byRun[min(max(place.Run, 1), len(runs))] = nil
	}
	for i, run := range slices.Backward(runs) {
		if decisions, found := byRun[i+1]; found {
			seen := &source.Observation{Kind: source.Inside, Code: run.before, Run: i + 1, Decisions: decisions, Notes: result.Notes}
			stages = slices.Insert(stages, run.stage, source.Stage{Pass: place.Pass, Observed: seen})
		}
	}
	return stages
}

// forcedEnding is the assembly that LLVM makes after forced answers, or its failure.
func (b *builder) forcedEnding(result *inside.Result) source.Stage {
	if result.Assembly == nil {
		failure := append(result.Failure, "That is no fault of LLVM's: an answer was forced that it relies on.")
		return source.Stage{Pass: source.FailureStage, Observed: &source.Observation{Kind: source.Failed, Failure: failure}}
	}
	seen := &source.Observation{Kind: source.Assembly, Code: result.Assembly}
	seen.Notes = []string{"This code was forced. LLVM was given a false answer, so it may well be wrong."}
	if unforced := b.observed.assembly[b.function]; unforced != nil {
		seen.Baseline = unforced.code
	}
	return source.Stage{Pass: source.AssemblyStage, Observed: seen}
}
