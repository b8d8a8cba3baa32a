package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// laneRequest is what lanes was asked for.
type laneRequest struct {
	lanes.Options
	shows  []string
	before bool
	as, at string
	step   int
}

func lanesCommand(o *options) *cobra.Command {
	l := &laneRequest{}
	cmd := &cobra.Command{
		Use:   "lanes FILE",
		Short: "Run a function or a step, and draw its registers",
		Long: `Runs the function as the modelled pass leaves it, and draws its registers and
memory. With --at or --step it runs the code of one step, before and after.
Inputs that are not set get values that are easy to follow.

In a lane, ? is agnostic or undefined, * frozen, ! poison and # unknown. The
exit status is 3 if the run stops early or a lane that is shown is unknown.`,
		Example: `  foldstep lanes kernel.mir --at %sum
  foldstep lanes kernel.mir --set '$x12=3' --set '$v8=i32:1,2,3,4' --show '$v8:i32'
  foldstep lanes loop.mir --before --set '[$r1]=f32:1.5,2' --show '[$r0]:f32x8'`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if l.As, err = lanes.ParseType(l.as); err != nil {
				return problem.New("--as: %v", err)
			}
			in, err := o.open(cmd, args)
			if err != nil {
				return err
			}
			l.VLEN = o.vlen
			return l.print(cmd, in, o.paths(cmd, args)[0])
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&l.Sets, "set", nil, "give an input a value, as `REG=VALUE`: '$x12=3', '$v0=i1:1,0,1,0', '[$x10]=f32:1.5,2'")
	flags.StringArrayVar(&l.shows, "show", nil, "print only `REG:TYPE`, on one line: '$v8:i32', '[$x10]:x8x16'")
	flags.BoolVar(&l.before, "before", false, "run the function as it was before the pass")
	flags.StringVar(&l.at, "at", "", "the steps about a `place`: %value, t5, a line, or file.c:12")
	flags.IntVar(&l.step, "step", trace.NoStep, "the step with this `number`")
	flags.IntVar(&l.Iteration, "iteration", 0, "of a loop's step, the iteration with this `number` rather than the last")
	flags.StringVar(&l.as, "as", "", "read the lanes as a `type`: i16, u8, x32, f64, or only a letter or a width")
	flags.BoolVar(&l.AllRegisters, "registers", false, "with a step, all registers and memory")
	flags.Lookup("step").DefValue = "0" // which help leaves unsaid
	cmd.MarkFlagsMutuallyExclusive("at", "step", "before")
	return cmd
}

// A shot is one thing to draw.
type shot struct {
	heading func(report.Page)
	scene   *harness.Case
}

func (l *laneRequest) print(cmd *cobra.Command, in *input, path string) error {
	functions := (&explanation{at: l.at}).candidates(in)
	if len(functions) > 1 && (l.step != trace.NoStep || l.at == "" && len(l.Sets)+len(l.shows) > 0) {
		return problem.New("%s has %d functions, and --set, --show and --step are about one", in.Name, len(functions)).
			Suggest("-f %s picks the first.", functions[0].Name)
	}
	page, drawn, incomplete, skipped := newPage(cmd), 0, false, 0
	err := each(engine.InParallel(cmd.Context(), functions, func(ctx context.Context, f source.Function) ([]shot, error) {
		if l.at == "" && !cmd.Flags().Changed("step") {
			return l.wholeFunction(ctx, in, f)
		}
		return l.steps(ctx, in, f)
	}), func(shots []shot) error {
		if len(shots) == 0 && l.at == "" {
			skipped++
		}
		for _, s := range shots {
			stopped, err := l.draw(cmd, page, s)
			if err != nil {
				return problem.New("%v", err)
			}
			drawn, incomplete = drawn+1, incomplete || stopped
		}
		return page.Flush()
	})
	switch {
	case err != nil:
		return err
	case drawn == 0 && strings.HasSuffix(path, ".ll") && !in.options.NoLLVM: // LLVM keeps neither the IR nor its names
		in.options.NoLLVM = true
		if in, err = in.options.openPath(cmd, path); err != nil {
			return err
		}
		return l.print(cmd, in, path)
	case skipped > 0:
		complain(fmt.Sprintf("there is no code that foldstep can run for %s of %s. It runs IR, SelectionDAGs, and MIR for RISC-V, ARM and x86; "+
			"from C, only what reaches a modelled MIR pass. clang -S -emit-llvm gives IR.", words.Count(skipped, "function"), in.Name))
		return couldNotTell
	case drawn == 0 && l.at != "":
		return problem.New("no instruction of %s that foldstep can run is at %s", in.Name, l.at).
			Suggest("--at takes a value (%%sum, t5), the line of an instruction, or a source line (kernel.c:12).")
	case incomplete:
		return couldNotTell
	}
	return nil
}

func (l *laneRequest) draw(cmd *cobra.Command, page report.Page, s shot) (incomplete bool, err error) {
	if len(l.shows) == 0 {
		view, err := lanes.Of(s.scene, l.Options)
		if err == nil {
			s.heading(page)
			report.Lanes(page, view)
		}
		return view.Incomplete, err
	}
	take, err := lanes.Run(s.scene, l.Options)
	if err != nil {
		return false, err
	}
	if halt := take.Last().Halt; halt != nil {
		complain("the run stops early: " + halt.Reason)
		return true, nil
	}
	for _, request := range l.shows {
		line, v, err := lanes.Show(s.scene, take, request)
		if err != nil {
			return false, err
		}
		fmt.Fprintln(cmd.OutOrStdout(), trace.Printable(line))
		if i := slices.IndexFunc(v.Lanes, func(l machine.Lane) bool { return l.Kind == machine.Unknown }); i >= 0 {
			complain(fmt.Sprintf("%s depends on %s, which is not covered", request, v.Lanes[i].Cause()))
			incomplete = true
		}
	}
	return incomplete, nil
}

// wholeFunction runs the code that is nearest to the machine: after the last pass that
// gets a whole function, or before the first of those that get it in that form.
func (l *laneRequest) wholeFunction(ctx context.Context, in *input, f source.Function) ([]shot, error) {
	stages, err := engine.Stages(ctx, in.Source, f.Name, in.variant)
	if err != nil {
		return nil, err
	}
	var chosen []shot
	for _, stage := range slices.Backward(stages) {
		pass := passes.Find(stage.Pass)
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
		title := f.Label()
		if pass != nil {
			title += fmt.Sprintf(" · %s %s", side, stage.Pass)
		}
		if target := stages[0].Target; target != "" {
			title += " · " + target
		}
		s := harness.Function(original, program)
		if s == nil || chosen != nil && chosen[0].scene.Form != s.Form {
			continue
		}
		if chosen = []shot{{func(page report.Page) { page.Heading(1, title) }, s}}; !l.before {
			break
		}
	}
	return chosen, nil
}

// steps takes those that were asked for. A place that no rule decides on is shown as an instruction of a walk.
func (l *laneRequest) steps(ctx context.Context, in *input, f source.Function) (shots []shot, err error) {
	variant := in.variant
	for {
		t, err := engine.Trace(ctx, in.Source, f.Name, variant)
		if err != nil {
			return nil, err
		}
		picked := l.pick(in, t)
		if len(picked) > 0 {
			return l.shoot(ctx, in, t, variant, picked)
		}
		if variant.ByInstruction {
			return nil, nil
		}
		variant.ByInstruction = true
	}
}

func (l *laneRequest) pick(in *input, t *trace.Trace) (picked []int) {
	if l.at == "" {
		return []int{l.step}
	}
	place, timeline := (&explanation{at: l.at}).place(in).In(in.Source), trace.NewTimeline(t)
	for i, step := range t.Steps {
		about := step.Subject == l.at || step.Subject == "loop "+l.at || place.Holds(timeline.Line(i, step.At))
		if about && !step.Routine && (step.Kind == trace.Decision || step.Kind == trace.Instruction || step.HasOutcome()) {
			picked = append(picked, i)
		}
	}
	return picked
}

func (l *laneRequest) shoot(ctx context.Context, in *input, t *trace.Trace, v source.Variant, picked []int) (shots []shot, err error) {
	reel, err := harness.Capture(ctx, in.Source, t, v)
	if err != nil {
		return nil, err
	}
	for _, i := range picked {
		s, first := reel.At(i), len(shots) == 0
		if s == nil && l.at == "" {
			return nil, problem.New("step %d of %s has no lanes", i, t.Function).Suggest("%s", lanes.WhyNone(t, i))
		}
		if s == nil || slices.ContainsFunc(shots, func(other shot) bool { return other.scene == s }) {
			continue
		}
		shots = append(shots, shot{func(page report.Page) {
			steps := report.NewSteps(page, t)
			if first {
				steps.WriteHeader()
			}
			steps.Caption(i)
		}, s})
	}
	return shots, nil
}
