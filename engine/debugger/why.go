package debugger

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/explain"
	"foldstep/engine/query"
	"foldstep/engine/trace"
)

// why is the pane that explains the step under the cursor.
func (d *Debugger) why() explain.Page {
	var page explain.Page
	if d.guard == none {
		page = d.view.explainStep(d.step)
	} else {
		page = d.view.Guards(d.step, d.guard, d.reason)
	}
	page.Entries = slices.Concat(d.bookmarks.noteAt(d.view.id, d.step), page.Entries, d.watched(d.breakpoints))
	if d.diff().form != trace.DAG { // there the graph pane has them
		page.Entries = explain.AppendSection(page.Entries, explain.Panels(d.current().Explain().Panels))
	}
	return page
}

// explainStep keeps its last result, since each frame asks again and a whole pass takes a while to sum up.
func (v *view) explainStep(step int) explain.Page {
	if v.lastWhy == nil || v.lastWhyStep != step {
		page := v.Why(step)
		v.lastWhy, v.lastWhyStep = &page, step
	}
	return *v.lastWhy
}

// whyHere gathers all that was decided about the line under the cursor.
func whyHere(d *Debugger, c call) error {
	if origin := query.ParsePlace(c.argument).Origin; origin.Line > 0 {
		return showHistory(d, origin)
	}
	if c.argument != "" {
		if err := goToLine(d, c); err != nil {
			return err
		}
	}
	if origin := originToFollow(d); origin.Line > 0 {
		return showHistory(d, origin)
	}
	if !canAskWhy(d) {
		return errors.New("put the cursor on an instruction first: tab goes to the code")
	}
	return showDecisions(d, d.cursorLine())
}

// originToFollow is the source line whose history answers "why here", if a history does.
// No rule decides on the assembly, so there it is the instruction's line.
func originToFollow(d *Debugger) trace.Origin {
	switch line := d.cursorLine(); {
	case d.focus == Source:
		file := d.SourceFile()
		return trace.Origin{File: file.Name, Line: file.Cursor}
	case d.focus == Overview:
		return d.selectedOrigin()
	case line != nil && d.diff().form == trace.Assembly:
		return line.Origin
	}
	return trace.Origin{}
}

func canAskWhy(d *Debugger) bool {
	line := d.cursorLine()
	return originToFollow(d).Line > 0 || !d.answering && line != nil && line.Opcode != ""
}

// showDecisions opens the page of the steps that concern an instruction, and of the rules that do not look at it.
func showDecisions(d *Debugger, line *trace.Line) error {
	v, src := d.view, d.source
	first, end := v.sameListing(d.step)
	code := explain.CodeLine(trace.Row{Line: line}, d.diff().form)
	code.Depth = 0
	return awaitPage(d, "Asking the rules", func(ctx context.Context) (explain.Page, error) {
		entries, tried := v.StepsAbout(line.Key, first, end)
		if pass := v.Step(first).Pass; !tried {
			misses, err := engine.WhyNotCandidate(ctx, src, v.id.function, v.variant, pass, line.Key)
			if err != nil {
				return explain.Page{}, err
			}
			entries = explain.AppendSection(explain.Misses(pass, misses), entries)
		}
		if len(entries) == 0 {
			entries = explain.Paragraphs(explain.Prose, 0, "No step of this pass looks at this line.")
		}
		if origin := line.Origin; origin.Line > 0 {
			entries = append(entries, explain.Entry{}, v.linkToHistory(origin))
		}
		return explain.Page{Title: "Why here", Entries: explain.AppendSection([]explain.Entry{code}, entries)}, nil
	})
}

func (v *view) linkToHistory(origin trace.Origin) explain.Entry {
	return explain.Entry{Kind: explain.Heading, Text: "The history of " + v.Place(origin), Aside: "through every pass", Command: "why " + origin.Short()}
}

// showHistory opens the page that follows a line of the source through every pass.
func showHistory(d *Debugger, origin trace.Origin) error {
	v, src, all := d.view, d.source, d.filter.routine
	var text []explain.Entry
	if name, lines := d.SourceText(); path.Base(name) == path.Base(origin.File) && origin.Line <= len(lines) {
		text = explain.Paragraphs(explain.Quiet, 0, strings.TrimSpace(lines[origin.Line-1]))
	}
	return awaitPage(d, "Following the line", func(context.Context) (explain.Page, error) {
		events := query.History(src, v.Trace, origin)
		if len(events) == 0 {
			return explain.Page{}, fmt.Errorf("no code of this function comes from line %d", origin.Line)
		}
		return explain.Page{Title: "The history of " + origin.Short(), Entries: explain.AppendSection(text, v.History(events, all))}, nil
	})
}
