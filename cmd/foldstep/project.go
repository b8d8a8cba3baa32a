package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"foldstep/engine"
	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/words"
	"foldstep/loader"
	"foldstep/loader/compdb"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

// A unit is one compilation to make. A build may have several of one file.
type unit struct {
	path  string
	build *compdb.Database // has just its command; nil without -p
}

// unitsIn lists the compilations of the named files and folders, or with -p alone those of the whole build.
func (l *loopListing) unitsIn(paths []string) (units []unit, err error) {
	if l.Build != nil && len(paths) == 0 {
		units = l.unitsOf(l.Build.Entries)
	}
	for _, named := range paths {
		info, err := os.Stat(named)
		switch isFolder := err == nil && info.IsDir(); {
		case isFolder && l.Build != nil:
			units = append(units, l.unitsOf(l.Build.Under(named))...)
		case isFolder:
			files, err := sourcesUnder(named)
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				units = append(units, unit{path: file})
			}
		case l.Build != nil && l.Build.For(named) != nil:
			for _, entry := range l.Build.For(named) {
				units = append(units, unit{llvm.Shortest(entry.File), l.Build.Only(entry)})
			}
		default:
			units = append(units, unit{named, l.Build})
		}
	}
	if units == nil {
		return nil, problem.New("there is no file to compile").Suggest("Name files, or folders that hold C, C++ or IR, or a build with -p.")
	}
	return units, nil
}

func (l *loopListing) unitsOf(entries []compdb.Entry) (units []unit) {
	for _, entry := range entries {
		if loader.HasLoops(entry.File) {
			units = append(units, unit{llvm.Shortest(entry.File), l.Build.Only(entry)})
		}
	}
	return units
}

// sourcesUnder leaves out hidden folders, and the files with which CMake tries the compiler.
func sourcesUnder(folder string) (files []string, err error) {
	// The separator makes the walk enter a folder that is named by a link.
	root := folder + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "CMakeFiles"):
			return filepath.SkipDir
		case !entry.IsDir() && loader.HasLoops(file):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// A compiledProject is what came of compiling the units.
type compiledProject struct {
	loops.Project
	failure error // the exit status that the failures call for, or nil
	units   map[unitAndTarget]unit
}

type unitAndTarget struct{ file, target string }

func (p *compiledProject) unitOf(l *loops.Loop) unit { return p.units[unitAndTarget{l.Unit, l.Target}] }

type compiledUnit struct {
	loops []loops.Loop
	notes []string
	err   error
}

// compileAll compiles a unit on each core. A lone unit's failure is the command's own.
func (l *loopListing) compileAll(ctx context.Context, units []unit) (*compiledProject, error) {
	results := make([]compiledUnit, len(units))
	bar := progressBar{total: len(units), report: l.report}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range units {
		group.Go(func() error {
			if ctx.Err() == nil {
				bar.start(u.path)
				results[i] = l.compile(ctx, u)
				bar.finish()
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	l.report("")
	if err != nil {
		return nil, err
	}
	if len(units) == 1 && results[0].err != nil && !l.json {
		return nil, results[0].err
	}

	p := &compiledProject{units: map[unitAndTarget]unit{}}
	for i, result := range results {
		if result.err != nil {
			p.Fail(units[i].path, result.err.Error())
			p.failure = worseStatus(p.failure, result.err)
			continue
		}
		p.Add(result.loops)
		for _, loop := range result.loops {
			p.units[unitAndTarget{loop.Unit, loop.Target}] = units[i]
		}
	}
	p.Sort()
	sayNotes(units, results)
	return p, nil
}

func (l *loopListing) compile(ctx context.Context, u unit) (result compiledUnit) {
	defer engine.Contain(u.path, &result.err)
	options := l.Options
	options.Build = u.build
	result.loops, result.notes, result.err = loader.Loops(ctx, u.path, l.variant, options)
	result.loops = slices.DeleteFunc(result.loops, func(loop loops.Loop) bool { return !l.picks(&loop) })
	return result
}

// picks reports whether --function names the function that a loop is written in, or the one that it ends up in.
func (l *loopListing) picks(loop *loops.Loop) bool {
	names := append(source.Function{Name: loop.Function, Demangled: source.Demangle(loop.Function)}.Spellings(), loop.Within)
	return len(l.functions) == 0 || slices.ContainsFunc(l.functions, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matches, _ := path.Match(pattern, name)
			return matches || name == pattern
		})
	})
}

// worseStatus is badInput as long as every failure is the input's fault.
func worseStatus(sofar, err error) error {
	if _, isInputs := errors.AsType[*problem.Problem](err); isInputs && !errors.Is(sofar, couldNotTell) {
		return badInput
	}
	return couldNotTell
}

// sayNotes says each note once, however many files it is true of.
func sayNotes(units []unit, results []compiledUnit) {
	var notes []string
	files := map[string][]string{}
	for i, result := range results {
		for _, note := range result.notes {
			if files[note] == nil {
				notes = append(notes, note)
			}
			files[note] = append(files[note], units[i].path)
		}
	}
	for _, note := range notes {
		subject := files[note][0]
		if others := len(files[note]) - 1; others > 0 {
			subject += " and " + words.Count(others, "other file")
		}
		complain(subject + ": " + note)
	}
}

// A progressBar counts the files that are done. Any goroutine may use it.
type progressBar struct {
	report func(string)
	total  int

	mutex  sync.Mutex
	done   int
	latest string
}

func (b *progressBar) start(file string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.latest = filepath.Base(file)
	b.draw()
}

func (b *progressBar) finish() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.done++
	b.draw()
}

func (b *progressBar) draw() {
	const width = 20
	filled := width * b.done / b.total
	b.report(fmt.Sprintf("[%s%s] %d/%d %.40s", strings.Repeat("#", filled), strings.Repeat(".", width-filled), b.done, b.total, b.latest))
}
