package llvm_test

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"foldstep/engine"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

var targets = map[string]string{
	"x86-64":     x86 + " -march=x86-64-v3",
	"riscv":      "--target=riscv64-linux-gnu -march=rv64gcv -O2",
	"cortex-m55": "--target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -O2",
}

func TestTheStepsLeadToClangsOwnCode(t *testing.T) {
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			if a := auditFile(t, "testdata/kernels.c", target); a.phases == 0 || a.verdicts[trace.Agrees] == 0 {
				t.Errorf("too little was compared: %+v", a)
			}
		})
	}
}

func TestFrozenVectorsAreRebuiltAsLLVMDoes(t *testing.T) {
	for _, target := range []string{"-mtriple=x86_64", "-mtriple=riscv64 -mattr=+v"} {
		a := &audit{}
		a.add(t, open(t, "testdata/vectors.ll", flags(target)).Source, nil)
		if a.verdicts[trace.Agrees] < 2 {
			t.Errorf("%s: too little was compared: %+v", target, a)
		}
	}
}

// An audit counts what has been held against LLVM.
type audit struct {
	functions, instructions, passes, phases int
	verdicts                                map[trace.Agreement]int
}

func auditFile(t *testing.T, path, line string) *audit {
	input := open(t, path, flags(line))
	a, own := &audit{}, clangsOwn(t, path, line)
	a.add(t, input.Source, own)
	if a.functions != len(own) {
		t.Errorf("foldstep lists %d functions, and clang makes %d", a.functions, len(own))
	}
	return a
}

// clangsOwn is each function's instructions under the plain command, read without foldstep's reader.
func clangsOwn(t *testing.T, path, line string) map[string]string {
	output, err := exec.Command(realTool(t, "clang"), append(strings.Fields(line), "-w", "-S", "-o", "-", path)...).Output()
	must(t, err)
	instruction, comment := regexp.MustCompile(`(?m)^\t[a-z].*`), regexp.MustCompile(`\s[#@] .*`)
	functions := map[string]string{}
	for _, found := range regexp.MustCompile(`(?s)-- Begin function (\S+)(.*?)-- End function`).FindAllStringSubmatch(string(output), -1) {
		for _, text := range instruction.FindAllString(found[2], -1) {
			functions[found[1]] += strings.Join(strings.Fields(comment.ReplaceAllString(text, "")), " ") + "\n"
		}
	}
	return functions
}

// A fixedSource gives stages that are at hand.
type fixedSource struct {
	source.Source
	stages []source.Stage
}

func (s fixedSource) Stages(context.Context, string, source.Variant) ([]source.Stage, error) {
	return s.stages, nil
}

func (a *audit) add(t *testing.T, src source.Source, own map[string]string) {
	for _, f := range src.Functions() {
		stages, err := engine.Stages(t.Context(), src, f.Name, source.Variant{})
		must(t, err)
		traced, err := engine.Trace(t.Context(), fixedSource{src, stages}, f.Name, source.Variant{})
		must(t, err)
		assembly := assemblyOf(traced)
		if own != nil && assembly != own[f.Name] {
			t.Errorf("%s: foldstep shows\n%.1000s\nand clang makes\n%.1000s", f.Name, assembly, own[f.Name])
		}
		a.functions++
		a.instructions += strings.Count(assembly, "\n")
		a.replay(t, traced, stages)
		for _, c := range query.Verify(traced) {
			if a.verdicts == nil {
				a.verdicts = map[trace.Agreement]int{}
			}
			a.verdicts[c.Agreement]++
			if c.Agreement == trace.Disagrees {
				t.Errorf("%s: the model disagrees at step %d: %v", f.Name, c.Step, traced.Steps[c.Step].Explain().Panels)
			}
		}
	}
}

// replay applies the trace's edits, which must lead to each pass's dump and each phase's graph.
// The graphs in turn are held against LLVM's by the probe's checksums, without which there are none.
func (a *audit) replay(t *testing.T, traced *trace.Trace, stages []source.Stage) {
	timeline := trace.NewTimeline(traced)
	stages = slices.DeleteFunc(slices.Clone(stages), func(s source.Stage) bool { return s.Observed.Nested() })
	graphs := 0
	for i := range traced.Steps {
		switch step := &traced.Steps[i]; {
		case step.Kind == trace.Pass:
			seen := stages[0].Observed
			graphs += len(seen.Graphs)
			if stages[0].Parse == nil && len(seen.Graphs) == 0 {
				a.passes++
				if !slices.Equal(texts(timeline.After(i)), texts(*seen.Code)) {
					t.Errorf("%s: the edits of %s do not lead to LLVM's dump", traced.Function, step.Pass)
				}
			}
			stages = stages[1:]
		case step.Provenance == trace.LLVM && step.Kind == trace.Group && step.Detail.Listing != nil && step.Parent != i-1:
			replayed, graph := texts(timeline.After(i-1)), texts(*step.Detail.Listing)
			slices.Sort(replayed)
			slices.Sort(graph)
			a.phases++
			if !slices.Equal(replayed, graph) {
				t.Errorf("%s: the changes before step %d lead to\n%q\nand the graph is\n%q", traced.Function, i, replayed, graph)
			}
		}
	}
	if prose := said(traced); graphs == 0 || strings.Contains(prose, "followed no further") {
		t.Errorf("%s: the probe did not follow it to the end", traced.Function)
	}
}

func texts(code trace.Listing) (found []string) {
	for _, line := range code.Lines {
		found = append(found, line.Text)
	}
	return found
}

// The probe prints a function only if a digest says that it has changed. LLVM's own switches print it every time, and compare.
func TestTheProbeShowsWhatLLVMsOwnDumpsDo(t *testing.T) {
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			stock := flags(target)
			stock.LLVMDir = write(t, "clang", wrapped(t, "clang", ""))
			probed, dumped := open(t, "testdata/kernels.c", flags(target)).Source, open(t, "testdata/kernels.c", stock).Source
			for _, f := range source.Expect(dumped, source.Expect(probed, probed.Functions())) {
				got, want := changesOf(t, probed, f.Name), changesOf(t, dumped, f.Name)
				if got != want {
					t.Errorf("%s:\n%.3000s", f.Name, udiff.Unified("dumps", "probe", want, got))
				}
			}
		})
	}
}

// changesOf has the instructions after each pass that changed them.
func changesOf(t *testing.T, src source.Source, function string) string {
	stages, err := src.Stages(t.Context(), function, source.Variant{})
	must(t, err)
	var all strings.Builder
	last := ""
	for _, stage := range stages {
		var code strings.Builder
		for _, line := range stage.Observed.Code.Lines {
			if line.Opcode != "" {
				code.WriteString(line.Text + "\n")
			}
		}
		if code.String() != last {
			all.WriteString("after " + stage.Pass + ":\n" + code.String())
		}
		last = code.String()
	}
	return all.String()
}
