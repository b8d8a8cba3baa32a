package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/check"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/source"
	"foldstep/loader"
)

// A board builds and runs programs for one target.
type board struct{ clang, link, emulator string }

var (
	riscvBoard = board{"--target=riscv64-unknown-elf -march=rv64gcv", "", "qemu-riscv64 -cpu rv64,v=true,vlen=128,vext_spec=v1.0,rvv_ma_all_1s=true"}
	x86Board   = board{"--target=x86_64-linux-gnu", "", "env"}
	armBoard   = board{
		"--target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=hard", "--section-start=.vectors=0 -Ttext=0x100 --image-base=0",
		"qemu-system-arm -M mps3-an547 -nodefaults -display none -semihosting -kernel",
	}
)

const (
	noPeephole        = "-mllvm -opt-disable=riscv-vector-peephole"
	noTailPredication = "-mllvm -arm-loloops-disable-tailpred"
)

// defects are those of docs/defects.md. Each is compiled as it is and with the flags that spare it, and called by the body of observe.
var defects = []struct {
	file, rule string
	board
	spared, observe string
	right, wrong    int
}{
	{"rvv-merge-agnostic.c", "rvv.vmerge-same-mask", riscvBoard, noPeephole, "short s[] = {7, 200}; tame(s, 2L); return s[0];", 7, 255},
	{"rvv-merge-reduction.c", "rvv.vmerge-same-mask", riscvBoard, noPeephole, "short s[] = {7, 200}; total_if_loud(s, 2L); return s[0];", 7, 207},
	{
		"rvv-merge-saturation.mir", "rvv.vmerge-to-mask", riscvBoard, "-start-after=riscv-vector-peephole",
		"short s[] = {7, 30000}; return double_quiet(s, 2L);", 1, 0,
	},
	{"mve-zeroed-live-out.c", "lol.tail-predicate", armBoard, noTailPredication, "int w[] = {1, 1, 1}; return common_bits(w, 3);", 6, 21},
	{"mve-sum-of-counts.c", "lol.tail-predicate", armBoard, noTailPredication, "int w[] = {1, 1, 1}; return headroom(w, 3);", 121, 90},
	{"mve-store-on-zero.c", "lol.tail-predicate", armBoard, noTailPredication, "static const int w[] = {5, 5, 5}; int m[4]; m[3] = 9; mark_gaps(m, w, 3); return m[3];", 1, 9},
	{"x86-store-passes-load.ll", "x86-isel", x86Board, "-mllvm -combiner-disabled", "int pair[2] __attribute__((aligned(8))) = {1, 7}; return exchange(pair, 1, 4, 10);", 3, 2},
	{"x86-fpenv-passes-load.ll", "dag.get-fpenv", x86Board, "-mllvm -combiner-disabled", "short area[16]; area[0] = 7; return save_over_tag(area);", 7, 0x7f},
}

func TestDefectsAreFoundAndReal(t *testing.T) {
	for _, d := range defects {
		t.Run(d.file, func(t *testing.T) {
			bench := machinetest.NewBench(t, "clang-22", "llc-22", "ld.lld-22", strings.Fields(d.emulator)[0])
			path, _ := filepath.Abs("../../examples/defects/" + d.file)
			if names := blamed(t, path); !slices.Contains(names, d.rule) {
				t.Errorf("the check blames %q, want %s", names, d.rule)
			}
			if d.board == x86Board && runtime.GOOS+runtime.GOARCH != "linuxamd64" {
				t.Skip("the host is no x86-64 Linux")
			}
			right, wrong := d.status(bench, path, d.spared, d.observe), d.status(bench, path, "", d.observe)
			if right != d.right || wrong != d.wrong {
				t.Errorf("it gives %d without the rewrite and %d with it, want %d and %d", right, wrong, d.right, d.wrong)
			}
		})
	}
}

// blamed lists the rules and passes that the check finds at fault in a file's first function.
func blamed(t *testing.T, path string) (names []string) {
	input, err := loader.Open(t.Context(), path, loader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Function(t.Context(), input.Source, input.Source.Functions()[0].Name, source.Variant{}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range report.Rewrites {
		if r.Verdict == check.Unsound {
			names = append(names, report.Steps[r.Step].Rule)
		}
	}
	for _, f := range report.Findings {
		if f.Kind == check.Miscompile {
			names = append(names, f.Pass)
		}
	}
	return names
}

func (b board) status(bench machinetest.Bench, path, flags, observe string) int {
	run := func(input, line string, paths ...string) {
		words := append(strings.Fields(line), paths...)
		bench.Command([]byte(input), words[0], words[1:]...)
	}
	clang := "clang-22 -c -ffreestanding -O2 -w " + b.clang
	switch {
	case !strings.HasSuffix(path, ".mir"):
		if strings.HasSuffix(path, ".ll") {
			flags += " -Xclang -disable-llvm-passes" // as under llc
		}
		run("", clang+" -o kernel.o "+flags, path)
	case flags == "":
		flags = "-start-before=riscv-vector-peephole"
		fallthrough
	default:
		run("", "llc-22 -mtriple=riscv64 -mattr=+v,+d -target-abi=lp64d -filetype=obj -o kernel.o "+flags, path)
	}
	start, err := os.ReadFile("testdata/start.c")
	if err != nil {
		bench.Fatal(err)
	}
	run(string(start)+"__attribute__((noinline)) int observe(void) {"+observe+"}", clang+" -std=gnu89 -x c - -o start.o")
	run("", "ld.lld-22 --unresolved-symbols=ignore-all start.o kernel.o -o program "+b.link)
	words := append(strings.Fields(b.emulator), filepath.Join(bench.Dir, "program"))
	program := exec.CommandContext(bench.Context(), "timeout", append([]string{"60"}, words...)...)
	_ = program.Run() // the status is the answer
	return program.ProcessState.ExitCode()
}
