package llvm

import (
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
func (s *compiledFile) watch(ctx context.Context, c *command, functions []string, plugin string) (*viewing, error) {
	flags := []string{"-pass-remarks=.*", "-pass-remarks-missed=.*", "-pass-remarks-analysis=" + analysisRemarks}
	if c.clang {
		flags = []string{"-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=" + analysisRemarks}
	}
	if plugin != "" {
		probed := *c // the user's own scheduler or counter, coming later, wins
		probed.flags = slices.Concat(c.probeFlags(plugin, functions), c.flags)
		c = &probed
	} else {
		flags = append(flags, c.llvm(s.dumpSwitches(ctx, functions)...)...)
	}
	log := newLogReader(s.places, functions)
	result, err := c.run(ctx, flags, log.read)
	if err != nil {
		return nil, err
	}
	v := &viewing{timelines: log.timelines, assembly: byName(readAssembly(result.output, s.places)), skipped: log.skipped}
	if result.failure != nil {
		v.failure, v.timedOut = result.report(), result.failure.timedOut
		log.probe.abandon()
	}
	return v, nil
}

func (c *command) probeFlags(plugin string, functions []string) []string {
	load := []string{"-load=" + plugin}
	if c.clang {
		load = []string{"-fplugin=" + plugin, "-fpass-plugin=" + plugin}
	}
	switches := []string{"-print-inst-debug-locs", "-pre-RA-sched=foldstep", "-print-debug-counter-queries"}
	if !slices.ContainsFunc(c.flags, func(flag string) bool { return strings.Contains(flag, "-debug-counter=dagcombine") }) {
		switches = append(switches, combineCounter(nil))
	}
	for _, pass := range passes.All {
		switches = append(switches, "-foldstep-snapshot="+pass.Name)
	}
	for _, name := range functions {
		switches = append(switches, "-foldstep-function="+name)
	}
	return append(load, c.llvm(switches...)...)
}

// dumpSwitches has a stock LLVM print the functions after each pass. -print-changed
// covers the optimiser and the machine passes, but not the back end's IR passes.
func (s *compiledFile) dumpSwitches(ctx context.Context, functions []string) []string {
	irPasses := strings.Join(append([]string{firstIRPass}, s.irPasses()...), ",")
	switches := []string{"-print-changed", "-print-before-changed", "-print-after=" + irPasses, "-filter-print-funcs=" + strings.Join(functions, ",")}
	newer := []string{"-print-inst-debug-locs", "-print-loop-func-scope"}
	if s.command.tool.Major() >= Release {
		return slices.Concat(switches, newer, []string{"-print-before=" + firstIRPass, "-opt-disable=none", "-opt-disable-enable-verbosity"})
	}
	if s.command.tool.Major() < firstToReportMachineChanges {
		switches = append(switches, "-print-after-all", "-print-slotindexes=false")
	}
	help := []string{"--help-hidden"}
	if s.command.clang {
		help = []string{"-mllvm", "--help-hidden", "-x", "c", "-S", "-o", "-", "-"}
	}
	known, _ := ask(ctx, s.command.tool.Path, help...)
	newer = slices.DeleteFunc(newer, func(name string) bool { return !strings.Contains(known, name) })
	return slices.Concat(switches, newer, []string{"-print-before=" + irPasses, "-opt-bisect-limit=-1"})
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
