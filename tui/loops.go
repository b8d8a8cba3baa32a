package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/engine/loops"
	"foldstep/themes"
)

// LoopBrowser shows a project's loops, with all that is known of the selected one below them.
// It keeps its place from one Pick to the next.
type LoopBrowser struct {
	list *explain.LoopList
	look *model // for its theme and its way of drawing entries; it has no debugger

	selected     int
	showFailures bool
	picked       bool
	message      string
	listHeight   int // in rows, as last drawn
}

// NewLoopBrowser starts at the worst loop.
func NewLoopBrowser(list *explain.LoopList, config Config) *LoopBrowser {
	return &LoopBrowser{list: list, look: newModel(nil, config)}
}

// Say puts a message in the status bar, until the next key.
func (b *LoopBrowser) Say(message string) { b.message, _, _ = strings.Cut(message, "\n") }

// Pick has the terminal until the user chooses a loop. The row is nil if they quit.
func (b *LoopBrowser) Pick(ctx context.Context) (*loops.Row, error) {
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler()}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		options = append(options, tea.WithInputTTY())
	}
	b.picked = false
	_, err := tea.NewProgram(b, options...).Run()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil || !b.picked {
		return nil, err
	}
	return &b.list.Rows[b.selected], nil
}

// Init starts nothing: the list is complete.
func (b *LoopBrowser) Init() tea.Cmd { return nil }

// Update moves the selection.
func (b *LoopBrowser) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		b.look.width, b.look.height = msg.Width, msg.Height
		if msg.Width == 0 || msg.Height == 0 { // the terminal does not know its size
			b.look.width, b.look.height = 80, 24
		}
	case tea.KeyMsg:
		cmd = b.pressAll(msg)
	case tea.MouseMsg:
		cmd = b.click(msg)
	}
	b.draw()
	return b, cmd
}

// pressAll also takes keys that were typed faster than they were read, which come as one.
func (b *LoopBrowser) pressAll(key tea.KeyMsg) tea.Cmd {
	if key.Type != tea.KeyRunes {
		return b.press(key.String())
	}
	for _, r := range key.Runes {
		if cmd := b.press(string(r)); cmd != nil {
			return cmd
		}
	}
	return nil
}

func (b *LoopBrowser) press(key string) tea.Cmd {
	b.message = ""
	page := max(1, b.listHeight-1)
	moves := map[string]int{
		"down": 1, "j": 1, "n": 1, "up": -1, "k": -1, "p": -1, "pgdown": page, " ": page, "pgup": -page,
		"end": len(b.list.Rows), "G": len(b.list.Rows), "home": -len(b.list.Rows), "g": -len(b.list.Rows),
	}
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "ctrl+z":
		return tea.Suspend
	case "enter", "ctrl+j":
		return b.pick()
	case "e":
		b.showFailures = !b.showFailures && b.list.Failures != nil
	default:
		b.move(moves[key])
	}
	return nil
}

func (b *LoopBrowser) move(by int) {
	b.showFailures = false
	b.selected = max(0, min(b.selected+by, len(b.list.Rows)-1))
}

func (b *LoopBrowser) pick() tea.Cmd {
	if b.list.Rows[b.selected].Verdict == loops.Removed {
		b.message = "No code is left of this loop, so there is nothing to open."
		return nil
	}
	b.picked = true
	return tea.Quit
}

func (b *LoopBrowser) click(mouse tea.MouseMsg) tea.Cmd {
	const firstRow = 3 // below the header, the border and the names of the columns
	switch {
	case mouse.Button == tea.MouseButtonWheelDown:
		b.move(1)
	case mouse.Button == tea.MouseButtonWheelUp:
		b.move(-1)
	case mouse.Button == tea.MouseButtonLeft && mouse.Action == tea.MouseActionPress && mouse.Y >= firstRow && mouse.Y < firstRow+b.listHeight:
		clicked := window(b.selected, len(b.list.Rows), b.listHeight) + mouse.Y - firstRow
		if clicked == b.selected {
			return b.pick()
		}
		b.move(clicked - b.selected)
	}
	return nil
}

// View is the frame that the last message left.
func (b *LoopBrowser) View() string { return b.look.View() }

func (b *LoopBrowser) draw() {
	const mostDetail = 11
	m := b.look
	area := max(0, m.height-2)
	detail := box{width: m.width, height: min(mostDetail, area*4/9)}
	list := box{width: m.width, height: area - detail.height}

	lines := []line{concat(styled(themes.Focus, " foldstep  "), styled(themes.Text, b.list.Title()))}
	lines = append(lines, list.draw(b.rows(list.inner()), true)...)
	lines = append(lines, detail.draw(b.detail(detail.inner()), false)...)
	lines = append(lines, b.status())
	m.screen = screen{lines: lines[max(0, len(lines)-m.height):]}
}

func (b *LoopBrowser) rows(width, height int) content {
	const figureWidth = 7
	rows := b.list.Rows
	b.listHeight = max(0, height-1)
	first := window(b.selected, len(rows), b.listHeight)
	placeWidth, nameWidth := min(32, width*3/10), 0
	if width >= 110 {
		nameWidth = 26
	}
	columns := func(mark, place, name, instructions, cycles, verdict line) line {
		if nameWidth > 0 {
			name = name.cut(nameWidth - 1)
		}
		return concat(mark, blank(1), place.shorten(placeWidth).fit(placeWidth+1), name.fit(nameWidth),
			rightAligned(instructions, figureWidth-1), rightAligned(cycles, figureWidth+1), blank(2), verdict)
	}
	quiet := func(text string) line { return styled(themes.Quiet, text) }
	c := content{title: styled(themes.Title, "Loops, worst first"), footer: fmt.Sprintf("figures are for an element · %d/%d", b.selected+1, len(rows))}
	c.rows = []row{{line: concat(blank(1), columns(blank(1), quiet("loop"), quiet("function"), quiet("instr."), quiet("~cycles"), quiet("verdict")))}}
	for i := first; i < min(len(rows), first+b.listHeight); i++ {
		r := &rows[i]
		instructions, cycles := b.list.Figures(r)
		text := columns(sign(b.list.Sign(r)), styled(themes.Text, b.list.Place(r)), quiet(r.Within), quiet(instructions), quiet(cycles), styled(themes.Text, r.Headline()))
		c.rows = append(c.rows, row{line: listed(text.cut(width-1), nil, i == b.selected, width)})
	}
	return c
}

func rightAligned(l line, width int) line { return concat(blank(width-l.width()), l) }

func (b *LoopBrowser) detail(width, height int) content {
	page := b.list.Detail(&b.list.Rows[b.selected])
	if b.showFailures {
		page = explain.Page{Title: "Files that could not be compiled", Entries: b.list.FailureEntries()}
	}
	c := content{title: styled(themes.Title, page.Title), footer: page.Footer}
	for _, e := range page.Entries {
		for _, l := range b.look.entry(e, width) {
			c.rows = append(c.rows, row{line: l})
		}
	}
	if len(c.rows) > height && height > 0 {
		c.rows[height-1].line = concat(c.rows[height-1].cut(width-2), styled(themes.Quiet, " …"))
	}
	return c
}

func (b *LoopBrowser) status() line {
	if b.message != "" {
		return styled(themes.Unsure, " "+b.message)
	}
	tips := concat(blank(1), tip(debugger.Tip{Keys: "↑↓", Does: "move"}), tip(debugger.Tip{Keys: "enter", Does: "why (q comes back)"}))
	if failed := b.list.FailedFiles(); failed > 0 {
		tips = concat(tips, styled(themes.Key, "e"), styled(themes.Bad, fmt.Sprintf(" %d not compiled  ", failed)))
	}
	return concat(tips, tip(debugger.Tip{Keys: "q", Does: "quit"}))
}
