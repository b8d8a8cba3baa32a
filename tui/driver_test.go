package tui

import (
	"io"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"foldstep/engine/debugger"
	"foldstep/engine/source"
	"foldstep/examples"
	"foldstep/loader"
	"foldstep/themes"
)

// A driver is a user at a screen, whose slow work is done before they go on.
type driver struct {
	*model
	t testing.TB
}

func drive(t testing.TB, src source.Source, options debugger.Options) driver {
	palette, err := themes.Load("dark")
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Name: "test.mir", Palette: palette, Profile: termenv.TrueColor, terminal: io.Discard}
	d := driver{newModel(debugger.New(t.Context(), src, options), config), t}
	d.resize(80, 24)
	return d
}

func openExample(t testing.TB, e examples.Example) source.Source {
	in, err := loader.OpenBytes(t.Context(), e.File, e.Data, loader.Options{NoLLVM: true})
	if err != nil {
		t.Fatal(err)
	}
	return in.Source
}

func driveExample(t *testing.T, name string) driver {
	all := examples.All()
	return drive(t, openExample(t, all[slices.IndexFunc(all, func(e examples.Example) bool { return e.Name == name })]), debugger.Options{})
}

func (d driver) send(msg tea.Msg) {
	d.handle(msg)
	d.debugger.Settle()
	d.grant()
	d.draw()
}

func (d driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "up": tea.KeyUp, "down": tea.KeyDown, "right": tea.KeyRight,
	"pgdown": tea.KeyPgDown, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
}

// keys presses named keys, and types any other word.
func (d driver) keys(words string) {
	for word := range strings.FieldsSeq(words) {
		key := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)}
		if named, ok := namedKeys[word]; ok {
			key = tea.KeyMsg{Type: named, Runes: []rune(map[string]string{"space": " "}[word])}
		}
		d.send(key)
	}
}

func (d driver) plain() string { return ansi.Strip(d.View()) }

// see expects each text somewhere on the screen.
func (d driver) see(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.plain(), text) {
			d.t.Errorf("no %q on the screen:\n%s", text, d.plain())
		}
	}
}

// pointAt uses a mouse button on the first place where a text is.
func (d driver) pointAt(text string, button tea.MouseButton) {
	d.t.Helper()
	d.see(text)
	rows := strings.Split(d.plain(), "\n")
	if y := slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, text) }); y >= 0 {
		before, _, _ := strings.Cut(rows[y], text)
		d.send(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Button: button})
	}
}
