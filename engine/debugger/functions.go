package debugger

import (
	"cmp"
	"errors"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/words"
)

// Function is a row of the list of functions.
type Function struct {
	source.Function
	Traced bool // so it has a Digest or an Err
	explain.Digest
	Unsound bool // the check found a rewrite that changes what it does
	Err     error
}

// functionList is the source's functions, with what is known of each so far.
type functionList struct {
	rows  []Function
	index map[string]int // by symbol

	scanned  int // how many visits the scan has made
	scanning bool
}

// newFunctionList lists the given functions, or if there are none, all of the source's.
func newFunctionList(src source.Source, functions []source.Function) functionList {
	if functions == nil {
		functions = src.Functions()
	}
	l := functionList{index: map[string]int{}}
	for i, f := range functions {
		l.rows = append(l.rows, Function{Function: f})
		l.index[f.Name] = i
	}
	return l
}

// row returns nil for a function that is not listed.
func (l *functionList) row(symbol string) *Function {
	if i, listed := l.index[symbol]; listed {
		return &l.rows[i]
	}
	return nil
}

// title is a function's name as people read it.
func (l *functionList) title(symbol string) string {
	if f := l.row(symbol); f != nil {
		return f.Label()
	}
	return symbol
}

func (l *functionList) symbols() []string {
	symbols := make([]string, len(l.rows))
	for i := range symbols {
		symbols[i] = l.rows[i].Name
	}
	return symbols
}

// beyond lists the functions on one side of a row, the nearest first, and then those that a search reaches by wrapping round.
func (l *functionList) beyond(row, direction int) (later, earlier []string) {
	symbols := l.symbols()
	if len(symbols) == 0 {
		return nil, nil
	}
	if direction == backwards {
		slices.Reverse(symbols)
		row = len(symbols) - 1 - row
	}
	return symbols[row+1:], symbols[:row]
}

// setResult notes what came of tracing a function, unless an earlier attempt succeeded.
func (l *functionList) setResult(symbol string, digest explain.Digest, err error) {
	if f := l.row(symbol); f != nil && (!f.Traced || f.Err != nil) {
		*f = Function{Function: f.Function, Traced: true, Digest: digest, Err: err}
	}
}

// Functions gives the list of functions, and the selected one's index.
func (d *Debugger) Functions() ([]Function, int) { return d.list.rows, d.selected }

// selectedName is the symbol of the selected function, or empty if the file has none.
func (d *Debugger) selectedName() string {
	if len(d.list.rows) == 0 {
		return ""
	}
	return d.list.rows[d.selected].Name
}

// findFunction gives the symbol of a function, or of the selected one if there is no name.
func (d *Debugger) findFunction(name string) (string, error) {
	rows := d.list.rows
	switch {
	case len(rows) == 0:
		return "", errors.New("the file defines no function")
	case name == "":
		return d.selectedName(), nil
	case d.list.row(name) != nil:
		return name, nil
	}
	if i := slices.IndexFunc(rows, func(f Function) bool { return slices.Contains(f.Spellings(), name) }); i >= 0 {
		return rows[i].Name, nil
	}
	return "", d.unknown("function", name, d.list.symbols())
}

// overview is the pane of the answer: what came of the selected function.
func (d *Debugger) overview() explain.Page {
	if len(d.list.rows) == 0 {
		return explain.Page{Title: "Outcomes", Entries: explain.Paragraphs(explain.Prose, 0, "The file defines no function.")}
	}
	f := &d.list.rows[d.selected]
	page := explain.Page{Title: f.Label()}
	switch v := d.inView(); {
	case v != nil:
		page.Footer = words.Join(" · ", v.Trace.Target, cmp.Or(v.Size(), words.Count(len(v.Trace.Steps), "step")))
		page.Entries = v.answer
	case d.preview.pending() || d.work.awaited != nil:
		page.Entries = explain.Paragraphs(explain.Quiet, 0, cmp.Or(d.work.lastReport(), "Tracing")+"…")
		page.Entries = explain.AppendSection(page.Entries, sourceOf(d, f))
	case f.Err != nil:
		page.Entries = []explain.Entry{{Kind: explain.Alarm, Text: "This function cannot be traced."}}
		page.Entries = explain.AppendText(page.Entries, explain.Prose, 0, f.Err.Error())
	default:
		page.Entries = explain.Paragraphs(explain.Quiet, 0, "enter traces it.")
	}
	return page
}

// sourceOf gives the start of a function's source, to read until its answer comes.
func sourceOf(d *Debugger, f *Function) []explain.Entry {
	const most = 100
	_, lines := d.SourceText()
	var entries []explain.Entry
	for n := max(1, f.FirstLine); n <= min(f.LastLine, len(lines), f.FirstLine+most); n++ {
		entries = append(entries, explain.SourceLine(n, lines[n-1]))
	}
	return entries
}

func (d *Debugger) showList() {
	d.view, d.forks = nil, nil
	d.answering = false
	d.closePage()
	d.reading = reading{}
	d.unzoom(Functions)
}

// selectRow selects the function nearest to an index.
func (d *Debugger) selectRow(i int) error {
	if len(d.list.rows) == 0 {
		return nil
	}
	return d.run("select " + d.list.rows[clamp(i, len(d.list.rows))].Name)
}

// selectNext goes to the nearest function that is wanted, round the end of the list.
func (d *Debugger) selectNext(direction int, wanted func(*Function) bool, otherwise string) error {
	rows := d.list.rows
	i := nextAround(d.selected, direction, len(rows), func(i int) bool { return wanted(&rows[i]) })
	if i == none {
		return errors.New(otherwise)
	}
	return d.selectRow(i)
}

// nextAround finds the next wanted index of a list, round its end and back to the start.
func nextAround(start, direction, length int, wanted func(int) bool) int {
	start += length // keeps the index from going below zero
	for offset := 1; offset <= length; offset++ {
		if i := (start + direction*offset + length) % length; wanted(i) {
			return i
		}
	}
	return none
}

// openThen opens a function, and goes on with the move.
func (d *Debugger) openThen(name string, then func() error) error {
	function, err := d.findFunction(name)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, func(v *view) error {
		d.show(v, v.opening)
		return then()
	})
}

func openFunction(d *Debugger, c call) error {
	return d.openThen(c.argument, func() error { return nil })
}

func selectFunction(d *Debugger, c call) error {
	function, err := d.findFunction(c.argument)
	if err != nil {
		return err
	}
	d.selected = d.list.index[function]
	d.answerChoice = 0
	d.showList()
	d.startPreview()
	return nil
}

func nextFunction(d *Debugger, c call) error {
	i := d.selected + c.direction
	if i < 0 || i >= len(d.list.rows) {
		return errors.New("there is no function further that way")
	}
	if d.view == nil {
		return d.selectRow(i)
	}
	if d.answering {
		return d.run("answer " + d.list.rows[i].Name)
	}
	return d.run("function " + d.list.rows[i].Name)
}
