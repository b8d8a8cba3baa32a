package gates

import (
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// An excerpt is the code that a loop's findings point into. It is a rule.Program.
type excerpt []section

type section struct {
	loop  *loop
	title string
}

func (c *course) excerpt() (e excerpt) {
	if c.scalar != nil {
		e = excerpt{{c.scalar, "as " + Vectoriser + " gets it"}}
	}
	if c.main != nil {
		e = append(e, section{c.main, "as " + HardwareLoops + " gets it"})
	}
	return e
}

func (e excerpt) Listing() *trace.Listing {
	listing := &trace.Listing{Form: trace.IR}
	for _, part := range e {
		l := part.loop
		add := func(place ir.SourceLine) {
			line := *l.view.Lines[place.Number-1]
			line.Key = l.keyBase + place.Key
			listing.Lines = append(listing.Lines, &line)
		}
		listing.Lines = append(listing.Lines, &trace.Line{Key: l.keyBase + l.view.Code.Key, Text: "; the loop " + part.title})
		for _, block := range l.own() {
			add(block.SourceLine)
			for in := range block.Instrs() {
				add(in.SourceLine)
			}
		}
	}
	return listing
}

func (excerpt) Edits() []trace.Edit { return nil }
