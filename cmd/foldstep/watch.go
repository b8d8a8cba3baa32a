package main

import (
	"context"
	"os"
	"time"

	"foldstep/loader"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
	"foldstep/tui"
)

// watchFile reads the input again each time that it, or a header that it includes, is saved.
//
// It looks the files up by name again and again. Notifications would be tied
// to a folder, and end in silence when a checkout or a build replaces that.
func watchFile(ctx context.Context, in *input, reloads chan<- tui.Reload) error {
	if info, err := os.Stat(in.Name); err != nil || !info.Mode().IsRegular() {
		return problem.New("--watch needs a file, and %s is none", in.Name)
	}
	files := watchedFiles{}
	files.add(in.Name)
	go func() {
		for reload := (tui.Reload{Source: in.Source}); ; {
			if command := llvm.CommandOf(reload.Source); command != nil {
				headers, _ := command.Dependencies(ctx) // without them, the file itself is still watched
				files.add(headers...)
			}
			if !files.awaitSave(ctx) {
				return
			}
			reload = in.reload(ctx)
			select {
			case reloads <- reload:
			case <-ctx.Done():
			}
		}
	}()
	return nil
}

// watchedFiles has what was last seen of each path, which is nil for a file that was missing.
type watchedFiles map[string]os.FileInfo

func (files watchedFiles) add(paths ...string) {
	for _, path := range paths {
		if _, known := files[path]; !known {
			files[path], _ = os.Stat(path)
		}
	}
}

// refresh reports whether any file has changed since the last look.
func (files watchedFiles) refresh() (changed bool) {
	for path, before := range files {
		now, _ := os.Stat(path)
		files[path] = now
		if before == nil || now == nil {
			changed = changed || (before == nil) != (now == nil)
		} else {
			changed = changed || !os.SameFile(before, now) || !before.ModTime().Equal(now.ModTime()) || before.Size() != now.Size()
		}
	}
	return changed
}

// awaitSave returns once files have been written and then left alone, or false if the watch is over.
func (files watchedFiles) awaitSave(ctx context.Context) bool {
	const interval = 100 * time.Millisecond
	written := false
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(interval):
		}
		changed := files.refresh()
		if written && !changed {
			return true
		}
		written = changed
	}
}

func (in *input) reload(ctx context.Context) tui.Reload {
	opened, err := loader.Open(ctx, in.Name, in.options.Options)
	if err != nil {
		return tui.Reload{Err: err}
	}
	functions, err := pick(opened, in.options.functions)
	return tui.Reload{Source: opened.Source, Functions: functions, Err: err}
}
