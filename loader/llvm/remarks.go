package llvm

import (
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// lostPlace is how clang gives a remark's true place, if that is in no file that
// it has loaded. It then prints the remark at the function, with this note after
// it and, unless its last diagnostic was a silent one, also before it.
const lostPlace = ": note: could not determine the original source location for "

// lineDirective finds what renumbers a file. clang takes such a number for a physical line if the file is the one that it has loaded.
var lineDirective = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(line\b|\d)`)

// A remarkReader collects the remarks of one pass.
type remarkReader struct {
	places
	heard []heardRemark
}

type heardRemark struct {
	text, place string
	notes       []string // the places in the notes that follow it
}

// read reads clang's "place: remark: text [-Rpass=name]" and llc's "remark: place: text".
func (r *remarkReader) read(line string) {
	place, text, found := strings.Cut(line, ": remark: ")
	if !found {
		place, text, _ = strings.Cut(strings.TrimPrefix(line, "remark: "), ": ")
	}
	if at := strings.LastIndex(text, " [-"); at > 0 {
		text = text[:at]
	}
	r.heard = append(r.heard, heardRemark{text: strings.TrimSpace(strings.TrimPrefix(text, "warning: ")), place: place})
}

func (r *remarkReader) readNote(line string) {
	at, place, _ := strings.Cut(line, lostPlace)
	if last := len(r.heard) - 1; last >= 0 && r.heard[last].place == at {
		r.heard[last].notes = append(r.heard[last].notes, place)
	}
}

// take hands over the remarks since the last time.
func (r *remarkReader) take() []trace.Remark {
	if len(r.heard) == 0 {
		return nil
	}
	remarks := make([]trace.Remark, len(r.heard))
	next := "" // the place that the following remark has from a note
	for i := len(r.heard) - 1; i >= 0; i-- {
		h := r.heard[i]
		if len(h.notes) == 0 || len(h.notes) == 1 && h.notes[0] == next {
			next = ""
		} else {
			h.place, next = h.notes[0], h.notes[0]
		}
		remarks[i] = trace.Remark{Kind: kindByWords(h.text), Origin: r.origin(h.place), Text: h.text}
	}
	r.heard = nil
	return remarks
}

// kindByWords goes by the wording, since llc does not print a remark's kind.
func kindByWords(text string) trace.RemarkKind {
	for _, sign := range []string{"not ", "failed", "unable", "spills", "reloads", "copies", "impossible"} {
		if strings.Contains(strings.ToLower(text), sign) {
			return trace.RemarkMissed
		}
	}
	return trace.RemarkPassed
}
