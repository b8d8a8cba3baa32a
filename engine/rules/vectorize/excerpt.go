package vectorize

import (
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// An excerpt is the code that a loop's findings point into: the loop at one or two points of the pipeline. It is a rule.Program.
type excerpt []section

type section struct {
	loop  *Loop
	title string
}

func (h *History) excerpt() (e excerpt) {
	if h.Scalar != nil {
		e = append(e, section{h.Scalar, "as " + Vectoriser + " gets it"})
	}
	if h.Main != nil {
		e = append(e, section{h.Main, "as " + h.lateTitle + " gets it"})
	}
	return e
}

func (e excerpt) Listing() *trace.Listing {
	listing := &trace.Listing{Form: trace.IR}
	for _, part := range e {
		view := part.loop.View
		add := func(place ir.SourceLine) *trace.Line {
			line := *view.lines[place.Number-1]
			line.Key = view.keyBase + place.Key
			listing.Lines = append(listing.Lines, &line)
			return &line
		}
		listing.Lines = append(listing.Lines, &trace.Line{Key: view.keyBase + view.code.Key, Text: "; the loop " + part.title})
		for _, b := range part.loop.Own() {
			label := add(b.SourceLine)
			if b == part.loop.Header {
				label.Origin = e[0].loop.Statement()
			}
			for in := range b.Instrs() {
				add(in.SourceLine)
			}
		}
	}
	return listing
}

func (excerpt) Edits() []trace.Edit { return nil }
