package llvm_test

import (
	"slices"
	"strings"
	"testing"

	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func TestSkippingAPass(t *testing.T) {
	input := open(t, "testdata/lines.c", flags(x86))
	real := traceOf(t, input, "descend", source.Variant{})
	skipping := traceOf(t, input, "descend", source.Variant{SkipPasses: []string{"x86-cmov-conversion"}})
	if strings.Contains(assemblyOf(real), "cmov") {
		t.Errorf("the real code has a cmov:\n%s", assemblyOf(real))
	}
	wantText(t, assemblyOf(skipping), "cmov")
	wantText(t, said(skipping), "LLVM skips this pass", "The what-if ")
	wantText(t, said(traceOf(t, input, "descend", source.Variant{SkipPasses: []string{"machine-snk"}})),
		"Nothing was skipped", "Did you mean machine-sink?", "the same as the real one")
}

func TestAPassThatWillNotBeSkipped(t *testing.T) {
	input := open(t, "testdata/kernels.c", flags(targets["cortex-m55"]))
	wantText(t, said(traceOf(t, input, "clip", source.Variant{SkipPasses: []string{passes.LowOverheadLoops}})),
		"LLVM will not skip arm-low-overhead-loops", "the same as the real one")
}

func TestSkippingCombines(t *testing.T) {
	input := open(t, frozen, flags(""))
	var v source.Variant
	// Each run of the combiner has another go at the multiplication.
	for range 4 {
		traced := traceOf(t, input, "eightfold", v)
		i := slices.IndexFunc(traced.Steps, func(s trace.Step) bool {
			return s.Explain().Combine != nil && strings.Contains(s.Detail.Reason, ": (mul ")
		})
		if i < 0 {
			wantText(t, said(traced), "LLVM skips combine", "The what-if ")
			wantText(t, assemblyOf(traced), "imul")
			wantText(t, said(traceOf(t, input, "bump", v)), "is not one of this function's")
			return
		}
		v.SkipCombines = append(v.SkipCombines, *traced.Steps[i].Detail.Combine)
	}
	t.Errorf("the multiplication is still combined when %s", v)
}

func TestAPragmaKeepsTheLinesAndTheIncludes(t *testing.T) {
	input := open(t, "testdata/lines.c", flags(x86))
	traced := traceOf(t, input, "scale", source.Variant{Pragmas: []source.Pragma{{Line: 23, Text: "#pragma clang loop vectorize(disable) unroll(disable)"}}})
	if code := assemblyOf(traced); strings.Contains(code, "xmm") || len(query.History(input.Source, traced, trace.Origin{File: "lines.c", Line: 26})) < 3 {
		t.Errorf("got\n%s", code)
	}
}
