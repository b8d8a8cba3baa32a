package debugger

import (
	"fmt"
	"strings"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// explanation is the current step as text to paste elsewhere.
func (d *Debugger) explanation() string {
	switch {
	case d.page != nil:
		return trace.Printable(d.page.Title) + "\n" + plain(d.page.Entries)
	case d.view == nil:
		overview := d.overview()
		return trace.Printable(overview.Title) + "\n" + plain(overview.Entries)
	}
	step := d.current()
	heading := Entry{Sign: signOf(step), Text: words.Join(" ", step.Rule, step.Subject), Aside: d.whereabouts()}
	check, _ := d.check()
	entries := section(append([]Entry{heading}, d.why().Entries...), d.view.excerpt(d.step, check.Lines))
	if alarm, _ := d.view.soundness(d.step); d.options.LanesText != nil && d.hasLanes() && (d.focus == Lanes || alarm != nil || d.LaneSettings() != "") {
		const width = 96
		view, _ := d.Lanes()
		entries = section(entries, []Entry{{Text: words.Join(": ", "Lanes", view.Title)}})
		entries = appendText(entries, Prose, 1, strings.Join(d.options.LanesText(view, width), "\n"))
	}
	return plain(entries)
}

func (d *Debugger) whereabouts() string {
	step := d.current()
	return words.Join(", ", d.displayName(d.view.id.function), step.Pass, fmt.Sprint("step ", d.step), string(step.Provenance), d.view.fork())
}

func (d *Debugger) copyExplanation(call) error {
	d.UIRequests.Clipboard = d.explanation()
	d.Inform("Sent %s to the terminal's clipboard.", words.Count(strings.Count(d.UIRequests.Clipboard, "\n"), "line"))
	return nil
}
