package tui

import (
	"slices"
	"strings"

	"foldstep/engine/debugger"
	"foldstep/themes"
)

// A screen is one frame, with what is needed to make sense of a click on it.
type screen struct {
	lines    []line
	boxes    []box
	contents []content
	timeline box // empty unless a session is being replayed
}

// draw lays out and fills the whole screen.
func (m *model) draw() {
	above := []line{m.header()}
	below := m.caption()
	timeline, track := m.timeline()
	if timeline != nil {
		below = append(below, timeline)
	}

	s := &m.screen
	*s = screen{}
	area := box{y: len(above), width: m.width, height: max(0, m.height-len(above)-len(below)-1)}
	body := make([]line, area.height)
	focus, _ := m.debugger.Focus()
	s.boxes = m.layout(area)
	for _, b := range s.boxes {
		c := m.fill(b)
		s.contents = append(s.contents, c)
		for y, l := range b.draw(c, b.pane == focus && len(s.boxes) > 1) {
			body[b.y-area.y+y] = append(body[b.y-area.y+y], l...)
		}
	}
	s.lines = slices.Concat(above, body, below)
	// What helps with the status bar covers the rows above it, so that the panes hold still.
	help := m.aboveStatus()
	copy(s.lines[max(0, len(s.lines)-len(help)):], help)
	s.lines = append(s.lines, m.status())
	s.lines = s.lines[max(0, len(s.lines)-m.height):]
	s.timeline = track
	s.timeline.y = m.height - 2
}

// shows reports whether a pane has a place on the screen.
func (m *model) shows(pane debugger.Pane) bool {
	return slices.ContainsFunc(m.screen.boxes, func(b box) bool { return b.pane == pane })
}

func (m *model) fill(b box) content {
	width, height := b.inner()
	switch b.pane {
	case debugger.Functions:
		return m.functions(width, height)
	case debugger.Steps:
		return m.steps(width, height)
	case debugger.Code:
		return m.code(width, height)
	case debugger.Lanes:
		return m.lanes(width, height)
	case debugger.Source:
		return m.source(width, height)
	}
	return m.text(b.pane, width, height)
}

// View turns the frame into what the terminal is sent.
func (m *model) View() string {
	var out strings.Builder
	for y, l := range m.screen.lines {
		if y > 0 {
			out.WriteByte('\n')
		}
		for _, span := range l.fit(m.width) {
			if m.ascii {
				span.Text = themes.ASCII(span.Text)
			}
			if span.Text != "" {
				m.theme.Paint(&out, span)
			}
		}
	}
	return out.String()
}
