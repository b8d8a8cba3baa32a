package llvm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/check"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

// releasesVariable lists the folders of other installations of LLVM, as PATH does.
const releasesVariable = "FOLDSTEP_TEST_RELEASES"

func onEachRelease(t *testing.T, test func(t *testing.T, folder string, with func(line string) loader.Options)) {
	folders := filepath.SplitList(os.Getenv(releasesVariable))
	if len(folders) == 0 {
		t.Skip(releasesVariable + " names no other installation of LLVM")
	}
	for _, folder := range folders {
		toolchain, err := llvm.Find(folder)
		must(t, err)
		t.Run(toolchain.Clang.Version(), func(t *testing.T) {
			t.Parallel()
			test(t, folder, func(line string) loader.Options {
				return loader.Options{LLVMDir: folder, ToolFlags: strings.Fields(line)}
			})
		})
	}
}

func TestEachReleaseShowsItsPassesAndRemarks(t *testing.T) {
	path := filepath.Join(write(t, "a.c", remarked), "a.c")
	onEachRelease(t, func(t *testing.T, _ string, with func(string) loader.Options) {
		input := open(t, path, with(x86))
		wantInOrder(t, passesOf(traceOf(t, input, "sum", source.Variant{})),
			source.InputStage, "simplifycfg", "sroa", "instcombine", "inline", "loop-rotate", "indvars", "loop-reduce", "x86-isel", "virtregrewriter", source.AssemblyStage)
		wantText(t, strings.Join(remarksOf(t, input, "sum"), "\n"), "inline: passed Inlined 5:17 not_failed", "loop-vectorize: analysis CantReorderFPOps 5:7")
		story, _ := historyOf(t, input, "sum", 5)
		wantText(t, story, "sroa", "addss")
	})
}

func TestTheModelsReadWhatEachReleasePrints(t *testing.T) {
	const text = "void add(short *restrict a, short *restrict b, int n) {\n  for (int i = 0; i < n; i++)\n    a[i] += b[i];\n  __asm__ volatile(\"\" ::: \"memory\");\n}\n"
	path := filepath.Join(write(t, "a.c", text), "a.c")
	onEachRelease(t, func(t *testing.T, _ string, with func(string) loader.Options) {
		for _, target := range []string{"riscv", "cortex-m55"} {
			traced := traceOf(t, open(t, path, with(targets[target])), "add", source.Variant{})
			compared := query.Verify(traced)
			if !slices.ContainsFunc(compared, func(c query.Compared) bool { return c.Agreement == trace.Agrees }) || strings.Contains(said(traced), "cannot be run") {
				t.Errorf("%s: got %+v after\n%s", target, compared, said(traced))
			}
		}
	})
}

func TestEachReleaseFollowsALineOfIR(t *testing.T) {
	onEachRelease(t, func(t *testing.T, _ string, with func(string) loader.Options) {
		const module = "define i64 @f(i64 %x, i64 %y) {\n  %s = mul i64 %x, 8\n  %r = xor i64 %s, %y\n  ret i64 %r\n}\n"
		story, _ := historyOf(t, open(t, filepath.Join(write(t, "a.ll", module), "a.ll"), with("-mtriple=riscv64")), "f", 2)
		wantText(t, story, "riscv-isel", "In the assembly it is slli.")
	})
}

func TestTheDoctorsPromisesHoldOnEachRelease(t *testing.T) {
	onEachRelease(t, func(t *testing.T, folder string, with func(string) loader.Options) {
		toolchain, err := llvm.Find(folder)
		must(t, err)
		abilities, err := toolchain.Abilities(t.Context(), func(string) {})
		must(t, err)
		promised := map[string]bool{}
		for _, a := range abilities {
			promised[a.Name] = a.Found != ""
		}
		stages, err := open(t, "testdata/lines.c", with(x86)).Source.Stages(t.Context(), "guarded", source.Variant{SkipPasses: []string{"instcombine"}})
		skipped := err == nil && slices.ContainsFunc(stages, func(s source.Stage) bool { return s.Observed.Skipped })
		if !promised["clang"] || promised["llc"] != (toolchain.LLC != nil) || promised["skipping"] != skipped ||
			promised["probe"] && toolchain.Clang.Major() != llvm.Release {
			t.Errorf("the doctor says %+v; skipping gives %v, %v", abilities, skipped, err)
		}
	})
}

func TestMIROfAnOlderReleaseIsReadByLLC(t *testing.T) {
	// The early return gives the function a save point, which LLVM 22 spells in a new way.
	code := filepath.Join(write(t, "a.c", "int g(int);\nint f(int x) { return x < 9 ? x : g(x) + 1; }\n"), "a.c")
	onEachRelease(t, func(t *testing.T, folder string, with func(string) loader.Options) {
		if toolchain, _ := llvm.Find(folder); toolchain.Clang.Major() > llvm.Release {
			return
		}
		path := filepath.Join(t.TempDir(), "a.mir")
		must(t, exec.Command(filepath.Join(folder, "clang"), "--target=riscv64", "-O2", "-S", "-mllvm", "-stop-after=shrink-wrap", code, "-o", path).Run())
		wantText(t, watchedAssembly(t, path, flags("-start-after=shrink-wrap")), "call g")
	})
}

// The model follows one release. Where another has mended a defect, the model's own rewrite is no finding.
func TestTheModelAloneAccusesNoRelease(t *testing.T) {
	onEachRelease(t, func(t *testing.T, _ string, with func(string) loader.Options) {
		input := open(t, "../../examples/defects/rvv-merge-agnostic.c", with(""))
		report, err := check.Function(t.Context(), input.Source, "tame", source.Variant{}, check.Options{})
		must(t, err)
		if report.Rewrites.Verdict() == check.Unsound && len(report.Findings) == 0 {
			t.Error("a rewrite is called unsound, though the function that LLVM made is right")
		}
	})
}
