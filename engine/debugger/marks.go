package debugger

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// marks gives the lines that get a number, from the top: all that a finding speaks of but the subject.
func (v *view) marks(step int, lines []trace.Key) (marks []trace.Key) {
	const digits = 9
	lines = head(slices.DeleteFunc(slices.Clone(lines), func(key trace.Key) bool { return key == v.step(step).At }), digits)
	if len(lines) == 0 {
		return nil
	}
	for _, row := range v.timeline.Excerpt(step, lines...) {
		if slices.Contains(lines, row.Key) && !slices.Contains(marks, row.Key) {
			marks = append(marks, row.Key)
		}
	}
	return marks
}

// citing words a finding with each line's mark after the first words that name the line.
func (v *view) citing(step int, finding trace.Finding) []Entry {
	text := finding.Text
	var cited []string
	for i, key := range v.marks(step, finding.Lines) {
		if end := endOfMention(text, v.timeline.Line(step, key)); end > 0 {
			cited = append(cited, fmt.Sprintf("(%d)", i+1))
			text = text[:end] + " " + cited[len(cited)-1] + text[end:]
		}
	}
	entries := appendText(nil, Prose, 1, text)
	for i := range entries {
		entries[i].Cited = cited
	}
	return entries
}

// endOfMention finds where a text first names a line, with any brackets after the name, or gives 0.
func endOfMention(text string, line *trace.Line) int {
	if line == nil {
		return 0
	}
	for _, name := range append([]string{fmt.Sprint("line ", line.Number), line.Origin.Short()}, line.Defines...) {
		// Many lines define a physical register, so its name names none of them.
		if end := endOfWord(text, name); end > 0 && !strings.HasPrefix(name, "$") {
			if aside, _, closed := strings.Cut(text[end:], ")"); closed && strings.HasPrefix(aside, " (%") {
				return end + len(aside) + len(")")
			}
			return end
		}
	}
	return 0
}

// endOfWord finds where a name first ends in a text, other than within a longer name.
func endOfWord(text, name string) int {
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(name)
		rest := strings.TrimPrefix(text[from:], ".")
		if (start == 0 || !inName(text[start-1])) && (rest == "" || !inName(rest[0]) && rest[0] != '\'') {
			return from
		}
	}
	return 0
}
