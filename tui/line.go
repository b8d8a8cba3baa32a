package tui

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"foldstep/engine/trace"
	"foldstep/themes"
)

// A line is a row of the screen, or part of one, that is not painted yet.
type line []themes.Span

// styled is how all text gets into a line, so none of it can steer the terminal.
func styled(role themes.Role, text string) line {
	return line{{Text: trace.Printable(text), Role: role}}
}

func blank(width int) line { return line{{Text: strings.Repeat(" ", max(0, width))}} }

func concat(parts ...line) line { return slices.Concat(parts...) }

func widthOf(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return ansi.StringWidth(text)
		}
	}
	return len(text)
}

func (l line) width() (width int) {
	for _, span := range l {
		width += widthOf(span.Text)
	}
	return width
}

func (l line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// slice gives the part between two byte offsets of the line's text.
func (l line) slice(from, to int) (part line) {
	for _, span := range l {
		length := len(span.Text)
		if from < length && to > max(0, from) {
			span.Text = span.Text[max(0, from):min(length, to)]
			part = append(part, span)
		}
		from, to = from-length, to-length
	}
	return part
}

// prefixLength is how many bytes of a text fit in a width.
func prefixLength(text string, width int) (length int) {
	for length < len(text) {
		cluster, cells := text[length:length+1], 1
		if text[length] >= utf8.RuneSelf || length+1 < len(text) && text[length+1] >= utf8.RuneSelf {
			cluster, cells = ansi.FirstGraphemeCluster(text[length:], ansi.GraphemeWidth)
		}
		width -= cells
		if width < 0 {
			break
		}
		length += len(cluster)
	}
	return length
}

// cut shortens the line to a width, and shows that it did.
func (l line) cut(width int) line {
	switch {
	case l.width() <= width:
		return l
	case width <= 0:
		return nil
	}
	return concat(l.slice(0, prefixLength(l.String(), width-1)), styled(themes.Quiet, "…"))
}

// shorten is cut for a name, whose end tells it from its neighbours as often as its start does.
func (l line) shorten(width int) line {
	if l.width() <= width || width < 8 {
		return l.cut(width)
	}
	end := (width - 1) * 3 / 5
	return concat(l.cut(width-end), l.from(l.width()-end)).cut(width)
}

// from drops the first columns.
func (l line) from(column int) line {
	text := l.String()
	return l.slice(prefixLength(text, column), len(text))
}

// fit makes the line exactly as wide as asked.
func (l line) fit(width int) line {
	l = l.cut(width)
	return concat(l, blank(width-l.width()))
}

// beside puts a second part at the right edge, and cuts the line to make room for it.
func (l line) beside(right line, width int) line {
	if right.width() == 0 || right.width() >= width {
		return l.fit(width)
	}
	return concat(l.fit(width-right.width()-1), blank(1), right)
}

// on gives a background to the spans that have none.
func (l line) on(behind themes.Role) line {
	l = slices.Clone(l)
	for i := range l {
		if l[i].Behind == themes.Text {
			l[i].Behind = behind
		}
	}
	return l
}

// as gives the whole line one role.
func (l line) as(role themes.Role) line { return line{{Text: l.String(), Role: role}} }

// marking gives a role to the part between two byte offsets.
func (l line) marking(from, to int, role themes.Role) line {
	return concat(l.slice(0, from), l.slice(from, to).as(role), l.slice(to, math.MaxInt))
}

// wrap breaks the line between words, into rows that start with first and then with rest.
func (l line) wrap(first, rest line, width int) (rows []line) {
	text := l.String()
	for start, lead := 0, first; ; lead = rest {
		room := max(2, width-lead.width())
		end := start + prefixLength(text[start:], room)
		if end == len(text) || end == start {
			return append(rows, concat(lead, l.slice(start, len(text))))
		}
		if space := strings.LastIndexByte(text[start:end+1], ' '); space > 0 && (space > room/3 || wordLength(text[start+space+1:]) <= room) {
			end = start + space
		}
		rows = append(rows, concat(lead, l.slice(start, end)))
		start = len(text) - len(strings.TrimLeft(text[end:], " "))
		if start == len(text) {
			return rows
		}
	}
}

// wrapWithin is wrap for a place with room for only so many rows.
func (l line) wrapWithin(lead line, width, most int) []line {
	rows := l.wrap(lead, lead, width)
	return rows[:min(len(rows), most)]
}

func wordLength(text string) int {
	word, _, _ := strings.Cut(text, " ")
	return len(word)
}
