package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine"
	"foldstep/engine/query"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// whyHere gathers all that was decided about the line under the cursor.
func (d *Debugger) whyHere(c call) error {
	if origin := query.ParsePlace(c.argument).Origin; origin.Line > 0 {
		return d.sourceHistory(origin)
	}
	if c.argument != "" {
		if err := d.goToLine(c); err != nil {
			return err
		}
	}
	if d.focus == Source {
		f := d.SourceFile()
		return d.sourceHistory(trace.Origin{File: f.Name, Line: f.Cursor})
	}
	line := d.cursorLine()
	if line == nil || line.Opcode == "" {
		return errors.New("put the cursor on an instruction first: tab goes to the code")
	}
	v, src := d.view, d.source
	first, end := v.sameListing(d.step)
	top := []Entry{codeEntry(trace.Row{Line: line}, d.diff().form, 0)}
	top[0].Depth = 0
	gather := func(ctx context.Context) ([]Entry, error) {
		entries, isSubject := v.stepsAbout(line.Key, first, end)
		if isSubject {
			return entries, nil
		}
		misses, err := overlooked(ctx, src, v, first, line.Key)
		return section(misses, entries), err
	}
	return await(d, "Asking the rules", gather, func(entries []Entry) error {
		if len(entries) == 0 {
			entries = appendText(nil, Prose, 0, "No step of this pass looks at this line.")
		}
		if origin := line.Origin; origin.Line > 0 {
			place := origin.Short()
			entries = section(entries, []Entry{{Kind: Heading, Text: "The history of " + place, Aside: "through every pass", Command: "why " + place}})
		}
		d.openPage(&Page{Title: "Why here", Footer: "enter goes to a step", Entries: section(top, entries)})
		return nil
	})
}

// sameListing gives the range of steps whose lines have the same keys as one step's.
// It starts with the step that carries the listing, and is empty if none does.
func (v *view) sameListing(step int) (first, end int) {
	if within := between(v.listings, step, v.step(step).End); len(within) > 0 {
		step = within[0]
	}
	n, _ := slices.BinarySearch(v.listings, step+1)
	if end = len(v.trace.Steps); n < len(v.listings) {
		end = v.listings[n]
	}
	if n == 0 {
		return none, none
	}
	return v.listings[n-1], end
}

// stepsAbout lists the steps that decide on a line, change it, or name it in their reason.
func (v *view) stepsAbout(key trace.Key, first, end int) (entries []Entry, isSubject bool) {
	const most = 200
	found := 0
	for i := first; i < end; i++ {
		step := v.step(i)
		part := partOf(key, step)
		if part == "" {
			continue
		}
		isSubject = isSubject || step.At == key && step.Kind == trace.Decision
		if found++; found <= most {
			entries = section(entries, v.brief(i, part))
		}
	}
	return section(entries, andMore(found-most, "step")), isSubject
}

// partOf says what part a line has in a step, if any.
func partOf(key trace.Key, step *trace.Step) string {
	switch {
	case step.Kind == trace.Instruction:
		return ""
	case step.At == key:
		return "its subject"
	case step.Detail == nil:
		return ""
	case slices.ContainsFunc(step.Detail.Edits, func(e trace.Edit) bool { return e.Key == key }):
		return "changed by it"
	case slices.ContainsFunc(step.Detail.Checks, func(c trace.Check) bool { return !c.OK() && slices.Contains(c.Lines, key) }):
		return "in its way"
	}
	return ""
}

// brief gives a step's name, reason and hint.
func (v *view) brief(i int, part string) []Entry {
	step := v.step(i)
	detail := step.Explain()
	heading := Entry{Kind: Heading, Sign: signOf(step), Text: label(step), Aside: words.Join(" · ", part, fmt.Sprint("step ", i)), Command: fmt.Sprint("goto ", i)}
	entries := appendText([]Entry{heading}, Prose, 1, detail.Reason)
	if deciding := decidingCheck(step, detail.Checks); deciding != none && detail.Checks[deciding].Hint != "" {
		entries = appendText(entries, Hint, 1, "Try: "+detail.Checks[deciding].Hint)
	}
	return entries
}

func overlooked(ctx context.Context, src source.Source, v *view, step int, key trace.Key) ([]Entry, error) {
	misses, err := engine.WhyNotCandidate(ctx, src, v.id.function, v.variant, v.step(step).Pass, key)
	return missed(v.step(step).Pass, misses), err
}

func missed(pass string, misses []rule.Miss) (entries []Entry) {
	for _, miss := range misses {
		heading := Entry{Kind: Heading, Sign: Nothing, Text: pass, Aside: "no candidate"}
		if miss.Rule != nil {
			heading.Text = shortID(miss.Rule)
		}
		entries = section(entries, appendText([]Entry{heading}, Prose, 1, miss.Reason))
	}
	return entries
}
