package query

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/history"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Event is one step in the history of a source line.
type Event = history.Event

// History follows a source line through IR, graphs and machine code down to its assembly.
func History(src source.Source, t *trace.Trace, origin trace.Origin) []Event {
	place, timeline := Place{Origin: origin}.inlinedIn(src, t.Function), trace.NewTimeline(t)
	events := history.Of(t, timeline, place.Holds, func(i int) bool { return concerns(timeline, i, &t.Steps[i], place) })
	if len(events) > 0 && len(place.callers) > 0 {
		var calls []string
		for _, caller := range place.callers {
			calls = append(calls, caller.Short())
		}
		events[0].Text = fmt.Sprintf("It is inlined at %s, and followed with all the code there. %s", words.List(calls), events[0].Text)
	}
	if len(events) > 0 && hasIRWithoutLines(timeline) {
		events[0].Text = "This LLVM prints IR without source lines, so what its passes of IR did to the line is not seen. " + events[0].Text
	}
	return events
}

func hasIRWithoutLines(timeline *trace.Timeline) bool {
	first := timeline.Before(0)
	return first.Form == trace.IR && !slices.ContainsFunc(first.Lines, func(line *trace.Line) bool { return line.Origin.Line > 0 })
}

// definition finds the source line behind a value of an observed function's first IR,
// and reports whether the user wrote the value there.
func definition(src source.Source, t *trace.Trace, value string) (origin trace.Origin, written bool) {
	compiled, ok := src.(source.Compiled)
	if !ok || value == "" || len(t.Steps) == 0 {
		return origin, false
	}
	file, text := compiled.SourceFile()
	definesValue := func(number int) bool {
		return number > 0 && number <= len(text) && strings.HasPrefix(strings.TrimSpace(text[number-1]), value+" ")
	}
	lines := trace.NewTimeline(t).Before(0).Lines
	i := slices.IndexFunc(lines, func(line *trace.Line) bool { return slices.Contains(line.Defines, value) })
	switch {
	case i < 0:
		return origin, false
	case lines[i].Origin.Line > 0:
		return lines[i].Origin, lines[i].Origin.File == file && definesValue(lines[i].Origin.Line)
	}
	// LLVM printed the IR without its lines.
	header := slices.IndexFunc(text, func(line string) bool {
		return strings.HasPrefix(line, "define ") && (strings.Contains(line, "@"+t.Function+"(") || strings.Contains(line, `@"`+t.Function+`"(`))
	})
	for number := header + 2; header >= 0 && number <= len(text) && !strings.HasPrefix(text[number-1], "}"); number++ {
		if definesValue(number) {
			return trace.Origin{File: file, Line: number}, true
		}
	}
	return origin, false
}

// isIdleVisit holds for the combiner's many visits that did nothing.
func isIdleVisit(step *trace.Step) bool {
	return step.Routine && step.Kind == trace.Event && step.Provenance == trace.LLVM
}

// addHistory leaves the answer empty if the line never had any code.
func (a *Answer) addHistory(events []Event) {
	if len(events) == 1 && len(events[0].Rows) == 0 {
		return
	}
	a.History = events
	for _, event := range events {
		a.Steps = append(a.Steps, event.Step)
	}
	slices.Sort(a.Steps)
	a.Steps = slices.Compact(a.Steps)
}

// settledBy reports whether a pass has made a decision about the source line, which then is the answer.
func (a *Answer) settledBy(t *trace.Trace, pass string) bool {
	return slices.ContainsFunc(a.History, func(m Event) bool {
		return !m.Minor && t.Steps[m.Step].Kind == trace.Decision && t.Steps[m.Step].Pass == pass
	})
}
