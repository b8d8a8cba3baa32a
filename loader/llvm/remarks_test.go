package llvm_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

const remarked = `static int not_failed(int x) { return x * 3; }
float sum(float *a, int *b, int n) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += a[i] + not_failed(b[i]);
  return s;
}
void shift(int *a, int n) {
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++)
    a[i + 1] = a[i] * n;
}
`

// remarksOf lists a function's remarks, each after the pass of its stage.
func remarksOf(t *testing.T, input *loader.Input, function string) (lines []string) {
	stages, err := input.Source.Stages(t.Context(), function, source.Variant{})
	must(t, err)
	for _, stage := range stages {
		for _, r := range stage.Observed.Remarks {
			lines = append(lines, fmt.Sprintf("%s: %s %s %d:%d %s", stage.Pass, r.Kind, r.Name, r.Origin.Line, r.Column, r.Arg("Callee")))
		}
	}
	return lines
}

func TestRemarksAreTheSameWithAndWithoutTheProbe(t *testing.T) {
	path := filepath.Join(write(t, "a.c", remarked), "a.c")
	stock := flags(x86)
	stock.LLVMDir = write(t, "clang", wrapped(t, "clang", ""))
	probed, unprobed := open(t, path, flags(x86)), open(t, path, stock)
	for function, want := range map[string][]string{
		"sum":   {"inline: passed Inlined 5:17 not_failed", "loop-vectorize: analysis CantReorderFPOps 5:7 ", "loop-vectorize: missed MissedDetails 4:3 "},
		"shift": {"loop-vectorize: analysis ", "transform-warning: failure FailedRequestedVectorization 10:3"},
	} {
		with, without := remarksOf(t, probed, function), remarksOf(t, unprobed, function)
		wantText(t, strings.Join(with, "\n"), want...)
		if !slices.Equal(with, without) {
			t.Errorf("with the probe:\n%s\nwithout it:\n%s", strings.Join(with, "\n"), strings.Join(without, "\n"))
		}
	}
}

func TestAPlainCompilationGivesRemarksByFunction(t *testing.T) {
	path := filepath.Join(write(t, "a.c", remarked), "a.c")
	output, err := llvm.CommandOf(open(t, path, flags(x86)).Source).Compile(t.Context(), llvm.Job{Remarks: "^inline$"})
	must(t, err)
	remarks := output.Remarks["sum"]
	if len(output.Remarks) != 1 || len(remarks) != 1 || remarks[0].Args[0].Origin != (trace.Origin{File: path, Line: 1}) {
		t.Fatalf("got %+v", output.Remarks)
	}
	wantText(t, remarks[0].Text, "'not_failed' inlined into 'sum'")
}
