// Package explain selects, ranks and words what a trace says. It gives entries:
// paragraphs that are not yet fitted to a width. The debugger draws them on the
// screen and tui/report prints them, so both tell the same story.
package explain

import (
	"fmt"
	"strings"

	"foldstep/engine/lanes"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// EntryKind says how an entry is to be drawn.
type EntryKind uint8

// The kinds of entry.
const (
	Prose      EntryKind = iota
	Heading              // a Sign, a name and an Aside, above deeper entries
	Title                // starts a part of a report, which the next empty entry or Title ends
	Quiet                // of little weight
	Hint                 // what the user might do
	Note                 // a caveat, or a note of the user's
	Alarm                // a wrong result
	Excerpt              // a line of code
	Definition           // a term in Lead, and its meaning
	Drawing              // Lanes
)

// Entry is a paragraph. The zero value is an empty line.
type Entry struct {
	Kind  EntryKind
	Depth int // of indentation
	Sign  Sign
	Lead  string // stands before the text: the lines of a tree, a key, a term
	Text  string
	Aside string   // follows the text, and is left out where there is no room
	Cited []string // the parts of the text that refer to marked lines
	Mark  int      // the number by which a finding cites this line; 0 if none does

	// These describe an Excerpt.
	Form      trace.Form
	Change    trace.Change
	Number    int // in the user's file, if the line is there
	IsSubject bool

	Lanes *lanes.View

	Beside *Entry // if set, the entry takes the left half of the width, and this one the right

	Origin trace.Origin // the source line that it speaks of, which the screen then shows

	Command  string // the debugger's command that choosing the entry runs
	Selected bool
}

// Sign is the mark before a step or guard, which says how it came out without colour.
type Sign string

// The signs.
const (
	Yes     Sign = "✓"
	No      Sign = "✗"
	Unsure  Sign = "?"
	Caution Sign = "!"
	Neutral Sign = "·"
	Pointer Sign = "▸"
)

// IsBlank reports whether the entry is an empty line.
func (e Entry) IsBlank() bool {
	return e.Kind == Prose && e.Text == "" && e.Sign == "" && e.Lead == ""
}

// Paragraphs gives an entry for each line of a text, and none if it is empty.
func Paragraphs(kind EntryKind, depth int, text string) []Entry {
	return AppendText(nil, kind, depth, text)
}

// AppendText adds an entry for each line of a text.
func AppendText(entries []Entry, kind EntryKind, depth int, text string) []Entry {
	for line := range strings.Lines(text) {
		entries = append(entries, Entry{Kind: kind, Depth: depth, Text: strings.TrimRight(line, "\n")})
	}
	return entries
}

// AppendSection adds entries below an empty line.
func AppendSection(entries, more []Entry) []Entry {
	if len(entries) > 0 && len(more) > 0 {
		entries = append(entries, Entry{})
	}
	return append(entries, more...)
}

// AndMore ends a list that leaves n things out. It is empty unless n is positive.
func AndMore(n int, noun string) []Entry {
	if n <= 0 {
		return nil
	}
	return []Entry{{Kind: Quiet, Text: "… and " + words.Count(n, "more "+noun) + "."}}
}

// CodeLine makes an Excerpt of a row.
func CodeLine(row trace.Row, form trace.Form) Entry {
	return Entry{
		Kind: Excerpt, Depth: 1, Text: strings.TrimSpace(row.Text), Aside: row.Margin,
		Form: form, Change: row.Change, Number: row.Number,
	}
}

// SourceLine makes an Excerpt of a line of the user's file. It has no Form: the front end knows the file's language.
func SourceLine(number int, text string) Entry {
	return Entry{Kind: Excerpt, Number: number, Text: strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\t", "    ")}
}

// CodeLines gives the first rows as Excerpts, and counts the rest.
func CodeLines(rows []trace.Row, form trace.Form, most int) []Entry {
	var entries []Entry
	for _, row := range head(rows, most) {
		entries = append(entries, CodeLine(row, form))
	}
	if rest := len(rows) - most; rest > 0 {
		entries = append(entries, Entry{Kind: Quiet, Depth: 2, Text: "… and " + words.Count(rest, "more line")})
	}
	return entries
}

// Plain is the entry as a line of text that is safe to print.
func (e Entry) Plain() string {
	var mark, number string
	if e.Mark > 0 {
		mark = fmt.Sprintf("(%d)", e.Mark)
	}
	if e.Number > 0 {
		number = fmt.Sprint(e.Number)
	}
	change := map[trace.Change]string{trace.Added: "+", trace.Removed: "-"}[e.Change]
	line := strings.Repeat("  ", e.Depth) + words.Join(" ", mark, change, string(e.Sign), number, e.Lead+e.Text)
	if e.Aside != "" {
		line += "  (" + e.Aside + ")"
	}
	if e.Beside != nil {
		line = fmt.Sprintf("%-50s │%s", line, e.Beside.Plain())
	}
	return trace.Printable(line)
}

// Plain gives entries as lines of text.
func Plain(entries []Entry) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(e.Plain() + "\n")
	}
	return text.String()
}

// GoTo is the Command of an entry that stands for a step.
func GoTo(step int) string { return fmt.Sprint("goto ", step) }
