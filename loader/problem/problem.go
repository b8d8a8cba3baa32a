// Package problem reports bad input: where it is, what is wrong and what to do.
package problem

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"foldstep/engine/trace"
)

// Problem is a fault in the user's input or command.
type Problem struct {
	File         string
	Line, Column int    // from 1; 0 if the fault has no place
	Text         string // the line
	Cause        string
	More         []string // the further lines of a tool's message
	Suggestion   string
}

// New is a problem with no place.
func New(format string, args ...any) *Problem {
	return &Problem{Cause: fmt.Sprintf(format, args...)}
}

// At is a problem at a byte offset of a file's text.
func At(file, text string, offset int, format string, args ...any) *Problem {
	offset = max(0, min(offset, len(text)))
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	p := New(format, args...)
	p.File, p.Line, p.Column = file, strings.Count(text[:start], "\n")+1, utf8.RuneCountInString(text[start:offset])+1
	p.Text, _, _ = strings.Cut(text[start:], "\n")
	return p
}

// Suggest says what to do about it.
func (p *Problem) Suggest(format string, args ...any) *Problem {
	p.Suggestion = fmt.Sprintf(format, args...)
	return p
}

// DidYouMean suggests the known name closest to a mistyped one, if any is close.
func (p *Problem) DidYouMean(typed string, known []string) *Problem {
	if closest, ok := Closest(typed, known); ok {
		return p.Suggest("Did you mean %s?", closest)
	}
	return p
}

// Closest returns the known name that typed is most likely a slip for.
func Closest(typed string, known []string) (closest string, ok bool) {
	const longestWorthComparing = 200
	if typed == "" || len(typed) > longestWorthComparing {
		return "", false
	}
	best := max(2, len(typed)/3) + 1
	for _, name := range known {
		if len(name) > 2*longestWorthComparing {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name))
		if len(typed) > 3 && strings.Contains(name, typed) {
			distance = min(distance, 2)
		}
		if distance < best && distance < len(typed) {
			best, closest, ok = distance, name, true
		}
	}
	return closest, ok
}

// Error gives the place and cause, the line with a caret under the place, and the suggestion.
func (p *Problem) Error() string {
	head := p.Cause
	switch {
	case p.Line > 0:
		head = fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Cause)
	case p.File != "":
		head = p.File + ": " + p.Cause
	}
	lines := []string{head}
	if strings.TrimSpace(p.Text) != "" {
		excerpt, caret := p.excerpt()
		lines = append(lines, "  "+excerpt, "  "+strings.Repeat(" ", caret)+"^")
	}
	lines = append(lines, p.More...)
	if p.Suggestion != "" {
		lines = append(lines, p.Suggestion)
	}
	for i, line := range lines {
		lines[i] = trace.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// excerpt cuts a long line down to the part around the place.
func (p *Problem) excerpt() (text string, caret int) {
	const before, width = 70, 110
	runes := []rune(p.Text)
	caret = max(0, min(p.Column-1, len(runes)))
	if caret > before {
		runes, caret = append([]rune("…"), runes[caret-before:]...), before+1
	}
	if len(runes) > width {
		runes = append(runes[:width], '…')
	}
	return string(runes), caret
}
