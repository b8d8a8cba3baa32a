package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A quest is a search through the steps.
type quest struct {
	what      string // "refusal"
	direction int
	wanted    func(*spot) bool
	routine   bool // such steps may be wanted too
	// found is called once the cursor has arrived; it may be nil.
	found func()
}

// A hit is a step that a quest wanted. Its view is nil if there was none.
type hit struct {
	view *view
	step int
}

// seek goes to the next step that is wanted, here or in a later function.
func (d *Debugger) seek(q quest) error {
	here, from := d.view, d.step
	var further []string
	for i := d.selected; i >= 0 && i < len(d.survey.functions); i += q.direction {
		if here == nil || i != d.selected {
			further = append(further, d.survey.functions[i].Name)
		}
	}
	src, variant := d.source, d.options.Variant
	search := func(ctx context.Context) (hit, error) {
		if here != nil {
			if step := q.scan(here, from); step != none {
				return hit{here, step}, nil
			}
		}
		return q.scanFunctions(ctx, src, variant, further, d.Report)
	}
	return await(d, "Looking for a "+q.what, search, func(h hit) error {
		if h.view == nil {
			return q.nothingFound()
		}
		if d.show(h.view, h.step); here != nil && h.view != here {
			d.Inform("Now in %s.", d.displayName(h.view.id.function))
		}
		if q.found != nil {
			q.found()
		}
		return nil
	})
}

// scan finds the first wanted step beyond one, in the quest's direction.
func (q quest) scan(v *view, beyond int) int {
	among := sieve{routine: q.routine}.outlineOf(v)
	steps := slices.All(between(among, beyond+1, far))
	if q.direction == backwards {
		steps = slices.Backward(between(among, 0, beyond))
	}
	at := spot{view: v}
	for _, at.index = range steps {
		if q.wanted(&at) {
			return at.index
		}
	}
	return none
}

// scanFunctions passes over a function that cannot be traced: the list says why.
func (q quest) scanFunctions(ctx context.Context, src source.Source, variant source.Variant, functions []string, report func(string)) (hit, error) {
	for i, function := range functions {
		if ctx.Err() != nil {
			return hit{}, ctx.Err()
		}
		report(fmt.Sprintf("%s, %d of %d", function, i+1, len(functions)))
		v, err := loadView(ctx, src, function, variant)
		if err != nil {
			continue
		}
		if step := q.scan(v, -q.direction*far); step != none {
			return hit{v, step}, nil
		}
	}
	return hit{}, nil
}

func (q quest) nothingFound() error {
	where := map[int]string{forwards: "after", backwards: "before"}[q.direction]
	return fmt.Errorf("there is no %s %s this point", q.what, where)
}

func (d *Debugger) nextChange(c call) error {
	if d.view == nil {
		return d.selectNext(c.direction, func(f *Function) bool { return f.Tally.Applied > 0 }, "no function counted so far has a change")
	}
	return d.seek(quest{what: "change", direction: c.direction, wanted: func(s *spot) bool { return isChange(s.step()) }})
}

func (d *Debugger) nextRefusal(c call) error {
	if d.view == nil {
		refuses := func(f *Function) bool { return f.Tally.Rejected+f.Tally.Unknown > 0 }
		return d.selectNext(c.direction, refuses, "no function counted so far has a refusal")
	}
	return d.seek(quest{what: "refusal", direction: c.direction, wanted: func(s *spot) bool { return isRefusal(s.step()) }})
}

// find looks among what the focused pane shows: functions, lines or steps.
func (d *Debugger) find(c call) error {
	if c.argument != "" {
		d.search = c.argument
	}
	sought := d.search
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
	t := newTerm(byText, sought)
	return d.seek(quest{what: "step with " + sought, direction: c.direction, routine: d.sieve.routine, wanted: func(s *spot) bool { return mentions(&t, s) }})
}
