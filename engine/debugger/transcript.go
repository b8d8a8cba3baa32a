package debugger

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Transcript gives a session as text, a move at a time, each with what it brought into view.
func Transcript(ctx context.Context, src source.Source, options Options) iter.Seq[string] {
	return func(yield func(string) bool) {
		d := New(ctx, src, options)
		defer d.Close()
		var shown string
		for i, move := range options.Replay {
			d.seekMove(i + 1)
			d.Settle()
			text := fmt.Sprintf("[%s] %s\n", Clock(move.At), trace.Printable(move.Command))
			if d.message.Text != "" {
				text += indented(trace.Printable(d.message.Text))
			}
			if explanation := asText(d); explanation != shown && (d.page == nil || d.page.Title != helpTitle) {
				shown = explanation
				text += indented(explanation) + "\n"
			}
			if ctx.Err() != nil || !yield(text) {
				return
			}
		}
	}
}

func indented(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
	}
	return out.String()
}
