package recording

import (
	"slices"

	"foldstep/engine/source"
	"foldstep/loader/document"
)

// A recording of some functions of a file must not hold the others. This file takes them out.

func namesOf(functions []source.Function) []string {
	return each(functions, func(f source.Function) string { return f.Name })
}

// onlyLinesOf blanks the source lines that are not those of a picked function alone.
func onlyLinesOf(picked, all []source.Function, lines []string) []string {
	kept := make([]string, len(lines))
	for _, f := range picked {
		for number := max(1, f.FirstLine); number <= min(f.LastLine, len(lines)); number++ {
			atEdge := number == f.FirstLine || number == f.LastLine
			if !atEdge || !sharedWithAnother(number, picked, all) {
				kept[number-1] = lines[number-1]
			}
		}
	}
	return kept
}

// sharedWithAnother goes by short names, so that the instances of a template count as one function.
func sharedWithAnother(line int, picked, all []source.Function) bool {
	return slices.ContainsFunc(all, func(other source.Function) bool {
		return other.FirstLine <= line && line <= other.LastLine &&
			!slices.ContainsFunc(picked, func(f source.Function) bool { return f.ShortName() == other.ShortName() })
	})
}

// storable is a document as it may go into the recording.
func (w *Writer) storable(doc *source.Document) (*source.Document, error) {
	_, watched := w.source.(source.Watcher) // each of its documents has one function anyway
	if w.only == nil || watched {
		return doc, nil
	}
	return document.Only(doc, w.only)
}
