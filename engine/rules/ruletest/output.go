package ruletest

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/loader/document"
)

// Rewritten is a function as its first stage leaves it.
func (f *File) Rewritten(t testing.TB, function string) rule.Program {
	t.Helper()
	stages, err := f.Source.Stages(t.Context(), function, f.Variant)
	if err != nil {
		t.Fatal(err)
	}
	program, err := engine.Rewrite(function, stages[0], f.Variant.WhatIf)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// Output is what foldstep run prints.
func (f *File) Output(t testing.TB) string {
	t.Helper()
	var text strings.Builder
	err := f.Source.(document.Printer).Print(&text, func(yield func(rule.Program, error) bool) {
		for _, function := range f.Source.Functions() {
			if !yield(f.Rewritten(t, function.Name), nil) {
				return
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// Replay checks that the first pass's edits lead to the code that it leaves.
func (f *File) Replay(t *testing.T) {
	t.Helper()
	text := func(listing trace.Listing) (text string) {
		for _, line := range listing.Lines {
			text += line.Text + "\n"
		}
		return text
	}
	for _, traced := range f.Traces {
		want := text(*f.Rewritten(t, traced.Function).Listing())
		got := text(trace.NewTimeline(traced).After(0))
		if got != want {
			t.Errorf("%s:\n%s", traced.Function, udiff.Unified("program", "replayed", want, got))
		}
	}
}

// AgreeWithLLC holds a MIR file's output against that of llc with the flags of its RUN line.
func (f *File) AgreeWithLLC(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("llc-22"); err != nil {
		t.Skip("llc-22 is not installed")
	}
	flags := strings.Fields(regexp.MustCompile(`RUN: llc (.*) %s`).FindStringSubmatch(f.Text)[1])
	reprint := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return strings.HasPrefix(flag, "-run-pass") })
	reprint = append(reprint, "-run-pass=none")
	want := llc(t, reprint, llc(t, flags, f.Text))
	got := llc(t, reprint, llc(t, reprint, f.Output(t)))
	want, got = bodies(want), bodies(got)
	if got != want {
		t.Error(udiff.Unified("llc", "foldstep", want, got))
	}
}

func llc(t *testing.T, flags []string, input string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "llc-22", append(flags, "-x", "mir", "-o", "-")...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("llc: %v\n%s", err, complaints.String())
	}
	return string(output)
}

func bodies(mir string) string {
	return strings.Join(regexp.MustCompile(`(?m)^name:.*\n|(?s:^body:.*?^\.\.\.\n)`).FindAllString(mir, -1), "")
}
