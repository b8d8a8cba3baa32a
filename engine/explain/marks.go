package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// Marks gives the lines that get a number, from the top: all that a finding speaks of but the step's subject.
func (f *Function) Marks(step int, lines []trace.Key) []trace.Key {
	const most = 9 // a mark is one digit
	lines = slices.DeleteFunc(slices.Clone(lines), func(key trace.Key) bool { return key == f.Step(step).At })
	lines = head(lines, most)
	if len(lines) == 0 {
		return nil
	}
	var marks []trace.Key
	for _, row := range f.Timeline.Excerpt(step, lines...) {
		if slices.Contains(lines, row.Key) && !slices.Contains(marks, row.Key) {
			marks = append(marks, row.Key)
		}
	}
	return marks
}

// valueName matches a virtual register, an IR value or a node: %12, %sum.next, t7.
// Many lines define a physical register, so its name points to none of them.
var valueName = lazy.Regexp(`%[\w.$-]*\w|\bt\d+\b`)

// citing gives a finding's text, with each marked line's number after the first use of a value that it defines.
// A line of the user's file needs none: the text gives its line number.
func (f *Function) citing(step int, finding trace.Finding) []Entry {
	marks := map[string]string{}
	for i, key := range f.Marks(step, finding.Lines) {
		if line := f.Timeline.Line(step, key); line != nil && line.Number == 0 && len(line.Defines) > 0 {
			marks[line.Defines[0]] = fmt.Sprintf("(%d)", i+1)
		}
	}
	var cited []string
	text := valueName().ReplaceAllStringFunc(finding.Text, func(name string) string {
		mark := marks[name]
		if mark == "" || slices.Contains(cited, mark) {
			return name
		}
		cited = append(cited, mark)
		return name + " " + mark
	})
	entries := Paragraphs(Prose, 1, text)
	for i := range entries {
		entries[i].Cited = cited
	}
	return entries
}
