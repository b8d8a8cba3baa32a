package llvm

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/passes"
	stepping "foldstep/loader/inside"
)

// watchProbed has the probe report on the functions that have one of the names, or one of the parts in their name.
func (s *compiledFile) watchProbed(ctx context.Context, c *Command, names, parts []string) (*observedRun, error) {
	named := c.startNaming(ctx, stepping.Functions{Names: names, Parts: parts}, false)
	defer named()
	finished, err := c.start(ctx, c.probeJob(s.plugin, names, parts))
	if err != nil {
		return nil, err
	}
	defer finished.remove()
	log := &probeLog{file: finished.log, places: s.places, sections: map[string][]span{}, skipped: map[string]bool{}}
	for _, name := range names {
		log.sections[name] = nil
	}
	if err := finished.readLog(ctx, log.index); err != nil {
		return nil, err
	}
	finished.log = nil // the file stays open, and so readable, for as long as the run is in use
	run := newObservedRun(finished, s.places)
	run.log, run.skipped, run.naming = log, log.skipped, named()
	return run, nil
}

var identifier = lazy.Regexp(`^(?:\w+::)*([A-Za-z_][\w.]*)$`)

// watchWanted watches the functions that the user named, before it is known
// which ones the file has. The run is nil if that cannot be done.
func (s *compiledFile) watchWanted(ctx context.Context, c *Command) (*observedRun, error) {
	var parts []string
	for _, name := range s.request.Wanted {
		if found := identifier().FindStringSubmatch(name); found != nil {
			parts = append(parts, fmt.Sprint(len(found[1]), found[1])) // as a mangled name has it
		}
	}
	if parts == nil {
		return nil, nil
	}
	if err := s.prepareProbe(ctx, c); err != nil || s.unprobed != "" {
		return nil, err
	}
	return s.watchProbed(ctx, c, s.request.Wanted, parts)
}

func (c *Command) probeJob(plugin string, names, parts []string) Job {
	job := Job{Places: c.neutralPlaces(), firstFlags: []string{"-load=" + plugin}}
	if c.clang {
		job.firstFlags = []string{"-load", plugin, "-fpass-plugin=" + plugin}
	}
	job.Switches = []string{"-print-inst-debug-locs", "-print-debug-counter-queries", "-foldstep-analysis-remarks=" + analysisRemarks}
	if !c.mentions("-pre-RA-sched") {
		job.Switches = append(job.Switches, "-pre-RA-sched=foldstep")
	}
	if !c.mentions("-debug-counter=dagcombine") {
		job.Switches = append(job.Switches, combineCounter(nil))
	}
	if c.mentions("-opt-disable=") {
		job.Switches = append(job.Switches, "-opt-disable-enable-verbosity")
	}
	for _, pass := range passes.All {
		job.Switches = append(job.Switches, "-foldstep-snapshot="+pass.Name)
	}
	for _, name := range names {
		job.Switches = append(job.Switches, "-foldstep-function="+name)
	}
	for _, part := range parts {
		job.Switches = append(job.Switches, "-foldstep-name-part="+part)
	}
	return job
}

func (c *Command) mentions(text string) bool {
	return slices.ContainsFunc(c.flags, func(flag string) bool { return strings.Contains(flag, text) })
}

// A probeLog is the log of a run with the probe, indexed by function. A
// function's part is read when it is asked for, so a run can watch any number.
type probeLog struct {
	file     *os.File
	places   places
	sections map[string][]span
	skipped  map[string]bool // the passes that LLVM said it would not run

	// While it is indexed:
	offset  int64
	current string // the function that the lines are about
}

type span struct{ start, end int64 }

// index takes in the next line. The probe writes "@about NAME" whenever it turns to another function.
func (l *probeLog) index(line []byte) {
	here := span{l.offset, l.offset + int64(len(line)) + 1}
	l.offset = here.end
	switch {
	case bytes.HasPrefix(line, []byte("@about ")):
		l.current = string(line[len("@about "):])
	case isAnnouncement(line): // this is LLVM's own line, and may be about any function
		pass, skipped := readAnnouncement(string(line), []string{l.current})
		if !skipped {
			return
		}
		l.skipped[pass.argument] = true
		for _, name := range pass.functions {
			if len(l.sections[symbolOf(name)]) > 0 {
				l.add(symbolOf(name), here)
			}
		}
	case l.current != "":
		l.add(l.current, here)
	}
}

func (l *probeLog) add(function string, more span) {
	spans := l.sections[function]
	if last := len(spans) - 1; last >= 0 && spans[last].end == more.start {
		spans[last].end = more.end
		return
	}
	l.sections[function] = append(spans, more)
}

// timeline reads one function's part. cutShort says that LLVM failed, perhaps in the middle of it.
func (l *probeLog) timeline(ctx context.Context, function string, cutShort bool) (*timeline, error) {
	var parts []io.Reader
	for _, part := range l.sections[function] {
		parts = append(parts, io.NewSectionReader(l.file, part.start, part.end-part.start))
	}
	reader := newLogReader(l.places, []string{function})
	err := eachLine(ctx, io.MultiReader(parts...), expandingRepeats(reader.read))
	if cutShort {
		reader.probe.endAtFailure()
	}
	return reader.timelines[function], err
}

// expandingRepeats undoes how the probe shortens its dumps. It writes a line
// once, after a "+", and from then on only its number: see probe/lines.h.
func expandingRepeats(read func([]byte)) func([]byte) {
	var numbered [][]byte
	return func(line []byte) {
		switch {
		case bytes.HasPrefix(line, []byte("+")):
			numbered = append(numbered, bytes.Clone(line[1:]))
			read(line[1:])
		case bytes.HasPrefix(line, []byte("=")):
			first, last, _ := strings.Cut(string(line[1:]), " ")
			for number := max(0, atoi(first)); number <= atoi(last) && number < len(numbered); number++ {
				read(numbered[number])
			}
		default:
			read(line)
		}
	}
}
