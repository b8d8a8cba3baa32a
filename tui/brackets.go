package tui

import (
	"foldstep/engine/trace"
	"foldstep/themes"
)

// brackets draws a row's part of its loop's extent and of its VPT block, or what runs on below it.
func (p codePane) brackets(i int, below bool) (l line) {
	above, here, next := p.neighbour(i, -1), p.Rows[i].Line, p.neighbour(i, 1)
	if p.Loops {
		l = styled(themes.Label, loopBracket(above, here, next, below))
	}
	if p.Slots {
		l = concat(l, styled(themes.Keyword, slotBracket(here.Slot, next.Slot, below)))
	}
	return l
}

// neighbour is the nearest line on the same side of the diff.
func (p codePane) neighbour(i, direction int) *trace.Line {
	const reach = 64
	other := trace.Removed
	if p.Rows[i].Change == trace.Removed {
		other = trace.Added
	}
	for n, j := 0, i+direction; n < reach && 0 <= j && j < len(p.Rows); n, j = n+1, j+direction {
		if p.Rows[j].Change != other {
			return p.Rows[j].Line
		}
	}
	return &trace.Line{}
}

func loopBracket(above, here, next *trace.Line, below bool) string {
	switch {
	case here.Loop == 0, below && next.Loop == 0:
		return " "
	case below:
		return "│"
	case above.Loop == 0:
		return "╭"
	case next.Loop == 0:
		return "╰"
	case above.Loop != here.Loop:
		return "├"
	}
	return "│"
}

func slotBracket(here, next trace.Slot, below bool) string {
	goesOn := next == trace.ThenSlot || next == trace.ElseSlot
	letter := map[trace.Slot]string{trace.ThenSlot: "t", trace.ElseSlot: "e"}[here]
	switch {
	case here == trace.NoSlot, below && !goesOn:
		return "  "
	case below:
		return "│ "
	case here == trace.HeadSlot:
		return "┌ "
	case goesOn:
		return "│" + letter
	}
	return "└" + letter
}
