package bug

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/source"
)

// A fakeLLVM crashes on a text that has the word "boom", if it is given -needed.
type fakeLLVM struct {
	version string
	message string // of its crash; empty if it has none
	refuses string // a text that it cannot read
	reduced string // what its reducer leaves
	others  []source.Installation
}

func (f *fakeLLVM) Version() string { return f.version }

func (f *fakeLLVM) Open(context.Context, source.Reproducer) (source.Source, error) {
	return nil, errors.New("a crash needs no watching")
}

func (f *fakeLLVM) Compile(_ context.Context, r source.Reproducer) (string, *source.Crash, error) {
	switch {
	case r.Text == f.refuses:
		return "", nil, errors.New("unreadable")
	case f.message != "" && strings.Contains(r.Text, "boom") && slices.Contains(r.Flags, "-needed"):
		return "", &source.Crash{Message: f.message, Pass: "isel"}, nil
	}
	return "", nil, nil
}

func (f *fakeLLVM) Original() source.Reproducer {
	return source.Reproducer{Tool: "clang", Flags: []string{"-needed"}, Name: "a.c", Text: "boom in C"}
}

func (f *fakeLLVM) Reproducers(context.Context, string) ([]source.Reproducer, error) {
	ir := func(text string) source.Reproducer {
		return source.Reproducer{Tool: "llc", Flags: []string{"-mtriple=t", "-idle", "-needed"}, Name: "reduced.ll", Text: text, Reducible: true}
	}
	return []source.Reproducer{ir("harmless"), ir("; RUN: old\nboom in IR")}, nil
}

func (f *fakeLLVM) Reduce(context.Context, source.Reproducer, any) (string, bool, error) {
	return f.reduced, true, nil
}

func (f *fakeLLVM) Others() []source.Installation                   { return f.others }
func (f *fakeLLVM) FileCheck(context.Context, string, string) error { return nil }

func reportOn(t *testing.T, llvm *fakeLLVM) *Report {
	t.Helper()
	found, err := FindCrash(t.Context(), llvm, llvm.Original())
	if err != nil {
		t.Fatal(err)
	}
	report, err := Make(t.Context(), llvm, *found, Options{Reduce: true})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAReportHasTheSmallestInputAndWhatEachReleaseDoes(t *testing.T) {
	const message = "Cannot select: t5: i32 = X86ISD::PDEP t1, t2"
	report := reportOn(t, &fakeLLVM{version: "22", message: message, reduced: "boom", others: []source.Installation{
		&fakeLLVM{version: "fixed"},
		&fakeLLVM{version: "old", message: message, refuses: "boom"},
		&fakeLLVM{version: "other", message: "out of registers"},
	}})
	if want := "; RUN: llc -mtriple=t -needed %s -o /dev/null\n\nboom\n"; report.Test.Text != want || report.Reduction.Outcome != Reduced {
		t.Errorf("got %q, %+v", report.Test.Text, report.Reduction)
	}
	want := []Release{{Version: "22", Affected: true}, {Version: "fixed"}, {Version: "old", Affected: true, OnOriginal: true}}
	if !slices.Equal(report.Releases[:3], want) || report.Releases[3].Unknown == nil {
		t.Errorf("got %+v", report.Releases)
	}
}

func TestAReductionThatLosesTheBugIsNotUsed(t *testing.T) {
	report := reportOn(t, &fakeLLVM{message: "crash", reduced: "nothing left"})
	if report.Reduction.Outcome != ReducerFailed || !strings.HasSuffix(report.Test.Text, "\n\nboom in IR\n") {
		t.Errorf("got %q, %+v", report.Test.Text, report.Reduction)
	}
}

func TestASignatureTellsBugsApartButNotInputs(t *testing.T) {
	for message, want := range map[string]string{
		"Cannot select: 0x55d0c8: v4i32 = X86ISD::VPERMV 0x55d0a0, 0x55d010, a.c:3:9": "Cannot select: X86ISD::VPERMV",
		"Cannot select: t7: i64,ch = load<(load (s64) from %ir.p)> t0, t2":            "Cannot select: load",
		"Cannot select: intrinsic %llvm.x86.bmi.pdep.32":                              "Cannot select: intrinsic %llvm.x86.bmi.pdep.32",
		"Do not know how to split the result of this operator!":                       "Do not know how to split the result of this operator!",
	} {
		if got := signature(message); got != want {
			t.Errorf("%s: got %q", message, got)
		}
	}
}

func TestChecksAreTheFunctionsInstructionsAndLabels(t *testing.T) {
	const assembly = `other:
	bx lr
.Lfunc_end0:
f:                    @ @f
	.fnstart
@ %bb.0:
	adds r0, #1       @ a comment
.LBB1_1:
	push {{r4}}
.Lfunc_end1:
	nop
`
	want := "CHECK-LABEL: f:|CHECK: adds r0, #1|CHECK: .LBB1_1:|CHECK{LITERAL}: push {{r4}}"
	if got := strings.Join(checks(functionIn(assembly, "f")), "|"); got != want {
		t.Errorf("got %s", got)
	}
}
