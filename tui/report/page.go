// Package report writes traces and the rule reference as plain text, Markdown and JSON.
package report

import (
	"bufio"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"foldstep/engine/trace"
)

// Page lays a report out. Whatever it is given stays text.
type Page interface {
	// Heading starts a part: level 1 for a function, 2 for a step.
	Heading(level int, text string)
	// Item is a paragraph, depth levels below the last heading. Its mark may be empty.
	Item(depth int, mark, text string)
	// Code is lines that are not to be wrapped.
	Code(lines []string)
	// CodeWidth is the room for a line of Code.
	CodeWidth() int
	// Break ends what the last heading began.
	Break()
	Flush() error
}

// NewText starts a page of plain text, wrapped to a width. Its signs are passed through draw.
func NewText(w io.Writer, width int, draw func(string) string) Page {
	return &textPage{Writer: bufio.NewWriter(w), width: width, draw: draw}
}

type textPage struct {
	*bufio.Writer
	width   int
	draw    func(string) string
	margin  int // below the last heading
	written bool
}

func (p *textPage) line(indent int, text string) {
	p.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+p.draw(trace.Printable(text)), " "))
	p.WriteByte('\n')
	p.written = true
}

func (p *textPage) Break() {
	p.margin = 0
	if p.written {
		p.line(0, "")
	}
}

func (p *textPage) Heading(level int, text string) {
	p.Break()
	p.margin = 2 * (level - 1)
	if level == 1 {
		text = "══ " + text
	}
	p.line(0, text)
}

func (p *textPage) Item(depth int, mark, text string) {
	const narrowest = 30
	indent := p.margin + 2*depth
	if mark != "" {
		mark += " "
	}
	hang := ansi.StringWidth(mark)
	for _, line := range wrap(trace.Printable(text), max(narrowest, p.width-indent-hang)) {
		p.line(indent, mark+line)
		mark = strings.Repeat(" ", hang)
	}
}

func (p *textPage) CodeWidth() int { return p.width - p.margin - 2 }

func (p *textPage) Code(lines []string) {
	for _, line := range lines {
		p.line(p.margin+2, line)
	}
}

// wrap breaks at spaces only, since a hyphen is often part of a name or a flag.
func wrap(text string, width int) (lines []string) {
	const hyphen = "\ue000"
	for line := range strings.SplitSeq(ansi.Wordwrap(strings.ReplaceAll(text, "-", hyphen), width, ""), "\n") {
		lines = append(lines, strings.ReplaceAll(line, hyphen, "-"))
	}
	return lines
}
