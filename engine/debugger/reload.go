package debugger

import (
	"foldstep/engine/source"
)

// Reload takes a new reading of the source, and keeps the place in it.
func (d *Debugger) Reload(src source.Source, functions []source.Function) {
	function := d.selectedName()
	d.work.abandon()
	d.trouble = ""
	d.preview.abandon()
	d.source = src
	d.views, d.bookmarks = nil, nil
	d.list = newFunctionList(src, functions)
	i, stillThere := d.list.index[function]
	d.selected = i
	if d.view != nil && stillThere {
		retrace(d, function)
	} else {
		d.showList()
		d.Fail(d.selectRow(i))
		d.Inform("Reloaded.")
	}
	d.continueScan()
}

func retrace(d *Debugger, function string) {
	land, pass := d.samePlace(), d.current().Pass
	d.Fail(d.load(function, d.options.Variant, func(l loaded) error {
		if l.err != nil {
			d.ReloadFailed(l.err)
			return nil
		}
		if d.answering {
			d.answer(l.view)
		} else {
			d.show(l.view, land(l.view))
		}
		d.Inform("Reloaded.")
		if d.current().Pass != pass {
			d.Inform("Reloaded; %s no longer changes this function.", pass)
		}
		return nil
	}))
}

// ReloadFailed keeps the last reading, and says that the file has moved on from it.
func (d *Debugger) ReloadFailed(err error) {
	d.trouble = "Not reloaded: " + sentence(err.Error())
	d.message = Message{}
}
