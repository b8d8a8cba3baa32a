package lanes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// Compilation draws the lanes of what LLVM itself did to one function: any of its steps, and the assembly.
// It runs the whole function from its entry, so inputs go by the names of the arguments.
type Compilation struct {
	trace *trace.Trace
	build *source.Build
}

// NewCompilation compiles the file in a form that can be run.
func NewCompilation(ctx context.Context, src source.Builder, t *trace.Trace, v source.Variant) (*Compilation, error) {
	build, err := src.Build(ctx, v)
	if err != nil {
		return nil, err
	}
	return &Compilation{trace: t, build: build}, nil
}

// An Excerpt is some instructions of a function, at one stage or on both sides of a step. It is for one goroutine.
type Excerpt struct {
	build     *source.Build
	reference whole.Code // on which inputs are made up
	stages    []stage
	notes     []string

	lastOptions string // those that decide the inputs
	lastCase    *whole.Case
}

// A stage is the function at one point of its compilation, with the instructions to draw.
type stage struct {
	title      string
	code       whole.Code
	shown      map[trace.Key]string // their texts
	isAssembly bool
}

// A Filter picks the lines of a listing. A nil one picks all.
type Filter func(*trace.Line) bool

func (f Filter) of(lines []*trace.Line) (picked []*trace.Line) {
	for _, line := range lines {
		if line.Opcode != "" && (f == nil || f(line)) {
			picked = append(picked, line)
		}
	}
	return picked
}

// ErrNoCode says that no instruction is left of the lines that were asked for.
var ErrNoCode = errors.New("no instruction of the assembly comes from there")

// Assembly is an excerpt of the final code.
func (c *Compilation) Assembly(wanted Filter) (*Excerpt, error) {
	code, err := whole.Final(c.build, c.trace.Function)
	if err != nil {
		return nil, err
	}
	var instrs []*mir.Instr
	for in := range code.MIR.Instrs() {
		if !in.Is(target.Meta) && (wanted == nil || wanted(in.Line())) {
			instrs = append(instrs, in)
		}
	}
	if len(instrs) == 0 {
		return nil, ErrNoCode
	}
	return c.excerpt(stage{code: code, shown: assemblyTexts(instrs, wanted.of(c.assemblyLines())), isAssembly: true})
}

func (c *Compilation) assemblyLines() []*trace.Line {
	for _, step := range slices.Backward(c.trace.Steps) {
		if step.Detail != nil && step.Detail.Listing != nil && step.Detail.Listing.Form == trace.Assembly {
			return step.Detail.Listing.Lines
		}
	}
	return nil
}

// Step is an excerpt of the code around a step. Without a filter it has the instructions that the step changes,
// or if it changes none, those of the source line that it is about.
func (c *Compilation) Step(index int, wanted Filter) (*Excerpt, error) {
	if index < 0 || index >= len(c.trace.Steps) {
		return nil, fmt.Errorf("there is no step %d", index)
	}
	timeline := trace.NewTimeline(c.trace)
	var removed, added []*trace.Line
	for _, row := range timeline.Diff(index) {
		switch {
		case row.Opcode == "" || wanted != nil && !wanted(row.Line):
		case row.Change == trace.Removed:
			removed = append(removed, row.Line)
		case row.Change == trace.Added:
			added = append(added, row.Line)
		}
	}
	if wanted == nil {
		wanted = fromSameLines(append(slices.Concat(removed, added), timeline.Line(index, c.trace.Steps[index].At)))
	}
	before, after := timeline.Before(index), timeline.After(index)
	if after.Form != trace.IR && after.Form != trace.MIR || !c.isWhole(index) {
		return c.assemblyInstead(after.Form, wanted)
	}
	if len(removed)+len(added) == 0 {
		added = wanted.of(after.Lines)
	}
	var stages []stage
	for _, side := range []struct {
		title   string
		listing trace.Listing
		lines   []*trace.Line
	}{{"Before", before, removed}, {"After", after, added}} {
		if len(side.lines) == 0 {
			continue
		}
		s, err := c.read(&side.listing, side.lines)
		if err != nil {
			return c.assemblyInstead(after.Form, wanted)
		}
		if len(removed) > 0 {
			s.title = side.title
		}
		stages = append(stages, s)
	}
	if len(stages) == 0 {
		return c.assemblyInstead(after.Form, wanted)
	}
	return c.excerpt(stages...)
}

// isWhole reports whether the listing at a step is the whole function. A pass that only explains may show a loop alone.
func (c *Compilation) isWhole(index int) bool { return !passes.Explains(c.trace.Steps[index].Pass) }

// fromSameLines picks all code from the source lines that some lines come from. It is nil if none says where it comes from.
func fromSameLines(lines []*trace.Line) Filter {
	origins := map[int]bool{}
	for _, line := range lines {
		if line != nil && line.Origin.Line > 0 {
			origins[line.Origin.Line] = true
		}
	}
	if len(origins) == 0 {
		return nil
	}
	return func(line *trace.Line) bool { return origins[line.Origin.Line] }
}

// assemblyInstead is for a step whose own code cannot be run from the function's entry, such as the graph of one block.
func (c *Compilation) assemblyInstead(form trace.Form, wanted Filter) (*Excerpt, error) {
	note := "These are the lanes of the assembly that comes from this step's code."
	e, err := c.Assembly(wanted)
	if errors.Is(err, ErrNoCode) {
		note = "No instruction is left of this step's code. These are the lanes of the function's assembly."
		e, err = c.Assembly(nil)
	}
	if err == nil && form != trace.Assembly {
		e.notes = append(e.notes, note)
	}
	return e, err
}

// read parses a listing, and finds some of its lines among the instructions.
func (c *Compilation) read(listing *trace.Listing, lines []*trace.Line) (stage, error) {
	texts := map[string]bool{}
	for _, line := range lines {
		texts[strings.TrimSpace(line.Text)] = true
	}
	s := stage{shown: map[trace.Key]string{}}
	if listing.Form == trace.IR {
		f, err := c.build.Optimised.ReadIR(c.trace.Function, listing)
		if err != nil {
			return s, err
		}
		for in := range f.Instrs() {
			if texts[in.Statement()] {
				s.shown[in.Key] = cmp.Or(in.Intrinsic(), string(in.Op))
			}
		}
		s.code = whole.Code{IR: f, Globals: c.build.Optimised, Callees: c.build.Optimised}
		return s, nil
	}
	f, err := c.build.Machine.ReadMIR(c.trace.Function, listing)
	if err != nil {
		return s, err
	}
	for in := range f.Instrs() {
		if texts[in.String()] {
			s.shown[in.Key] = in.Opcode
		}
	}
	s.code, err = whole.InBackEnd(c.build, c.trace.Function, f)
	return s, err
}

// excerpt makes up inputs on the first stage if that is IR, and otherwise on the IR that the back end got.
func (c *Compilation) excerpt(stages ...stage) (*Excerpt, error) {
	reference := stages[0].code
	reference.MIR, reference.Globals = nil, c.build.Optimised
	if reference.IR == nil {
		return nil, fmt.Errorf("the back end gets no code for %s", c.trace.Function)
	}
	return &Excerpt{build: c.build, reference: reference, stages: stages}, nil
}

// Draw runs the excerpt. An error is about one of the options.
func (e *Excerpt) Draw(o Options) (View, error) { return withOrigins(e, o) }

func (e *Excerpt) arguments() []*ir.Arg { return e.reference.IR.Args }
