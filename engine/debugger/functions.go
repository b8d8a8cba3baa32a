package debugger

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"foldstep/engine"
	"foldstep/engine/trace"
)

// Function is a row of the list of functions.
type Function struct {
	engine.Function
	Counted  bool
	Tally    trace.Tally
	Outcomes []Entry // of its first few groups that have one
	Err      error
}

// Title is the function's name as people read it.
func (f *Function) Title() string { return cmp.Or(f.Demangled, f.Name) }

// survey fills in the list of functions while the user looks at it.
type survey struct {
	functions []Function
	index     map[string]int
	next      int // no function before it is still to be counted
	running   bool
	touched   bool // the user has taken a hand, so the selection stays where it is
	preview   *preview
}

// Functions gives the list of functions, and the selected one's index.
func (d *Debugger) Functions() ([]Function, int) { return d.survey.functions, d.selected }

func (d *Debugger) listFunctions() {
	d.survey.preview.abandon()
	d.survey = survey{index: map[string]int{}, touched: d.survey.touched}
	if d.options.Functions == nil {
		d.options.Functions = d.source.Functions()
	}
	for i, f := range d.options.Functions {
		d.survey.functions = append(d.survey.functions, Function{Function: f})
		d.survey.index[f.Name] = i
	}
}

func (d *Debugger) displayName(function string) string {
	if i, ok := d.survey.index[function]; ok {
		return d.survey.functions[i].Title()
	}
	return function
}

func (d *Debugger) functionNames() []string {
	names := make([]string, len(d.survey.functions))
	for i := range names {
		names[i] = d.survey.functions[i].Name
	}
	return names
}

// findFunction gives the symbol of a function, or of the selected one if there is no name.
func (d *Debugger) findFunction(name string) (string, error) {
	functions := d.survey.functions
	if _, ok := d.survey.index[name]; ok {
		return name, nil
	}
	if len(functions) == 0 {
		return "", errors.New("the file defines no function")
	}
	if name == "" {
		return functions[d.selected].Name, nil
	}
	if i := slices.IndexFunc(functions, func(f Function) bool { return f.Demangled == name }); i >= 0 {
		return functions[i].Name, nil
	}
	return "", d.unknown("function", name, d.functionNames())
}

func counted(f engine.Function, t *trace.Trace, err error) Function {
	row := Function{Function: f, Counted: true, Err: err}
	if err != nil {
		return row
	}
	row.Tally = t.Tally()
	const most = 8
	for i := range t.Steps {
		if step := &t.Steps[i]; hasOutcome(step) && len(row.Outcomes) < most {
			what, _ := headline(step)
			row.Outcomes = append(row.Outcomes, Entry{Sign: signOf(step), Text: what})
		}
	}
	return row
}

func (d *Debugger) count(function string, t *trace.Trace, err error) {
	if i, ok := d.survey.index[function]; ok && (!d.survey.functions[i].Counted || d.survey.functions[i].Err != nil) {
		d.survey.functions[i] = counted(d.survey.functions[i].Function, t, err)
	}
}

// continueSurvey counts the next few functions. Where each costs a run of the
// compiler, only a small file is counted unasked.
func (d *Debugger) continueSurvey() {
	const batchTime, mostCompiled = 60 * time.Millisecond, 16
	src, variant, first := d.source, d.options.Variant, d.survey.next
	all, rows := d.options.Functions, d.survey.functions
	_, compiled := src.(engine.Compiled)
	d.survey.running = first < len(all) && len(all) > 1 && (!compiled || len(all) <= mostCompiled) && d.ctx.Err() == nil
	if !d.survey.running {
		return
	}
	d.work.jobs = append(d.work.jobs, func() func() {
		var batch []Function
		for began := time.Now(); first+len(batch) < len(all) && (batch == nil || time.Since(began) < batchTime); {
			f := all[first+len(batch)]
			t, err := engine.Trace(d.ctx, src, f.Name, variant)
			batch = append(batch, counted(f, t, err))
		}
		return func() {
			if len(d.survey.functions) > 0 && &d.survey.functions[0] == &rows[0] { // else the file was reloaded
				d.survey.next += copy(rows[first:], batch)
				d.selectTheAnswer(batch)
				d.continueSurvey()
			}
		}
	})
}

// selectTheAnswer moves the selection to the first function with something to
// tell, until the user takes a hand.
func (d *Debugger) selectTheAnswer(batch []Function) {
	if d.survey.touched || d.view != nil || d.player != nil {
		return
	}
	interest := func(f Function) int { return max(2*min(1, f.Tally.Rejected), min(1, f.Tally.Applied+len(f.Outcomes))) }
	best := slices.MaxFunc(batch, func(a, b Function) int { return interest(a) - interest(b) })
	if selected := d.survey.functions[d.selected]; selected.Counted && interest(best) > interest(selected) {
		d.enqueue("select " + best.Name)
	}
}

func (d *Debugger) selectFunction(c call) error {
	function, err := d.findFunction(c.argument)
	if err != nil {
		return err
	}
	d.selected, d.view, d.forks, d.page = d.survey.index[function], nil, nil, nil
	d.focus, d.zoomed, d.reading = Functions, false, reading{}
	d.startPreview()
	return nil
}

func (d *Debugger) selectRow(i int) error {
	if len(d.survey.functions) == 0 {
		return nil
	}
	return d.run("select " + d.survey.functions[clamp(i, len(d.survey.functions))].Name)
}

// selectNext goes to the nearest function that is wanted, round the end of the list.
func (d *Debugger) selectNext(direction int, wanted func(*Function) bool, otherwise string) error {
	functions := d.survey.functions
	for offset := 1; offset <= len(functions); offset++ {
		if i := (d.selected + direction*offset + len(functions)) % len(functions); wanted(&functions[i]) {
			return d.selectRow(i)
		}
	}
	return errors.New(otherwise)
}

func (d *Debugger) openFunction(c call) error {
	function, err := d.findFunction(c.argument)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, func(v *view) error {
		d.show(v, v.opening())
		return nil
	})
}

func (d *Debugger) nextFunction(c call) error {
	i := d.selected + c.direction
	if i < 0 || i >= len(d.survey.functions) {
		return errors.New("there is no function further that way")
	}
	if d.view == nil {
		return d.selectRow(i)
	}
	return d.run("function " + d.survey.functions[i].Name)
}
