package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// laneWork runs the code of the step under the cursor, one job at a time.
type laneWork struct {
	running bool
	id      lanesID
	view    lanes.View
}

// A lanesID names all that a drawing of lanes depends on.
type lanesID struct {
	view    *view
	subject laneSubject
	options string
	trial   *harness.Trial
}

// A laneSubject is the code that is drawn.
type laneSubject struct {
	step     int
	modelled bool
	line     trace.Origin // narrows the assembly to one source line, unless it is zero
}

func (d *Debugger) laneSubject() laneSubject {
	subject := laneSubject{step: d.step, modelled: d.hasModelLanes()}
	if d.step == d.view.Assembly() {
		subject.line = d.laneLine
	}
	return subject
}

// hasLanes reports whether the lanes pane is there. Those of LLVM's own code take a compilation, so they wait to be asked for.
func (d *Debugger) hasLanes() bool {
	return d.hasModelLanes() || d.focus == Lanes && d.canRunCompilation()
}

func (d *Debugger) canShowLanes() bool {
	return d.view != nil && (d.hasModelLanes() || d.canRunCompilation())
}

func (d *Debugger) canRunCompilation() bool {
	_, canBuild := d.source.(source.Builder)
	return canBuild && d.view.IsCompilation() && len(d.view.variant.Forced) == 0
}

func (c *cursor) hasModelLanes() bool {
	step := c.current()
	return step.Provenance != trace.LLVM && !showsAnExcerpt(step) && (step.Kind == trace.Decision || step.Kind == trace.Instruction || step.HasOutcome() && !step.Routine)
}

// laneOptions starts from the counterexample, if the step has one.
func (d *Debugger) laneOptions() lanes.Options {
	o := d.lanes
	o.Sets = slices.Clone(o.Sets)
	if result := d.view.Checked.At(d.step); result != nil && result.Trial != nil && (o.VLEN == 0 || o.VLEN == result.Trial.VLEN) {
		o.Trial = result.Trial
	}
	return o
}

func (d *Debugger) lanesID() lanesID {
	return lanesID{d.view, d.laneSubject(), fmt.Sprint(d.lanes), d.laneOptions().Trial}
}

// Lanes gives what the lanes pane shows, and how many lines the user has scrolled it.
func (d *Debugger) Lanes() (view lanes.View, scroll int) {
	if d.focus == Lanes {
		scroll = d.text.scroll
	}
	if d.laneWork.id != d.lanesID() {
		return lanes.View{Notes: []string{"Running the code…"}}, 0
	}
	return d.laneWork.view, scroll
}

// LaneSettings says how the lanes differ from those shown unasked.
func (d *Debugger) LaneSettings() string {
	var set, as string
	if len(d.lanes.Sets) > 0 {
		set = words.Count(len(d.lanes.Sets), "input") + " set"
	}
	if d.lanes.As != (lanes.Type{}) {
		as = "as " + d.lanes.As.String()
	}
	return words.Join(" · ", set, as)
}

func (d *Debugger) refreshLanes() {
	if d.view == nil || !d.hasLanes() || d.laneWork.running || d.laneWork.id == d.lanesID() {
		return
	}
	id, options, ctx, src := d.lanesID(), d.laneOptions(), d.ctx, d.source
	d.laneWork.running = true
	d.work.add(func() func() {
		view, err := id.view.lanesOf(ctx, src, id.subject, options, "")
		if err != nil {
			view = lanes.View{Notes: []string{sentence(err.Error())}}
		}
		return func() { d.laneWork = laneWork{id: id, view: view} }
	})
}

func (v *view) lanesOf(ctx context.Context, src source.Source, subject laneSubject, o lanes.Options, newInput string) (_ lanes.View, err error) {
	defer engine.Contain(v.id.function, &err)
	if subject.modelled {
		return v.modelLanes(subject.step, o, newInput)
	}
	compilation, err := lanes.NewCompilation(ctx, src.(source.Builder), v.Trace, v.variant.OfCompiler())
	if err != nil {
		return lanes.View{}, err
	}
	var wanted lanes.Filter
	if subject.line.Line > 0 {
		wanted = func(line *trace.Line) bool { return line.Origin.Short() == subject.line.Short() }
	}
	excerpt, err := compilation.Step(subject.step, wanted)
	if err != nil {
		return lanes.View{}, err
	}
	o.Sets = fittingInputs(o.Sets, newInput, func(input string) error {
		_, err := excerpt.Draw(lanes.Options{VLEN: o.VLEN, Sets: []string{input}})
		return err
	})
	return excerpt.Draw(o)
}

func (v *view) modelLanes(step int, o lanes.Options, newInput string) (lanes.View, error) {
	cases, err := v.cases()
	if err != nil {
		return lanes.View{}, err
	}
	if s := cases.At(step); s != nil {
		o.Sets = fittingInputs(o.Sets, newInput, func(input string) error {
			_, err := lanes.Run(s, lanes.Options{VLEN: o.VLEN, Trial: o.Trial, Sets: []string{input}})
			return err
		})
	}
	return lanes.OfStep(cases, step, o)
}

// fittingInputs leaves out the inputs that were set for other steps, and do not fit this one. A new one stays, so that its fault is reported.
func fittingInputs(inputs []string, newInput string, try func(input string) error) []string {
	return slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return input != newInput && try(input) != nil })
}

// withLanes goes on with a move once the step has run with some options.
func (d *Debugger) withLanes(o lanes.Options, newInput string, then func(lanes.View) error) error {
	v, src, subject := d.view, d.source, d.laneSubject()
	return await(d, "Running the code", func(ctx context.Context) (lanes.View, error) { return v.lanesOf(ctx, src, subject, o, newInput) }, then)
}

// showLanes makes the command that gives the screen to the step's lanes or to all registers, or takes it back.
func showLanes(file bool) func(*Debugger, call) error {
	return func(d *Debugger, _ call) error {
		shown := d.page == nil && d.zoomed && d.focus == Lanes && d.lanes.AllRegisters == file
		switch {
		case shown:
			d.unzoom(d.Panes()[0])
			return nil
		case file && !d.hasModelLanes():
			return errors.New("all registers are drawn only for a step of the model; l draws this one's lanes")
		case d.focus != Lanes:
			d.laneLine = originToFollow(d)
		}
		d.closePage()
		d.focus, d.zoomed = Lanes, true
		d.lanes.AllRegisters = file
		return nil
	}
}

func inputName(assignment string) string {
	name, _, _ := strings.Cut(assignment, "=")
	return strings.TrimLeft(strings.TrimSpace(name), "%$")
}

func otherInputs(d *Debugger, assignment string) []string {
	return slices.DeleteFunc(slices.Clone(d.lanes.Sets), func(old string) bool { return inputName(old) == inputName(assignment) })
}

func setInput(d *Debugger, c call) error {
	if c.argument == "" {
		return c.usage()
	}
	o := d.laneOptions()
	o.Sets = append(otherInputs(d, c.argument), c.argument)
	return d.withLanes(o, c.argument, func(lanes.View) error {
		d.lanes.Sets = o.Sets
		return nil
	})
}

func unsetInput(d *Debugger, c call) error {
	others := otherInputs(d, c.argument)
	switch {
	case c.argument == "":
		others = nil
	case len(others) == len(d.lanes.Sets):
		return fmt.Errorf("you have not set %s", c.argument)
	}
	d.lanes.Sets = others
	return nil
}

func inputs(d *Debugger) []string {
	if d.view == nil {
		return nil
	}
	view, _ := d.Lanes()
	return view.Inputs
}

func readAs(d *Debugger, c call) error {
	as := d.lanes.As.NextFormat()
	if c.argument != "" {
		var err error
		if as, err = lanes.ParseType(c.argument); err != nil {
			return err
		}
	}
	d.lanes.As = as
	return nil
}

func nextWidth(d *Debugger, _ call) error {
	d.lanes.As = d.lanes.As.NextWidth()
	return nil
}

func goToIteration(d *Debugger, c call) error {
	asked, err := c.number(0)
	if err != nil {
		return err
	}
	return d.withLanes(d.laneOptions(), "", func(view lanes.View) error {
		if asked == 0 {
			asked = view.Iteration + c.direction
		}
		switch {
		case view.Iterations == 0:
			return errors.New("these lanes are not a loop's")
		case asked < 1 || asked > view.Iterations:
			return fmt.Errorf("the loop has %s on these inputs", words.Count(view.Iterations, "iteration"))
		}
		// The last stays the last, whatever the inputs make of the loop.
		d.lanes.Iteration, d.work.move = asked%view.Iterations, fmt.Sprint("iteration ", asked)
		return nil
	})
}

func setVLEN(d *Debugger, c call) error {
	vlen, err := c.number(d.options.VLEN)
	if err != nil || vlen != 0 && (vlen < harness.LeastVLEN || vlen > harness.MostVLEN || vlen&(vlen-1) != 0) {
		return fmt.Errorf("a VLEN is a power of two from %d to %d", harness.LeastVLEN, harness.MostVLEN)
	}
	d.lanes.VLEN = vlen
	return nil
}
