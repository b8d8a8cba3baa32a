package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"foldstep/engine/debugger"
	"foldstep/themes"
)

// prompt is the command line.
type prompt struct {
	open  bool
	input textinput.Model

	// These follow from what was last typed, so that tab and the arrows can go round them.
	typed      string
	before     string
	candidates []string
	candidate  int // the one taken, or -1
	recalled   int // how far back in the history; 0 is what was typed
}

func (p *prompt) start(d *debugger.Debugger, text string) {
	*p = prompt{open: true, input: textinput.New()}
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a program; the terminal's own paste works
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.set(text)
	p.edited(d)
}

func (p *prompt) set(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

func (p *prompt) edited(d *debugger.Debugger) {
	p.typed, p.candidate, p.recalled = p.input.Value(), -1, 0
	p.before, p.candidates = d.Complete(p.typed)
}

func (p *prompt) press(d *debugger.Debugger, key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyEnter, key.Type == tea.KeyCtrlJ:
		p.open = false
		d.Enter(p.input.Value())
	case key.Type == tea.KeyEsc, key.Type == tea.KeyBackspace && p.input.Value() == "":
		p.open = false
	case key.Type == tea.KeyTab:
		p.complete(d, 1)
	case key.Type == tea.KeyShiftTab:
		p.complete(d, -1)
	case key.Type == tea.KeyUp:
		p.recall(d, 1)
	case key.Type == tea.KeyDown:
		p.recall(d, -1)
	default:
		p.input, _ = p.input.Update(key)
		p.edited(d)
	}
}

func (p *prompt) complete(d *debugger.Debugger, direction int) {
	switch n := len(p.candidates); n {
	case 0:
	case 1:
		p.set(p.before + p.candidates[0] + " ")
		p.edited(d)
	default:
		p.candidate = (max(p.candidate+direction, -1) + n) % n
		p.set(p.before + p.candidates[p.candidate])
	}
}

func (p *prompt) recall(d *debugger.Debugger, direction int) {
	lines := append([]string{p.typed}, d.History.Starting(p.typed)...)
	p.recalled = max(0, min(p.recalled+direction, len(lines)-1))
	p.set(lines[p.recalled])
}

func (p *prompt) draw(width int) line {
	runes, at := []rune(p.input.Value()+" "), p.input.Position()
	left := concat(styled(themes.Key, " :"), styled(themes.Text, string(runes[:at])))
	whole := concat(left, styled(themes.Mark, string(runes[at])), styled(themes.Text, string(runes[at+1:])))
	return whole.from(left.width() + 3 - width)
}

// help gives the rows above the command line: what the command does, and what could come next.
func (p *prompt) help(width int) (rows []line) {
	rows = append(rows, rule(themes.Border, width))
	if c := debugger.Describe(p.input.Value()); c != nil && strings.Contains(p.input.Value(), " ") {
		rows = append(rows, concat(styled(themes.Title, c.Usage()), styled(themes.Quiet, "  "+c.Help)).wrap(blank(1), blank(1), width)...)
	}
	if len(p.candidates) == 0 {
		return rows
	}
	// The row starts far enough along for the candidate that is taken to be on it.
	first, used := max(0, p.candidate), 0
	for ; first > 0 && used+widthOf(p.candidates[first]+p.candidates[first-1])+12 < width; first-- {
		used += widthOf(p.candidates[first]) + 2
	}
	offered := styled(themes.Key, " tab")
	for i := first; i < len(p.candidates) && offered.width() <= width; i++ {
		role := themes.Text
		if i == p.candidate {
			role = themes.Mark
		}
		offered = concat(offered, blank(2), styled(role, p.candidates[i]))
	}
	return append(rows, offered)
}
