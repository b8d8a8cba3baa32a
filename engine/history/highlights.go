package history

import (
	"slices"

	"foldstep/engine/trace"
)

// Highlight is what a pass did to the code of one source line, unless that is minor.
type Highlight struct {
	Origin trace.Origin
	Text   string    // in sentences
	At     trace.Key // the first instruction that it speaks of
	// Decisive is set if the pass chose between a select and a branch, spilled, or took code past a call or out of a loop.
	Decisive bool
}

// Highlights sums up one of LLVM's passes by source line, for the first few lines
// that have something to tell. The decisive ones come first.
func Highlights(t *trace.Trace, timeline *trace.Timeline, step, most int) []Highlight {
	v := newFunction(t, timeline).view(step)
	var origins []trace.Origin
	changed := map[trace.Origin][]trace.Row{}
	for _, row := range v.rows {
		if row.Origin.Line > 0 && changed[row.Origin] == nil {
			origins = append(origins, row.Origin)
		}
		changed[row.Origin] = append(changed[row.Origin], row)
	}
	var decisive, others []Highlight
	for _, origin := range origins {
		switch highlight := v.highlight(origin, changed[origin]); {
		case highlight.Decisive:
			decisive = append(decisive, highlight)
		case highlight.Text != "":
			others = append(others, highlight)
		}
		if len(decisive)+len(others) > 2*most { // each may cost a walk through the function
			break
		}
	}
	found := append(decisive, others...)
	return found[:min(len(found), most)]
}

func (v *stepView) highlight(origin trace.Origin, rows []trace.Row) Highlight {
	d := description{stepView: v, rows: rows, owns: func(line *trace.Line) bool { return line.Opcode != "" && line.Origin == origin }}
	if gone, _ := unbalanced(rows); len(gone) > 0 {
		d.changes = keep(v.mergers(d.owns, d.owns), func(c Change) bool { return c.Other.Line > 0 || c.Kind == Merged })
	}
	event := d.event(origin.File)
	if event.Minor || len(event.Changes) == 0 {
		return Highlight{}
	}
	if event.topic == choice {
		event.Text = "It " + event.KeyChange + ". " + event.Text
	}
	first := event.Changes[0]
	at := slices.Concat(first.After, first.Before, []*trace.Line{rows[0].Line})[0]
	return Highlight{origin, event.Text, at.Key, event.topic == choice || event.topic == placement}
}
