package vsetvli_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/rules/vsetvli"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

var (
	libraries = flag.String("stb", "dxt", "the stb libraries to measure on, such as image,image_resize,dxt,vorbis")
	extra     = flag.String("flags", "-O2", "for clang, with -stb")
)

var rv64gcv = []string{"--target=riscv64-linux-gnu", "-march=rv64gcv", "-w"}

// A score counts vsetvlis.
type score struct{ all, sameFields, accounted, both int }

func TestKernelsAgainstTheirAssembly(t *testing.T) {
	if s := measure(t, "testdata/kernels.c", append(rv64gcv, "-ffreestanding", "-O2")); s.all < 10 || s.both < s.all {
		t.Errorf("got %+v", s)
	}
}

func TestLibrariesAgainstTheirAssembly(t *testing.T) {
	for _, folder := range []string{"/usr/include/stb", "/usr/riscv64-linux-gnu/include"} {
		if _, err := os.Stat(folder); err != nil {
			t.Skip(err)
		}
	}
	flags := slices.Concat(rv64gcv, []string{"-DNDEBUG", "-nostdlibinc", "-isystem", "/usr/riscv64-linux-gnu/include"}, strings.Fields(*extra))
	var total score
	for name := range strings.SplitSeq(*libraries, ",") {
		path := filepath.Join(t.TempDir(), name+".c")
		text := fmt.Sprintf("#define STB_%s_IMPLEMENTATION\n#include <stdlib.h>\n#include <string.h>\n#include \"/usr/include/stb/stb_%s.h\"\n", strings.ToUpper(name), name)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		s := measure(t, path, flags)
		t.Logf("stb_%s: %+v", name, s)
		total = score{total.all + s.all, total.sameFields + s.sameFields, total.accounted + s.accounted, total.both + s.both}
	}
	if t.Logf("in all: %+v", total); total.all == 0 || total.both*100 < total.all*95 {
		t.Error("that is under 95%")
	}
}

// measure holds the steps for a C file against what the oracle finds in the assembly of a plain compilation.
func measure(t *testing.T, path string, flags []string) (s score) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("clang-22 is not installed")
	}
	text, err := exec.CommandContext(t.Context(), "clang-22", append(flags, "-S", "-o", "-", path)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	input, err := loader.Open(t.Context(), path, loader.Options{ToolFlags: flags})
	if err != nil {
		t.Fatal(err)
	}
	real := observe(string(text))
	for _, list := range real {
		s.all += len(list)
	}
	functions := slices.DeleteFunc(input.Source.Functions(), func(f source.Function) bool { return real[f.Name] == nil })
	for traced, err := range engine.InParallel(t.Context(), functions, func(ctx context.Context, f source.Function) (*trace.Trace, error) {
		return engine.Trace(ctx, input.Source, f.Name, source.Variant{})
	}) {
		if err != nil {
			t.Fatal(err)
		}
		for _, compared := range query.Verify(traced) {
			if compared.Pass == passes.VLOptimizer && compared.Agreement != trace.Agrees {
				t.Errorf("%s: the model of %s does not agree with LLVM", traced.Function, compared.Pass)
			}
		}
		s.add(t, traced, real[traced.Function])
	}
	return s
}

func (s *score) add(t *testing.T, traced *trace.Trace, real []*observed) {
	steps := slices.DeleteFunc(slices.Clone(traced.Steps), func(step trace.Step) bool { return step.Pass != vsetvli.Name || step.Kind != trace.Decision })
	if !slices.EqualFunc(steps, real, func(step trace.Step, o *observed) bool { return step.Subject == o.text }) {
		t.Errorf("%s: the %d steps are not the assembly's %d vsetvlis", traced.Function, len(steps), len(real))
		return
	}
	for i, step := range steps {
		got, want := named(step), sorted(real[i].effects)
		same, accounted := slices.Equal(got, want), step.Verdict == trace.Applied
		if same {
			s.sameFields++
		} else {
			t.Logf("%s, vsetvli %d: names %q, and the oracle %q", traced.Function, i, got, want)
		}
		if accounted {
			s.accounted++
		} else {
			t.Logf("%s, vsetvli %d (%s): %s", traced.Function, i, step.Subject, step.Explain().Reason)
		}
		if same && accounted {
			s.both++
		}
	}
}

var transition = regexp.MustCompile(`(?i:AVL) [^;]*? →|(?:SEW|LMUL|[rR]atio|[tT]ail|[mM]ask) \w+ → \w+`)

// named reads the changes out of the findings that a user sees, in the oracle's terms.
func named(step trace.Step) []string {
	effects := map[string]bool{}
	for _, check := range step.Explain().Checks {
		effects["unknown"] = effects["unknown"] || check.Guard.ID == "state-before" && strings.Contains(check.Text, "unknown a")
		for _, found := range transition.FindAllString(check.Text, -1) {
			if strings.HasPrefix(found, "AVL") {
				found = "AVL"
			}
			effects[strings.NewReplacer("Ratio", "ratio", "Tail", "tail", "Mask", "mask").Replace(found)] = true
		}
	}
	return sorted(effects)
}
