package debugger

import (
	"errors"
	"slices"

	"foldstep/engine/explain"
)

// textPosition is how far the user has moved in the focused pane of text.
type textPosition struct {
	choice int // which of the entries that can be selected is
	scroll int // lines, from where the selection alone would put the text
	// sought makes the entries that have it selectable too, which is how a page is searched.
	sought string
	// fits is set if the front end has found the whole text to be in view.
	fits bool
}

// Text gives what a pane of text shows, and how many lines the user has scrolled it.
func (d *Debugger) Text(pane Pane) (page explain.Page, scroll int) {
	switch pane {
	case Overlay:
		page = *d.page
	case Overview:
		page = d.overview()
	case Graph:
		page = d.graph()
	case Why:
		page = d.why()
	}
	if focus, _ := d.Focus(); focus != pane {
		return page, 0
	}
	if choices := d.choices(pane, page); len(choices) > 0 {
		page.Entries = slices.Clone(page.Entries)
		page.Entries[choices[clamp(*d.choice(pane), len(choices))]].Selected = true
	}
	return page, d.text.scroll
}

// LimitScroll tells the debugger how far the focused pane of text can scroll at its size.
func (d *Debugger) LimitScroll(least, most int) {
	d.text.scroll = max(least, min(d.text.scroll, most))
	d.text.fits = least == most
}

// choices lists the entries that the arrow keys go through. Why has the cursor's own selection.
func (d *Debugger) choices(pane Pane, page explain.Page) []int {
	switch {
	case pane == Why:
		return nil
	case pane == Overlay && d.text.sought != "":
		return indexesWhere(page.Entries, func(e explain.Entry) bool { return e.Command != "" || contains(e.Plain(), d.text.sought) })
	}
	return choicesIn(page.Entries)
}

func choicesIn(entries []explain.Entry) []int {
	return indexesWhere(entries, func(e explain.Entry) bool { return e.Command != "" })
}

func indexesWhere(entries []explain.Entry, holds func(explain.Entry) bool) []int {
	var found []int
	for i, e := range entries {
		if holds(e) {
			found = append(found, i)
		}
	}
	return found
}

// choice is a pane's selection. The answer keeps its own, so that the user comes back to the same entry.
func (d *Debugger) choice(pane Pane) *int {
	if pane == Overview {
		return &d.answerChoice
	}
	return &d.text.choice
}

// selectedEntry is the zero Entry if the pane has no selection.
func selectedEntry(d *Debugger, pane Pane) explain.Entry {
	page, _ := d.Text(pane)
	if i := slices.IndexFunc(page.Entries, func(e explain.Entry) bool { return e.Selected }); i >= 0 {
		return page.Entries[i]
	}
	return explain.Entry{}
}

// moveInText moves the selection. Past the last choice, and back from there, it is the text that moves.
func moveInText(d *Debugger, pane Pane, rows int) {
	page, _ := d.Text(pane)
	choice := d.choice(pane)
	next := clamp(*choice+rows, len(d.choices(pane, page)))
	scrolledTheOtherWay := d.text.scroll*rows < 0 && max(rows, -rows) != far
	if next == *choice || scrolledTheOtherWay {
		d.text.scroll = max(-far, min(far, d.text.scroll+rows))
		return
	}
	*choice = next
	d.text.scroll = 0
	if pane == Overview && d.view != nil {
		d.browseOrigin(d.selectedOrigin())
	}
}

// findInPage selects the next entry of the open page that has a text, round its end.
func findInPage(d *Debugger, direction int, sought string) error {
	entries := d.page.Entries
	from := none
	if choices := d.choices(Overlay, *d.page); len(choices) > 0 {
		from = choices[clamp(d.text.choice, len(choices))]
	}
	found := nextAround(from, direction, len(entries), func(i int) bool { return contains(entries[i].Plain(), sought) })
	if found == none {
		return errors.New("nothing on this page has " + sought)
	}
	d.text = textPosition{sought: sought}
	d.text.choice = slices.Index(d.choices(Overlay, *d.page), found)
	return nil
}
