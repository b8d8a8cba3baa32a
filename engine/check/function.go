package check

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// Report is all that the check finds in one function.
type Report struct {
	*trace.Trace
	// Coverage is nil unless LLVM compiles the function, and the whole of it was to be run.
	Coverage *Coverage
	// Findings come from the runs of the whole function, with the miscompiles first.
	Findings []Finding
	// Rewrites has the check of each modelled rewrite on its own slice. Unmodelled has
	// the steps at which the model cannot tell what LLVM rewrites. Where the
	// whole function could be run, neither lists what could not be told from a slice.
	Rewrites, Unmodelled Results
}

// Coverage is how much of a function the runs from its start to its end have seen.
type Coverage struct {
	Compared, Discarded int // inputs
	// Blocks counts those of the final code that hold instructions. Reached counts those that a compared input went through.
	Blocks, Reached int
	VLENs           []int // empty if VLEN does not matter
	// Obstacles has a clause for each thing that could not be run. With none, the function was run from end to end.
	Obstacles []string
	// FromCallers is set for a static function, which is run from where the optimiser has fitted it to its callers.
	FromCallers bool
}

// Verdict is the worst of all that was checked. A false statement that does no harm leaves it Sound.
func (r *Report) Verdict() Verdict {
	verdict := max(r.Rewrites.Verdict(), r.Unmodelled.Verdict())
	if r.Failure() != nil || r.Coverage != nil && len(r.Coverage.Obstacles) > 0 {
		verdict = max(verdict, Undecided)
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == Miscompile }) {
		return Unsound
	}
	return verdict
}

// Function checks one function as thoroughly as foldstep can.
func Function(ctx context.Context, src source.Source, function string, v source.Variant, o Options) (*Report, error) {
	cases, err := harness.Rewrites(ctx, src, function, v)
	if err != nil {
		return nil, err
	}
	o.Effort = Thorough
	r := &Report{Trace: cases.Trace, Rewrites: Run(ctx, cases, o), Unmodelled: Unmodelled(cases.Trace)}
	builder, compiles := src.(source.Builder)
	if !compiles || r.Failure() != nil || changesTheModel(v.WhatIf) || !coversPipeline(r.Trace) {
		return r, ctx.Err()
	}
	c, err := compile(ctx, builder, function, v)
	if failure, failed := errors.AsType[*source.Failure](err); failed || ctx.Err() != nil {
		return nil, cmp.Or[error](ctx.Err(), failure)
	}
	if err != nil { // LLVM has printed what foldstep cannot read
		r.Coverage = &Coverage{Obstacles: []string{err.Error()}}
		return r, nil
	}
	l := &locator{compilation: c, src: src, trace: r.Trace, timeline: trace.NewTimeline(r.Trace)}
	if err := l.listStages(ctx); err != nil {
		return nil, err
	}
	r.Coverage = &Coverage{FromCallers: c.fromCallers}
	for _, found := range c.search(ctx, o, l.lastIR(), r.Coverage) {
		r.Findings = l.addFindings(ctx, r.Findings, found)
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(int(a.Kind)-int(b.Kind), a.Step-b.Step) })
	if len(r.Coverage.Obstacles) == 0 {
		r.Rewrites = slices.DeleteFunc(r.Rewrites, func(r Result) bool { return r.Verdict == Undecided })
		r.Unmodelled = nil
	}
	return r, ctx.Err()
}

// changesTheModel holds for a what-if that LLVM knows nothing of, so that only slices can show what it does.
func changesTheModel(w rule.WhatIf) bool { return len(w.Waivers)+len(w.With)+len(w.Without) > 0 }

// coversPipeline is false for a trace that is narrowed to one pass, or that starts from machine code.
func coversPipeline(t *trace.Trace) bool {
	startsFromIR := len(t.Steps) > 0 && t.Steps[0].Explain().Listing != nil && t.Steps[0].Explain().Listing.Form == trace.IR
	return startsFromIR && slices.ContainsFunc(t.Steps, func(s trace.Step) bool { return s.Pass == source.AssemblyStage })
}

// A compilation is one function at the points where it is always run.
type compilation struct {
	function string
	builder  source.Builder
	variant  source.Variant
	build    *source.Build

	input            whole.Code // without IR if the optimiser does not run, or makes the function itself
	optimised, final whole.Code
	fromCallers      bool
}

func compile(ctx context.Context, builder source.Builder, function string, v source.Variant) (*compilation, error) {
	build, err := builder.Build(ctx, v)
	if err != nil {
		return nil, err
	}
	c := &compilation{function: function, builder: builder, variant: v, build: build}
	c.optimised, err = whole.InModule(build.Optimised, function)
	if err != nil {
		return nil, err
	}
	if c.optimised.IR == nil {
		return nil, errors.New("the back end has made the function itself, so there is no IR to compare it with")
	}
	c.final, err = whole.Final(build, function)
	if err != nil {
		return nil, err
	}
	return c, c.findInput()
}

// findInput takes the earliest IR that the optimised function must agree with on every input. The
// optimiser fits a static function to its callers, so there that is only once it has done so.
func (c *compilation) findInput() error {
	if c.build.Input == nil {
		return nil
	}
	modules := []source.Definitions{c.build.Input}
	if attributes := c.optimised.IR.Attributes; ir.Has(attributes, "internal") || ir.Has(attributes, "private") {
		modules, c.fromCallers = c.build.Interprocedural, true
	}
	for _, module := range modules {
		code, err := whole.InModule(module, c.function)
		if err != nil {
			return err
		}
		if code.IR != nil && whole.NewReference(code, c.build).Takes(c.optimised) {
			c.input = code
			break
		}
	}
	return nil
}

// The limits of a search, which keep a function's check to a fraction of a second.
const mostInputs, mostSteps = 500, 25_000

// search holds the machine code against the optimised IR, and then both against the input.
// The first search can steer into the blocks that the optimiser has made, so its inputs start the second.
// lastIR, the function as selection gets it, may have no IR.
func (c *compilation) search(ctx context.Context, o Options, lastIR whole.Code, coverage *Coverage) (found []*whole.Counterexample) {
	sub := c.optimised.IR.Subtarget
	s := whole.Search{VLENs: vlensFor(sub, o.VLEN), MostInputs: mostInputs, MostSteps: mostSteps}
	if !harness.AllowsVLEN(sub, s.VLENs[0]) {
		coverage.Obstacles = []string{vlenRefusal(sub, s.VLENs[0])}
		return nil
	}
	if name := readsEnvironment(c.optimised.IR); name != "" {
		coverage.Obstacles = []string{"it reads the floating-point environment (llvm." + name + "), whose bits the IR does not define"}
		return nil
	}
	reached := map[int]bool{}
	run := func(reference whole.Code, stages ...whole.Code) {
		s.Reference = whole.NewReference(reference, c.build)
		s.Stages = slices.DeleteFunc(stages, func(stage whole.Code) bool { return stage.IR == nil })
		result := s.Run(ctx)
		coverage.add(result, sub.MinVLEN > 0)
		maps.Copy(reached, result.Blocks)
		s.Seeds = result.Kept
		if result.Wrong != nil || result.False != nil {
			found = append(found, cmp.Or(result.Wrong, result.False))
		}
	}
	run(c.optimised, lastIR, c.final)
	if c.input.IR != nil {
		run(c.input, c.optimised, c.final)
	}
	for _, block := range c.final.MIR.Blocks {
		if holdsCode(block) {
			coverage.Blocks++
			if reached[block.Index] {
				coverage.Reached++
			}
		}
	}
	slices.Reverse(found) // the optimiser's first
	return found
}

// readsEnvironment names the intrinsic by which a function does, if it does.
func readsEnvironment(f *ir.Function) string {
	for in := range f.Instrs() {
		if name := in.Intrinsic(); name == "get.fpenv" || name == "get.fpmode" {
			return name
		}
	}
	return ""
}

// holdsCode is false for an empty block, and for ARM's data among the code.
func holdsCode(block *mir.Block) bool {
	return block.First != nil && (block.Index == 0 || len(block.Preds) > 0)
}

func (c *Coverage) add(r *whole.Result, scalable bool) {
	c.Compared += r.Compared
	c.Discarded += r.Discarded
	obstacles := r.Obstacles
	if r.Compared == 0 && len(obstacles) == 0 {
		obstacles = []string{"no input gets to the function's end: most often, " + r.WhyDiscarded}
	}
	for _, obstacle := range obstacles {
		if !slices.Contains(c.Obstacles, obstacle) {
			c.Obstacles = append(c.Obstacles, obstacle)
		}
	}
	if scalable {
		c.VLENs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.VLENs, r.VLENs))))
	}
}
