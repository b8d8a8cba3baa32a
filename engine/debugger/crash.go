package debugger

import (
	"foldstep/engine"
)

// Survive runs work of the front end's, and reports whether it came to its end. An
// internal error is put down to the selected function, and leads back to the list.
func (d *Debugger) Survive(work func()) bool {
	function := d.selectedName()
	err := func() (err error) {
		defer engine.Contain(function, &err)
		work()
		return nil
	}()
	if err == nil {
		return true
	}
	d.work.abandon()
	d.preview.abandon()
	d.views.drop(function)
	d.showList()
	if f := d.list.row(function); f != nil {
		f.Traced, f.Err = true, err
	}
	d.Fail(err)
	return false
}
