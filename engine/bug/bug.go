// Package bug makes what a maintainer of LLVM needs to know of a miscompile, a crash or a
// missed optimisation: a small input, the step at fault, the releases that have it, and a test.
package bug

import (
	"context"
	"errors"
	"slices"
	"strings"

	"foldstep/engine/source"
)

// Report is one bug.
type Report struct {
	Finding // as it is on the Reproducer
	// Reproducer is the smallest compilation that was seen to show it, and Original the user's.
	Reproducer, Original source.Reproducer
	Reduction            Reduction
	Releases             []Release // the user's own first
	Test                 Test
}

// Reduction says how far the input was reduced.
type Reduction struct {
	Outcome ReductionOutcome
	Failure error // for ReducerFailed
}

// ReductionOutcome is how a reduction ended.
type ReductionOutcome int

// The outcomes of a reduction.
const (
	NotAsked      ReductionOutcome = iota
	Reduced                        // as far as llvm-reduce gets
	PartlyReduced                  // its time ran out, or it crashed
	OnlyOriginal                   // the finding does not hold on the IR alone
	NothingToKeep                  // the finding would hold on an empty function too
	ReducerFailed
)

// Options say how to make a report.
type Options struct {
	Reduce bool
	// Progress is told what is being waited for. It may be nil.
	Progress func(string)
}

// Make works a finding on the user's own compilation into a report.
func Make(ctx context.Context, reporter source.Reporter, found Finding, options Options) (*Report, error) {
	m := maker{reporter, options, &Report{Finding: found, Original: reporter.Original(), Reproducer: reporter.Original()}}
	if m.Progress == nil {
		m.Progress = func(string) {}
	}
	defer m.Progress("")
	for _, step := range []func(context.Context) error{m.isolate, m.reduce, m.dropFlags, m.findAgain, m.tryReleases, m.writeTest} {
		if err := step(ctx); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return m.report, nil
}

type maker struct {
	source.Reporter
	Options
	report *Report
}

// holds is false also where it cannot be told.
func (m maker) holds(ctx context.Context, r source.Reproducer) bool {
	holds, err := m.report.Claim.Holds(ctx, m.Reporter, r)
	return holds && err == nil
}

// isolate takes the simplest form of the compilation that shows the bug.
func (m maker) isolate(ctx context.Context) error {
	m.Progress("Taking the function out of its file…")
	reproducers, err := m.Reproducers(ctx, m.report.Claim.Function)
	if i := slices.IndexFunc(reproducers, func(r source.Reproducer) bool { return m.holds(ctx, r) }); i >= 0 {
		m.report.Reproducer = reproducers[i]
	}
	return err
}

func (m maker) reduce(ctx context.Context) error {
	r := m.report
	switch {
	case !m.Options.Reduce:
		return nil
	case !r.Reproducer.Reducible:
		r.Reduction.Outcome = OnlyOriginal
		return nil
	case !r.Claim.limitsReduction():
		r.Reduction.Outcome = NothingToKeep
		return nil
	}
	m.Progress("Reducing the input with llvm-reduce…")
	reduced := r.Reproducer
	text, finished, err := m.Reporter.Reduce(ctx, reduced, r.Claim)
	reduced.Text = text
	if err == nil && !m.holds(ctx, reduced) {
		err = errors.New("the finding does not hold on what llvm-reduce left")
	}
	switch {
	case err != nil:
		r.Reduction = Reduction{ReducerFailed, err}
	case finished:
		r.Reproducer, r.Reduction.Outcome = reduced, Reduced
	default:
		r.Reproducer, r.Reduction.Outcome = reduced, PartlyReduced
	}
	return nil
}

// dropFlags leaves out each flag of llc's that the bug does not need. The target stays, so that the test runs alike on any host.
func (m maker) dropFlags(ctx context.Context) error {
	r := &m.report.Reproducer
	isValue := func(flag string) bool { return !strings.HasPrefix(flag, "-") }
	if !m.Options.Reduce || !r.Reducible || r.Tool != "llc" || !m.report.Claim.needsNoOtherFlags() || slices.ContainsFunc(r.Flags, isValue) {
		return nil
	}
	for _, flag := range slices.Clone(r.Flags) {
		fewer := *r
		fewer.Flags = slices.DeleteFunc(slices.Clone(r.Flags), func(other string) bool { return other == flag })
		if !strings.Contains(flag, "-mtriple") && m.holds(ctx, fewer) {
			*r = fewer
		}
	}
	return nil
}

// findAgain makes the finding speak of the input that the report shows.
func (m maker) findAgain(ctx context.Context) error {
	r := m.report
	if !r.Reproducer.Reducible {
		return nil
	}
	m.Progress("Looking at the reduced input…")
	found, err := r.Claim.find(ctx, m.Reporter, r.Reproducer)
	switch {
	case err != nil:
		return err
	case found == nil:
		return &source.Failure{Cause: "the finding held on the reduced input, and then did not: LLVM does not behave the same each time"}
	}
	r.Finding = *found
	return nil
}
