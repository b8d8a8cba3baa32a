// Package harnesstest holds what the tests of cases, lanes and the check share.
package harnesstest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/harness"
	"foldstep/engine/rule"
	"foldstep/engine/rules/ruletest"
)

// Read gives the text of a file, by its path in the project.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(inProject(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// inProject serves the tests of packages that lie two folders down.
func inProject(path string) string { return filepath.Join("../..", path) }

// Example is the cases of one of the demos.
func Example(t testing.TB, name string, waivers ...string) *harness.Cases {
	t.Helper()
	return Cases(t, name, Read(t, "examples/inputs/"+name), waivers...)
}

// Cases has the cases of a text's first function, with some waivers of the form rule/guard.
func Cases(t testing.TB, name, text string, waivers ...string) *harness.Cases {
	t.Helper()
	file := ruletest.Open(t, name, text)
	for _, waiver := range waivers {
		id, guard, _ := strings.Cut(waiver, "/")
		file.Variant.Waivers = append(file.Variant.Waivers, rule.Waiver{Rule: id, Guard: guard, Step: rule.Everywhere})
	}
	return capture(t, file, file.Traces[0].Function)
}

// Walk is Cases for going through the function by instruction.
func Walk(t testing.TB, name, text string) *harness.Cases {
	t.Helper()
	file := ruletest.Open(t, name, text)
	file.Variant.ByInstruction = true
	return capture(t, file, file.Traces[0].Function)
}

// All has the cases of each function in the files that match some patterns in the project.
func All(t testing.TB, patterns ...string) (all []*harness.Cases) {
	t.Helper()
	for _, pattern := range patterns {
		for _, file := range ruletest.Glob(t, inProject(pattern)) {
			for _, traced := range file.Traces {
				all = append(all, capture(t, file, traced.Function))
			}
		}
	}
	return all
}

func capture(t testing.TB, file *ruletest.File, function string) *harness.Cases {
	t.Helper()
	traced, err := engine.Trace(t.Context(), file.Source, function, file.Variant)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := harness.Capture(t.Context(), file.Source, traced, file.Variant)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// Of is the case of the first step that is not routine and has a rule or a subject.
func Of(t testing.TB, cases *harness.Cases, ruleOrSubject string) *harness.Case {
	t.Helper()
	for i, step := range cases.Trace.Steps {
		if (step.Rule == ruleOrSubject || step.Subject == ruleOrSubject) && !step.Routine && cases.At(i) != nil {
			return cases.At(i)
		}
	}
	t.Fatalf("%s has no case of %s", cases.Trace.Function, ruleOrSubject)
	return nil
}

// Function makes MIR of some instructions, for a target as llc's flags name it.
func Function(flags, body string) string {
	return "# RUN: llc " + flags + " %s -o -\n---\nname: f\nbody: |\n  bb.0:\n    " + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n    ") + "\n...\n"
}

// RISCV is Function for the vector peephole.
func RISCV(body string) string {
	return Function("-mtriple=riscv64 -mattr=+v -run-pass=riscv-vector-peephole", body)
}
