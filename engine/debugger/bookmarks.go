package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/words"
)

// A place is a step of one variant of a function.
type place struct {
	id      traceID
	variant source.Variant
	step    int
}

func (d *Debugger) place() place { return place{d.view.id, d.view.variant, d.step} }

// visit goes to a place, with the given what-ifs behind it.
func (d *Debugger) visit(p place, forks []place) error {
	return d.withView(p.id.function, p.variant, func(v *view) error {
		d.forks = forks
		d.show(v, clamp(p.step, len(v.trace.Steps)))
		return nil
	})
}

type bookmark struct {
	place
	forks []place
	sign  Sign
	label string
	note  string
}

// bookmarkAt is the index of the bookmark on a step of the open trace, or none.
func (d *Debugger) bookmarkAt(step int) int {
	return slices.IndexFunc(d.bookmarks, func(b bookmark) bool { return b.id == d.view.id && b.step == step })
}

func (d *Debugger) mark(c call) error {
	i := d.bookmarkAt(d.step)
	if i < 0 {
		i = len(d.bookmarks)
		d.bookmarks = append(d.bookmarks, bookmark{place: d.place(), forks: slices.Clone(d.forks), sign: signOf(d.current()), label: label(d.current())})
	}
	d.bookmarks[i].note = cmp.Or(c.argument, d.bookmarks[i].note)
	d.Inform("Bookmark %d; ' lists them.", i+1)
	return nil
}

func (d *Debugger) unmark(call) error {
	i := d.bookmarkAt(d.step)
	if i < 0 {
		return errors.New("this step has no bookmark")
	}
	d.bookmarks = slices.Delete(d.bookmarks, i, i+1)
	return nil
}

func (d *Debugger) listBookmarks(c call) error {
	n, err := c.number(0)
	switch {
	case err != nil:
		return err
	case len(d.bookmarks) == 0:
		return errors.New("there are no bookmarks; m sets one")
	case n > len(d.bookmarks):
		return fmt.Errorf("there is no bookmark %d", n)
	case n > 0:
		return d.visit(d.bookmarks[n-1].place, slices.Clone(d.bookmarks[n-1].forks))
	}
	page := &Page{Title: "Bookmarks", Footer: "enter goes there"}
	for i, b := range d.bookmarks {
		page.Entries = append(page.Entries, Entry{
			Kind: Heading, Sign: b.sign, Text: b.label, Command: fmt.Sprint("marks ", i+1),
			Aside: words.Join(", ", d.displayName(b.id.function), fmt.Sprint("step ", b.step), b.id.variant),
		})
		page.Entries = appendText(page.Entries, Prose, 1, b.note)
	}
	d.openPage(page)
	return nil
}
