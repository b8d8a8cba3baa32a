package tui

import (
	"strings"

	"foldstep/engine/debugger"
	"foldstep/themes"
)

// content is what a pane draws within its border.
type content struct {
	title  line
	footer string
	rows   []row
}

// A row is a line of a pane, with the command that a click on it runs.
type row struct {
	line
	click string
}

// A box is a pane's place on the screen, border included.
type box struct {
	pane                debugger.Pane
	tabs                []debugger.Pane // those that share the place, if several do
	x, y, width, height int
}

const border = 1

func (b box) inner() (width, height int) {
	return max(0, b.width-2*border), max(0, b.height-2*border)
}

func (b box) contains(x, y int) bool {
	return b.x <= x && x < b.x+b.width && b.y <= y && y < b.y+b.height
}

// draw gives exactly as many lines as the box is high, each exactly as wide.
func (b box) draw(c content, focused bool) []line {
	role, title := themes.Border, c.title
	if focused {
		role = themes.Focus
		title = concat(styled(role, "▸ "), title)
	}
	for _, tab := range b.tabs {
		if tab != b.pane {
			title = concat(title, styled(themes.Quiet, " · "+string(tab)))
		}
	}
	width, _ := b.inner()
	side := styled(role, "│")
	lines := make([]line, b.height)
	for y := range lines {
		switch {
		case y == 0:
			label := padded(title, width)
			lines[y] = concat(styled(role, "╭"), label, rule(role, width-label.width()), styled(role, "╮"))
		case y == b.height-1:
			label := padded(styled(themes.Quiet, c.footer), width)
			lines[y] = concat(styled(role, "╰"), rule(role, width-label.width()), label, styled(role, "╯"))
		case y <= len(c.rows):
			lines[y] = concat(side, c.rows[y-1].fit(width), side)
		default:
			lines[y] = concat(side, blank(width), side)
		}
		if b.width < 2*border {
			lines[y] = blank(b.width)
		}
	}
	return lines
}

func padded(label line, width int) line {
	if label.width() == 0 || width < 4 {
		return nil
	}
	return concat(blank(1), label.cut(width-2), blank(1))
}

func rule(role themes.Role, width int) line {
	return styled(role, strings.Repeat("─", max(0, width)))
}

// window gives the first of the rows to show so that one is in the middle.
func window(middle, rows, height int) int { return max(0, min(middle-(height-1)/2, rows-height)) }
