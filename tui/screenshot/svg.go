//go:build unix

package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight, margin = 9, 19, 12
	background, foreground        = "#1a1b26", "#c8d0e8"
)

// Borders are drawn as paths from a cell's centre, since fonts leave gaps between them.
var borders = map[string]string{
	"─": "m-4.5 0h9", "│": "m0 -9.5v19",
	"╭": "m0 9.5v-5q0 -4.5 4.5 -4.5", "╮": "m0 9.5v-5q0 -4.5 -4.5 -4.5",
	"╰": "m0 -9.5v5q0 4.5 4.5 4.5", "╯": "m0 -9.5v5q0 4.5 -4.5 4.5",
}

func picture(screen *vt.Emulator) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" `+
		`font-family="ui-monospace,'DejaVu Sans Mono',Menlo,Consolas,monospace">`+"\n",
		screen.Width()*cellWidth+2*margin, screen.Height()*cellHeight+2*margin)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", background)
	for y := range screen.Height() {
		for x := 0; x < screen.Width(); {
			first := screen.CellAt(x, y)
			var run []string
			for ; x < screen.Width() && screen.CellAt(x, y).Style.Equal(&first.Style); x++ {
				run = append(run, screen.CellAt(x, y).Content)
			}
			drawRun(&out, margin+(x-len(run))*cellWidth, margin+y*cellHeight, run, first.Style)
		}
		out.WriteString("\n")
	}
	return out.String() + "</svg>\n"
}

// drawRun draws cells of one style, each word at its own column.
func drawRun(out *strings.Builder, left, top int, cells []string, style uv.Style) {
	if style.Bg != nil {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, len(cells)*cellWidth, cellHeight, hex(style.Bg))
	}
	var path, text strings.Builder
	for i := 0; i < len(cells); i++ {
		switch x, first := left+i*cellWidth, i; {
		case borders[cells[i]] != "":
			fmt.Fprintf(&path, "M%g %g%s", float64(x)+cellWidth/2.0, float64(top)+cellHeight/2.0, borders[cells[i]])
		case strings.TrimSpace(cells[i]) != "":
			for isLetter(cells[i]) && i+1 < len(cells) && isLetter(cells[i+1]) {
				i++
			}
			fmt.Fprintf(&text, `<tspan x="%d">%s</tspan>`, x, html.EscapeString(strings.Join(cells[first:i+1], "")))
		}
	}
	if path.Len() > 0 {
		fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s"/>`, &path, hex(style.Fg))
	}
	if text.Len() > 0 {
		const baseline = 14
		fmt.Fprintf(out, `<text y="%d" fill="%s"%s>%s</text>`, top+baseline, hex(style.Fg), emphasis(style), &text)
	}
}

// isLetter holds for what every monospaced font draws one cell wide.
func isLetter(cell string) bool { return len(cell) == 1 && cell != " " }

func emphasis(style uv.Style) (attributes string) {
	if style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrItalic != 0 {
		attributes += ` font-style="italic"`
	}
	return attributes
}

func hex(c color.Color) string {
	if c == nil {
		return foreground
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
