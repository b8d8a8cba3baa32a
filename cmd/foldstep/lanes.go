package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foldstep/engine"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// A laneRequest is what the lanes command was asked for.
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
		Short: "Run a function, a line or a step, and draw its lanes",
		Long: `Runs the code and draws the lanes of its vectors. From C or IR, that is the
assembly. From MIR or a graph, it is the function as the modelled pass leaves it.
--at narrows it to one line or value. --step draws a step, before and after.
Inputs that are not set get values that are easy to follow.

In a lane, ? is agnostic or undefined, * frozen, ! poison and # unknown. The
exit status is 3 if the run stops early or a lane that is shown is unknown.`,
		Example: `  foldstep lanes scale.c --at 4 --set n=11 --set x=i32:1,2,3 --iteration 2
  foldstep lanes shuffle.ll --at %r --as origin
  foldstep lanes kernel.mir --set '$x12=3' --set '$v8=i32:1,2,3,4' --show '$v8:i32'
  foldstep lanes loop.mir --before --set '[$r1]=f32:1.5,2' --show '[$r0]:f32x8'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			l.As, err = lanes.ParseType(l.as)
			if err != nil {
				return problem.New("--as: %v", err)
			}
			if l.Iteration < 0 {
				return problem.New("--iteration counts from 1")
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
	flags.StringArrayVar(&l.Sets, "set", nil, "give an input a value, as `NAME=VALUE`: n=11, x=f32:1.5,2, '$x12=3', '[$x10]=i8:1,2'")
	flags.StringArrayVar(&l.shows, "show", nil, "print only `REG:TYPE`, on one line: '$v8:i32', '[$x10]:x8x16'")
	flags.BoolVar(&l.before, "before", false, "run the function as it was before the modelled pass")
	flags.StringVar(&l.at, "at", "", "the code and the steps of a `place`: %value, t5, a line, or file.c:12")
	flags.IntVar(&l.step, "step", trace.NoStep, "the step with this `number`")
	flags.IntVar(&l.Iteration, "iteration", 0, "of a loop, the iteration with this `number` rather than the last")
	flags.StringVar(&l.as, "as", "", "read the lanes as a `type`: i16, u8, x32, f64, a letter, a width, or origin")
	flags.BoolVar(&l.AllRegisters, "registers", false, "with a step of the model, all registers and memory")
	flags.Lookup("step").DefValue = "0" // which help leaves unsaid
	cmd.MarkFlagsMutuallyExclusive("at", "step", "before")
	cmd.MarkFlagsMutuallyExclusive("show", "iteration")
	return cmd
}

// A drawing is a piece of code whose lanes were asked for. It is LLVM's own code, or a model's.
type drawing struct {
	heading  func(report.Page)
	excerpt  *lanes.Excerpt
	modelled *harness.Case
}

func (d drawing) view(o lanes.Options) (lanes.View, error) {
	if d.excerpt != nil {
		return d.excerpt.Draw(o)
	}
	return lanes.Of(d.modelled, o)
}

// A laneTally counts what became of the drawings.
type laneTally struct {
	drawn      int
	incomplete bool
	noCode     int   // functions that cannot be run
	noLoop     int   // drawings that --iteration does not apply to
	noInput    error // the first input that was set and that a drawing does not have
}

func (l *laneRequest) print(cmd *cobra.Command, in *input, path string) error {
	functions := (&explanation{at: l.at}).candidates(in)
	if len(functions) > 1 && (l.step != trace.NoStep || l.at == "" && len(l.Sets)+len(l.shows) > 0) {
		return problem.New("%s has %d functions, and --set, --show and --step are about one", in.Name, len(functions)).
			Suggest("-f %s picks the first.", functions[0].Name)
	}
	page := newPage(cmd)
	var tally laneTally
	find := func(ctx context.Context, f source.Function) ([]drawing, error) {
		switch {
		case l.at != "":
			return l.atPlace(ctx, in, f)
		case cmd.Flags().Changed("step"):
			return l.ofStep(ctx, in, f)
		}
		return l.ofFunction(ctx, in, f)
	}
	err := each(engine.InParallel(cmd.Context(), functions, find), func(drawings []drawing) error {
		if len(drawings) == 0 && l.at == "" {
			tally.noCode++
		}
		for _, d := range drawings {
			if err := l.draw(cmd, page, d, &tally); err != nil {
				return problem.New("%v", err)
			}
		}
		return page.Flush()
	})
	if err != nil {
		return err
	}
	// The models get neither the IR nor its names from LLVM, so they read the file themselves.
	if tally.drawn == 0 && tally.noLoop == 0 && strings.HasSuffix(path, ".ll") && !in.options.NoLLVM && (tally.noInput == nil || l.needsModel()) {
		in.options.NoLLVM = true
		in, err = in.options.openPath(cmd, path)
		if err != nil {
			return err
		}
		return l.print(cmd, in, path)
	}
	return l.conclude(in, tally)
}

func (l *laneRequest) conclude(in *input, tally laneTally) error {
	switch {
	case tally.drawn == 0 && tally.noInput != nil:
		return problem.New("%v", tally.noInput)
	case tally.drawn == 0 && tally.noLoop > 0:
		return problem.New("--iteration is for a loop, and this code is not drawn as one").
			Suggest("Loops are drawn by iteration from C or IR, and at a step that decides on a loop.")
	case tally.noCode > 0:
		complain(fmt.Sprintf("there is no code that foldstep can run for %s of %s. "+
			"It runs IR, SelectionDAGs, and machine code for RISC-V, ARM and x86.", words.Count(tally.noCode, "function"), in.Name))
		return couldNotTell
	case tally.drawn == 0 && l.at != "":
		return problem.New("no instruction of %s that foldstep can run is at %s", in.Name, l.at).
			Suggest("--at takes a value (%%sum, t5), the line of an instruction, or a source line (kernel.c:12).")
	case tally.incomplete:
		return couldNotTell
	}
	return nil
}

// draw prints one drawing, unless an option does not fit it. Another drawing of the same place may fit.
func (l *laneRequest) draw(cmd *cobra.Command, page report.Page, d drawing, tally *laneTally) error {
	if len(l.shows) > 0 {
		return l.show(cmd, d.modelled, tally)
	}
	view, err := d.view(l.Options)
	switch {
	case errors.Is(err, lanes.ErrNoSuchInput):
		tally.noInput = cmp.Or(tally.noInput, err)
	case err != nil:
		return err
	case l.Iteration > 0 && view.Iterations == 0 && !view.Incomplete:
		tally.noLoop++
	default:
		d.heading(page)
		report.Lanes(page, view)
		tally.drawn++
		tally.incomplete = tally.incomplete || view.Incomplete
	}
	return nil
}

// show prints the values that --show names, one to a line.
func (l *laneRequest) show(cmd *cobra.Command, code *harness.Case, tally *laneTally) error {
	result, err := lanes.Run(code, l.Options)
	if err != nil {
		return err
	}
	tally.drawn++
	if halt := result.Last().Halt; halt != nil {
		complain("the run stops early: " + halt.Reason)
		tally.incomplete = true
		return nil
	}
	for _, request := range l.shows {
		line, v, err := lanes.Show(code, result, request)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), trace.Printable(line))
		if i := slices.IndexFunc(v.Lanes, func(l machine.Lane) bool { return l.Kind == machine.Unknown }); i >= 0 {
			complain(fmt.Sprintf("%s depends on %s, which is not covered", request, v.Lanes[i].Cause()))
			tally.incomplete = true
		}
	}
	return nil
}
