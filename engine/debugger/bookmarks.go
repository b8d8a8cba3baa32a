package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/words"
)

// A place is a step of one variant of a function.
type place struct {
	id        traceID
	variant   source.Variant
	step      int
	answering bool
}

func (c *cursor) place() place { return place{c.view.id, c.view.variant, c.step, c.answering} }

// visit goes to a place, with the given what-ifs behind it.
func (d *Debugger) visit(p place, forks []place) error {
	return d.withView(p.id.function, p.variant, func(v *view) error {
		d.forks = forks
		if p.answering {
			d.answer(v)
		} else {
			d.show(v, clamp(p.step, len(v.Trace.Steps)))
		}
		return nil
	})
}

type bookmark struct {
	place
	forks []place
	sign  explain.Sign
	label string
	note  string
}

type bookmarks []bookmark

// at is the index of the bookmark on a step, or none.
func (list bookmarks) at(id traceID, step int) int {
	return slices.IndexFunc(list, func(b bookmark) bool { return b.id == id && b.step == step })
}

func (list bookmarks) noteAt(id traceID, step int) []explain.Entry {
	if i := list.at(id, step); i != none && list[i].note != "" {
		return explain.Paragraphs(explain.Note, 0, "★ "+list[i].note)
	}
	return nil
}

func setBookmark(d *Debugger, c call) error {
	i := d.bookmarks.at(d.view.id, d.step)
	if i == none {
		i = len(d.bookmarks)
		step := d.current()
		d.bookmarks = append(d.bookmarks, bookmark{place: d.place(), forks: slices.Clone(d.forks), sign: explain.SignOf(step), label: explain.Label(step)})
	}
	d.bookmarks[i].note = cmp.Or(c.argument, d.bookmarks[i].note)
	d.Inform("Bookmark %d; ' lists them.", i+1)
	return nil
}

func clearBookmark(d *Debugger, _ call) error {
	i := d.bookmarks.at(d.view.id, d.step)
	if i == none {
		return errors.New("this step has no bookmark")
	}
	d.bookmarks = slices.Delete(d.bookmarks, i, i+1)
	return nil
}

func listBookmarks(d *Debugger, c call) error {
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
	page := explain.Page{Title: "Bookmarks", Footer: "enter goes there"}
	for i, b := range d.bookmarks {
		page.Entries = append(page.Entries, explain.Entry{
			Kind: explain.Heading, Sign: b.sign, Text: b.label, Command: fmt.Sprint("marks ", i+1),
			Aside: words.Join(", ", d.list.title(b.id.function), fmt.Sprint("step ", b.step), b.id.variant),
		})
		page.Entries = explain.AppendText(page.Entries, explain.Prose, 1, b.note)
	}
	d.openPage(page)
	return nil
}
