package explain

import (
	"fmt"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/words"
)

// Preamble starts an explanation that is to be pasted elsewhere. Of the user's file it has only
// the given functions, unless they are all of it: the rest may not be for others to see.
func Preamble(tools []string, commands string, src source.Source, functions []source.Function) Document {
	doc := Document{Parts: []Part{{Entries: []Entry{{Text: "Made with " + words.List(tools) + ":"}}, Verbatim: []Verbatim{{"sh", commands}}}}}
	compiled, ok := src.(source.Compiled)
	if !ok {
		return doc // each decision of the model shows its own lines
	}
	const mostLines = 200
	name, lines := compiled.SourceFile()
	part := Part{Heading: "Source"}
	if len(functions) == len(src.Functions()) && len(lines) <= mostLines && len(lines) > 0 {
		part.Verbatim = []Verbatim{{Language(name), strings.Join(lines, "\n")}}
		doc.Parts = append(doc.Parts, part)
		return doc
	}
	shown := 0
	for _, f := range functions {
		first, last := extentOf(f, lines)
		if first == 0 {
			continue
		}
		shown += last - first + 1
		if shown > mostLines {
			doc.Parts = append(doc.Parts, Part{Entries: []Entry{{Text: fmt.Sprintf("Source beyond %d lines is left out.", mostLines)}}})
			break
		}
		part.Entries = []Entry{{Text: fmt.Sprintf("%s, from line %d:", f.ShortName(), first)}}
		part.Verbatim = []Verbatim{{Language(name), strings.Join(lines[first-1:last], "\n")}}
		doc.Parts = append(doc.Parts, part)
		part = Part{}
	}
	return doc
}

// extentOf gives a function's lines. Those that have code may stop short of its closing braces.
func extentOf(f source.Function, lines []string) (first, last int) {
	if f.FirstLine < 1 || f.LastLine > len(lines) {
		return 0, 0
	}
	first = headerOf(f, lines)
	depth := 0
	for i := first; i <= len(lines); i++ {
		depth += strings.Count(lines[i-1], "{") - strings.Count(lines[i-1], "}")
		if i >= f.LastLine && depth <= 0 {
			return first, i
		}
	}
	return first, f.LastLine
}

// headerOf is the line that names a function. In IR that is above the first line that has code.
func headerOf(f source.Function, lines []string) int {
	for i := f.FirstLine; i > 0 && !strings.HasPrefix(lines[i-1], "}"); i-- {
		if strings.HasPrefix(lines[i-1], "define ") && strings.Contains(lines[i-1], f.Name) {
			return i
		}
	}
	return f.FirstLine
}
