package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

// summarise ranks the guards that block rewrites. A file that cannot be read is reported, and the rest still count.
func (e *explanation) summarise(cmd *cobra.Command, o *options, args []string) error {
	paths, err := filesIn(o.paths(cmd, args))
	if err != nil {
		return err
	}
	summary := explain.Summary{Filter: e.Filter}
	var failure error
	for _, path := range paths {
		in, err := o.openPath(cmd, path)
		if err == nil {
			err = each(in.traces(cmd.Context()), func(t *trace.Trace) error {
				summary.Add(in.Name, t)
				return nil
			})
		}
		if errors.Is(err, context.Canceled) {
			return err
		} else if err != nil {
			failure = exitStatus(err)
		}
	}
	if e.json {
		return cmp.Or(report.WriteJSON(cmd.OutOrStdout(), summary.Ranked()), failure)
	}
	page := e.page(cmd, nil)
	report.WritePage(page, summary.Page())
	return cmp.Or(page.Flush(), failure)
}

// filesIn replaces each folder with the inputs under it.
func filesIn(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		// The separator makes the walk enter a folder that is named by a link.
		err := filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && loader.Opens(file) {
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, problem.New("there is nothing to summarise").Suggest("Name files, or folders that hold .mir, .ll, .c or .fstep files.")
	}
	return files, nil
}
