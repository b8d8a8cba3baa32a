package themes

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Theme paints spans for one terminal. It is for one goroutine.
type Theme struct {
	palette  Palette
	renderer *lipgloss.Renderer
	escapes  map[[2]Role]escape
}

// An escape switches a look on and off.
type escape struct{ on, off string }

// New fits a palette to the colours that a terminal has.
func New(p Palette, profile termenv.Profile) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	return &Theme{palette: p, renderer: renderer, escapes: map[[2]Role]escape{}}
}

// Paint writes a span with its look.
func (t *Theme) Paint(out *strings.Builder, s Span) {
	e := t.escape(s.Role, s.Behind)
	out.WriteString(e.on)
	out.WriteString(s.Text)
	out.WriteString(e.off)
}

// escape has lipgloss render each look once, as a frame has thousands of spans.
func (t *Theme) escape(role, behind Role) escape {
	e, known := t.escapes[[2]Role{role, behind}]
	if !known {
		const sample = "@"
		style := t.palette.looks[role].Inherit(t.palette.looks[behind]).Renderer(t.renderer)
		e.on, e.off, _ = strings.Cut(style.Render(sample), sample)
		t.escapes[[2]Role{role, behind}] = e
	}
	return e
}
