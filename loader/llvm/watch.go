package llvm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"foldstep/engine/passes"
)

// A viewing is one run of a command, with some of its functions watched.
type viewing struct {
	timelines map[string]*timeline
	assembly  map[string]*assembled
	skipped   map[string]bool
	failure   []string // nil if LLVM ran to the end
	timedOut  bool
	unprobed  string // why the probe was not used; empty if it was
}

// began reports whether LLVM got as far as any of the functions.
func (v *viewing) began() bool {
	for _, t := range v.timelines {
		if len(t.stages) > 0 {
			return true
		}
	}
	return false
}

// analysisRemarks are the passes whose analysis remarks give reasons. The others only count things, at a high cost.
const analysisRemarks = "loop|vector|pipeliner|inline"

// watch runs a command with the probe, or if plugin is empty with LLVM's own switches.
func (s *compiledFile) watch(ctx context.Context, c *Command, functions []string, plugin string) (*viewing, error) {
	job := c.probeJob(plugin, functions)
	if plugin == "" {
		job = s.dumpJob(ctx, c, functions)
	}
	job.Places = LineTables
	run, err := c.start(ctx, job)
	if err != nil {
		return nil, err
	}
	defer run.remove()
	log := newLogReader(s.places, functions)
	if job.Remarks != "" {
		log.remarks.unclaimed, err = run.readRemarks(s.places, func(function string) bool { return log.timelines[function] != nil })
	}
	if err := cmp.Or(err, run.readLog(ctx, log.read)); err != nil {
		return nil, err
	}
	v := &viewing{timelines: log.timelines, assembly: byName(readAssembly(run.Text, s.places)), skipped: log.skipped}
	if run.failure != nil {
		v.failure, v.timedOut = run.report(), run.failure.timedOut
		log.probe.abandon()
	}
	return v, nil
}

// probeJob has the probe report on the functions.
func (c *Command) probeJob(plugin string, functions []string) Job {
	job := Job{firstFlags: []string{"-load=" + plugin}}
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
	for _, name := range functions {
		job.Switches = append(job.Switches, "-foldstep-function="+name)
	}
	return job
}

func (c *Command) mentions(text string) bool {
	return slices.ContainsFunc(c.flags, func(flag string) bool { return strings.Contains(flag, text) })
}

// dumpJob has a stock LLVM print the functions after each pass. -print-changed
// covers the optimiser and the machine passes, but not the back end's IR passes.
func (s *compiledFile) dumpJob(ctx context.Context, c *Command, functions []string) Job {
	job := Job{Remarks: ".*", firstFlags: []string{"-pass-remarks=.*", "-pass-remarks-missed=.*", "-pass-remarks-analysis=" + analysisRemarks}}
	if c.clang {
		job.firstFlags = []string{"-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=" + analysisRemarks}
	}
	irPasses := strings.Join(append([]string{firstIRPass}, s.irPasses()...), ",")
	job.Switches = []string{"-print-changed", "-print-before-changed", "-print-after=" + irPasses, "-filter-print-funcs=" + strings.Join(functions, ",")}
	for _, name := range []string{"-print-inst-debug-locs", "-print-loop-func-scope"} {
		if c.tool.Takes(ctx, name) {
			job.Switches = append(job.Switches, name)
		}
	}
	if c.tool.Major() < firstToReportMachineChanges {
		job.Switches = append(job.Switches, "-print-after-all", "-print-slotindexes=false")
	}
	// Each of these has LLVM announce the passes as it runs them, and skips none.
	if c.tool.Takes(ctx, "-opt-disable-enable-verbosity") {
		job.Switches = append(job.Switches, "-print-before="+firstIRPass, "-opt-disable=none", "-opt-disable-enable-verbosity")
	} else {
		job.Switches = append(job.Switches, "-print-before="+irPasses, "-opt-bisect-limit=-1")
	}
	return job
}

const (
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
