package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"foldstep/themes"
	"foldstep/tui/report"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// newPage starts plain text on the command's output.
func newPage(cmd *cobra.Command) report.Page {
	width := 100
	if file, ok := cmd.OutOrStdout().(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			width = min(columns, 120)
		}
	}
	draw := func(text string) string { return text }
	if ascii, _ := cmd.Flags().GetBool("ascii"); ascii || themes.WantsASCII(os.Getenv) {
		draw = themes.ASCII
	}
	return report.NewText(cmd.OutOrStdout(), width, draw)
}
