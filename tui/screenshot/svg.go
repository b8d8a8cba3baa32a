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

// drawRun draws cells of one style, each glyph at its own column.
func drawRun(out *strings.Builder, left, top int, cells []string, style uv.Style) {
	if style.Bg != nil {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, len(cells)*cellWidth, cellHeight, hex(style.Bg))
	}
	var path, text strings.Builder
	var columns []string
	for i, cell := range cells {
		switch x := left + i*cellWidth; {
		case borders[cell] != "":
			fmt.Fprintf(&path, "M%g %g%s", float64(x)+cellWidth/2.0, float64(top)+cellHeight/2.0, borders[cell])
		case strings.TrimSpace(cell) != "":
			columns = append(columns, fmt.Sprint(x))
			text.WriteString(html.EscapeString(cell))
		}
	}
	if path.Len() > 0 {
		fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s"/>`, &path, hex(style.Fg))
	}
	if text.Len() > 0 {
		const baseline = 14
		fmt.Fprintf(out, `<text x="%s" y="%d" fill="%s"%s>%s</text>`, strings.Join(columns, " "), top+baseline, hex(style.Fg), emphasis(style), &text)
	}
}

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
