package riscv

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// Each program is a function that gets a block of memory, in $x10, and a pointer into its upper half, in $x11.
const (
	blocksAt  = 0x1000_0000
	blockSize = 4096
	pointerAt = 3072
	features  = "+m,+f,+d,+v,+zfh,+zvfh,+zba,+zbb,+zbs,+zbkb"
	// QEMU 7 lacks these, so code that uses them is compared with the same IR compiled without.
	newerFeatures = "+zvbb,+zicond"
)

// driver reads the blocks from standard input, calls each function on its own, and writes them out.
const driver = `
	.text
	.globl _start
_start:	li s1, 0
	li a7, 63
	call transfer
	li s2, BLOCKS
	la s3, table
1:	lw t0, 0(s3)
	beqz t0, 2f
	mv a0, s2
	li a1, POINTER
	add a1, a1, a0
	csrwi fcsr, 0
	csrwi vcsr, 0
	jalr t0
	addi s3, s3, 4
	li t0, SIZE
	add s2, s2, t0
	j 1b
2:	li s1, 1
	li a7, 64
	call transfer
	li a0, 0
	li a7, 93
	ecall
transfer:
	li a1, BLOCKS
	li a2, TOTAL
3:	mv a0, s1
	ecall
	add a1, a1, a0
	sub a2, a2, a0
	bgtz a0, 3b
	ret
	.section .blocks, "aw", @nobits
	.zero TOTAL
	.data
table:
`

// bench compiles programs for one XLEN and runs them under QEMU.
type bench struct {
	machinetest.Bench
	xlen int
}

func newBench(t *testing.T, xlen int) bench {
	b := bench{xlen: xlen}
	b.Bench = machinetest.NewBench(t, "llc-22", "llvm-mc-22", "ld.lld-22", b.qemu())
	return b
}

func (b bench) qemu() string   { return fmt.Sprintf("qemu-riscv%d", b.xlen) }
func (b bench) triple() string { return fmt.Sprintf("riscv%d", b.xlen) }

func (b bench) llc(input []byte, args ...string) []byte {
	b.Helper()
	return b.Command(input, "llc-22", append(args, "-mtriple="+b.triple(), "-mattr="+features, "-o", "-")...)
}

// link makes an executable that calls the named functions of some assembly.
func (b bench) link(assembly []byte, names []string) {
	// QEMU 7.2 crashes on the conversions that round towards zero, so it gets the plain ones with frm set.
	assembly = regexp.MustCompile(`(vf.?cvt)\.rtz(.*)`).ReplaceAll(assembly, []byte("fsrmi tp, 1; $1$2; fsrm tp"))
	sizes := fmt.Sprintf("BLOCKS=%d\nSIZE=%d\nPOINTER=%d\nTOTAL=%d\n", blocksAt, blockSize, pointerAt, blockSize*len(names))
	source := string(assembly) + sizes + driver + ".word " + strings.Join(names, ", ") + ", 0\n"
	abi := map[int]string{32: "ilp32d", 64: "lp64d"}[b.xlen]
	b.Command([]byte(source), "llvm-mc-22", "-triple="+b.triple(), "-mattr="+features, "-target-abi="+abi, "-filetype=obj", "-o", "driver.o")
	b.Command(nil, "ld.lld-22", "driver.o", fmt.Sprintf("--section-start=.blocks=%#x", blocksAt), "--image-base=0x10000", "-o", "programs")
}

// emulate runs the executable on a processor that may fill agnostic elements with ones.
func (b bench) emulate(blocks []byte, vlen int, ones bool) []byte {
	b.Helper()
	cpu := fmt.Sprintf("rv%d,v=true,vext_spec=v1.0,vlen=%d,rvv_ta_all_1s=%t,rvv_ma_all_1s=%[3]t,zbkb=true,Zfh=true", b.xlen, vlen, ones)
	if !bytes.Contains(b.Command(nil, b.qemu(), "--version"), []byte("version 7.")) {
		cpu = strings.Replace(cpu, "Zfh=true", "zfh=true,zvfh=true", 1)
	}
	return b.Command(blocks, b.qemu(), "-cpu", cpu, "programs")
}

func (b bench) parse(text string) map[string]*mir.Function {
	return machinetest.Functions(b, target.Settings{Triple: b.triple(), Features: strings.Split(features, ",")}, text)
}

// start returns a machine that is about to run f on the nth of the blocks.
func start(hooks *run.Target, f *mir.Function, blocks []byte, n int) *run.Machine {
	state := machinetest.StateWith(blocksAt, blocks)
	block := uint64(blocksAt + n*blockSize)
	state.Regs["$x10"] = machine.Values(hooks.PointerBits, block)
	state.Regs["$x11"] = machine.Values(hooks.PointerBits, block+pointerAt)
	return run.New(hooks, f, state, nil)
}

// disagreement runs f and says where the nth block differs from what QEMU left, with agnostic elements kept
// and with them filled. If strict, a bit may be undefined only where QEMU filled it.
func disagreement(m *run.Machine, n int, given, kept, filled []byte, strict bool) string {
	m.Hook = func(s *run.Step) {
		// With a vl of 0 nothing is filled, and QEMU leaves some masked-off elements of a slide alone.
		strict = strict && (s.Layout.Lanes == 0 || s.Layout.VL > 0) && matches(`SLIDEDOWN.*MASK`, s.Instr.Opcode) == nil
	}
	if halt := m.RunFunction(); halt != nil || len(m.Uncovered) > 0 {
		return fmt.Sprintf("halted with %v; not covered: %v", halt, m.Uncovered)
	}
	written := map[int]machine.Lane{}
	for address := range m.State.Memory.Written() {
		written[int(address-blocksAt)] = m.State.Memory.Peek(address, 8, 1).Lanes[0]
	}
	for i := n * blockSize; i < (n+1)*blockSize; i++ {
		if _, stored := written[i]; !stored && kept[i] == given[i] && filled[i] == given[i] {
			continue
		}
		got := m.State.Memory.Peek(blocksAt+uint64(i), 8, 1).Lanes[0]
		bits, sure := byte(got.Bits), byte(got.Certain())
		if (bits^kept[i])&sure != 0 || (bits^filled[i])&sure != 0 || strict && ^sure&^filled[i] != 0 || got.Kind == machine.Unknown {
			return fmt.Sprintf("byte %d is %02x, of which %02x is certain; QEMU has %02x, or filling with ones %02x",
				i%blockSize, bits, sure, kept[i], filled[i])
		}
	}
	return ""
}
