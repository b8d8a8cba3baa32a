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
	roomForSourceAndAssembly    = 72     // side by side
	roomForThreeColumns         = 170    // the answer, the source and the assembly
)

// layout places the panes in an area.
func (m *model) layout(area box) []box {
	d := m.debugger
	focus, zoomed := d.Focus()
	here, isOpen := d.Here()
	switch {
	case zoomed || area.width < leastWidth || area.height < leastHeight || d.Answering() && focus == debugger.Lanes:
		return []box{area.holding(focus)}
	case !isOpen:
		return m.layoutList(area)
	case d.Answering():
		return m.layoutAnswer(area)
	}
	return layoutSteps(area, d.Panes(), focus, here, m.reasonFits)
}

// layoutList puts the selected function's answer beside the list, with its code if there is room.
func (m *model) layoutList(area box) []box {
	list, rest := area.splitColumns(max(24, min(area.width*3/8, 44)))
	boxes := []box{list.holding(debugger.Functions)}
	if rest.width < roomForSourceAndAssembly || !m.debugger.HasCode() {
		return append(boxes, rest.holding(debugger.Overview))
	}
	return append(boxes, m.layoutAnswer(rest)...)
}

// layoutAnswer puts the answer first, with the source and the assembly side by side.
func (m *model) layoutAnswer(area box) []box {
	const leastAnswer = 5
	answer, code := area.splitColumns(area.width * 3 / 8)
	if area.width < roomForThreeColumns {
		answer, code = area.splitRows(max(leastAnswer, min(m.textHeight(debugger.Overview, area)+2*border, area.height/2)))
	}
	boxes := []box{answer.holding(debugger.Overview)}
	if !m.debugger.HasSource() {
		return append(boxes, code.holding(debugger.Code))
	}
	if code.width < roomForSourceAndAssembly {
		focus, _ := m.debugger.Focus()
		return append(boxes, code.tabbed([]debugger.Pane{debugger.Code, debugger.Source}, focus))
	}
	source, assembly := code.splitColumns(code.width / 2)
	return append(boxes, source.holding(debugger.Source), assembly.holding(debugger.Code))
}

func layoutSteps(area box, panes []debugger.Pane, focus debugger.Pane, here debugger.Here, reasonFits func(box) bool) []box {
	whyHeight := area.height * 6 / 11
	if area.width >= wide {
		whyHeight = area.height * 4 / 9
	}
	if here.OnCall {
		whyHeight = area.height - max(6, area.height/4)
	} else if here.Terse {
		whyHeight = max(7, area.height/4)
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
	return append(boxes, layoutWhy(why, panes, focus, reasonFits)...)
}

// layoutWhy puts the lanes beside the reason, unless that would crowd it out of a narrow screen.
func layoutWhy(area box, panes []debugger.Pane, focus debugger.Pane, reasonFits func(box) bool) []box {
	if !slices.Contains(panes, debugger.Lanes) {
		return []box{area.holding(debugger.Why)}
	}
	why, lanes := area.splitColumns(area.width / 2)
	if area.width < leastForLanes || area.width < roomForLanes && !reasonFits(why) {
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
	left.width = width
	right.x, right.width = b.x+width, b.width-width
	return left, right
}

func (b box) splitRows(height int) (top, bottom box) {
	top, bottom = b, b
	top.height = height
	bottom.y, bottom.height = b.y+height, b.height-height
	return top, bottom
}
