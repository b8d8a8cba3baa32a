package debugger

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/words"
)

const remediesTitle = "Remedies, each tried on your compiler"

// suggestRemedies has the compiler try the known cures for what stands in the way of a function.
func suggestRemedies(d *Debugger, _ call) error {
	replayed := d.player != nil && !d.player.TakenOver
	if err := suggest.Possible(d.source); err != nil && !replayed {
		return err
	}
	list := listRemedies
	if replayed {
		list = excuseRemedies
	}
	if d.view != nil {
		return list(d)
	}
	return d.openThen("", func() error { return list(d) })
}

// excuseRemedies stands in for the list, since the moves that follow it were made on a page.
func excuseRemedies(d *Debugger) error {
	d.openPage(explain.Page{Title: remediesTitle, Entries: explain.Paragraphs(explain.Quiet, 0, "A recording holds the remedies that were opened, but not the list of them.")})
	return nil
}

func listRemedies(d *Debugger) error {
	v, src, variant := d.view, d.source, d.unpinned()
	try := func(ctx context.Context) ([]suggest.Advice, error) { return suggest.Try(ctx, src, v.Trace, variant) }
	return await(d, "Trying remedies", try, func(advice []suggest.Advice) error {
		page := explain.Page{Title: remediesTitle}
		for _, a := range advice {
			page.Entries = explain.AppendSection(page.Entries, adviceEntries(a))
		}
		if len(advice) == 0 {
			page.Entries = explain.Paragraphs(explain.Prose, 0, "Nothing in this function is an obstacle with a known cure.")
		}
		page.Entries = explain.AppendSection(page.Entries, explain.Paragraphs(explain.Quiet, 0, "enter shows a remedy's assembly. :try takes a flag or pragma of your own."))
		d.openPage(page)
		return nil
	})
}

func adviceEntries(a suggest.Advice) []explain.Entry {
	entries := []explain.Entry{{Sign: explain.No, Text: a.Obstacle}}
	for _, r := range a.Remedies {
		entries = append(entries, explain.Entry{Kind: explain.Heading, Depth: 1, Sign: explain.Yes, Text: r.Change, Command: "try " + spellChange(r.Variant)})
		entries = explain.AppendText(explain.AppendText(entries, explain.Prose, 2, r.Effect), explain.Note, 2, strings.Join(r.Cautions, "\n"))
	}
	for _, change := range a.Failed {
		entries = append(entries, explain.Entry{Kind: explain.Quiet, Depth: 1, Sign: explain.Neutral, Text: "No help: " + change})
	}
	if len(a.Remedies) == 0 && a.Next != "" {
		entries = explain.AppendText(entries, explain.Hint, 1, a.Next)
	}
	if len(a.Remedies) == 0 && a.Hint != "" {
		entries = explain.AppendText(entries, explain.Hint, 1, "Not tried: "+a.Hint)
	}
	return entries
}

// tryChange compiles again with more flags or pragmas, and goes to what that does to the assembly.
func tryChange(d *Debugger, c call) error {
	change, ok := parseChange(c.argument)
	if !ok {
		return c.usage()
	}
	return d.recompile(d.unpinned().Plus(change))
}

// parseChange reads flags, and pragmas after their lines, with semicolons between: "-O3; 12 #pragma unroll".
func parseChange(text string) (change source.Variant, ok bool) {
	for part := range strings.SplitSeq(text, ";") {
		first, rest := firstWord(part)
		switch line, _ := strconv.Atoi(first); {
		case strings.HasPrefix(first, "-"):
			change.Flags = append(change.Flags, strings.Fields(part)...)
		case line > 0 && rest != "":
			change.Pragmas = append(change.Pragmas, source.Pragma{Line: line, Text: rest})
		default:
			return change, false
		}
	}
	return change, true
}

// spellChange is the inverse of parseChange.
func spellChange(change source.Variant) string {
	parts := []string{strings.Join(change.Flags, " ")}
	for _, p := range change.Pragmas {
		parts = append(parts, fmt.Sprint(p.Line, " ", p.Text))
	}
	return words.Join("; ", parts...)
}

// hasRemedies reports whether the function in view has an obstacle to try remedies on.
func hasRemedies(d *Debugger) bool {
	v := d.inView()
	return v != nil && v.hasObstacles && suggest.Possible(d.source) == nil
}
