package debugger

import (
	"slices"

	"foldstep/engine"
)

// Survive runs work of the front end's, and reports whether it came to its end. An
// internal error is put down to the selected function, and leads back to the list.
func (d *Debugger) Survive(work func()) bool {
	function, _ := d.findFunction("")
	err := func() (err error) {
		defer engine.Contain(function, &err)
		work()
		return nil
	}()
	if err == nil {
		return true
	}
	d.abandon()
	d.survey.preview.abandon()
	d.views = slices.DeleteFunc(d.views, func(v *view) bool { return v.id.function == function })
	d.showList()
	if i, listed := d.survey.index[function]; listed {
		d.survey.functions[i].Counted, d.survey.functions[i].Err = true, err
	}
	d.Fail(err)
	return false
}
