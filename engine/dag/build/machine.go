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

// machine is what the builder needs to know of a target.
type machine struct {
	subtarget *target.Subtarget
	arch      target.Arch
	word      dag.Type
	family    string // the prefix of its own nodes
	stack     string // the stack pointer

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

func newMachine(s *target.Subtarget, pointerBits int) *machine {
	m := &machine{subtarget: s, arch: s.Arch(), word: dag.Integer(pointerBits)}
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

func (m *machine) has(features ...string) bool {
	for _, feature := range features {
		if m.subtarget.Has(feature) {
			return true
		}
	}
	return false
}

// best is the figure of the first feature that the target has, or 0.
func (m *machine) best(features []string, figures ...int) int {
	for i, feature := range features {
		if m.has(feature) {
			return figures[i]
		}
	}
	return 0
}

func (m *machine) softFloat() bool {
	return m.has("soft-float") || m.subtarget.Attributes["use-soft-float"] == "true"
}

func (m *machine) describeX86() {
	m.family, m.stack = "X86ISD::", "$esp"
	m.results = [banks][]string{integers: {"$eax", "$edx", "$ecx"}, floats: {"$fp0", "$fp1"}, vectors: numbered("$xmm%d", 0, 4)}
	m.arguments[vectors] = numbered("$xmm%d", 0, 3)
	if m.word == "i64" {
		m.stack, m.results[integers] = "$rsp", []string{"$rax", "$rdx", "$rcx"}
		m.arguments = [banks][]string{integers: {"$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"}, vectors: numbered("$xmm%d", 0, 8)}
	}
	if !m.softFloat() {
		m.floatBits, m.vectorBits = 64, m.best([]string{"avx512f", "avx", "sse2"}, 512, 256, 128)
	}
}

func (m *machine) describeRISCV() {
	m.family, m.stack = "RISCVISD::", "$x2"
	m.arguments = [banks][]string{numbered("$x%d", 10, 8), numbered("$f%d", 10, 8), numbered("$v%d", 8, 16)}
	m.results = [banks][]string{m.arguments[integers][:2], m.arguments[floats][:2], m.arguments[vectors]}
	m.vectorBits, m.floatBits = m.subtarget.MinVLEN, m.best([]string{"d"}, 64)
	if abi, given := m.subtarget.Flag("target-abi"); given {
		m.floatBits = map[byte]int{'d': 64, 'f': 32}[(" " + abi)[len(abi)]]
	} else if m.floatBits == 0 && m.has("f") {
		m.floatBits = 32
	}
}

func (m *machine) describeARM() {
	m.family, m.stack = "ARMISD::", "$sp"
	m.arguments[integers] = numbered("$r%d", 0, 4)
	abi, _ := m.subtarget.Flag("float-abi")
	if hard := abi == "hard" || abi == "" && strings.HasSuffix(m.subtarget.Triple, "hf"); hard && m.has("fpregs") && !m.softFloat() {
		m.floatBits = 64
		m.arguments[floats], m.arguments[vectors] = numbered("$s%d", 0, 16), numbered("$q%d", 0, 4)
	}
	m.results, m.vectorBits = m.arguments, m.best([]string{"mve", "neon"}, 128, 128)
}

// A carriage is how a value travels in registers.
type carriage struct {
	part  dag.Type // of each register
	count int
	bank  bank
	lanes bool // each lane travels as a scalar
	// unusual is set where the convention has rules that are not modelled.
	unusual bool
}

func roundUpToPower(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// carry says how a value is passed to a function.
func (m *machine) carry(t dag.Type) carriage {
	switch {
	case t.IsVector():
		return m.carryVector(t)
	case t.IsFloat() && t.Bits() <= m.floatBits:
		c := carriage{part: t, count: 1, bank: floats, unusual: t != "f32" && t != "f64"}
		if m.arch == target.X86 && m.word == "i64" {
			c.bank = vectors
		}
		return c
	case m.arch == target.X86 && t.Bits() <= 32:
		return carriage{part: "i32", count: 1, unusual: t.Bits() == 0}
	}
	return carriage{part: m.word, count: max(1, roundUpToPower(t.Bits())/m.word.Bits()), unusual: t.IsFloat() && t.Bits() > 64}
}

func (m *machine) carryVector(t dag.Type) carriage {
	c := carriage{part: t, count: 1, bank: vectors, unusual: t.Bits() < 8 || t.Bits() > 64 || roundUpToPower(t.Size()) != t.Size()}
	switch {
	case t.IsScalable(), c.unusual && m.vectorBits > 0:
	case m.vectorBits == 0:
		c = m.carry(t.Element())
		c.count, c.lanes, c.unusual = c.count*t.Lanes(), true, c.unusual || m.has("sse")
	case m.arch == target.RISCV:
		const blockBits, mostRegisters = 64, 8
		c.part = "nx" + dag.Vector(max(1, t.Lanes()*blockBits/m.vectorBits), t.Element())
		c.unusual = t.Size() > mostRegisters*m.vectorBits || !m.has("zve64d")
	case m.arch == target.ARM:
		c.part, c.unusual = "v2f64", t.Size() != m.vectorBits || m.floatBits == 0
	default:
		const narrowest, oftenAvoided = 128, 512
		size := min(max(t.Size(), narrowest), m.vectorBits)
		c.part, c.count, c.unusual = dag.Vector(size/t.Bits(), t.Element()), max(1, t.Size()/size), size == oftenAvoided
	}
	return c
}

// hold says how a value is kept between blocks, where no convention applies.
func (m *machine) hold(t dag.Type) carriage {
	c := m.carry(t)
	switch {
	case m.arch == target.X86 && !t.IsVector() && t.IsInteger() && t.Bits() <= 16:
		c.part = dag.Integer(max(8, roundUpToPower(t.Bits())))
	case t.IsVector() && !c.lanes && c.count == 1 && c.part.Size() <= t.Size(), t == "f32" && m.has("f", "vfp2sp"), t == "f64" && m.has("d", "fp64"):
		c.part, c.count = t, 1
	}
	return c
}

// shiftAmount is the type that a scalar's shift amount is converted to.
func (m *machine) shiftAmount(shifted dag.Type) dag.Type {
	switch {
	case m.arch != target.X86:
		return m.word
	case shifted.Bits() > 256:
		return "i32"
	}
	return "i8"
}

// environmentInRegister reports whether the fpenv intrinsics of that type need no memory.
func (m *machine) environmentInRegister(t dag.Type) bool {
	switch m.arch {
	case target.RISCV:
		return t == m.word && m.has("f", "zfinx")
	case target.ARM:
		thumb1 := m.has("thumb-mode") && !m.has("thumb2")
		return t == m.word && m.has("fpregs") && !m.softFloat() && !thumb1
	}
	return false
}

// hasMinMax reports whether a select of a matching compare becomes smin or the like.
func (m *machine) hasMinMax(t dag.Type) bool {
	if t.IsVector() && m.vectorBits > 0 {
		return m.arch != target.ARM || t.Bits() < 64
	}
	return m.has("zbb")
}

// countsZerosCheaply is false where CodeGenPrepare puts a branch around ctlz and cttz.
func (m *machine) countsZerosCheaply() bool {
	return m.has("64bit-mode", "cmov", "sse", "zbb", "v6t2")
}

// simplifiesIR holds where a target's pass runs InstSimplify, as MVE's lowering of gathers does on every block.
func (m *machine) simplifiesIR() bool { return m.has("mve") }

// hasAtomics is false where an atomic load or store becomes a call.
func (m *machine) hasAtomics(t dag.Type) bool {
	return t.Size() <= m.word.Bits() && (m.arch == target.X86 || m.has("a", "zalrsc", "v7", "v8m"))
}
