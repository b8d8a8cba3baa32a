package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/loader/llvm"
	"foldstep/tui/report"
)

// newMarkdown starts a page with what its reader needs to repeat it: the versions, the commands and the source.
func (e *explanation) newMarkdown(w io.Writer, in *input) report.Page {
	commands := shellquote.Join(append([]string{"foldstep"}, os.Args[1:]...)...)
	if in == nil {
		return report.WriteDocument(w, explain.Preamble(toolsOf(nil), commands, nil, nil))
	}
	if reporter, _ := llvm.NewReporter(in.Source, llvm.ReportOptions{}); reporter != nil {
		commands += "\n" + explain.CommandLine(reporter.Original())
	}
	return report.WriteDocument(w, explain.Preamble(toolsOf(in.Source), commands, in.Source, e.candidates(in)))
}

// toolsOf names foldstep and the programs that it watches, with their versions.
func toolsOf(src source.Source) []string {
	tools := []string{strings.TrimSpace("foldstep " + version())}
	if compiled, ok := src.(source.Compiled); ok {
		return slices.Concat(tools, compiled.Tools())
	}
	return tools
}
