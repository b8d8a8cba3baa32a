package loader

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/examples"
)

// outcome is a file's decisions, without their line numbers.
func outcome(t *testing.T, name, text string) (decisions []string) {
	t.Helper()
	input, err := OpenBytes(t.Context(), name, []byte(text), Options{NoLLVM: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range input.Source.Functions() {
		traced, err := engine.Trace(t.Context(), input.Source, f.Name, source.Variant{})
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range traced.Steps {
			decisions = append(decisions, fmt.Sprint(f.Name, step.Rule, step.Subject, step.Verdict, step.Guard))
		}
	}
	return decisions
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, example := range examples.All() {
		clean := string(example.Data)
		if extension(example.File) == ".fstep" {
			continue
		}
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		want := outcome(t, example.File, clean)
		for how, saved := range map[string][2]string{
			"CRLF":              {example.File, strings.ReplaceAll(clean, "\n", "\r\n")},
			"byte order mark":   {example.File, "\ufeff" + clean},
			"UTF-16":            {example.File, utf16},
			"no final newline":  {example.File, strings.TrimRight(clean, "\n")},
			"trailing spaces":   {example.File, strings.ReplaceAll(clean, "\n", "  \n")},
			"no-break spaces":   {example.File, strings.ReplaceAll(clean, "  ", "\u00a0\u00a0")},
			"colour codes":      {example.File, strings.ReplaceAll(clean, "\n", "\x1b[0m\n\x1b[1;32m")},
			"indented":          {example.File, "    " + strings.ReplaceAll(clean, "\n", "\n    ")},
			"in a report":       {"report.md", "It's in this file:\n```llvm\n" + clean + "```\nThanks!\n"},
			"upper-case name":   {strings.ToUpper(example.File), clean},
			"without extension": {"пример 1", clean},
		} {
			t.Run(example.Name+"/"+how, func(t *testing.T) {
				if got := outcome(t, saved[0], saved[1]); !reflect.DeepEqual(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}

func TestRunLines(t *testing.T) {
	for text, want := range map[string]flags{
		"# RUN: llc %s -o - -mtriple riscv32 \\\n# RUN:  --mattr=+v,+m -run-pass=a,b -verify-machineinstrs|FileCheck %s": {
			Settings: target.Settings{Tool: "llc", Triple: "riscv32", Features: []string{"+v", "+m"}, Pass: "a"}, pipeline: []string{"-run-pass=a,b"}},
		"; RUN: opt %s -S -riscv-codegenprepare -mcpu=x 2>&1 | FileCheck -mcpu=y": {
			Settings: target.Settings{Tool: "opt", CPU: "x", Pass: "riscv-codegenprepare"}},
		"; RUN: rm -rf %t\n; RUN: not llc-22 -O3 -march=x86-64 -tail-predication=enabled < %s\n; RUN: llc -O0": {
			Settings: target.Settings{Tool: "llc", Triple: "x86_64", OptLevel: "3", Flags: []string{"-tail-predication=enabled"}}},
		"; RUN: llc -load=evil.so -arm-x=/etc/passwd -mcpu=$(id) -pass-remarks-output out @flags": {
			Settings: target.Settings{Tool: "llc"}, dropped: []string{"-load=evil.so", "-arm-x=/etc/passwd", "-mcpu=$(id)", "-pass-remarks-output"}},
		"// RUN: clang -target arm -O2 -fplugin=evil.so -mllvm -load=evil.so -mllvm -tail-predication=enabled -B. -o out": {
			Settings: target.Settings{Tool: "clang"}, clang: []string{"--target=arm", "-O2", "-mllvm", "-tail-predication=enabled"},
			dropped: []string{"-fplugin=evil.so", "-mllvm=-load=evil.so", "-B."}},
	} {
		if got := findRunLines(text)[0].flags; !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestOnlyALiteralSedIsImitated(t *testing.T) {
	run := findRunLines(`; RUN: sed -e 's|iXLen|i64|g' -e 's/a*/b/' -e 's/x/y/e' %s | llc`)[0]
	got, err := run.edited("in.ll", "iXLen x iXLen a")
	if err != nil || got != "i64 x i64 a" || len(run.dropped) != 2 {
		t.Errorf("got %q, %v, without %q", got, err, run.dropped)
	}
}

func TestWhatCannotBeOpenedIsNamed(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"empty.mir": "\n", "letter.txt": "Dear all,", "object.o": "\x7fELF\x00", "kernel.c": "int f();", "huge.mir": "",
		"wide.ll": "declare void @f(<vscale x 999999999 x i8>)", "long.ll": "declare void @i9999999(i8000000)"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(filepath.Join(dir, "huge.mir"), MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	for name, want := range map[string]string{
		"empty.mir": "is empty", "letter.txt": "this is not MIR", "object.o": "is not text", "kernel.c": "Install LLVM 22",
		"huge.mir": "larger than 256 MiB", "absent.mir": "cannot read", ".": "is a folder",
		"wide.ll": "1:17: foldstep reads vectors of 1 to 65536 lanes", "long.ll": "1:24: foldstep reads integer types",
	} {
		if _, err := Open(t.Context(), filepath.Join(dir, name), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestDumpsOfIR(t *testing.T) {
	const banner, machine = "; *** IR Dump After GVNPass on f ***\n", "# Machine code for function f: IsSSA\nbb.0:\n  PseudoRET\n"
	const f = banner + "define i32 @f(ptr %p) #0 {\n  %x = load i32, ptr %p, !tbaa !8\n  ret i32 %x\n}\n"
	input, err := OpenBytes(t.Context(), "log", []byte(f+strings.ReplaceAll(f, "@f", "@g")), Options{})
	if err != nil || len(input.Source.Functions()) != 2 || !input.Excerpt || !strings.Contains(input.Notes[0], "the model runs alone") {
		t.Errorf("got %+v, %v", input, err)
	}
	for text, want := range map[string]string{
		f + f: "a log of 2 dumps", f + "# *** IR Dump After x ***:\n" + machine: "a log of 2 dumps",
		banner + "; Loop:\nbody:\n  %x = add i32 %y, 1\n": "no whole function",
	} {
		if _, err := OpenBytes(t.Context(), "log", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
