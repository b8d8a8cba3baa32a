package llvm_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/loader"
)

func TestCAsPeopleSaveIt(t *testing.T) {
	const clean = "#include \"near by/k.h\"\nint f(int x) {\n  return x * K;\n}\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	files := []string{"моя папка/near by/k.h", "#define K 1234\n"}
	saved := map[string]string{"plain.c": clean, "日本 語.c": crlf, "bom.c": "\ufeff" + clean, "wide.c": utf16, "-dash.c": clean, "@at.c": clean, `a"b:1.c`: clean}
	for name, text := range saved {
		files = append(files, "моя папка/"+name, text)
	}
	t.Chdir(filepath.Join(write(t, files...), "моя папка"))
	for name := range saved {
		input := open(t, name, flags(x86))
		story, _ := historyOf(t, input, "f", 3)
		wantText(t, story, "In the assembly it is imull and retq.")
		if _, lines := input.Source.(source.Compiled).SourceFile(); strings.Join(lines, "\n")+"\n" != clean {
			t.Errorf("%s is shown as %q", name, lines)
		}
	}
	piped := flags(x86)
	piped.Stdin = strings.NewReader(clean)
	story, _ := historyOf(t, open(t, loader.Stdin, piped), "f", 3)
	wantText(t, story, "In the assembly it is imull and retq.")
}

func TestCReachesClangByteForByte(t *testing.T) {
	const text = "/*\n```\n*/\nint f(void) { return sizeof \"\xe9\u00a0\" + 1000; }\n"
	input := open(t, filepath.Join(write(t, "a.c", text), "a.c"), flags(x86))
	wantText(t, assemblyOf(traceOf(t, input, "f", source.Variant{})), "$1004")
}

func TestCxx(t *testing.T) {
	const text = "namespace dsp {\ntemplate <class T> T twice(T x) { return x + x; }\ntemplate int twice(int);\n}\n"
	for name, standard := range map[string]string{"a.cpp": "", "a.CPP": "", "a.C": "", "a.h": " -std=c++17"} {
		input := open(t, filepath.Join(write(t, name, text), name), flags(x86+standard))
		f := input.Source.Functions()[0]
		wantInOrder(t, f.Spellings(), "int dsp::twice<int>(int)", "dsp::twice<int>(int)", "dsp::twice<int>", "dsp::twice", "twice")
		if name == "a.cpp" {
			wantInOrder(t, passesOf(traceOf(t, input, f.Name, source.Variant{})), "sroa", "x86-isel", source.AssemblyStage)
		}
	}
}

func TestBitcode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.bc")
	must(t, exec.Command(realTool(t, "opt"), "-mtriple=riscv64", frozen, "-o", path).Run())
	traced := traceOf(t, open(t, path, flags("")), "eightfold", source.Variant{})
	wantText(t, traced.Target+" "+assemblyOf(traced), "rv64", "slli")
}

func TestARunLineForOptRunsThatPassAlone(t *testing.T) {
	const text = "; RUN: opt -passes=instcombine -S %s\ndefine i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n"
	traced := traceOf(t, open(t, filepath.Join(write(t, "a.ll", text), "a.ll"), flags("")), "f", source.Variant{})
	if got := passesOf(traced); !slices.Equal(got, []string{source.InputStage, "instcombine"}) {
		t.Errorf("got %q", got)
	}
}

func filesUnder(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestTheUsersFlagsWriteNothing(t *testing.T) {
	const text = "int f(int x) {\n  return x * K;\n}\n"
	dir := write(t, "a.c", text, "flags", "-DK=1234 -o 'from file.o'")
	t.Chdir(dir)
	for _, line := range []string{
		"clang -c a.c -o a.o -MD -MF a.d -MT a.o -Wall -Werror -g",
		"-oa.o -MMD -Wp,-MD,b.d -save-temps -fsave-optimization-record -ftime-trace -fstack-usage --coverage -gsplit-dwarf",
		"-S -emit-llvm -g0 -mllvm -print-after-all -ffile-prefix-map=a=elsewhere/b -O0",
	} {
		story, _ := historyOf(t, open(t, "a.c", flags(line+" @flags --target=x86_64-linux-gnu")), "f", 2)
		wantText(t, story, "In the assembly it is imull")
		if got := filesUnder(dir); !slices.Equal(got, []string{"a.c", "flags"}) {
			t.Fatalf("%s leaves %q", line, got)
		}
	}
	_, err := loader.Open(t.Context(), "a.c", flags("-flto=thin"))
	wantError(t, err, "the back end runs in the linker")
}

func TestNoOptimisationIsPointedOut(t *testing.T) {
	if forgotten, meant := open(t, "testdata/lines.c", flags("")), open(t, "testdata/lines.c", flags("-O0")); len(forgotten.Notes) != 1 || meant.Notes != nil {
		t.Errorf("got %q and %q", forgotten.Notes, meant.Notes)
	}
}

func TestARunLineRunsAndWritesNothing(t *testing.T) {
	const ir, c = "\ndefine void @f() {\n  ret void\n}\n", "\nvoid f(void) {}\n"
	for _, run := range []struct{ name, text, dropped string }{
		{"a.ll", "; RUN: touch one; llc -mtriple=x86_64 -load=./p.so -pass-remarks-output=two `touch three` -mcpu=$(touch) -o four > five && touch six" + ir,
			"-load=./p.so -pass-remarks-output=two -mcpu=$(touch)"},
		{"a.ll", "; RUN: sed -i -e 's/f/g/w one' %s | llc" + ir, "sed -i sed s/f/g/w one"},
		{"a.ll", "; RUN: opt -passes=dot-cfg %s" + ir, "-passes=dot-cfg"},
		{"a.c", "// RUN: clang -O2 -fplugin=./p.so -Xclang -load -mllvm -stats-file=one -MD -MF two @flags -o three" + c,
			"-fplugin=./p.so -Xclang -load -mllvm=-stats-file=one -MD -MF"},
	} {
		dir := write(t, run.name, run.text, "flags", "-MJ four")
		t.Chdir(dir)
		input := open(t, run.name, flags(""))
		wantText(t, strings.Join(input.Notes, "\n"), "not on the allowlist: "+run.dropped)
		wantInOrder(t, passesOf(traceOf(t, input, "f", source.Variant{})), source.AssemblyStage)
		if text, _ := os.ReadFile(run.name); string(text) != run.text || len(filesUnder(dir)) != 2 {
			t.Errorf("%s leaves %q", run.text, filesUnder(dir))
		}
	}
}

func TestAModuleIsNotCompiledOncePerFunction(t *testing.T) {
	module, runs := "; RUN: llc -mtriple=x86_64\n", filepath.Join(t.TempDir(), "runs")
	for i := range 300 {
		module += fmt.Sprintf("define i32 @f%d(i32 %%x) {\n  %%y = mul i32 %%x, %[1]d\n  ret i32 %%y\n}\n", i)
	}
	input := open(t, filepath.Join(write(t, "a.ll", module), "a.ll"), standIn(t, `[ "$1" = --version ] || echo >>`+runs))
	for _, f := range source.Expect(input.Source, input.Source.Functions()) {
		_, err := input.Source.Stages(t.Context(), f.Name, source.Variant{})
		must(t, err)
	}
	if log, _ := os.ReadFile(runs); bytes.Count(log, []byte("\n")) > 4 {
		t.Errorf("llc ran %d times", len(log))
	}
}

func TestAFileWithoutCodeSaysSo(t *testing.T) {
	input := open(t, "testdata/include/limit.h", flags(x86))
	wantText(t, strings.Join(input.Notes, "\n"), "code for no function")
}

func TestAFunctionNamedInAssembly(t *testing.T) {
	dir := write(t, "a.c", "int f(int x) __asm__(\"plain\");\nint f(int x) { return x * 8; }\n")
	traced := traceOf(t, open(t, filepath.Join(dir, "a.c"), flags("--target=x86_64-apple-macos -O2")), "plain", source.Variant{})
	wantInOrder(t, passesOf(traced), source.InputStage, "sroa", "x86-isel", source.AssemblyStage)
}

func TestGlobalISelHasPassesAndNoGraph(t *testing.T) {
	story, _ := historyOf(t, open(t, "testdata/lines.c", flags("--target=aarch64 -O0")), "guarded", 6)
	wantText(t, story, "irtranslator: In machine code it is G_LOAD")
}

func TestAskingForOnePass(t *testing.T) {
	options := flags(targets["riscv"])
	options.Settings.Pass = passes.VectorPeephole
	input := open(t, "testdata/kernels.c", options)
	if got := passesOf(traceOf(t, input, "clip", source.Variant{})); !slices.Equal(got, []string{source.InputStage, passes.VectorPeephole}) {
		t.Errorf("got %q", got)
	}
	wantText(t, said(traceOf(t, input, "digits", source.Variant{})), "nothing to decide in it, so every pass is shown")
}

func TestRemarksKeepTheirLines(t *testing.T) {
	const sum = "float sum(float *a, int n) {\n  float s = 0;\n  for (int i = 0; i < n; i++)\n    s += a[i];\n  return s;\n}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sum)
	unrolled := source.Variant{Pragmas: []source.Pragma{{Line: 3, Text: "#pragma clang loop unroll_count(2)"}}}
	for _, c := range []struct {
		name, text, want string
		variant          source.Variant
	}{
		{name: loader.Stdin, want: "<stdin>:3"},
		{name: "wide.c", text: utf16, want: "wide.c:3"},
		{name: "sum.i", text: "# 1 \"sum.c\"\n" + sum, want: "sum.c:3"},
		{name: "made.c", text: "#line 100 \"sum.m\"\n" + sum, want: "sum.m:102"},
		{name: "shifted.c", text: "#line 100\n" + sum, want: "shifted.c:102"},
		{name: "plain.c", text: sum, want: "plain.c:3", variant: unrolled},
	} {
		t.Chdir(write(t, c.name, c.text))
		options := flags(x86)
		options.Stdin = strings.NewReader(sum)
		var places []string
		for _, step := range traceOf(t, open(t, c.name, options), "sum", c.variant).Steps {
			if detail := step.Explain(); strings.Contains(detail.Reason, "nrolled loop") {
				places = append(places, fmt.Sprintf("%s:%d", detail.Remark.Origin.File, detail.Remark.Origin.Line))
			}
		}
		if !slices.Equal(places, []string{c.want}) {
			t.Errorf("%s: the loop is unrolled at %q, want %s", c.name, places, c.want)
		}
	}
}

func TestCBetweenFences(t *testing.T) {
	const code = "int f(int x) {\n  return x * 1234;\n}\n"
	inComment, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("/*\n``` */\n" + code)
	for _, text := range []string{"\n```c\n" + code + "```\nAny idea?\n", "\ufeff\r\n  ```\r\n  " + strings.ReplaceAll(code, "\n", "\r\n  ") + "```", inComment} {
		story, _ := historyOf(t, open(t, filepath.Join(write(t, "a.c", text), "a.c"), flags(x86)), "f", 4)
		wantText(t, story, "In the assembly it is imull and retq.")
	}
}

func TestACrossCompilersNameGivesTheTarget(t *testing.T) {
	t.Chdir(write(t, "a.c", "int f(int x) { return x; }\n"))
	for more, want := range map[string]string{"": "rv64", " --target=x86_64": "x86_64"} {
		input := open(t, "a.c", flags("ccache riscv64-linux-gnu-gcc -O2 -c ./a.c -o a.o"+more))
		wantText(t, traceOf(t, input, "f", source.Variant{}).Target, want)
		wantText(t, strings.Join(input.Notes, "\n"), "the work of clang 22", "not that of riscv64-linux-gnu-gcc")
	}
}

func TestClangsMessageKeepsItsLines(t *testing.T) {
	needLLVM(t)
	_, err := loader.Open(t.Context(), "testdata/lines.c", flags("-fone -ftwo"))
	wantError(t, err, "'-fone'\n", "'-ftwo'\n")
}

func TestADumpOfAWholeModuleIsCompiled(t *testing.T) {
	const dump = "*** IR Dump After SROAPass on f ***\ntarget triple = \"riscv64\"\ndefine void @f() {\n  ret void\n}\n"
	input := open(t, filepath.Join(write(t, "log", dump), "log"), flags(""))
	wantInOrder(t, passesOf(traceOf(t, input, "f", source.Variant{})), "riscv-isel", source.AssemblyStage)
}
