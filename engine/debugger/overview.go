package debugger

import (
	"cmp"
	"fmt"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// overview gives the selected function's main outcomes, with their reasons.
func (d *Debugger) overview() Page {
	if len(d.survey.functions) == 0 {
		return Page{Title: "Outcomes", Entries: appendText(nil, Prose, 0, "The file defines no function.")}
	}
	f := &d.survey.functions[d.selected]
	page := Page{Title: f.Title()}
	switch v := d.cachedView(d.selectedID()); {
	case v != nil:
		page.Footer = words.Join(" · ", v.trace.Target, words.Count(len(v.trace.Steps), "step"))
		page.Entries = section(v.outcomesWithin(0, len(v.trace.Steps), f.Name), v.finalCode(f.Name))
		if page.Entries == nil {
			page.Entries = v.nothingDecided()
		}
	case d.survey.preview.pending():
		page.Entries = appendText(nil, Quiet, 0, cmp.Or(d.progress(), "Tracing")+"…")
	case f.Err != nil:
		page.Entries = appendText([]Entry{{Kind: Alarm, Text: "This function cannot be traced."}}, Prose, 0, f.Err.Error())
	default:
		page.Entries = appendText(nil, Quiet, 0, "enter traces it.")
	}
	return page
}

func (v *view) nothingDecided() []Entry {
	entries := appendText(nil, Prose, 0, v.step(0).Explain().Reason)
	if v.tally.Routine > 0 {
		entries = appendText(entries, Quiet, 0, fmt.Sprintf("Rules looked and found nothing to do in %s.", words.Count(v.tally.Routine, "routine step")))
	}
	return entries
}

// finalCode gives the assembly, if the real LLVM was watched.
func (v *view) finalCode(function string) []Entry {
	const mostLines = 200
	last := v.assembly()
	if v.timeline.Form(last) != trace.Assembly {
		return nil
	}
	entries := []Entry{{Kind: Heading, Sign: Nothing, Text: "assembly", Command: fmt.Sprintf("goto %d %s", last, function)}}
	lines := v.timeline.After(last).Lines
	for _, line := range head(lines, mostLines) {
		e := codeEntry(trace.Row{Line: line}, trace.Assembly, 0)
		if line.Opcode == "" {
			e.Depth = 0
		}
		entries = append(entries, e)
	}
	return append(entries, andMore(len(lines)-mostLines, "line")...)
}
