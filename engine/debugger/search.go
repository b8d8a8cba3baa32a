package debugger

import (
	"cmp"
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
	wraps     bool
	// found is called once the cursor has arrived. It may be nil.
	found func()
}

// seek goes to the next step that is wanted: in the rest of this function, then in
// the following ones. If the search wraps, it goes on from the other end of the file.
func (d *Debugger) seek(s search) error {
	here, from := d.view, d.step
	if d.answering {
		from = -s.direction * far
	}
	later, earlier := d.list.beyond(d.selected, s.direction)
	if here == nil {
		later = slices.Insert(later, 0, d.selectedName())
	}
	src, variant := d.source, d.options.Variant
	inFunctions := func(functions []string) func(context.Context) stepRef {
		return func(ctx context.Context) stepRef { return s.inFunctions(ctx, src, variant, functions, d.Report) }
	}
	inThis := func(beyond int) func(context.Context) stepRef {
		return func(context.Context) stepRef { return s.inView(here, beyond) }
	}
	legs := []func(context.Context) stepRef{inThis(from), inFunctions(later)}
	switch fromTheStart := inThis(-s.direction * far); {
	case s.wraps && !isSlowToSearch(src, len(d.list.rows)):
		legs = append(legs, inFunctions(earlier), fromTheStart)
	case s.wraps:
		legs = []func(context.Context) stepRef{inThis(from), fromTheStart, inFunctions(later), inFunctions(earlier)}
	}
	look := func(ctx context.Context) (stepRef, error) {
		for _, leg := range legs {
			if hit := leg(ctx); hit.view != nil {
				return hit, nil
			}
		}
		return stepRef{}, cmp.Or(ctx.Err(), s.nothingFound())
	}
	return await(d, "Looking for a "+s.what, look, func(hit stepRef) error {
		d.show(hit.view, hit.index)
		switch {
		case here != nil && hit.view != here:
			d.Inform("Now in %s.", d.list.title(hit.view.id.function))
		case here != nil && (hit.index-from)*s.direction <= 0:
			d.Inform("The search has wrapped round.")
		}
		if s.found != nil {
			s.found()
		}
		return nil
	})
}

// isSlowToSearch reports whether tracing every function of a source would keep the user waiting.
func isSlowToSearch(src source.Source, functions int) bool {
	const mostCompiled = 16
	_, compiled := src.(source.Compiled)
	return compiled && functions > mostCompiled
}

// inView finds the first wanted step beyond one, in the search's direction. The result has no view if there is none.
func (s search) inView(v *view, beyond int) stepRef {
	if v == nil {
		return stepRef{}
	}
	among := stepFilter{routine: s.routine}.outlineOf(v)
	steps := slices.All(explain.Between(among, beyond+1, far))
	if s.direction == backwards {
		steps = slices.Backward(explain.Between(among, 0, beyond))
	}
	for _, step := range steps {
		if s.wanted(stepRef{v, step}) {
			return stepRef{v, step}
		}
	}
	return stepRef{}
}

// inFunctions finds the first wanted step of some functions. It passes over one that cannot be traced: the list says why.
func (s search) inFunctions(ctx context.Context, src source.Source, variant source.Variant, functions []string, report func(string)) stepRef {
	for i := 0; i < len(functions) && ctx.Err() == nil; i++ {
		report(fmt.Sprintf("%s, %d of %d", explain.Name(functions[i]), i+1, len(functions)))
		v, err := loadView(ctx, src, functions[i], variant)
		if err != nil {
			continue
		}
		if hit := s.inView(v, -s.direction*far); hit.view != nil {
			return hit
		}
	}
	return stepRef{}
}

func (s search) nothingFound() error {
	switch {
	case s.wraps:
		return fmt.Errorf("there is no %s", s.what)
	case s.direction == backwards:
		return fmt.Errorf("there is no %s before this point", s.what)
	}
	return fmt.Errorf("there is no %s after this point", s.what)
}

func hasRewrite(f *Function) bool { return f.Tally.Applied > 0 }
func hasRefusal(f *Function) bool { return f.Tally.Rejected+f.Tally.Unknown > 0 }

func nextChange(d *Debugger, c call) error {
	if d.view == nil {
		return d.selectNext(c.direction, hasRewrite, "no function traced so far has a change")
	}
	return d.seek(search{what: "change", direction: c.direction, wraps: true, wanted: func(s stepRef) bool { return explain.IsChange(s.step()) }})
}

func nextRefusal(d *Debugger, c call) error {
	if d.view == nil {
		return d.selectNext(c.direction, hasRefusal, "no function traced so far has a refusal")
	}
	return d.seek(search{what: "refusal", direction: c.direction, wraps: true, wanted: func(s stepRef) bool { return explain.IsRefusal(s.step()) }})
}

// findText looks among what the focused pane shows: functions, lines, entries or steps.
func findText(d *Debugger, c call) error {
	if c.argument != "" {
		d.sought = c.argument
	}
	sought := d.sought
	d.work.move = call{command: findCommand("find"), direction: c.direction, argument: sought}.String()
	switch {
	case sought == "":
		return errors.New("there is nothing to find again; / starts a search")
	case d.page != nil:
		return findInPage(d, c.direction, sought)
	case d.view == nil:
		named := func(f *Function) bool { return contains(f.Name, sought) || contains(f.Demangled, sought) }
		return d.selectNext(c.direction, named, "no function has "+sought+" in its name")
	case d.focus == Source:
		return findInSource(d, c.direction, sought)
	case d.focus == Code, d.answering:
		d.focus = Code
		return d.findRow(c.direction, func(line *trace.Line) bool { return contains(line.Text, sought) }, "no line here has "+sought)
	}
	return d.seek(search{what: "step with " + sought, direction: c.direction, wraps: true, routine: d.filter.routine, wanted: newTerm(byText, sought).holds})
}

func findInSource(d *Debugger, direction int, sought string) error {
	file := d.SourceFile()
	line := nextAround(file.Cursor-1, direction, len(file.Lines), func(i int) bool { return contains(file.Lines[i], sought) })
	if line == none {
		return errors.New("no line of the source has " + sought)
	}
	d.browseSource(line + 1)
	return nil
}
