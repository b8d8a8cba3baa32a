package debugger

import (
	"foldstep/engine/source"
)

// Reload takes a new reading of the source, and keeps the place in it.
func (d *Debugger) Reload(src source.Source, functions []source.Function) {
	function, _ := d.findFunction("")
	d.abandon()
	d.trouble = ""
	d.source, d.options.Functions, d.views, d.bookmarks = src, functions, nil, nil
	d.listFunctions()
	i, stillThere := d.survey.index[function]
	d.selected = i
	if d.view != nil && stillThere {
		d.retrace(function)
	} else {
		d.showList()
		d.Fail(d.selectRow(i))
		d.Inform("Reloaded.")
	}
	d.continueSurvey()
}

func (d *Debugger) retrace(function string) {
	land, pass := d.samePlace(), d.current().Pass
	d.Fail(d.load(function, d.options.Variant, func(l loaded) error {
		if l.err != nil {
			d.ReloadFailed(l.err)
			return nil
		}
		d.show(l.view, land(l.view))
		if d.Inform("Reloaded."); d.current().Pass != pass {
			d.Inform("Reloaded; %s no longer changes this function.", pass)
		}
		return nil
	}))
}

// ReloadFailed keeps the last reading, and says that the file has moved on from it.
func (d *Debugger) ReloadFailed(err error) {
	d.trouble, d.message = "Not reloaded: "+sentence(err.Error()), Message{}
}
