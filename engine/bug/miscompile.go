package bug

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"foldstep/engine/check"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// FindMiscompile checks a function. It is nil if nothing is found, and the error then says so if not all of it could be run.
func FindMiscompile(ctx context.Context, src source.Source, function string, vlen int) (*Finding, error) {
	report, err := check.Function(ctx, src, function, source.Variant{}, check.Options{VLEN: vlen})
	if err != nil {
		return nil, err
	}
	found := &Finding{Claim: Claim{Kind: Miscompile, Function: function, VLEN: vlen}, Miscompile: report}
	if len(report.Findings) > 0 && report.Findings[0].Kind == check.Miscompile {
		first := report.Findings[0]
		found.Claim.Pass, found.Claim.Input = first.Pass, &first.Input
		return found, nil
	}
	// A rewrite that only the model makes is no bug of LLVM's.
	if i := slices.IndexFunc(report.Rewrites, func(r check.Result) bool { return IsRealFault(report, r) }); i >= 0 {
		found.Claim.Pass = report.Steps[report.Rewrites[i].Step].Pass
		return found, nil
	}
	if report.Verdict() == check.Sound {
		return nil, nil
	}
	why := "a step of it could not be run"
	if report.Coverage != nil && len(report.Coverage.Obstacles) > 0 {
		why = report.Coverage.Obstacles[0]
	}
	return nil, errors.New("in " + cmp.Or(source.Demangle(function), function) + ", " + why)
}

// IsRealFault holds for an unsound rewrite that LLVM was seen to make.
func IsRealFault(report *check.Report, r check.Result) bool {
	return r.Verdict == check.Unsound && report.Steps[r.Step].Provenance != trace.Model
}

// isSameMiscompile first only runs the function, which rules out most of llvm-reduce's tries.
// Then it makes sure that the same pass is at fault, and that the reduction has not strayed to another bug.
func (c Claim) isSameMiscompile(ctx context.Context, llvm source.Installation, r source.Reproducer) (bool, error) {
	src, err := llvm.Open(ctx, r)
	if err != nil {
		return false, err
	}
	if c.Input != nil && !(&check.Finding{Kind: check.Miscompile, Input: *c.Input}).Holds(ctx, src, c.Function) {
		return false, nil
	}
	found, err := FindMiscompile(ctx, src, c.Function, c.VLEN)
	return found != nil && found.Claim.Pass == c.Pass, err
}
