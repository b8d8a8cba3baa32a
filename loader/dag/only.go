package dag

import (
	"slices"
	"strings"

	"foldstep/engine/source"
)

// Only gives the document with nothing in it but the graphs of some functions. Their lines keep their numbers.
func (s *openedText) Only(functions []string) *source.Document {
	lines := strings.Split(s.document.Text, "\n")
	kept := make([]string, len(lines))
	for function, dumps := range s.dumps {
		if !slices.Contains(functions, function) {
			continue
		}
		for _, d := range dumps {
			if !d.whole { // an excerpt is the file's only graph
				return s.document
			}
			first, last := d.lines[0].number-1, d.lines[len(d.lines)-1].number-1
			for first > 0 && startsDump(lines[first-1]) {
				first--
			}
			copy(kept[first:], lines[first:last+1])
		}
	}
	only := *s.document
	only.Text = strings.Join(kept, "\n")
	return &only
}

// startsDump holds for the lines between one dump's nodes and the next one's that belong to the next.
func startsDump(line string) bool {
	line = strings.Trim(line, " \t>")
	return line == "" || readHeading(line) != nil || strings.HasPrefix(line, "SelectionDAG has ")
}
