package intrinsic_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
)

// These agree with testdata/driver.h.
const (
	bufferSize = 512
	rounds     = 3
)

// A platform compiles the cases of one C file, and runs them on QEMU or the host.
type platform struct {
	file  string
	flags string
	vlen  int
	run   []string // the command, which ends in the program
}

func TestRVVIntrinsicsAgreeWithQEMU(t *testing.T) {
	b := machinetest.NewBench(t, "clang-22", "ld.lld-22", "qemu-riscv64")
	for _, vlen := range []int{128, 256} {
		cpu := fmt.Sprintf("rv64,v=true,vext_spec=v1.0,vlen=%d", vlen)
		platform{"rvv.c", "--target=riscv64 -march=rv64gcv", vlen, []string{"qemu-riscv64", "-cpu", cpu, "program"}}.compare(b)
	}
}

func TestMVEIntrinsicsAgreeWithQEMU(t *testing.T) {
	b := machinetest.NewBench(t, "clang-22", "ld.lld-22", "qemu-system-arm")
	flags := "--target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -Wl,-T," + absolute(t, "testdata/arm.ld")
	qemu := strings.Fields("qemu-system-arm -M mps3-an547 -nodefaults -display none -semihosting -kernel program")
	platform{"mve.c", flags, 128, qemu}.compare(b)
}

func TestX86IntrinsicsAgreeWithQEMU(t *testing.T) {
	b := machinetest.NewBench(t, "clang-22", "ld.lld-22", "qemu-x86_64")
	platform{"x86.c", "--target=x86_64-linux-gnu -mavx2", 128, []string{"qemu-x86_64", "-cpu", "max", "program"}}.compare(b)
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (p platform) compare(b machinetest.Bench) {
	inputs := randomInputs()
	if err := os.WriteFile(filepath.Join(b.Dir, "inputs"), inputs, 0o600); err != nil {
		b.Fatal(err)
	}
	clang := func(more ...string) []byte {
		common := []string{"-O1", "-w", "-std=c23", "--embed-dir=" + b.Dir, "-ffreestanding", absolute(b.T, "testdata/"+p.file)}
		return b.Command(nil, "clang-22", slices.Concat(strings.Fields(p.flags), common, more)...)
	}
	clang("-nostdlib", "-static", "-fuse-ld=lld", "-o", "program")
	outputs := b.Command(nil, p.run[0], p.run[1:]...)
	functions, err := ll.Parse(&source.Document{Name: p.file, Text: string(clang("-S", "-emit-llvm", "-o", "-"))})
	if err != nil {
		b.Fatal(err)
	}
	cases := slices.DeleteFunc(functions, func(f *ir.Function) bool { return !strings.HasPrefix(f.Name, "case_") })
	if len(cases) == 0 || len(outputs) != len(cases)*rounds*bufferSize {
		b.Fatalf("%d cases wrote %d bytes", len(cases), len(outputs))
	}
	for n, f := range cases {
		for round := range rounds {
			want := outputs[(n*rounds+round)*bufferSize:][:bufferSize]
			if err := p.interpret(f, inputs[round*3*bufferSize:], want); err != nil {
				b.Errorf("%s, line %s, round %d: %v", p.file, strings.TrimPrefix(f.Name, "case_"), round, err)
				break
			}
		}
	}
}

// randomInputs gives each round three buffers. Those of the first round hold small numbers.
func randomInputs() []byte {
	inputs := make([]byte, rounds*3*bufferSize)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range inputs {
		inputs[i] = byte(random.Uint32())
		if i < 3*bufferSize && i%4 != 0 {
			inputs[i] = 0
		}
	}
	return inputs
}

// interpret runs a case on its buffers, the first of which it writes, and compares what it leaves there.
func (p platform) interpret(f *ir.Function, buffers, want []byte) error {
	const base = 0x10000
	state := machinetest.StateWith(base, buffers[:3*bufferSize])
	for i, arg := range f.Args {
		state.Regs[arg.Name] = machine.Values(f.Layout.PointerBits, uint64(base+i*bufferSize))
	}
	m := ireval.New(f, state, nil, p.vlen)
	if halt := m.RunFunction(); halt != nil {
		return halt
	}
	if len(m.Uncovered) > 0 {
		return fmt.Errorf("%s is not covered", m.Uncovered)
	}
	for i, lane := range state.Memory.Peek(base, 8, bufferSize).Lanes {
		if !lane.Known() || byte(lane.Bits) != want[i] {
			return fmt.Errorf("byte %d is %s, want %d", i, lane.Text(16), want[i])
		}
	}
	return nil
}

// A file may declare an intrinsic with any types, which only LLVM's verifier would refuse.
func TestCallsWithWrongTypesDoNotCrash(t *testing.T) {
	names := map[string]string{
		"riscv64": "riscv.vadd riscv.vwadd.mask riscv.vmsge riscv.vle riscv.vluxei riscv.vlseg2 riscv.vsseg2 riscv.vmv.s.x riscv.vfmv.f.s " +
			"riscv.vredsum riscv.vsext riscv.tuple.insert riscv.tuple.extract riscv.seg2.load.mask riscv.sseg2.store riscv.vmset",
		"thumbv8.1m.main": "arm.mve.add.predicated arm.mve.vctp32 arm.mve.pred.i2v arm.mve.pred.v2i arm.mve.vld2q arm.mve.vst2q " +
			"arm.mve.addlv arm.mve.vidup arm.mve.shl.imm.predicated arm.mve.vldr.gather.base.wb arm.qadd",
		"x86_64": "x86.sse2.psrai.w x86.sse2.pmadd.wd x86.avx2.permd x86.sse41.round.ps x86.rdtsc x86",
	}
	types := []string{
		"i1", "i32", "i64", "i128", "ptr", "float", "{}", "{ i32, i32 }", "<4 x i1>", "<4 x i32>", "<3 x i7>", "<32 x i1>", "<2 x i128>",
		"<vscale x 2 x i32>", "<vscale x 2 x i1>", "<vscale x 2 x ptr>", `target("riscv.vector.tuple", <vscale x 8 x i8>, 2)`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, triple := range slices.Sorted(maps.Keys(names)) {
		for name := range strings.FieldsSeq(names[triple]) {
			for range 300 {
				var operands []string
				for range random.IntN(6) {
					operands = append(operands, machinetest.Pick(random, types...)+machinetest.Pick(random, " poison", " zeroinitializer"))
				}
				call := "%r = call " + machinetest.Pick(random, types...)
				text := fmt.Sprintf("define void @f() {\n%s @llvm.%s(%s)\nret void\n}", machinetest.Pick(random, call, call, "call void"),
					name, strings.Join(operands, ", "))
				runWithoutCrash(t, triple, text)
			}
		}
	}
}

func runWithoutCrash(t *testing.T, triple, text string) {
	defer func() {
		if crash := recover(); crash != nil {
			t.Errorf("%v in %q\n%s", crash, text, debug.Stack())
		}
	}()
	functions, err := ll.Parse(&source.Document{Name: "f.ll", Text: text, Settings: target.Settings{Triple: triple}})
	if err != nil {
		t.Fatal(err)
	}
	_ = ireval.New(functions[0], machine.NewState(1), nil, 128).RunFunction() // any ending will do
}
