package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"foldstep/loader"
	"foldstep/loader/problem"
	"foldstep/tui"
)

// watchFile reads the input again each time that it is saved. It watches the
// folder, since many editors save by putting a new file in the old one's place.
func watchFile(ctx context.Context, in *input) (<-chan tui.Reload, error) {
	path, err := filepath.EvalSymlinks(in.Name)
	if err != nil {
		return nil, problem.New("--watch needs a file, and %s is none", in.Name)
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { watcher.Close() })
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		return nil, err
	}
	reloads := make(chan tui.Reload)
	go func() {
		for awaitSave(watcher, filepath.Base(path)) {
			select {
			case reloads <- in.reload(ctx):
			case <-ctx.Done():
			}
		}
	}()
	return reloads, nil
}

// awaitSave returns once the file has been written and then left alone, or false if the watch is over.
func awaitSave(watcher *fsnotify.Watcher, name string) bool {
	const calm = 80 * time.Millisecond
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return false
			}
			if filepath.Base(event.Name) == name && event.Has(fsnotify.Write|fsnotify.Create) {
				settled = time.After(calm)
			}
		case err := <-watcher.Errors:
			if err != nil { // events were lost, and a save may be among them
				settled = time.After(calm)
			}
		case <-settled:
			return true
		}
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
