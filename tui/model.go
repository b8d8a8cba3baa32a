package tui

import (
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"foldstep/engine/debugger"
	"foldstep/themes"
)

// model routes messages to the debugger, and keeps the frame that results.
type model struct {
	config   Config
	debugger *debugger.Debugger
	prompt   prompt

	width, height int
	palette       string
	theme         *themes.Theme
	ascii         bool
	highlighted   map[codeLine]line
	screen        screen

	jobs    sync.WaitGroup
	ticking bool
	waited  int // ticks for which the debugger has been busy
	cue     cue // the last that was asked for
}

type (
	// finished is the part of a job that belongs on the model's goroutine.
	finished func()
	// tick animates progress.
	tick struct{}
	// A cue plays a replay's next move, unless the player has changed since it was asked for.
	cue struct {
		serial, played int
		speed          float64
	}
)

const tickInterval = 100 * time.Millisecond

func newModel(d *debugger.Debugger, config Config) *model {
	m := &model{config: config, debugger: d, ascii: config.ASCII, highlighted: map[codeLine]line{}}
	m.use(config.Palette)
	return m
}

func (m *model) Init() tea.Cmd { return m.followUp() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	respond := func() {
		cmd = m.handle(msg)
		m.grant()
		m.draw()
	}
	if !m.debugger.Survive(respond) {
		m.draw()
	}
	if m.debugger.UIRequests.Quit {
		return m, tea.Quit
	}
	return m, tea.Batch(cmd, m.followUp())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		if m.width == 0 || m.height == 0 {
			m.width, m.height = 80, 24 // the terminal does not know its size
		}
	case tea.KeyMsg:
		if msg.Type == tea.KeyCtrlZ {
			return tea.Suspend
		}
		m.press(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case tea.ResumeMsg:
		return tea.EnableMouseCellMotion
	case finished:
		msg()
	case tick:
		m.ticking = false
		m.waited++
	case cue:
		if _, due := m.debugger.Due(); due && msg == m.cue {
			m.debugger.PlayNext()
		}
	}
	return nil
}

// followUp starts whatever the debugger now wants done.
func (m *model) followUp() tea.Cmd {
	cmds := []tea.Cmd{m.cueNextMove()}
	for _, job := range m.debugger.Jobs() {
		done := make(chan finished, 1)
		m.jobs.Go(func() { done <- job() })
		cmds = append(cmds, func() tea.Msg { return <-done })
	}
	if m.debugger.Busy() == "" {
		m.waited = 0
	}
	if m.debugger.Working() && !m.ticking {
		m.ticking = true
		cmds = append(cmds, tea.Tick(tickInterval, func(time.Time) tea.Msg { return tick{} }))
	}
	return tea.Batch(cmds...)
}

func (m *model) cueNextMove() tea.Cmd {
	delay, due := m.debugger.Due()
	player, _ := m.debugger.Player()
	switch {
	case !due:
		m.cue = cue{serial: m.cue.serial}
	case m.cue.played != player.Played || m.cue.speed != player.Speed:
		next := cue{m.cue.serial + 1, player.Played, player.Speed}
		m.cue = next
		return tea.Tick(delay, func(time.Time) tea.Msg { return next })
	}
	return nil
}

// grant does what commands have asked of the screen.
func (m *model) grant() {
	wishes := m.debugger.UIRequests
	m.debugger.UIRequests = debugger.UIRequests{Quit: wishes.Quit}
	m.ascii = m.ascii != wishes.SwitchASCII
	if wishes.Clipboard != "" {
		m.config.copy(wishes.Clipboard)
	}
	if name := wishes.Theme; name != "" {
		if name == debugger.NextTheme {
			name = themes.Names[(slices.Index(themes.Names, m.palette)+1)%len(themes.Names)]
		}
		palette, err := themes.Load(name)
		if err != nil {
			m.debugger.Fail(err)
			return
		}
		m.use(palette)
		m.debugger.Inform("Theme: %s.", name)
	}
}

func (m *model) use(palette themes.Palette) {
	m.palette, m.theme, m.ascii = palette.Name, themes.New(palette, m.config.Profile), m.ascii || palette.ASCII
}
