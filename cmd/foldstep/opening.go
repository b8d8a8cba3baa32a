package main

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/tui"
)

// takesACompilation reports whether opening a file runs a compiler, which the user should not have to wait for.
func takesACompilation(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !slices.Contains([]string{".mir", ".dag", ".fstep"}, strings.ToLower(filepath.Ext(path)))
}

// debugWhileOpening gives the debugger the terminal at once, and opens the file in its first job.
func debugWhileOpening(cmd *cobra.Command, o *options, path string) error {
	config, err := o.looks(path)
	if err != nil {
		return err
	}
	if err := o.checkSessionFlags(cmd); err != nil {
		return err
	}
	outer := cmd.Context()
	started := make(chan *session, 1)
	reloads := make(chan tui.Reload)
	config.Reloads = reloads
	o.debugger = debugger.Open(outer, firstLines(path), func(ctx context.Context) (source.Source, debugger.Options, error) {
		cmd.SetContext(ctx) // so that quitting ends the compiler
		in, err := o.openPath(cmd, path)
		if err != nil {
			return nil, debugger.Options{}, err
		}
		s, err := in.startSession(cmd, reloads)
		if err != nil {
			return nil, debugger.Options{}, err
		}
		started <- s
		return in.Source, s.options, nil
	})
	err = tui.Run(outer, o.debugger, config)
	select {
	case s := <-started:
		return cmp.Or(s.finish(cmd), err)
	default:
		return err
	}
}

// firstLines is the page that stands on the screen while a file is compiled.
func firstLines(path string) explain.Page {
	const mostBytes = 16 << 10
	page := explain.Page{Title: filepath.Base(path)}
	file, err := os.Open(path)
	if err != nil {
		return page // opening it will say why
	}
	defer file.Close()
	lines := bufio.NewScanner(io.LimitReader(file, mostBytes))
	for lines.Scan() && utf8.Valid(lines.Bytes()) {
		page.Entries = append(page.Entries, explain.SourceLine(0, lines.Text()))
	}
	return page
}
