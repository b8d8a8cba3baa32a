package debugger

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine"
	"foldstep/engine/suggest"
)

const remediesTitle = "Remedies, each tried on your compiler"

// suggestRemedies has the compiler try the known cures for what stands in the way of the open function.
func (d *Debugger) suggestRemedies(call) error {
	if d.player != nil && !d.player.TakenOver {
		// The moves that follow were made on a page, so there has to be one.
		d.openPage(&Page{Title: remediesTitle, Entries: appendText(nil, Quiet, 0, "A recording holds the remedies that were opened, but not the list of them.")})
		return nil
	}
	if err := suggest.Possible(d.source); err != nil {
		return err
	}
	v, src, variant := d.view, d.source, d.unplaced()
	try := func(ctx context.Context) ([]suggest.Advice, error) { return suggest.Try(ctx, src, v.trace, variant) }
	return await(d, "Trying remedies", try, func(advice []suggest.Advice) error {
		if len(advice) == 0 {
			return errors.New("this function has no obstacle with a known cure; :try takes a flag or pragma of your own")
		}
		page := &Page{Title: remediesTitle, Footer: "enter shows one's assembly"}
		for _, a := range advice {
			page.Entries = section(page.Entries, adviceEntries(a))
		}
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
	for i := 0; len(a.Remedies) == 0 && i < len(a.Hints); i++ {
		entries = appendText(entries, Hint, 1, "Try: "+a.Hints[i])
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
func parseChange(text string) (change engine.Variant, ok bool) {
	for part := range strings.SplitSeq(text, ";") {
		first, rest := firstWord(part)
		switch line, _ := strconv.Atoi(first); {
		case strings.HasPrefix(first, "-"):
			change.Flags = append(change.Flags, strings.Fields(part)...)
		case line > 0 && rest != "":
			change.Pragmas = append(change.Pragmas, engine.Pragma{Line: line, Text: rest})
		default:
			return change, false
		}
	}
	return change, true
}

// spellChange is the inverse of parseChange.
func spellChange(change engine.Variant) string {
	parts := []string{strings.Join(change.Flags, " ")}
	for _, p := range change.Pragmas {
		parts = append(parts, fmt.Sprint(p.Line, " ", p.Text))
	}
	return join("; ", parts...)
}
