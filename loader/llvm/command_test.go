package llvm_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
	"foldstep/loader/llvm"
)

const scaled = "int f(int x) {\n  return x * K;\n}\n"

func watchedAssembly(t *testing.T, path string, options loader.Options) string {
	t.Helper()
	return assemblyOf(traceOf(t, open(t, path, options), "f", source.Variant{}))
}

func TestClangReadsResponseFiles(t *testing.T) {
	t.Chdir(write(t, "a.c", "#include <k.h>\n"+scaled, "my board/k.h", "#define K 1234\n", "other/k.h", "#define K 77\n",
		"crlf", "\ufeff-I\"my board\"\r\n", "nested", "-c a.c -o a.o --serialize-diagnostics a.dia -save-temps @crlf\r\n"))
	before := filesUnder(".")
	for _, file := range []string{"@crlf", "@nested"} {
		wantText(t, watchedAssembly(t, "a.c", flags(file+" -Iother "+x86)), "$1234")
	}
	if after := filesUnder("."); !slices.Equal(before, after) {
		t.Errorf("the folder now holds %q", after)
	}
}

func TestAPastedClangIsTheOneThatRuns(t *testing.T) {
	dir := write(t, "a.c", scaled, "tools/clang", wrapped(t, "clang", `[ "$1" = -cc1 ] || set -- "$@" -DK=1234`))
	t.Chdir(dir)
	pasted := flags("ccache tools/clang " + x86)
	wantText(t, watchedAssembly(t, "a.c", pasted), "$1234")
	if notes := open(t, "a.c", pasted).Notes; notes != nil {
		t.Errorf("got %q", notes)
	}

	overruled := flags("tools/clang -DK=77 " + x86)
	overruled.LLVMDir = write(t, "clang", wrapped(t, "clang", ""))
	wantText(t, watchedAssembly(t, "a.c", overruled), "$77")
	wantText(t, strings.Join(open(t, "a.c", overruled).Notes, "\n"), overruled.LLVMDir, "not that of clang")
}

func TestACommandForGCCLosesOnlyWhatClangLacks(t *testing.T) {
	t.Chdir(write(t, "src/a.c", scaled, "more", "-fipa-pta -DK=1234"))
	const line = "arm-none-eabi-gcc -mcpu=cortex-m4 -mfpu=auto -mthumb-interwork -finline-limit=9 -Werror -Wlogical-op @more -O2 -flto -fno-lto -c ../src/a.c"
	input := open(t, "src/a.c", flags(line))
	wantText(t, strings.Join(input.Notes, "\n"), "no such flag", "-mfpu=auto", "-mthumb-interwork", "-finline-limit=9", "-fipa-pta")
	wantText(t, assemblyOf(traceOf(t, input, "f", source.Variant{})), "#1234")

	for flag, want := range map[string]string{"-mcpu=cortex-m99": "cortex-m99", "-mavx2": "-mavx2", "O2": "no such file"} {
		_, err := loader.Open(t.Context(), "src/a.c", flags("arm-none-eabi-gcc -DK=1 "+flag))
		wantError(t, err, want)
	}
}

// On this core, call frame information keeps the scheduler from moving an instruction past it.
func TestLineTablesDoNotReorderTheCode(t *testing.T) {
	const text = "long g(long);\nlong f(long a, long b, long c, long d) {\n  long x = g(a + d);\n  return x * b - c * d;\n}\n"
	const line = "--target=riscv64-unknown-elf -mcpu=sifive-u74 -O2"
	path := filepath.Join(write(t, "a.c", text), "a.c")
	own := clangsOwn(t, path, line)["f"]
	if own == clangsOwn(t, path, line+" -gline-tables-only")["f"] {
		t.Fatal("line tables no longer change this function, so the test needs another")
	}
	named, stock := flags(line), flags(line)
	named.Functions = []string{"f"}
	stock.LLVMDir = write(t, "clang", wrapped(t, "clang", ""))
	for _, options := range []loader.Options{flags(line), named, stock, flags(line + " -g -g0")} {
		input := open(t, path, options)
		for _, v := range []source.Variant{{}, {Flags: []string{"-DUNUSED"}}} {
			traced := traceOf(t, input, "f", v)
			if got := assemblyOf(traced); got != own || strings.Contains(said(traced), "differently") {
				t.Errorf("with %+v %s, got\n%swant\n%s", options, v, got, own)
			}
			code := trace.NewTimeline(traced).After(len(traced.Steps) - 1)
			if !slices.ContainsFunc(code.Lines, func(l *trace.Line) bool { return l.Opcode == "mul" && l.Origin.Line == 4 }) {
				t.Errorf("with %+v %s, no mul is from line 4", options, v)
			}
		}
	}
	if got, want := watchedAssembly(t, path, flags(line+" -g")), clangsOwn(t, path, line+" -g")["f"]; got != want {
		t.Errorf("with the user's own -g, got\n%swant\n%s", got, want)
	}
}

func TestTheCommandLineIsNotRecordedInTheCode(t *testing.T) {
	path := filepath.Join(write(t, "a.c", scaled), "a.c")
	command := llvm.CommandOf(open(t, path, flags(x86+" -DK=3 -DTOKEN=secret -g -grecord-command-line -frecord-command-line")).Source)
	output, err := command.Compile(t.Context(), llvm.Job{Emit: llvm.OptimisedIR})
	must(t, err)
	wantText(t, output.Text, "DICompileUnit")
	if strings.Contains(output.Text, "secret") {
		t.Errorf("got\n%s", output.Text)
	}
}

func TestClangAloneCompilesIRAsLLCDoes(t *testing.T) {
	const module = `@table = external global [4 x float]
define float @f(float %x, float %y, i32 %i) {
  %p = getelementptr [4 x float], ptr @table, i32 0, i32 %i
  %v = load float, ptr %p
  %m = fmul float %x, %y
  %s = fadd float %m, %v
  ret float %s
}
`
	dir := write(t, "a.ll", module, "own.ll", "target triple = \"aarch64-linux-gnu\"\n"+module)
	alone := write(t, "clang", wrapped(t, "clang", ""))
	for line, name := range map[string]string{
		"-mtriple=x86_64 -mcpu=skylake -relocation-model=pic":  "a.ll",
		"-mtriple riscv64 -mattr=+d,zba -target-abi lp64d -O1": "a.ll",
		"-mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp":  "a.ll",
		"-mtriple=riscv32 -mattr=+f -code-model=medium":        "a.ll",
		"-mtriple=x86_64 -mattr=+fma -O3":                      "a.ll",
		"-mtriple=x86_64 -O0":                                  "a.ll",
		"-mtriple=x86_64 -x86-asm-syntax=intel":                "a.ll",
		"":                                                     "own.ll",
	} {
		options := flags(line)
		want := watchedAssembly(t, filepath.Join(dir, name), options)
		options.LLVMDir = alone
		if got := watchedAssembly(t, filepath.Join(dir, name), options); got != want {
			t.Errorf("%s: clang makes\n%sand llc\n%s", line, got, want)
		}
	}
	_, err := loader.Open(t.Context(), filepath.Join(dir, "a.ll"), loader.Options{LLVMDir: alone, ToolFlags: []string{"-fp-contract=fast"}})
	wantError(t, err, "has no llc", "-fp-contract=fast")
}

func TestANamedFunctionIsWatchedWhileTheFileOpens(t *testing.T) {
	runs := filepath.Join(t.TempDir(), "runs")
	counting := wrapped(t, "clang", `[ "$1" = -cc1 ] && echo >>`+runs)
	options := flags(x86)
	options.LLVMDir = write(t, "clang", counting, "llvm-config", wrapped(t, "llvm-config", ""))
	options.Functions = []string{"dsp::sum"}
	const text = "namespace dsp {\nint sum(int *a, int n) {\n  int s = 0;\n  while (n--) s += a[n];\n  return s;\n}\n}\n"
	input := open(t, filepath.Join(write(t, "a.cpp", text), "a.cpp"), options)
	whileOpening := lineCount(t, runs)
	wantInOrder(t, passesOf(traceOf(t, input, "_ZN3dsp3sumEPii", source.Variant{})), "sroa", "loop-vectorize", "x86-isel")
	if count := lineCount(t, runs); count != whileOpening {
		t.Errorf("clang ran %d more times", count-whileOpening)
	}
}

func TestRust(t *testing.T) {
	if _, err := exec.LookPath("rustc"); err != nil {
		t.Skip("rustc is not installed")
	}
	dir := write(t, "my-kernel.rs", "#[no_mangle]\npub fn f(x: u32) -> u32 {\n    x.wrapping_mul(1234)\n}\n", "bad.rs", "fn f() { missing }\n")
	t.Chdir(dir)
	input := open(t, "my-kernel.rs", flags("rustc my-kernel.rs -C opt-level=2 --emit=link,dep-info -C incremental=cache -o out"))
	story, _ := historyOf(t, input, "f", 3)
	wantText(t, story, "mul")
	_, err := loader.Open(t.Context(), "bad.rs", flags(""))
	wantError(t, err, "bad.rs:1:10", "missing")
	if left := filesUnder(dir); len(left) != 2 {
		t.Errorf("the folder now holds %q", left)
	}
}
