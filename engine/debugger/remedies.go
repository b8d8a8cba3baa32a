package debugger

import (
	"context"
	"strconv"
	"strings"

	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/source"
)

const remediesTitle = "Remedies, each tried on your compiler"

// suggestRemedies has the compiler try the known remedies for what stands in the way of a function.
func suggestRemedies(d *Debugger, _ call) error {
	if !cause.Possible(d.source) && !d.replaying() {
		return cause.ErrNoCompiler
	}
	if d.view != nil {
		return listRemedies(d)
	}
	return d.openThen("", func() error { return listRemedies(d) })
}

// remediesNotRecorded stands in for the list, since the moves that follow it were made on a page.
func remediesNotRecorded() explain.Page {
	return explain.Page{Title: remediesTitle, Entries: explain.Paragraphs(explain.Quiet, 0, "A recording holds the remedies that were opened, but not the list of them.")}
}

func listRemedies(d *Debugger) error {
	if d.replaying() {
		d.openPage(remediesNotRecorded())
		return nil
	}
	v, src, variant := d.view, d.source, d.unpinned()
	return awaitPage(d, "Trying remedies", func(ctx context.Context) (explain.Page, error) {
		advice, err := cause.Suggest(ctx, src, v.Trace, variant, cause.Options{})
		return explain.Page{Title: remediesTitle, Entries: explain.Advice(advice, explain.Screen, false)}, err
	})
}

// tryChange compiles again with more flags or pragmas, and goes to what that does to the assembly.
func tryChange(d *Debugger, c call) error {
	change, ok := parseChange(c.argument)
	if !ok {
		return c.usage()
	}
	return d.recompile(d.unpinned().Plus(change))
}

// parseChange reads flags, and pragmas after their lines, with semicolons between: "-O3; 12 #pragma unroll; without -fwrapv".
func parseChange(text string) (change source.Variant, ok bool) {
	for part := range strings.SplitSeq(text, ";") {
		first, rest := firstWord(part)
		switch line, _ := strconv.Atoi(first); {
		case strings.HasPrefix(first, "-"):
			change.Flags = append(change.Flags, strings.Fields(part)...)
		case first == "without" && rest != "":
			change.DropFlags = append(change.DropFlags, strings.Fields(rest)...)
		case line > 0 && rest != "":
			change.Pragmas = append(change.Pragmas, source.Pragma{Line: line, Text: rest})
		default:
			return change, false
		}
	}
	return change, true
}

// hasRemedies reports whether the function in view has an obstacle to try remedies on.
func hasRemedies(d *Debugger) bool {
	v := d.inView()
	return v != nil && v.hasObstacles && cause.Possible(d.source)
}
