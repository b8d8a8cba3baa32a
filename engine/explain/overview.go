package explain

import (
	"fmt"

	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Overview gives the function's main outcomes, with their reasons.
func (f *Function) Overview() []Entry {
	if entries := AppendSection(f.Outcomes(0, len(f.Trace.Steps)), f.finalCode()); len(entries) > 0 {
		return entries
	}
	entries := Paragraphs(Prose, 0, f.Step(0).Explain().Reason)
	if f.Tally.Routine > 0 {
		entries = AppendText(entries, Quiet, 0, fmt.Sprintf("Rules looked and found nothing to do in %s.", words.Count(f.Tally.Routine, "routine step")))
	}
	return entries
}

// finalCode gives the assembly, if the real LLVM was watched.
func (f *Function) finalCode() []Entry {
	const mostLines = 200
	last := f.Assembly()
	if f.Timeline.Form(last) != trace.Assembly {
		return nil
	}
	entries := []Entry{{Kind: Heading, Sign: Neutral, Text: "assembly", Command: GoTo(last)}}
	lines := f.Timeline.After(last).Lines
	for _, line := range head(lines, mostLines) {
		e := CodeLine(trace.Row{Line: line}, trace.Assembly)
		if line.Opcode == "" {
			e.Depth = 0
		}
		entries = append(entries, e)
	}
	return append(entries, AndMore(len(lines)-mostLines, "line")...)
}
