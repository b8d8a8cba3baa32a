package history

import (
	"slices"

	"foldstep/engine/trace"
)

// Highlight is what a pass did to the code of one source line, beyond its operands, copies and order.
type Highlight struct {
	Origin trace.Origin
	Text   string    // as a sentence
	At     trace.Key // the first instruction that it speaks of
	// Decisive is set if the pass chose between a select and a branch, or took code past a call or out of a loop.
	Decisive bool
}

// Highlights sums up one of LLVM's passes by source line, for the first few lines
// that have something to tell. The decisive ones come first.
func Highlights(t *trace.Trace, timeline *trace.Timeline, step, most int) []Highlight {
	var origins []trace.Origin
	changed := map[trace.Origin][]trace.Row{}
	for _, row := range timeline.Excerpt(step) {
		if row.Change != trace.Kept && row.Origin.Line > 0 {
			if changed[row.Origin] = append(changed[row.Origin], row); len(changed[row.Origin]) == 1 {
				origins = append(origins, row.Origin)
			}
		}
	}
	var decisive, others []Highlight
	h := historian{Timeline: timeline, steps: t.Steps}
	for _, origin := range origins {
		h.holds = func(line *trace.Line) bool { return line.Origin == origin }
		switch highlight := h.highlight(step, changed[origin]); {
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

func (h *historian) highlight(step int, rows []trace.Row) Highlight {
	m := Event{Rows: rows}
	if h.describe(step, &m); m.Minor {
		return Highlight{}
	}
	if m.topic == choice {
		m.Text = "It " + m.KeyChange + ". " + m.Text
	}
	gone, come := unbalanced(rows)
	return Highlight{rows[0].Origin, m.Text, slices.Concat(come, gone, rows)[0].Key, m.topic == choice || m.topic == placement}
}
