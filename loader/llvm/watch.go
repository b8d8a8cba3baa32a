package llvm

import (
	"context"
	"slices"
	"strings"

	"foldstep/engine/loops"
	stepping "foldstep/loader/inside"
)

// An observedRun is one run of a command, with some of its functions watched.
type observedRun struct {
	// One of these two is set: the first with the probe, the second without.
	log       *probeLog
	timelines map[string]*timeline
	unprobed  string // why the probe was not used
	naming    *naming
	unplaced  bool // its IR has no source lines

	assembly map[string]*assembled
	loops    map[string][]loops.Loop // by function; nil until they are asked for
	skipped  map[string]bool         // the passes that LLVM said it would not run
	failure  []string                // nil if LLVM ran to the end
	timedOut bool
}

func newObservedRun(finished *finishedRun, p places) *observedRun {
	run := &observedRun{assembly: byName(readAssembly(finished.Text, p))}
	if finished.failure != nil {
		run.failure, run.timedOut = finished.report(), finished.failure.timedOut
	}
	return run
}

func (r *observedRun) watched(function string) bool {
	if r.log == nil {
		return r.timelines[function] != nil
	}
	_, found := r.log.sections[function]
	return found
}

func (r *observedRun) timeline(ctx context.Context, function string) (*timeline, error) {
	if r.log == nil {
		return r.timelines[function], nil
	}
	t, err := r.log.timeline(ctx, function, r.failure != nil)
	r.naming.addTo(t)
	return t, err
}

// began reports whether LLVM got as far as any of the functions.
func (r *observedRun) began() bool {
	if r.log != nil {
		return r.log.current != ""
	}
	for _, t := range r.timelines {
		if len(t.stages) > 0 {
			return true
		}
	}
	return false
}

// analysisRemarks are the passes whose analysis remarks give reasons. The others only count things, at a high cost.
const analysisRemarks = "loop|vector|pipeliner|inline"

// watchDumps watches the functions by LLVM's own switches alone.
func (s *compiledFile) watchDumps(ctx context.Context, c *Command, functions []string) (*observedRun, error) {
	named := c.startNaming(ctx, stepping.Functions{Names: functions}, true)
	defer named()
	job := s.dumpJob(ctx, c, functions)
	unplaced := c.language != languageMIR && !c.tool.Takes(ctx, "-print-inst-debug-locs")
	if unplaced && c.affordsModuleScope(ctx, len(functions)) {
		job.Switches = append(job.Switches, "-print-module-scope")
		unplaced = false
	}
	finished, err := c.start(ctx, job)
	if err != nil {
		return nil, err
	}
	defer finished.remove()
	log := newLogReader(s.places, functions)
	watched := func(function string) bool { return log.timelines[function] != nil }
	log.remarks.unclaimed, err = finished.readRemarks(s.places, watched)
	if err != nil {
		return nil, err
	}
	modules := &moduleFilter{next: log.read, watched: watched}
	if err := finished.readLog(ctx, modules.read); err != nil {
		return nil, err
	}
	modules.flush()
	run := newObservedRun(finished, s.places)
	run.unplaced = unplaced
	run.timelines, run.skipped, run.unprobed = log.timelines, log.skipped, s.unprobed
	run.naming = named()
	for _, function := range functions {
		run.naming.addTo(run.timelines[function])
	}
	return run, nil
}

// dumpJob has LLVM print the functions after each pass. -print-changed covers
// the optimiser and the machine passes, but not the back end's IR passes.
func (s *compiledFile) dumpJob(ctx context.Context, c *Command, functions []string) Job {
	job := Job{Places: c.neutralPlaces(), Remarks: ".*"}
	job.firstFlags = []string{"-pass-remarks=.*", "-pass-remarks-missed=.*", "-pass-remarks-analysis=" + analysisRemarks}
	if c.clang {
		job.firstFlags = []string{"-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=" + analysisRemarks}
	}
	irPasses := strings.Join(append([]string{firstIRPass}, s.irPasses()...), ",")
	job.Switches = []string{
		"-print-changed", "-print-before-changed", "-print-after=" + irPasses, "-print-slotindexes=false",
		"-filter-print-funcs=" + strings.Join(functions, ","),
	}
	for _, name := range []string{"-print-inst-debug-locs", "-print-loop-func-scope"} {
		if c.tool.Takes(ctx, name) {
			job.Switches = append(job.Switches, name)
		}
	}
	if c.tool.Major() < firstToReportMachineChanges {
		job.Switches = append(job.Switches, "-print-after-all")
	}
	switch {
	case c.language == languageMIR:
		job.Switches = append(job.Switches, "-print-before-all") // since any pass may be the first
	case c.tool.Takes(ctx, "-print-loop-func-scope"):
		job.Switches = append(job.Switches, "-print-before="+firstIRPass)
	default:
		job.Switches = append(job.Switches, "-print-before="+irPasses) // to see what a loop pass has left
	}
	// Either of these has LLVM announce each pass as it runs it, and skips none.
	if c.tool.Takes(ctx, "-opt-disable-enable-verbosity") {
		job.Switches = append(job.Switches, "-opt-disable=none", "-opt-disable-enable-verbosity")
	} else if !c.mentions("-opt-bisect") {
		job.Switches = append(job.Switches, "-opt-bisect-limit=-1")
	}
	return job
}

const (
	// firstIRPass opens the back end. Being a pass on the module, it has LLVM print the optimised IR once, with its metadata.
	firstIRPass                 = "pre-isel-intrinsic-lowering"
	firstToReportMachineChanges = 16 // the release
)

// irPasses lists the passes of the back end up to instruction selection.
func (s *compiledFile) irPasses() []string {
	end := slices.IndexFunc(s.pipeline, func(pass string) bool { return strings.HasSuffix(pass, "-isel") || pass == "irtranslator" })
	return s.pipeline[:max(0, end)]
}

func byName(functions []*assembled) map[string]*assembled {
	named := make(map[string]*assembled, len(functions))
	for _, f := range functions {
		named[f.Name] = f
	}
	return named
}
