package debugger

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/words"
)

const remediesTitle = "Remedies, each tried on your compiler"

// suggestRemedies has the compiler try the known cures for what stands in the way of a function.
func (d *Debugger) suggestRemedies(call) error {
	replayed := d.player != nil && !d.player.TakenOver
	if err := suggest.Possible(d.source); err != nil && !replayed {
		return err
	}
	list := d.listRemedies
	if replayed {
		list = d.excuseRemedies
	}
	if d.view != nil {
		return list()
	}
	return d.openThen("", list)
}

// excuseRemedies stands in for the list, since the moves that follow it were made on a page.
func (d *Debugger) excuseRemedies() error {
	d.openPage(&Page{Title: remediesTitle, Entries: appendText(nil, Quiet, 0, "A recording holds the remedies that were opened, but not the list of them.")})
	return nil
}

func (d *Debugger) listRemedies() error {
	v, src, variant := d.view, d.source, d.unplaced()
	try := func(ctx context.Context) ([]suggest.Advice, error) { return suggest.Try(ctx, src, v.trace, variant) }
	return await(d, "Trying remedies", try, func(advice []suggest.Advice) error {
		page := &Page{Title: remediesTitle}
		for _, a := range advice {
			page.Entries = section(page.Entries, adviceEntries(a))
		}
		if len(advice) == 0 {
			page.Entries = appendText(nil, Prose, 0, "Nothing in this function is an obstacle with a known cure.")
		}
		page.Entries = section(page.Entries, appendText(nil, Quiet, 0, "enter shows a remedy's assembly. :try takes a flag or pragma of your own."))
		d.openPage(page)
		return nil
	})
}

func adviceEntries(a suggest.Advice) []Entry {
	entries := []Entry{{Sign: No, Text: a.Obstacle}}
	for _, r := range a.Remedies {
		entries = append(entries, Entry{Kind: Heading, Depth: 1, Sign: Yes, Text: r.Change, Command: "try " + spellChange(r.Variant)})
		entries = appendText(appendText(entries, Prose, 2, r.Effect), Remark, 2, strings.Join(r.Cautions, "\n"))
	}
	for _, change := range a.Failed {
		entries = append(entries, Entry{Kind: Quiet, Depth: 1, Sign: Nothing, Text: "No help: " + change})
	}
	if len(a.Remedies) == 0 && a.Next != "" {
		entries = appendText(entries, Hint, 1, a.Next)
	}
	if len(a.Remedies) == 0 && a.Hint != "" {
		entries = appendText(entries, Hint, 1, "Not tried: "+a.Hint)
	}
	return entries
}

// tryChange compiles again with more flags or pragmas, and goes to what that does to the assembly.
func (d *Debugger) tryChange(c call) error {
	change, ok := parseChange(c.argument)
	if !ok {
		return c.usage()
	}
	return d.recompile(d.unplaced().Plus(change))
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
