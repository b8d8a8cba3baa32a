package llvm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

// The tests share the user's cache folder, so the probe is built at most once.

const x86 = "--target=x86_64-linux-gnu -O2"

// realTool is the path of one of LLVM 22's programs. Without it the test is skipped.
func realTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name + "-22")
	if err != nil {
		t.Skipf("%s-22 is not installed", name)
	}
	return path
}

var hasHeaders = sync.OnceValue(func() bool {
	folder, _ := exec.Command("llvm-config-22", "--includedir").Output()
	_, err := os.Stat(filepath.Join(strings.TrimSpace(string(folder)), "llvm", "Pass.h"))
	return err == nil
})

func needLLVM(t *testing.T) {
	t.Helper()
	for _, name := range []string{"clang", "llc", "opt", "llvm-config"} {
		realTool(t, name)
	}
	if !hasHeaders() {
		t.Skip("the headers of LLVM 22 are not installed")
	}
}

// write makes files from pairs of name and text in a new folder. One that starts with #! is a program.
func write(t *testing.T, files ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path, mode := filepath.Join(dir, file[0]), os.FileMode(0o600)
		if strings.HasPrefix(file[1], "#!") {
			mode = 0o700
		}
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(file[1]), mode))
	}
	return dir
}

// wrapped is a script that runs some lines of its own, and then the real tool.
func wrapped(t *testing.T, name, lines string) string {
	return "#!/bin/sh\n" + lines + "\nexec " + realTool(t, name) + ` "$@"` + "\n"
}

// standIn is an installation whose llc runs some lines before the real one.
func standIn(t *testing.T, lines string) loader.Options {
	return loader.Options{LLVMDir: write(t,
		"llc", wrapped(t, "llc", lines), "clang", wrapped(t, "clang", ""), "llvm-config", wrapped(t, "llvm-config", ""))}
}

func flags(line string) loader.Options { return loader.Options{ToolFlags: strings.Fields(line)} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, options loader.Options) *loader.Input {
	t.Helper()
	needLLVM(t)
	input, err := loader.Open(t.Context(), path, options)
	must(t, err)
	return input
}

func traceOf(t *testing.T, input *loader.Input, function string, v source.Variant) *trace.Trace {
	t.Helper()
	traced, err := engine.Trace(t.Context(), input.Source, function, v)
	must(t, err)
	return traced
}

func passesOf(traced *trace.Trace) (names []string) {
	for _, step := range traced.Steps {
		if step.Kind == trace.Pass {
			names = append(names, step.Pass)
		}
	}
	return names
}

// said is all the prose of a trace.
func said(traced *trace.Trace) string {
	var text strings.Builder
	for i := range traced.Steps {
		detail := traced.Steps[i].Explain()
		text.WriteString(strings.Join(append([]string{detail.Reason}, detail.Notes...), "\n") + "\n")
	}
	return text.String()
}

// assemblyOf is the instructions that a trace ends with, one to a line.
func assemblyOf(traced *trace.Trace) string {
	var text strings.Builder
	last := slices.IndexFunc(traced.Steps, func(s trace.Step) bool { return s.Pass == source.AssemblyStage })
	if last < 0 {
		return "no assembly"
	}
	for _, line := range trace.NewTimeline(traced).After(last).Lines {
		if line.Opcode != "" {
			text.WriteString(strings.TrimSpace(line.Text) + "\n")
		}
	}
	return text.String()
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%.2000s", part, got)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one that says %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

func wantInOrder(t *testing.T, got []string, want ...string) {
	t.Helper()
	rest := got
	for _, name := range want {
		i := slices.Index(rest, name)
		if i < 0 {
			t.Fatalf("got %q, want among them %q", got, want)
		}
		rest = rest[i+1:]
	}
}

// onPath leaves foldstep only the given folders to look in.
func onPath(t *testing.T, dirs ...string) {
	t.Setenv("PATH", strings.Join(dirs, string(filepath.ListSeparator)))
	t.Setenv(llvm.DirVariable, "")
}

// lineCount counts the runs of a stand-in that adds a line to a file each time.
func lineCount(t *testing.T, path string) int {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.Count(string(text), "\n")
}
