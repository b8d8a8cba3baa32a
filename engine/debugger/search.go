package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A search looks for a step.
type search struct {
	what      string // "refusal"
	direction int
	wanted    func(stepRef) bool
	routine   bool // such steps may be wanted too
	// found is called once the cursor has arrived. It may be nil.
	found func()
}

// seek goes to the next step that is wanted, here or in a later function.
func (d *Debugger) seek(s search) error {
	here, from := d.view, d.step
	var further []string
	for i := d.selected; i >= 0 && i < len(d.list.rows); i += s.direction {
		if here == nil || i != d.selected {
			further = append(further, d.list.rows[i].Name)
		}
	}
	src, variant := d.source, d.options.Variant
	look := func(ctx context.Context) (stepRef, error) {
		if here != nil {
			if step := s.inView(here, from); step != none {
				return stepRef{here, step}, nil
			}
		}
		return s.inFunctions(ctx, src, variant, further, d.Report)
	}
	return await(d, "Looking for a "+s.what, look, func(hit stepRef) error {
		if hit.view == nil {
			return s.nothingFound()
		}
		d.show(hit.view, hit.index)
		if here != nil && hit.view != here {
			d.Inform("Now in %s.", d.list.title(hit.view.id.function))
		}
		if s.found != nil {
			s.found()
		}
		return nil
	})
}

// inView finds the first wanted step beyond one, in the search's direction.
func (s search) inView(v *view, beyond int) int {
	among := stepFilter{routine: s.routine}.outlineOf(v)
	steps := slices.All(explain.Between(among, beyond+1, far))
	if s.direction == backwards {
		steps = slices.Backward(explain.Between(among, 0, beyond))
	}
	for _, step := range steps {
		if s.wanted(stepRef{v, step}) {
			return step
		}
	}
	return none
}

// inFunctions finds the first wanted step of some functions. The result has no view if there is none.
// It passes over a function that cannot be traced: the list says why.
func (s search) inFunctions(ctx context.Context, src source.Source, variant source.Variant, functions []string, report func(string)) (stepRef, error) {
	for i, function := range functions {
		if ctx.Err() != nil {
			return stepRef{}, ctx.Err()
		}
		report(fmt.Sprintf("%s, %d of %d", function, i+1, len(functions)))
		v, err := loadView(ctx, src, function, variant)
		if err != nil {
			continue
		}
		if step := s.inView(v, -s.direction*far); step != none {
			return stepRef{v, step}, nil
		}
	}
	return stepRef{}, nil
}

func (s search) nothingFound() error {
	if s.direction == backwards {
		return fmt.Errorf("there is no %s before this point", s.what)
	}
	return fmt.Errorf("there is no %s after this point", s.what)
}

func nextChange(d *Debugger, c call) error {
	if d.view == nil {
		return d.selectNext(c.direction, func(f *Function) bool { return f.Tally.Applied > 0 }, "no function counted so far has a change")
	}
	return d.seek(search{what: "change", direction: c.direction, wanted: func(s stepRef) bool { return explain.IsChange(s.step()) }})
}

func nextRefusal(d *Debugger, c call) error {
	if d.view == nil {
		refuses := func(f *Function) bool { return f.Tally.Rejected+f.Tally.Unknown > 0 }
		return d.selectNext(c.direction, refuses, "no function counted so far has a refusal")
	}
	return d.seek(search{what: "refusal", direction: c.direction, wanted: func(s stepRef) bool { return explain.IsRefusal(s.step()) }})
}

// findText looks among what the focused pane shows: functions, lines or steps.
func findText(d *Debugger, c call) error {
	if c.argument != "" {
		d.sought = c.argument
	}
	sought := d.sought
	d.work.move = call{command: findCommand("find"), direction: c.direction, argument: sought}.String()
	switch {
	case sought == "":
		return errors.New("there is nothing to find again; / starts a search")
	case d.view == nil:
		named := func(f *Function) bool { return contains(f.Name, sought) || contains(f.Demangled, sought) }
		return d.selectNext(c.direction, named, "no function has "+sought+" in its name")
	case d.focus == Code:
		return d.findRow(c.direction, func(line *trace.Line) bool { return contains(line.Text, sought) }, "no line here has "+sought)
	}
	return d.seek(search{what: "step with " + sought, direction: c.direction, routine: d.filter.routine, wanted: newTerm(byText, sought).holds})
}
