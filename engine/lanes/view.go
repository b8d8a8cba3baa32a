// Package lanes turns a run of a step's code into tables of lanes: plain data, with nothing fitted to a screen.
package lanes

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/trace"
)

// Options says what to run and how to show it. The zero value shows telling inputs in their own types.
type Options struct {
	VLEN         int            // 0 for the usual one
	Sets         []string       // inputs, as in $v8=i32:1,2,3,4
	As           Type           // how to read the lanes
	Iteration    int            // of a loop, from 1; 0 for the last
	AllRegisters bool           // all registers and memory, rather than those of the step
	Trial        *harness.Trial // the inputs to start from, such as a counterexample
}

// View is what the lanes pane shows.
type View struct {
	Title   string // "e16 m1 ta, vl 6 of 8"
	Scalars []Scalar
	Tables  []Table
	Notes   []string
	// Inputs are those of the run, each as Options.Sets takes it.
	Inputs                []string
	Iteration, Iterations int // 0 unless it is a loop
	// Incomplete is set if a run stopped early, or a lane is unknown.
	Incomplete bool
}

// Scalar is a scalar, or a field of a status register.
type Scalar struct {
	Name, Text string
	Mark       Mark
}

// Table is rows of lanes below one another.
type Table struct {
	Title            string
	Rows             []Row
	Columns          int  // 0 if each row is one scalar
	First            int  // the number of the first column
	TailStart        int  // the number of the first lane of the tail; -1 if there is no such thing
	Omitted          int  // lanes beyond the last column, which are left out
	LanesPerRegister int  // lanes to a register, if the rows take several
	Beside           bool // it is best read to the right of the table before, and has the same rows
}

// Row is one register, value or stretch of memory.
type Row struct {
	Name, Note string
	Span       int    // columns to a cell
	Cells      []Cell // none if only the table beside this one has the row
}

// Cell is one lane.
type Cell struct {
	Text string
	Kind machine.Kind
	Role machine.Role
	Mark Mark
}

// NotStored is the text of a lane that a store leaves out.
const NotStored = "·"

// Mark says how a lane compares with its counterpart before the step.
type Mark uint8

// The marks.
const (
	Same    Mark = iota
	Changed      // in a way that is allowed, or that nothing sees
	Wrong        // later code can tell
)

// OfStep shows a step of a trace. An error is about one of the options.
func OfStep(reel *harness.Cases, step int, o Options) (View, error) {
	s := reel.At(step)
	if s == nil {
		return View{Notes: []string{WhyNone(reel.Trace, step)}}, nil
	}
	return Of(s, o)
}

// WhyNone says why a step has no scene.
func WhyNone(t *trace.Trace, index int) string {
	switch {
	case index < 0 || index >= len(t.Steps):
		return fmt.Sprintf("There is no step %d.", index)
	case t.Steps[index].Provenance == trace.LLVM:
		return "Lanes are drawn for the decisions of the model, and this step is LLVM's alone."
	case t.Steps[index].End > index+1:
		return "The steps inside this one have lanes."
	}
	return "foldstep has no code to run for this step."
}

// Of shows a scene.
func Of(s *harness.Case, o Options) (View, error) {
	take, err := Run(s, o)
	if err != nil {
		return View{}, err
	}
	d := &drawing{scene: s, take: take, Options: o, floats: floatsIn(take.Before)}
	switch {
	case o.AllRegisters || s.Kind == harness.Whole && !s.Rewrite:
		d.file()
	case s.Kind == harness.Whole:
		d.given(true)
		d.outcome("At the return")
	case s.Kind == harness.Loop:
		d.loop()
	default:
		d.slice()
	}
	d.view.Inputs = Inputs(s, take)
	d.remarks()
	return d.view, nil
}

// Run runs a scene on the inputs that the options ask for.
func Run(s *harness.Case, o Options) (*harness.Result, error) {
	var trial harness.Trial
	if o.Trial != nil {
		trial = *o.Trial
	} else {
		trial = s.ExampleInput(s.VLEN(o.VLEN))
	}
	// Memory comes last, since it may be named by a pointer that is being set.
	for _, memory := range []bool{false, true} {
		for _, text := range o.Sets {
			if strings.HasPrefix(strings.TrimSpace(text), "[") != memory {
				continue
			}
			var err error
			if trial, err = assign(s, trial, text); err != nil {
				return nil, err
			}
		}
	}
	return s.Watch(trial), nil
}

// A drawing is a view in the making.
type drawing struct {
	Options
	scene  *harness.Case
	take   *harness.Result
	view   View
	floats map[string]int
}

func (d *drawing) add(t Table) {
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return len(r.Cells) > 0 }) {
		d.view.Tables = append(d.view.Tables, t)
	}
}

func (d *drawing) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.view.Notes, text) {
		d.view.Notes = append(d.view.Notes, text)
	}
}

// remarks says what kept the run from being whole.
func (d *drawing) remarks() {
	if vlen := d.take.Trial.VLEN; !d.scene.Allows(vlen) {
		d.note("The code is compiled for %s, and need not work at %d.", VLENs(d.scene), vlen)
	}
	for side, r := range []*harness.Run{d.take.Before, d.take.After} {
		if r == nil {
			continue
		}
		if r.Halt != nil {
			which := "The run"
			if d.scene.Rewrite {
				which = fmt.Sprintf("The run %s the rewrite", harness.Side(side))
			}
			d.note("%s stops early: %s.", which, r.Halt.Reason)
			d.view.Incomplete = true
		}
		if cause := r.Unknown(); cause != "" && d.shows(machine.Unknown) {
			d.note("foldstep does not cover %s, so what comes of it is unknown.", cause)
			d.view.Incomplete = true
		}
	}
}

func (d *drawing) shows(kind machine.Kind) bool {
	symbol := machine.Lane{Kind: kind}.Symbol()
	return d.view.Has(func(c Cell) bool { return c.Kind == kind }) ||
		slices.ContainsFunc(d.view.Scalars, func(f Scalar) bool { return f.Text == symbol })
}

// Has reports whether any cell passes a test.
func (v View) Has(test func(Cell) bool) bool {
	return slices.ContainsFunc(v.Tables, func(t Table) bool {
		return slices.ContainsFunc(t.Rows, func(r Row) bool { return slices.ContainsFunc(r.Cells, test) })
	})
}

// VLENs words the range that a scene is compiled for: "a VLEN of 128 or more".
func VLENs(s *harness.Case) string {
	switch least, most := s.Subtarget.MinVLEN, s.Subtarget.MaxVLEN; {
	case least == most:
		return fmt.Sprintf("a VLEN of %d", least)
	case most >= harness.MostVLEN:
		return fmt.Sprintf("a VLEN of %d or more", least)
	default:
		return fmt.Sprintf("a VLEN from %d to %d", least, most)
	}
}
