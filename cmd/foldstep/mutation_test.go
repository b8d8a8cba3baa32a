package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/check"
	"foldstep/engine/explain"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/problem"
	"foldstep/tui/report"
)

var (
	mutants    = flag.Int("mutants", 40, "how many damaged copies of each input to try")
	mutantSeed = flag.Uint64("seed", 1, "of the damage")
	originals  = flag.String("originals", "", "a `glob` of other inputs to damage")
)

// TestDamagedInputNeverFaults takes whatever still opens through the rules, the machines and the report.
func TestDamagedInputNeverFaults(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/inputs/*")
	paths = append(paths, "../../loader/dag/testdata/isel.log")
	if *originals != "" {
		paths, _ = filepath.Glob(*originals)
	}
	traced := 0
	for n, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(*mutantSeed, uint64(n)))
		for range *mutants {
			mutant := damage(random, string(text))
			switch err := exercise(t, filepath.Base(path), mutant, random.IntN(2) == 0); {
			case err == nil:
				traced++
			case !isProblem(err):
				t.Errorf("%v\nin a copy of %s:\n%s", err, path, mutant)
			}
		}
	}
	if tried := len(paths) * *mutants; traced < tried/10 {
		t.Errorf("only %d of %d copies reached the rules", traced, tried)
	}
}

func isProblem(err error) bool {
	_, is := errors.AsType[*problem.Problem](err)
	return is
}

var (
	kindsOfWord = []*regexp.Regexp{
		regexp.MustCompile(`-?\b\d+\b`), regexp.MustCompile(`[%$][\w.]+|\bt\d+`),
		regexp.MustCompile(`\b\w*[A-Z]{2}\w*|= \w+`), regexp.MustCompile(`\b[a-z]*[if]\d+\b`), regexp.MustCompile(`\S+`),
	}
	oddNumbers = []string{"0", "1", "-1", "7", "31", "64", "65536", "2147483647", "-9223372036854775808"}
)

// damage mostly swaps like for like, so that the text gets past the reader.
func damage(random *rand.Rand, text string) string {
	for range 1 + random.IntN(3) {
		if random.IntN(4) == 0 {
			lines := strings.SplitAfter(text, "\n")
			from := random.IntN(len(lines))
			moved := slices.Repeat(lines[from:from+1], random.IntN(3))
			lines = slices.Delete(lines, from, from+1)
			text = strings.Join(slices.Insert(lines, random.IntN(len(lines)+1), moved...), "")
			continue
		}
		kind := random.IntN(len(kindsOfWord))
		words := kindsOfWord[kind].FindAllStringIndex(text, -1)
		if words == nil {
			continue
		}
		to, from := words[random.IntN(len(words))], words[random.IntN(len(words))]
		word := text[from[0]:from[1]]
		if kind == 0 && random.IntN(2) == 0 {
			word = oddNumbers[random.IntN(len(oddNumbers))]
		}
		text = text[:to[0]] + word + text[to[1]:]
	}
	return text
}

func exercise(t *testing.T, name, text string, waive bool) (err error) {
	defer engine.Contain(name, &err)
	in, err := loader.OpenBytes(t.Context(), name, []byte(text), loader.Options{NoLLVM: true})
	if err != nil {
		return err
	}
	for _, f := range in.Source.Functions() {
		var v source.Variant
		traced, err := engine.Trace(t.Context(), in.Source, f.Name, v)
		if err != nil {
			return err
		}
		for i, step := range traced.Steps {
			if waive && step.Guard != nil && !step.Routine {
				v.Waivers = []rule.Waiver{{Rule: step.Rule, Guard: step.Guard.ID, Step: i}}
			}
		}
		if traced, err = engine.Trace(t.Context(), in.Source, f.Name, v); err != nil {
			return err
		}
		if err := draw(t, in.Source, traced, v); err != nil {
			return err
		}
	}
	return nil
}

func draw(t *testing.T, src source.Source, traced *trace.Trace, v source.Variant) error {
	cases, err := harness.Capture(t.Context(), src, traced, v)
	if err != nil {
		return err
	}
	steps := report.NewSteps(report.WriteDocument(io.Discard, explain.Document{}), traced)
	steps.Checked = check.Run(t.Context(), cases, check.Options{Effort: check.Quick})
	for _, r := range steps.Checked {
		if strings.Contains(r.Text, "foldstep failed") {
			return fmt.Errorf("step %d: %s", r.Step, r.Text)
		}
	}
	steps.Write(steps.Report(explain.Filter{All: true})...)
	for i, step := range traced.Steps {
		if view, err := lanes.OfStep(cases, i, lanes.Options{}); err == nil && !step.Routine {
			report.Lanes(steps.Page, view)
		}
	}
	return nil
}
