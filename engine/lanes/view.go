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
func OfStep(cases *harness.Cases, step int, o Options) (View, error) {
	s := cases.At(step)
	if s == nil {
		return View{Notes: []string{WhyNone(cases.Trace, step)}}, nil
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
	result, err := Run(s, o)
	if err != nil {
		return View{}, err
	}
	b := &builder{code: s, result: result, Options: o, floats: floatsIn(result.Before)}
	switch {
	case o.AllRegisters || s.Kind == harness.Whole && !s.Rewrite:
		b.addAllRegisters()
	case s.Kind == harness.Whole:
		b.addInputs(true)
		b.addOutputs("At the return")
	case s.Kind == harness.Loop:
		b.addLoop()
	default:
		b.addSlice()
	}
	b.view.Inputs = Inputs(s, result)
	b.addWarnings()
	return b.view, nil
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
			trial, err = assign(s, trial, text)
			if err != nil {
				return nil, err
			}
		}
	}
	return s.Watch(trial), nil
}

// A builder is a view in the making.
type builder struct {
	Options
	code   *harness.Case
	result *harness.Result
	view   View
	floats map[string]int
}

func (b *builder) addTable(t Table) {
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return len(r.Cells) > 0 }) {
		b.view.Tables = append(b.view.Tables, t)
	}
}

func (b *builder) addNote(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.view.Notes, text) {
		b.view.Notes = append(b.view.Notes, text)
	}
}

// addWarnings says what kept the run from being whole.
func (b *builder) addWarnings() {
	if vlen := b.result.Trial.VLEN; !b.code.Allows(vlen) {
		b.addNote("The code is compiled for %s, and need not work at %d.", VLENs(b.code), vlen)
	}
	for side, r := range []*harness.Run{b.result.Before, b.result.After} {
		if r == nil {
			continue
		}
		if r.Halt != nil {
			which := "The run"
			if b.code.Rewrite {
				which = fmt.Sprintf("The run %s the rewrite", harness.Side(side))
			}
			b.addNote("%s stops early: %s.", which, r.Halt.Reason)
			b.view.Incomplete = true
		}
		if cause := r.Unknown(); cause != "" && b.shows(machine.Unknown) {
			b.addNote("foldstep does not cover %s, so what comes of it is unknown.", cause)
			b.view.Incomplete = true
		}
	}
}

func (b *builder) shows(kind machine.Kind) bool {
	symbol := machine.Lane{Kind: kind}.Symbol()
	return b.view.Has(func(c Cell) bool { return c.Kind == kind }) ||
		slices.ContainsFunc(b.view.Scalars, func(f Scalar) bool { return f.Text == symbol })
}

// Has reports whether any cell passes a test.
func (v View) Has(test func(Cell) bool) bool {
	return slices.ContainsFunc(v.Tables, func(t Table) bool {
		return slices.ContainsFunc(t.Rows, func(r Row) bool { return slices.ContainsFunc(r.Cells, test) })
	})
}

// VLENs words the range that a scene is compiled for: "a VLEN of 128 or more".
func VLENs(s *harness.Case) string {
	switch least, limit := s.Subtarget.MinVLEN, s.Subtarget.MaxVLEN; {
	case least == limit:
		return fmt.Sprintf("a VLEN of %d", least)
	case limit >= harness.MostVLEN:
		return fmt.Sprintf("a VLEN of %d or more", least)
	default:
		return fmt.Sprintf("a VLEN from %d to %d", least, limit)
	}
}
