package tui

import (
	"slices"

	"foldstep/engine/debugger"
)

// The sizes at which the layout changes.
const (
	leastWidth, leastHeight     = 48, 10 // below either, one pane at a time
	wide                        = 130    // from here the steps get a column of their own
	leastForLanes, roomForLanes = 72, 96 // between these, the lanes are shown if the reason fits
	roomForTwo                  = 110    // of the code's place, for the source or graph beside it
)

// layout places the panes in an area.
func layout(area box, panes []debugger.Pane, focus debugger.Pane, zoomed, terse bool, answerFits func(box) bool) []box {
	if zoomed || area.width < leastWidth || area.height < leastHeight {
		return []box{area.holding(focus)}
	}
	if panes[0] == debugger.Functions {
		list, overview := area.splitColumns(max(24, min(area.width*7/20, 48)))
		return []box{list.holding(debugger.Functions), overview.holding(debugger.Overview)}
	}
	whyHeight := area.height * 6 / 11
	if area.width >= wide {
		whyHeight = area.height * 4 / 9
	}
	if terse {
		whyHeight = max(7, area.height/4) // a step of LLVM's own has little to say, and much to show
	}
	var steps, code, why box
	if area.width >= wide {
		steps, code = area.splitColumns(min(area.width/4, 44))
		code, why = code.splitRows(area.height - whyHeight)
	} else {
		code, why = area.splitRows(area.height - whyHeight)
		steps, code = code.splitColumns(min(area.width*7/20, 34))
	}
	boxes := append([]box{steps.holding(debugger.Steps)}, layoutCode(code, panes, focus)...)
	return append(boxes, layoutWhy(why, panes, focus, answerFits)...)
}

// layoutWhy puts the lanes beside the reason, unless that would crowd it out of a narrow screen.
func layoutWhy(area box, panes []debugger.Pane, focus debugger.Pane, answerFits func(box) bool) []box {
	if !slices.Contains(panes, debugger.Lanes) {
		return []box{area.holding(debugger.Why)}
	}
	why, lanes := area.splitColumns(area.width / 2)
	if area.width < leastForLanes || area.width < roomForLanes && !answerFits(why) {
		return []box{area.tabbed([]debugger.Pane{debugger.Why, debugger.Lanes}, focus)}
	}
	return []box{why.holding(debugger.Why), lanes.holding(debugger.Lanes)}
}

// layoutCode shares the code's place with the source and the graph.
func layoutCode(area box, panes []debugger.Pane, focus debugger.Pane) []box {
	others := slices.DeleteFunc(slices.Clone(panes), func(p debugger.Pane) bool { return p != debugger.Graph && p != debugger.Source })
	if len(others) == 0 || area.width < roomForTwo {
		return []box{area.tabbed(append([]debugger.Pane{debugger.Code}, others...), focus)}
	}
	code, side := area.splitColumns(area.width * 3 / 5)
	return []box{code.holding(debugger.Code), side.tabbed(others, focus)}
}

func (b box) holding(pane debugger.Pane) box {
	b.pane = pane
	return b
}

// tabbed gives a place to the one of several panes that has the focus, or else to the first.
func (b box) tabbed(panes []debugger.Pane, focus debugger.Pane) box {
	b.pane, b.tabs = panes[max(0, slices.Index(panes, focus))], panes
	return b
}

func (b box) splitColumns(width int) (left, right box) {
	left, right = b, b
	left.width, right.x, right.width = width, b.x+width, b.width-width
	return left, right
}

func (b box) splitRows(height int) (top, bottom box) {
	top, bottom = b, b
	top.height, bottom.y, bottom.height = height, b.y+height, b.height-height
	return top, bottom
}
