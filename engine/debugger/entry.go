package debugger

import (
	"fmt"
	"strings"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// EntryKind says how an entry is to be drawn.
type EntryKind uint8

// The kinds of entry.
const (
	Prose   EntryKind = iota
	Heading           // a Sign, a name and an Aside
	Quiet
	Hint
	Remark // a note, by LLVM or by the user
	Alarm
	Excerpt    // a line of code
	Definition // a term in Lead, and its meaning
)

// Entry is a paragraph of a pane of text, not yet fitted to a width. The zero value is an empty line.
type Entry struct {
	Kind  EntryKind
	Depth int
	Sign  Sign
	Lead  string // stands before the text: the lines of a tree, a line's number, a key
	Text  string
	Aside string
	Cited []string // the parts of the text that refer to marked lines

	Form   trace.Form // of an Excerpt
	Change trace.Change
	Mark   int

	Selected bool
	Command  string // what choosing the entry does
}

// Page is a text that has the screen to itself until it is closed.
type Page struct {
	Title, Footer string
	Entries       []Entry
}

func (d *Debugger) openPage(p *Page) {
	d.page, d.reading.scroll, d.reading.choice = p, 0, 0
}

// appendText adds a paragraph, unless it is empty.
func appendText(entries []Entry, kind EntryKind, depth int, text string) []Entry {
	for line := range strings.Lines(text) {
		entries = append(entries, Entry{Kind: kind, Depth: depth, Text: strings.TrimRight(line, "\n")})
	}
	return entries
}

func codeEntry(row trace.Row, form trace.Form, mark int) Entry {
	e := Entry{Kind: Excerpt, Depth: 1, Text: strings.TrimSpace(row.Text), Aside: row.Margin, Form: form, Change: row.Change, Mark: mark}
	if row.Number > 0 {
		e.Lead = fmt.Sprint(row.Number, " ")
	}
	return e
}

// Plain is the entry as a line of text that is safe to print.
func (e Entry) Plain() string {
	var mark string
	if e.Mark > 0 {
		mark = fmt.Sprintf("(%d)", e.Mark)
	}
	change := map[trace.Change]string{trace.Added: "+", trace.Removed: "-"}[e.Change]
	line := strings.Repeat("  ", e.Depth) + words.Join(" ", mark, change, string(e.Sign), e.Lead+e.Text)
	if e.Aside != "" {
		line += "  (" + e.Aside + ")"
	}
	return trace.Printable(line)
}

func plain(entries []Entry) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(e.Plain() + "\n")
	}
	return text.String()
}
