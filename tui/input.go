package tui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"foldstep/engine/debugger"
)

func (m *model) press(key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyRunes && len(key.Runes) > 1 && !key.Paste:
		// Keys that were typed faster than they were read come as one.
		for _, r := range key.Runes {
			m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	case key.Alt && !m.prompt.open:
		// So does escape with the key after it.
		key.Alt = false
		m.press(tea.KeyMsg{Type: tea.KeyEsc})
		m.press(key)
	case m.prompt.open && key.Type != tea.KeyCtrlC:
		m.prompt.press(m.debugger, key)
	case key.String() == ":":
		m.prompt.start(m.debugger, "")
	default:
		m.pressBound(key)
	}
}

func (m *model) pressBound(key tea.KeyMsg) {
	name := key.String()
	switch key.Type {
	case tea.KeySpace:
		name = "space"
	case tea.KeyCtrlJ:
		name = "enter"
	}
	switch command, asks := m.debugger.Bound(name); {
	case asks:
		m.prompt.start(m.debugger, command+" ")
	case key.Type == tea.KeyPgDown, key.Type == tea.KeyPgUp:
		m.debugger.Do(fmt.Sprint(command, " ", m.pageHeight()))
	default:
		m.debugger.Do(command)
	}
}

// pageHeight is how far a page key moves in the focused pane.
func (m *model) pageHeight() int {
	focus, _ := m.debugger.Focus()
	for _, b := range m.screen.boxes {
		if _, height := b.inner(); b.pane == focus {
			return max(1, height-1)
		}
	}
	return 1
}

func (m *model) mouse(event tea.MouseMsg) {
	if event.Action == tea.MouseActionRelease || m.prompt.open {
		return
	}
	if track := m.screen.timeline; event.Button == tea.MouseButtonLeft && track.contains(event.X, event.Y) {
		player, _ := m.debugger.Player()
		last := max(1, track.width-1)
		m.debugger.Do(fmt.Sprint("seek ", 1+((event.X-track.x)*(len(player.Moves)-1)+last/2)/last))
		return
	}
	for i, b := range m.screen.boxes {
		if event.Action == tea.MouseActionPress && b.contains(event.X, event.Y) {
			m.point(b, m.screen.contents[i].rows, event)
		}
	}
}

// point does what a click or a turn of the wheel means in a pane.
func (m *model) point(b box, rows []row, event tea.MouseMsg) {
	lines := 3
	if b.pane == debugger.Steps || b.pane == debugger.Functions {
		lines = 1
	}
	var command string
	switch y := event.Y - b.y - border; event.Button {
	case tea.MouseButtonWheelDown:
		command = fmt.Sprint("down ", lines)
	case tea.MouseButtonWheelUp:
		command = fmt.Sprint("up ", lines)
	case tea.MouseButtonLeft:
		if 0 <= y && y < len(rows) {
			command = rows[y].click
		}
	default:
		return
	}
	if !slices.Contains(m.debugger.Panes(), b.pane) && b.pane != debugger.Overlay {
		m.debugger.Do("answer") // the code beside the list of functions is only a preview
	}
	if focus, _ := m.debugger.Focus(); focus != b.pane {
		m.debugger.Do("focus " + string(b.pane))
	}
	m.debugger.Do(command)
}
