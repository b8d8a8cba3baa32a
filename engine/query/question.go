// Package query answers questions from a finished trace: what concerns a place, what
// became of a source line, and whether the model agrees with LLVM.
package query

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Place is what a user points at. One of its fields is set.
type Place struct {
	Value  string       // %sum, $q1, t5
	Line   int          // of the file that was opened
	Origin trace.Origin // a line of the source file behind it

	callers []trace.Origin // the lines that stand for Origin, if it is inlined from a header
}

// ParsePlace reads %value, t5, 12 or file.c:12. A column, as in clang's "file.c:12:7:", is passed over.
func ParsePlace(text string) Place {
	file, line, ok := cutNumber(strings.TrimSuffix(text, ":"))
	if before, number, hasColumn := cutNumber(file); ok && hasColumn {
		file, line = before, number
	}
	switch {
	case !ok || line < 1:
		return Place{Value: text}
	case file != "":
		return Place{Origin: trace.Origin{File: file, Line: line}}
	}
	return Place{Line: line}
}

// cutNumber takes off what follows the last colon.
func cutNumber(text string) (before string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	return text[:max(0, colon)], number, err == nil
}

// In takes a bare line number for a line of the source file, if the source compiles one.
func (p Place) In(src source.Source) Place {
	if compiled, ok := src.(source.Compiled); ok && p.Line > 0 {
		file, _ := compiled.SourceFile()
		return Place{Origin: trace.Origin{File: file, Line: p.Line}}
	}
	return p
}

// inlinedIn adds the lines of a function that a header's line counts as.
func (p Place) inlinedIn(src source.Source, function string) Place {
	if inliner, ok := src.(source.Inliner); ok && p.Origin.Line > 0 {
		p.callers = inliner.Callers(function, p.Origin)
	}
	return p
}

// Holds reports whether a line of a listing is at the place.
func (p Place) Holds(line *trace.Line) bool {
	switch {
	case line == nil:
		return false
	case p.Line > 0:
		return line.Number == p.Line
	case p.Origin.Line > 0:
		return line.Origin.Line == p.Origin.Line && path.Base(line.Origin.File) == path.Base(p.Origin.File) ||
			slices.Contains(p.callers, line.Origin)
	}
	return slices.Contains(line.Defines, p.Value)
}

// Answer is what a trace has to say about a place.
type Answer struct {
	Steps  []int // that are about it, change it, or fail because of it
	Passed []Passed
	// History is for a source line of an observed compilation. Its steps are among Steps.
	History []Event
}

// Passed is an instruction of a modelled pass's input, with the rules that did not look at it.
type Passed struct {
	Pass   string
	Line   *trace.Line
	Misses []rule.Miss
}

// Near keeps the near misses only.
func (p Passed) Near() Passed {
	p.Misses = slices.DeleteFunc(slices.Clone(p.Misses), func(m rule.Miss) bool { return !m.Near })
	return p
}

// Empty reports whether the place is nowhere in the trace.
func (a Answer) Empty() bool { return len(a.Steps)+len(a.Passed) == 0 }

// Ask finds the steps that concern a place, and says why other rules pass it by.
func Ask(ctx context.Context, src source.Source, t *trace.Trace, v source.Variant, place Place) (answer Answer, err error) {
	timeline := trace.NewTimeline(t)
	place = place.In(src).inlinedIn(src, t.Function)
	defined, written := definition(src, t, place.Value)
	if written {
		place = Place{Origin: defined}
	}
	tried := map[*trace.Line]bool{}
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Kind != trace.Pass && step.Kind != trace.Instruction && !isIdleVisit(step) && concerns(timeline, i, step, place) {
			answer.Steps = append(answer.Steps, i)
			if !step.Routine {
				tried[timeline.Line(i, step.At)] = true
			}
		}
	}
	if place.Origin.Line > 0 && len(t.Steps) > 0 && t.Steps[0].Provenance == trace.LLVM {
		answer.addHistory(History(src, t, place.Origin))
	}
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Detail == nil || step.Detail.Listing == nil || step.Provenance == trace.LLVM {
			continue
		}
		settled := answer.settledBy(t, step.Pass)
		for _, line := range step.Detail.Listing.Lines {
			if line.Opcode == "" || !place.Holds(line) {
				continue
			}
			misses, err := engine.WhyNotCandidate(ctx, src, t.Function, v, step.Pass, line.Key)
			if err != nil {
				return Answer{}, err
			}
			passed, decided := Passed{Pass: step.Pass, Line: line, Misses: misses}, settled || tried[line]
			if decided {
				passed = passed.Near()
			}
			if len(passed.Misses) > 0 || !decided && len(answer.Steps) == 0 {
				answer.Passed = append(answer.Passed, passed)
			}
		}
	}
	if answer.Empty() && !written && defined.Line > 0 {
		return Ask(ctx, src, t, v, Place{Origin: defined})
	}
	return answer, nil
}

func concerns(timeline *trace.Timeline, index int, step *trace.Step, place Place) bool {
	at := func(key trace.Key) bool { return place.Holds(timeline.Line(index, key)) }
	if step.Subject == place.Value && place.Value != "" || at(step.At) {
		return true
	}
	if step.Detail == nil || step.Routine {
		return false
	}
	review := passes.Explains(step.Pass) // its guards cite the lines that account for the step
	return slices.ContainsFunc(step.Detail.Edits, func(edit trace.Edit) bool { return at(edit.Key) }) ||
		slices.ContainsFunc(step.Detail.Checks, func(c trace.Check) bool {
			return (c.Status == trace.Fails || review) && slices.ContainsFunc(c.Lines, at)
		})
}
