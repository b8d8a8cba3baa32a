package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// WritePage writes a page under its title.
func WritePage(page Page, text explain.Page) {
	page.Heading(1, text.Title)
	Write(page, text.Entries)
}

// Write lays entries out on a page.
func Write(page Page, entries []explain.Entry) {
	for len(entries) > 0 {
		isProse := func(e explain.Entry) bool { return e.Kind != explain.Excerpt }
		if isProse(entries[0]) {
			writeEntry(page, entries[0])
			entries = entries[1:]
			continue
		}
		end := slices.IndexFunc(entries, isProse)
		if end < 0 {
			end = len(entries)
		}
		page.Code(codeLines(entries[:end]))
		entries = entries[end:]
	}
}

func writeEntry(page Page, e explain.Entry) {
	mark := words.Join(" ", string(e.Sign), strings.TrimSuffix(e.Lead, " "))
	text := e.Text
	if e.Aside != "" {
		text += " (" + e.Aside + ")"
	}
	switch {
	case e.IsBlank():
		page.Break()
	case e.Kind == explain.Title:
		page.Heading(2, words.Join(" ", mark, text))
	case e.Kind == explain.Drawing:
		Lanes(page, *e.Lanes)
	case e.Kind == explain.Note && mark == "":
		page.Item(e.Depth, string(explain.Caution), text)
	default:
		page.Item(e.Depth, mark, text)
	}
}

// codeLines numbers lines of code, and marks what changed and the subject.
func codeLines(code []explain.Entry) []string {
	numbers, width := make([]string, len(code)), 0
	for i, e := range code {
		if e.Number > 0 {
			numbers[i] = strconv.Itoa(e.Number)
			width = max(width, len(numbers[i]))
		}
	}
	lines := make([]string, len(code))
	for i, e := range code {
		mark := changeMarks[e.Change]
		if e.Change == trace.Kept && e.IsSubject {
			mark = string(explain.Pointer)
		}
		lines[i] = fmt.Sprintf("%s %*s │ %s", mark, width, numbers[i], e.Text)
	}
	return lines
}

var changeMarks = map[trace.Change]string{trace.Kept: " ", trace.Added: "+", trace.Removed: "-"}

// Steps writes what is said of one function.
type Steps struct {
	Page Page
	*explain.Function
}

// NewSteps prepares to write a trace.
func NewSteps(page Page, t *trace.Trace) *Steps { return &Steps{page, explain.New(t, nil)} }

// WriteHeader starts the function's part of the page.
func (s *Steps) WriteHeader() { s.Page.Heading(1, s.Header()) }

// Write adds entries to the page.
func (s *Steps) Write(entries ...explain.Entry) { Write(s.Page, entries) }
