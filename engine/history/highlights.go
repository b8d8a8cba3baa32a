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
}

// Highlights sums up one of LLVM's passes by source line, for the first few lines that have something to tell.
// Those whose shape it decides come first.
func Highlights(timeline *trace.Timeline, step, most int) []Highlight {
	var turns, others []Highlight
	var origins []trace.Origin
	changed := map[trace.Origin][]trace.Row{}
	for _, row := range timeline.Excerpt(step) {
		if row.Change != trace.Kept && row.Origin.Line > 0 {
			if changed[row.Origin] = append(changed[row.Origin], row); len(changed[row.Origin]) == 1 {
				origins = append(origins, row.Origin)
			}
		}
	}
	// Each look costs a walk through the function, so lines whose operations changed go first, and few others are tried.
	sameOperations := func(origin trace.Origin) int {
		gone, come := unbalanced(changed[origin])
		return 1 - min(1, len(gone)+len(come))
	}
	slices.SortStableFunc(origins, func(a, b trace.Origin) int { return sameOperations(a) - sameOperations(b) })
	for _, origin := range origins[:min(len(origins), most)] {
		h := historian{Timeline: timeline, holds: func(line *trace.Line) bool { return line.Origin == origin }}
		m := Moment{Rows: changed[origin]}
		if h.describe(step, &m); m.Minor {
			continue
		}
		gone, come := unbalanced(m.Rows)
		highlight := Highlight{origin, m.Text, slices.Concat(come, gone, m.Rows)[0].Key}
		if m.topic == choice {
			highlight.Text = "It " + m.Turn + ". " + m.Text
		}
		if m.topic == choice || m.topic == placement {
			turns = append(turns, highlight)
		} else {
			others = append(others, highlight)
		}
	}
	return append(turns, others...)
}
