package tui

import (
	"foldstep/engine/debugger"
	"foldstep/engine/lanes"
	"foldstep/themes"
	"foldstep/tui/grid"
)

func (m *model) lanes(width, height int) content {
	view, scroll := m.debugger.Lanes()
	title := styled(themes.Title, "Lanes")
	if view.Title != "" {
		title = concat(title, styled(themes.Quiet, " "+view.Title))
	}
	var rows []row
	lines := grid.Fit(view, width-1, height)
	if focus, zoomed := m.debugger.Focus(); zoomed && focus == debugger.Lanes {
		lines = grid.Draw(view, width-1)
	}
	for _, l := range lines {
		rows = append(rows, row{line: concat(blank(1), l)})
	}
	return m.scrolled(debugger.Lanes, content{title, m.debugger.LaneSettings(), rows}, 0, scroll, height)
}

func drawLanes(view lanes.View, width int) []line {
	var lines []line
	for _, l := range grid.Draw(view, width-1) {
		lines = append(lines, concat(blank(1), l))
	}
	return lines
}
