package llvm

import (
	"cmp"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// places reads LLVM's debug locations.
type places struct {
	file, absolute string // the user's
}

func newPlaces(file string) places {
	absolute, _ := filepath.Abs(file)
	return places{file, absolute}
}

// own reports whether a name is the user's file. clang drops the folders that it shares with the current one.
func (p places) own(name string) bool {
	return name == p.file || name == p.absolute ||
		strings.HasSuffix(name, filepath.Base(p.absolute)) && strings.HasSuffix(p.absolute, string(filepath.Separator)+filepath.Clean(name))
}

// origin reads "x.h:3:7 @[ a.c:9:2 ]". What is inlined from a header belongs to the user's line that asked for it.
func (p places) origin(location string) (innermost trace.Origin) {
	for place := range frames(location) {
		if p.own(place.File) {
			return trace.Origin{File: p.file, Line: place.Line}
		}
		innermost = cmp.Or(innermost, place)
	}
	return innermost
}

// frames are the places in a location that have a line, from the innermost out.
func frames(location string) iter.Seq[trace.Origin] {
	return func(yield func(trace.Origin) bool) {
		for text := range strings.SplitSeq(location, " @[ ") {
			if place := readPlace(strings.TrimRight(text, " ]")); place.Line != 0 && !yield(place) {
				return
			}
		}
	}
}

// readPlace reads file:line:column, or file:line.
func readPlace(text string) (origin trace.Origin) {
	for range 2 {
		colon := strings.LastIndexByte(text, ':')
		number, err := strconv.Atoi(text[colon+1:])
		if colon < 0 || err != nil {
			break
		}
		text = text[:colon]
		origin = trace.Origin{File: text, Line: number}
	}
	return origin
}
