package debugger

import (
	"errors"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
)

// A compiled function opens on its answer, with the source and the assembly
// beside it. The cursor then stands on the assembly's step, so that every key
// which asks about an instruction works there as it does while stepping.

// Answering reports whether the screen shows a function's answer, and not its steps.
func (d *Debugger) Answering() bool { return d.view != nil && d.answering }

// hasAnswer reports whether the open function has an answer apart from its steps.
func hasAnswer(d *Debugger) bool { return d.view != nil && d.view.IsCompilation() }

func showAnswer(d *Debugger, c call) error {
	if c.argument == "" && d.view != nil {
		if !hasAnswer(d) {
			return errors.New("only a whole compilation has an answer apart from its steps")
		}
		d.answer(d.view)
		return nil
	}
	function, err := d.findFunction(c.argument)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, func(v *view) error {
		d.answer(v)
		return nil
	})
}

// answer shows a view's answer. A single pass has none, and opens on its most telling step.
func (d *Debugger) answer(v *view) {
	if !v.IsCompilation() {
		d.work.move = "function " + v.id.function
		d.show(v, v.opening)
		return
	}
	d.show(v, v.Assembly())
	d.answering = true
	d.unzoom(Overview)
	d.browseOrigin(d.selectedOrigin())
}

// selectedOrigin is the source line that the selected entry of the answer speaks of.
func (d *Debugger) selectedOrigin() trace.Origin {
	entries := d.inView().answer
	choices := choicesIn(entries)
	if len(choices) == 0 {
		return trace.Origin{}
	}
	return entries[choices[clamp(d.answerChoice, len(choices))]].Origin
}

// codeCursor is the cursor whose code and source are shown. Beside the list of
// functions that is one on the selected function's assembly, or nil if there is none yet.
func (d *Debugger) codeCursor() *cursor {
	if d.view != nil {
		return &d.cursor
	}
	v := d.inView()
	if v == nil || !v.IsCompilation() {
		return nil
	}
	c := &cursor{view: v, answering: true, position: position{step: v.Assembly(), guard: none, reason: none}}
	c.browseOrigin(d.selectedOrigin())
	return c
}

// HasCode reports whether Listing and SourceFile have anything to give.
func (d *Debugger) HasCode() bool { return d.codeCursor() != nil }

// FinalCode gives the selected function's assembly as entries, for a screen with no room for a pane of code.
func (d *Debugger) FinalCode() []explain.Entry {
	const most = 200
	v := d.inView()
	if v == nil {
		return nil
	}
	lines := v.FinalCode().Lines
	var entries []explain.Entry
	for _, line := range head(lines, most) {
		e := explain.CodeLine(trace.Row{Line: line}, trace.Assembly)
		if line.Opcode == "" {
			e.Depth = 0
		}
		entries = append(entries, e)
	}
	return append(entries, explain.AndMore(len(lines)-most, "line")...)
}
