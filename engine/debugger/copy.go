package debugger

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// asText is what the screen explains now, as text to paste elsewhere.
func asText(d *Debugger) string {
	switch {
	case d.page != nil:
		return pageText(d, *d.page)
	case d.view == nil, d.answering && d.focus != Lanes:
		page := d.overview()
		page.Entries = explain.AppendSection(slices.Clip(page.Entries), d.FinalCode())
		return pageText(d, page)
	}
	v, step := d.view, d.current()
	where := words.Join(", ", d.list.title(v.id.function), step.Pass, fmt.Sprint("step ", d.step), string(step.Provenance), v.whatIf())
	heading := explain.Entry{Sign: explain.SignOf(step), Text: words.Join(" ", step.Rule, step.Subject), Aside: where}
	check, _ := d.check()
	entries := explain.AppendSection(append([]explain.Entry{heading}, d.why().Entries...), v.Excerpt(d.step, check.Lines))
	if d.hasLanes() && (d.focus == Lanes || v.IsUnsound(d.step) || d.LaneSettings() != "") {
		view, _ := d.Lanes()
		entries = explain.AppendSection(entries, []explain.Entry{{Kind: explain.Drawing, Lanes: &view}})
	}
	return entriesText(d, entries)
}

func pageText(d *Debugger, page explain.Page) string {
	return trace.Printable(page.Title) + "\n" + entriesText(d, page.Entries)
}

func entriesText(d *Debugger, entries []explain.Entry) string {
	const width = 96
	var drawn []explain.Entry
	for _, e := range entries {
		switch {
		case e.Kind != explain.Drawing:
			drawn = append(drawn, e)
		case d.options.LanesText != nil:
			drawn = append(drawn, explain.Entry{Text: words.Join(": ", "Lanes", e.Lanes.Title)})
			drawn = explain.AppendText(drawn, explain.Prose, 1, strings.Join(d.options.LanesText(*e.Lanes, width), "\n"))
		}
	}
	return explain.Plain(drawn)
}

func copyText(d *Debugger, _ call) error {
	text := asText(d)
	d.UIRequests.Clipboard = text
	d.Inform("Sent %s to the terminal's clipboard.", words.Count(strings.Count(text, "\n"), "line"))
	return nil
}
