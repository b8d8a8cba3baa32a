package x86

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// Each program is a function with a block of memory of its own, which $rdi points to. The start of the
// block is loaded into the registers before the call, and they are stored there after it.
const (
	blocksAt  = 0x1000_0000
	blockSize = 2048
	dataAt    = 1024 // where memory operands point
)

// cell is a register that is kept in the block.
type cell struct {
	name     string
	at, bits int
}

func cells() (all []cell) {
	at := 0
	add := func(bits int, names ...string) {
		for _, name := range names {
			all = append(all, cell{"$" + name, at, bits})
			at = at + max(bits/8, 8)
		}
	}
	add(512, "zmm0", "zmm1", "zmm2", "zmm3", "zmm4")
	add(64, "k1", "k2", "k3", "rax", "rcx", "rdx", "rbx", "rsi")
	add(32, "eflags", "mxcsr")
	return all
}

// driver reads the blocks from standard input, calls each function on its own, and writes them out.
const driver = `
	.text
	.globl _start
_start:	xor %r12d, %r12d
	call transfer
	mov $BLOCKS, %r13d
	mov $table, %r14d
1:	mov %r13, %rdi
	LOAD
	call *(%r14)
	STORE
	add $8, %r14
	add $SIZE, %r13
	cmpq $0, (%r14)
	jne 1b
	mov $1, %r12d
	call transfer
	mov $60, %eax
	xor %edi, %edi
	syscall
transfer:
	mov $BLOCKS, %esi
	mov $TOTAL, %edx
2:	mov %r12d, %eax
	mov %r12d, %edi
	syscall
	add %rax, %rsi
	sub %rax, %rdx
	test %rax, %rax
	jg 2b
	ret
	.section .blocks, "aw", @nobits
	.zero TOTAL
	.data
table:
`

// host compiles programs and runs them on this processor.
type host struct {
	machinetest.Bench
	flags string // from /proc/cpuinfo
}

func newHost(t *testing.T) host {
	info, err := os.ReadFile("/proc/cpuinfo")
	h := host{machinetest.NewBench(t, "llc-22", "llvm-mc-22", "ld.lld-22"), string(info)}
	if runtime.GOARCH != "amd64" || err != nil || !h.has("avx2", "bmi2", "fma") {
		t.Skip("the host is not x86-64 Linux with AVX2")
	}
	return h
}

func (h host) has(features ...string) bool {
	for _, feature := range features {
		if !strings.Contains(h.flags, " "+feature+" ") {
			return false
		}
	}
	return true
}

func (h host) hasAVX512() bool {
	return !*noAVX512 && h.has("avx512vl", "avx512bw", "avx512dq", "avx512cd")
}

// holds is how much of a cell the host has.
func (h host) holds(c cell) int {
	switch {
	case h.hasAVX512():
	case c.name[1] == 'k':
		return 0
	case c.bits == 512:
		return 256
	}
	return c.bits
}

func (h host) llc(input []byte, args ...string) []byte {
	h.Helper()
	return h.Command(input, "llc-22", append(args, "-mtriple=x86_64-linux-gnu", "-o", "-")...)
}

// link makes an executable that calls the named functions of some assembly.
func (h host) link(assembly []byte, names []string) {
	var load, store string
	for _, c := range cells() {
		reg, place := "%"+c.name[1:], fmt.Sprintf("%d(%%r13)", c.at)
		move := map[byte]string{'z': "vmovups", 'k': "kmovq", 'r': "mov"}[c.name[1]]
		if h.holds(c) == 256 {
			reg = "%y" + reg[2:]
		}
		switch {
		case h.holds(c) == 0:
		case c.name == eflags:
			load = load + "pushq " + place + "; popfq\n"
			store = store + "pushfq; popq " + place + "\n"
		case c.name == mxcsr:
			load = load + "vldmxcsr " + place + "\n"
			store = store + "vstmxcsr " + place + "\n"
		default:
			load = load + move + " " + place + ", " + reg + "\n"
			store = store + move + " " + reg + ", " + place + "\n"
		}
	}
	source := string(assembly) + fmt.Sprintf("BLOCKS=%d\nSIZE=%d\nTOTAL=%d\n", blocksAt, blockSize, blockSize*len(names)) +
		strings.NewReplacer("LOAD", load, "STORE", store).Replace(driver) + ".quad " + strings.Join(names, ", ") + ", 0\n"
	h.Command([]byte(source), "llvm-mc-22", "-triple=x86_64-linux-gnu", "-filetype=obj", "-o", "programs.o")
	h.Command(nil, "ld.lld-22", "programs.o", fmt.Sprintf("--section-start=.blocks=%#x", blocksAt), "-o", "programs")
}

func (h host) execute(blocks []byte) []byte {
	h.Helper()
	return h.Command(blocks, filepath.Join(h.Dir, "programs"))
}

var (
	hooks    = New(64)
	settings = target.Settings{Triple: "x86_64-linux-gnu", CPU: "x86-64-v4"}
)

// start returns a machine that is about to run f on the nth of the blocks.
func start(f *mir.Function, blocks []byte, n int) *run.Machine {
	state := machinetest.StateWith(blocksAt, blocks)
	block := uint64(blocksAt + n*blockSize)
	for _, c := range cells() {
		state.Regs[c.name] = state.Memory.Peek(block+uint64(c.at), 32, c.bits/32)
	}
	state.Regs["$rdi"] = machine.Values(64, block)
	return run.New(hooks, f, state, nil)
}

// mismatch says where a vector differs from some bytes. The bits from mayDoubt on need not be certain.
func mismatch(got machine.Vector, want []byte, mayDoubt int) string {
	for i, lane := range got.As(32).Lanes {
		word := uint64(binary.LittleEndian.Uint32(want[4*i:]))
		sure := lane.Certain() & 0xffffffff
		if (lane.Bits^word)&sure != 0 || !lane.Known() && 32*i < mayDoubt || lane.Kind == machine.Unknown {
			return fmt.Sprintf("word %d is %08x, of which %08x is certain; the host has %08x", i, lane.Bits, sure, word)
		}
	}
	return ""
}

// memoryMismatch compares the part of the nth block that holds no registers.
func memoryMismatch(m *run.Machine, after []byte, n int) string {
	const from = 512
	at := n*blockSize + from
	return mismatch(m.State.Memory.Peek(uint64(blocksAt+at), 32, (blockSize-from)/4), after[at:], 8*blockSize)
}
