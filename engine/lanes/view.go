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

// Options says what to run and how to show it. The zero value shows example inputs in their own types.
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
	// ByOrigin is set if lanes are named after the input lanes that they are copies of.
	ByOrigin bool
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

// Row is one register, value or range of memory.
type Row struct {
	Name, Note string
	Margin     string // the instruction that writes it, and what its immediate means
	Width      int    // of a lane
	Span       int    // columns to a cell
	Cells      []Cell // none if only the table beside this one has the row
}

// Cell is one lane.
type Cell struct {
	Text string
	Kind machine.Kind
	Role machine.Role
	Mark Mark

	bits uint64
}

// NotStored is the text of a lane that a store leaves out.
const NotStored = "·"

// Computed is the text, in a view by origin, of a lane that is no copy of an input lane.
const Computed = "~"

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

// WhyNone says why the model has no code to run for a step.
func WhyNone(t *trace.Trace, index int) string {
	switch {
	case index < 0 || index >= len(t.Steps):
		return fmt.Sprintf("There is no step %d.", index)
	case t.Steps[index].Provenance == trace.LLVM:
		return "The lanes of a step of LLVM's own take the installed LLVM, and a file of C or IR."
	case t.Steps[index].End > index+1:
		return "The steps inside this one have lanes."
	}
	return "foldstep has no code to run for this step."
}

// Of shows the code of a step of the model.
func Of(s *harness.Case, o Options) (View, error) { return withOrigins(modelled{s}, o) }

// modelled draws the code that the harness has cut out around a step.
type modelled struct{ *harness.Case }

func (m modelled) draw(o Options, variation uint64) (View, []inputLanes, error) {
	result, err := Run(m.Case, o)
	if err != nil {
		return View{}, nil, err
	}
	var inputs []inputLanes
	if variation > 0 {
		result, inputs = m.vary(result, variation)
	}
	b := &builder{code: m.Case, result: result, Options: o, floats: floatsIn(result.Before.Events)}
	switch {
	case o.AllRegisters || m.Kind == harness.Whole && !m.Rewrite:
		b.addAllRegisters()
	case m.Kind == harness.Whole:
		b.addInputs(true)
		b.addOutputs("At the return")
	case m.Kind == harness.Loop:
		b.addLoop()
	default:
		b.addSlice()
	}
	b.view.Inputs = Inputs(m.Case, result)
	b.addWarnings()
	return b.view, inputs, nil
}

// vary runs the code again with random data in each vector and buffer that was not set.
func (m modelled) vary(usual *harness.Result, variation uint64) (_ *harness.Result, inputs []inputLanes) {
	trial := usual.Trial
	for _, input := range usual.Inputs {
		_, isSet := usual.Trial.Values[input.Name]
		if isSet || input.Use > machine.Float || len(input.Lanes) < 2 || input.Width%8 != 0 {
			continue
		}
		data := randomLanes(input.Name, variation, input.Width, len(input.Lanes))
		trial = trial.With(input.Name, data)
		inputs = append(inputs, inputLanes{name: input.Name, Vector: data})
	}
	for _, read := range accessedRanges(false, usual.Before, usual.After) {
		element := m.ElementAt(trial.VLEN, read.Address)
		name, offset, isBuffer := pointerTo(usual, read.Address)
		if !isBuffer || element.Use > machine.Float || len(usual.Trial.Memory) > 0 {
			continue
		}
		size := element.Width / 8
		data := randomLanes(fmt.Sprint(name, offset), variation, element.Width, (read.Size+size-1)/size)
		trial = trial.WithMemory(read.Address, data)
		inputs = append(inputs, inputLanes{name: name, first: int(offset) / size, Vector: data})
	}
	return m.Watch(trial), inputs
}

// Run runs the code on the inputs that the options ask for.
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

// A builder makes a View.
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

// addWarnings says why the run is incomplete, if it is.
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

// IsEmpty reports whether the view has no lanes and no scalars.
func (v View) IsEmpty() bool { return len(v.Tables)+len(v.Scalars) == 0 }

// Has reports whether any cell passes a test.
func (v View) Has(test func(Cell) bool) bool {
	return slices.ContainsFunc(v.Tables, func(t Table) bool {
		return slices.ContainsFunc(t.Rows, func(r Row) bool { return slices.ContainsFunc(r.Cells, test) })
	})
}

// VLENs words the range that code is compiled for: "a VLEN of 128 or more".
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
