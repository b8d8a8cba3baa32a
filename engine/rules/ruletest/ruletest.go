// Package ruletest runs rules on text files that say what is to come of them.
//
// An expectation is a comment on the line of the subject, or for a subject
// without a line of its own anywhere in the function, with the subject named:
//
//	%r = ...  ; want rvv.unmask applied
//	%s = ...  ; want rvv.vmv-fold rejected same-eew "reads %a as 16-bit"
//	; want dag.freeze-push applied on t7
//
// Quoted text has to be part of the reason. A comment line "with NAME" or
// "without NAME" sets a what-if for the whole file.
package ruletest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

// File is a test input with its traces.
type File struct {
	Path, Text string
	Source     source.Source
	Variant    source.Variant
	Traces     []*trace.Trace // in the order of Source.Functions
}

// Open traces a text, whose form is told from the name and the content.
func Open(t testing.TB, name, text string) *File {
	t.Helper()
	input, err := loader.OpenBytes(t.Context(), name, []byte(text), loader.Options{NoLLVM: true})
	if err != nil {
		t.Fatal(err)
	}
	file := &File{Path: name, Text: text, Source: input.Source}
	for _, found := range regexp.MustCompile(`(?m)^[#;] (with|without) (\S+)$`).FindAllStringSubmatch(text, -1) {
		if found[1] == "with" {
			file.Variant.With = append(file.Variant.With, found[2])
		} else {
			file.Variant.Without = append(file.Variant.Without, found[2])
		}
	}
	for _, f := range file.Source.Functions() {
		traced, err := engine.Trace(t.Context(), file.Source, f.Name, file.Variant)
		if err != nil {
			t.Fatal(err)
		}
		file.Traces = append(file.Traces, traced)
	}
	return file
}

// Glob opens the files that match a pattern.
func Glob(t testing.TB, pattern string) (files []*File) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, Open(t, path, string(text)))
	}
	return files
}

var expectation = regexp.MustCompile(`want (\w+\.[\w-]+) (applied|rejected|unknown)(?: ([\w-]+))??(?: on (\S+))?(?: "([^"]*)")?\s*(?:;|$)`)

// Expect checks the file's expectations.
func (f *File) Expect(t *testing.T) {
	t.Helper()
	checked := 0
	for i, line := range strings.Split(f.Text, "\n") {
		wants := expectation.FindAllStringSubmatch(line, -1)
		if len(wants) != strings.Count(line, "; want ") {
			t.Errorf("%s:%d: an expectation is malformed", f.Path, i+1)
		}
		for _, want := range wants {
			checked++
			var got []string
			if !slices.ContainsFunc(f.decisions(i+1, want[1], want[4]), func(step *trace.Step) bool {
				guard, reason := guardOf(step), step.Explain().Reason
				got = append(got, string(step.Verdict)+" "+guard+": "+reason)
				return string(step.Verdict) == want[2] && guard == want[3] && strings.Contains(reason, want[5])
			}) {
				t.Errorf("%s:%d: %s, got %q", f.Path, i+1, want[0], got)
			}
		}
	}
	if checked == 0 {
		t.Errorf("%s expects nothing", f.Path)
	}
}

func guardOf(step *trace.Step) string {
	if step.Guard == nil {
		return ""
	}
	return step.Guard.ID
}

// decisions finds a rule's steps on a line, or on a subject in the function around the line.
func (f *File) decisions(number int, id, subject string) (steps []*trace.Step) {
	for n, function := range f.Source.Functions() {
		if function.LastLine > 0 && (number < function.FirstLine || number > function.LastLine) {
			continue
		}
		t := f.Traces[n]
		timeline := trace.NewTimeline(t)
		for i := range t.Steps {
			step := &t.Steps[i]
			line := timeline.Line(i, step.At)
			if step.Rule == id && (step.Subject == subject || subject == "" && line != nil && line.Number == number) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// Cover checks that each rule of a pass applies in one of the files, and that
// each guard holds in one and gives the verdict in another. cannotFail lists
// those, as rule/guard, that no input can fail.
func Cover(t *testing.T, pass *rule.Pass, files []*File, cannotFail ...string) {
	t.Helper()
	seen := map[string]bool{}
	for _, file := range files {
		for _, traced := range file.Traces {
			for i := range traced.Steps {
				step := &traced.Steps[i]
				seen[step.Rule+" "+string(step.Verdict)+" "+guardOf(step)] = true
				for _, c := range step.Explain().Checks {
					seen[step.Rule+" "+string(c.Status)+" "+c.Guard.ID] = true
				}
			}
		}
	}
	for _, r := range pass.Rules {
		if !seen[r.ID+" applied "] {
			t.Errorf("%s never applies", r.ID)
		}
		for _, g := range r.Guards {
			if !seen[r.ID+" holds "+g.ID] {
				t.Errorf("%s/%s never holds", r.ID, g.ID)
			}
			if !seen[r.ID+" rejected "+g.ID] && !slices.Contains(cannotFail, r.ID+"/"+g.ID) {
				t.Errorf("%s/%s never gives the verdict", r.ID, g.ID)
			}
		}
	}
}
