package debugger

import (
	"cmp"
	"errors"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Function is a row of the list of functions.
type Function struct {
	source.Function
	Counted  bool
	Tally    trace.Tally
	Outcomes []Entry // of its first few groups that have one
	Unsound  bool    // the check found a rewrite that changes what it does
	Err      error
}

// Title is the function's name as people read it.
func (f *Function) Title() string { return cmp.Or(f.Demangled, f.Name) }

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

func (d *Debugger) selectFunction(c call) error {
	function, err := d.findFunction(c.argument)
	if err != nil {
		return err
	}
	d.selected = d.survey.index[function]
	d.showList()
	d.startPreview()
	return nil
}

func (d *Debugger) showList() {
	d.view, d.forks, d.page = nil, nil, nil
	d.focus, d.zoomed, d.reading = Functions, false, reading{}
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
	return d.openThen(c.argument, func() error { return nil })
}

func (d *Debugger) openThen(name string, then func() error) error {
	function, err := d.findFunction(name)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, func(v *view) error {
		d.show(v, v.opening())
		return then()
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
