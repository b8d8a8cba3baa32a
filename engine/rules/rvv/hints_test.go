package rvv_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

const hintsFile = "testdata/hints.c"

// compileHints gives the findings that fail aloud in each function, and the assembly of a plain compilation.
func compileHints(t *testing.T) (failures map[string][]trace.Check, assembly string) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("clang-22 is not installed")
	}
	flags := []string{"--target=riscv64-linux-gnu", "-march=rv64gcv", "-O2", "-ffreestanding"}
	text, err := exec.CommandContext(t.Context(), "clang-22", append(flags, "-S", "-o", "-", hintsFile)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	input, err := loader.Open(t.Context(), hintsFile, loader.Options{ToolFlags: flags})
	if err != nil {
		t.Fatal(err)
	}
	failures = map[string][]trace.Check{}
	for _, f := range input.Source.Functions() {
		traced, err := engine.Trace(t.Context(), input.Source, f.Name, source.Variant{})
		if err != nil {
			t.Fatal(err)
		}
		failures[f.Name] = nil
		for _, step := range traced.Steps {
			for _, c := range step.Explain().Checks {
				if c.Status == trace.Fails && !step.Routine {
					failures[f.Name] = append(failures[f.Name], c)
				}
			}
		}
	}
	return failures, string(text)
}

func TestHintsWorkInC(t *testing.T) {
	failures, assembly := compileHints(t)
	src, err := os.ReadFile(hintsFile)
	if err != nil {
		t.Fatal(err)
	}
	cases := regexp.MustCompile(`(?m)^((?:// [a-z-]+:.*\n)+)\w+ (\w+)`).FindAllStringSubmatch(string(src), -1)
	if len(cases) == 0 {
		t.Fatal("no function expects anything")
	}
	for _, found := range cases {
		for line := range strings.Lines(found[1]) {
			guard, hint, _ := strings.Cut(line[len("// "):], ":")
			hint = strings.TrimSpace(hint)
			if !slices.ContainsFunc(failures[found[2]], func(c trace.Check) bool {
				return c.Guard.ID == guard && strings.Contains(c.Hint, hint) && (hint == "") == (c.Hint == "")
			}) {
				t.Errorf("%s: want %s with the hint %q, got %+v", found[2], guard, hint, failures[found[2]])
			}
		}
	}
	for name, failed := range failures {
		if !strings.Contains(name, "_followed") {
			continue
		}
		_, code, _ := strings.Cut(assembly, "\n"+name+":")
		code, _, _ = strings.Cut(code, ".Lfunc_end")
		if code == "" || strings.Contains(code, "vmerge") || strings.Contains(code, "vmv.v.v") {
			t.Errorf("%s compiles to%s", name, code)
		}
		for _, c := range failed {
			if c.Hint != "" {
				t.Errorf("%s still gets the hint %q", name, c.Hint)
			}
		}
	}
}
