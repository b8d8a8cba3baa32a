package build

import (
	"fmt"
	"math/bits"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/target"
)

// A bank is a set of registers that values are passed in.
type bank uint8

const (
	integers bank = iota
	floats
	vectors
	banks
)

// lowering is what the builder needs to know of a target.
type lowering struct {
	subtarget    *target.Subtarget
	arch         target.Arch
	pointerType  dag.Type
	nodePrefix   string // the prefix of its own nodes
	stackPointer string // the stack pointer

	arguments, results [banks][]string
	floatBits          int // of the widest float that is passed in its own bank
	vectorBits         int // of a vector register; 0 without any
}

func numbered(format string, first, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(format, first+i)
	}
	return names
}

func newMachine(s *target.Subtarget, pointerBits int) *lowering {
	m := &lowering{subtarget: s, arch: s.Arch(), pointerType: dag.Integer(pointerBits)}
	switch m.arch {
	case target.RISCV:
		m.describeRISCV()
	case target.ARM:
		m.describeARM()
	default:
		m.describeX86()
	}
	return m
}

func (m *lowering) has(features ...string) bool {
	for _, feature := range features {
		if m.subtarget.Has(feature) {
			return true
		}
	}
	return false
}

// firstSupported is the figure of the first feature that the target has, or 0.
func (m *lowering) firstSupported(features []string, values ...int) int {
	for i, feature := range features {
		if m.has(feature) {
			return values[i]
		}
	}
	return 0
}

func (m *lowering) softFloat() bool {
	return m.has("soft-float") || m.subtarget.Attributes["use-soft-float"] == "true"
}

func (m *lowering) describeX86() {
	m.nodePrefix = "X86ISD::"
	m.stackPointer = "$esp"
	m.results = [banks][]string{integers: {"$eax", "$edx", "$ecx"}, floats: {"$fp0", "$fp1"}, vectors: numbered("$xmm%d", 0, 4)}
	m.arguments[vectors] = numbered("$xmm%d", 0, 3)
	if m.pointerType == "i64" {
		m.stackPointer = "$rsp"
		m.results[integers] = []string{"$rax", "$rdx", "$rcx"}
		m.arguments = [banks][]string{integers: {"$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"}, vectors: numbered("$xmm%d", 0, 8)}
	}
	if !m.softFloat() {
		m.vectorBits = m.firstSupported([]string{"avx512f", "avx", "sse2"}, 512, 256, 128)
		m.floatBits = 64
	}
}

func (m *lowering) describeRISCV() {
	m.nodePrefix = "RISCVISD::"
	m.stackPointer = "$x2"
	m.arguments = [banks][]string{numbered("$x%d", 10, 8), numbered("$f%d", 10, 8), numbered("$v%d", 8, 16)}
	m.results = [banks][]string{m.arguments[integers][:2], m.arguments[floats][:2], m.arguments[vectors]}
	m.floatBits = m.firstSupported([]string{"d"}, 64)
	m.vectorBits = m.subtarget.MinVLEN
	if abi, given := m.subtarget.Flag("target-abi"); given {
		m.floatBits = map[byte]int{'d': 64, 'f': 32}[(" " + abi)[len(abi)]]
	} else if m.floatBits == 0 && m.has("f") {
		m.floatBits = 32
	}
}

func (m *lowering) describeARM() {
	m.nodePrefix = "ARMISD::"
	m.stackPointer = "$sp"
	m.arguments[integers] = numbered("$r%d", 0, 4)
	abi, _ := m.subtarget.Flag("float-abi")
	if hard := abi == "hard" || abi == "" && strings.HasSuffix(m.subtarget.Triple, "hf"); hard && m.has("fpregs") && !m.softFloat() {
		m.floatBits = 64
		m.arguments[floats] = numbered("$s%d", 0, 16)
		m.arguments[vectors] = numbered("$q%d", 0, 4)
	}
	m.vectorBits = m.firstSupported([]string{"mve", "neon"}, 128, 128)
	m.results = m.arguments
}

// A passing is how a value travels in registers.
type passing struct {
	part   dag.Type // of each register
	count  int
	bank   bank
	byLane bool // each lane travels as a scalar
	// unmodelled is set where the convention has rules that are not modelled.
	unmodelled bool
}

func roundUpToPower(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// passingOf says how a value is passed to a function.
func (m *lowering) passingOf(t dag.Type) passing {
	switch {
	case t.IsVector():
		return m.passingOfVector(t)
	case t.IsFloat() && t.Bits() <= m.floatBits:
		c := passing{part: t, count: 1, bank: floats, unmodelled: t != "f32" && t != "f64"}
		if m.arch == target.X86 && m.pointerType == "i64" {
			c.bank = vectors
		}
		return c
	case m.arch == target.X86 && t.Bits() <= 32:
		return passing{part: "i32", count: 1, unmodelled: t.Bits() == 0}
	}
	return passing{part: m.pointerType, count: max(1, roundUpToPower(t.Bits())/m.pointerType.Bits()), unmodelled: t.IsFloat() && t.Bits() > 64}
}

func (m *lowering) passingOfVector(t dag.Type) passing {
	c := passing{part: t, count: 1, bank: vectors, unmodelled: t.Bits() < 8 || t.Bits() > 64 || roundUpToPower(t.Size()) != t.Size()}
	switch {
	case t.IsScalable(), c.unmodelled && m.vectorBits > 0:
	case m.vectorBits == 0:
		c = m.passingOf(t.Element())
		c.count = c.count * t.Lanes()
		c.byLane = true
		c.unmodelled = c.unmodelled || m.has("sse")
	case m.arch == target.RISCV:
		const blockBits, maxRegisters = 64, 8
		c.part = "nx" + dag.Vector(max(1, t.Lanes()*blockBits/m.vectorBits), t.Element())
		c.unmodelled = t.Size() > maxRegisters*m.vectorBits || !m.has("zve64d")
	case m.arch == target.ARM:
		c.part = "v2f64"
		c.unmodelled = t.Size() != m.vectorBits || m.floatBits == 0
	default:
		const narrowest, oftenAvoided = 128, 512
		size := min(max(t.Size(), narrowest), m.vectorBits)
		c.part = dag.Vector(size/t.Bits(), t.Element())
		c.count = max(1, t.Size()/size)
		c.unmodelled = size == oftenAvoided
	}
	return c
}

// passingBetweenBlocks says how a value is kept between blocks, where no convention applies.
func (m *lowering) passingBetweenBlocks(t dag.Type) passing {
	c := m.passingOf(t)
	switch {
	case m.arch == target.X86 && !t.IsVector() && t.IsInteger() && t.Bits() <= 16:
		c.part = dag.Integer(max(8, roundUpToPower(t.Bits())))
	case t.IsVector() && !c.byLane && c.count == 1 && c.part.Size() <= t.Size(), t == "f32" && m.has("f", "vfp2sp"), t == "f64" && m.has("d", "fp64"):
		c.part = t
		c.count = 1
	}
	return c
}

// shiftAmount is the type that a scalar's shift amount is converted to.
func (m *lowering) shiftAmount(shifted dag.Type) dag.Type {
	switch {
	case m.arch != target.X86:
		return m.pointerType
	case shifted.Bits() > 256:
		return "i32"
	}
	return "i8"
}

// environmentInRegister reports whether the fpenv intrinsics of that type need no memory.
func (m *lowering) environmentInRegister(t dag.Type) bool {
	switch m.arch {
	case target.RISCV:
		return t == m.pointerType && m.has("f", "zfinx")
	case target.ARM:
		thumb1 := m.has("thumb-mode") && !m.has("thumb2")
		return t == m.pointerType && m.has("fpregs") && !m.softFloat() && !thumb1
	}
	return false
}

// hasMinMax reports whether a select of a matching compare becomes smin or the like.
func (m *lowering) hasMinMax(t dag.Type) bool {
	if t.IsVector() && m.vectorBits > 0 {
		return m.arch != target.ARM || t.Bits() < 64
	}
	return m.has("zbb")
}

// countsZerosCheaply is false where CodeGenPrepare puts a branch around ctlz and cttz.
func (m *lowering) countsZerosCheaply() bool {
	return m.has("64bit-mode", "cmov", "sse", "zbb", "v6t2")
}

// simplifiesIR holds where a target's pass runs InstSimplify, as MVE's lowering of gathers does on every block.
func (m *lowering) simplifiesIR() bool { return m.has("mve") }

// hasAtomics is false where an atomic load or store becomes a call.
func (m *lowering) hasAtomics(t dag.Type) bool {
	return t.Size() <= m.pointerType.Bits() && (m.arch == target.X86 || m.has("a", "zalrsc", "v7", "v8m"))
}
