package recording_test

import (
	"reflect"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/source"
	"foldstep/loader"
	"foldstep/loader/llvm"
	"foldstep/loader/recording"
)

func recordOnly(t *testing.T, src source.Source, f source.Function) []byte {
	t.Helper()
	var d disk
	w := recording.NewWriter(t.Context(), &d, src, recording.Header{Functions: []source.Function{f}})
	traced, err := engine.Trace(t.Context(), src, f.Name, source.Variant{})
	if err == nil {
		err = w.Opened(source.Variant{}, traced)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return d.bytes()
}

// A what-if is not recorded, so it is traced from the cut document.
func TestOneFunctionOfAFileTracesAsInTheWholeFile(t *testing.T) {
	whatIf := source.Variant{WhatIf: rule.WhatIf{With: []string{rule.Next}}}
	files := inputs(t)
	for _, pattern := range []string{"rvv/testdata/moves.mir", "cgp/testdata/*.ll", "combine/testdata/*"} {
		files = append(files, ruletest.Glob(t, "../../engine/rules/"+pattern)...)
	}
	for _, file := range files {
		functions := file.Source.Functions()
		for _, f := range []source.Function{functions[0], functions[len(functions)/2], functions[len(functions)-1]} {
			r, err := recording.Open("s.fstep", recordOnly(t, file.Source, f))
			if err != nil {
				t.Fatal(err)
			}
			want, _ := engine.Trace(t.Context(), file.Source, f.Name, whatIf)
			got, err := engine.Trace(t.Context(), r.Source(), f.Name, whatIf)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s in %s differs (%v)", f.Name, file.Path, err)
			}
		}
	}
}

const irWithSecrets = `; SECRET heading
target triple = "riscv64"
@table = constant [2 x i32] [i32 70001, i32 70002]
@password = constant [6 x i8] c"SECRET"
define i32 @callee(i32 %x) noinline { ret i32 90009 }
define i32 @shown(i64 %i) {
  %p = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %p
  %r = call i32 @callee(i32 %v)
  ret i32 %r
}
define i32 @SECRET_name() { ret i32 90009 }
`

func TestOneFunctionOfAFileLeavesTheRestOut(t *testing.T) {
	const machineCode = "...\n---\nname: SECRET_name\nbody: |\n  bb.0:\n    $x10 = ADDI $x0, 90009\n...\n# SECRET\n---\nname: shown\nbody: |\n  bb.0:\n    PseudoRET\n...\n"
	for _, c := range []struct {
		name, text string
		watched    bool
	}{
		{"in.ll", irWithSecrets, false},
		{"in.ll", irWithSecrets, true},
		{"in.mir", "--- |\n  " + strings.ReplaceAll(irWithSecrets, "\n", "\n  ") + "\n" + machineCode, false},
		{"in.dag", "Initial selection DAG: %bb.0 'SECRET:'\n  t1: i32 = freeze Constant:i32<90009>\n\nInitial selection DAG: %bb.0 'shown:'\n  t1: i32 = freeze Constant:i32<1>\n", false},
		{"in.c", "const char *key = \"SECRET\";\nint shown(int a) {\n  return a * 3;\n} int SECRET(void) { return 90009; }\n", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := llvm.Find(""); c.watched && err != nil {
				t.Skip("LLVM is not installed")
			}
			in, err := loader.OpenBytes(t.Context(), c.name, []byte(c.text), loader.Options{NoLLVM: !c.watched})
			if err != nil {
				t.Fatal(err)
			}
			var text string
			for _, f := range in.Source.Functions() {
				if f.Name == "shown" {
					text = unpacked(t, recordOnly(t, in.Source, f))
				}
			}
			if !strings.Contains(text, "shown") || strings.Contains(text, "SECRET") || strings.Contains(text, "90009") {
				t.Errorf("the recording holds %s", text)
			}
		})
	}
}
