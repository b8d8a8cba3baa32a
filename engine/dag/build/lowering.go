package build

import (
	"fmt"
	"math/bits"
	"slices"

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

// lowering is what the builder needs to know of a target: a small part of LLVM's TargetLowering.
// Each target fills it in, in a file of its own.
type lowering struct {
	subtarget    *target.Subtarget
	pointerType  dag.Type
	nodePrefix   string // of the target's own opcodes
	stackPointer string

	// The calling convention.
	arguments, results [banks][]string
	registerBits       [banks]int // of a register, where a value may take several that follow each other; else 0
	floatBits          int        // of the widest float that is passed as one
	floatBank          bank       // where such a float goes
	vectorBits         int        // of a vector register; 0 without any
	narrowIntegerBits  int        // an integer of up to this many bits is passed in a register of that size; 0 for pointerType
	maxIntegerParts    int        // a value of more parts is passed by reference; 0 for no limit
	floatsUseIntegers  bool       // once the floating-point registers are used up
	alignsPairs        bool       // a 64-bit value starts at an even register
	keepsScalarsWhole  bool       // a scalar is never split between registers and the stack
	fastCCIsUsual      bool       // fastcc passes arguments as the C convention does
	unmodelledSystem   bool       // the system has a convention of its own
	// passVector fits a vector of a usual shape to the vector registers.
	passVector func(t dag.Type) passing

	hasNarrowRegisters bool // i8 and i16 are legal types
	// shiftAmount is the type that a scalar's shift amount is converted to.
	shiftAmount           func(shifted dag.Type) dag.Type
	environmentRegister   bool // the floating-point environment fits one register, which can be read and written
	hasAtomicAccess       bool // of up to pointerType; otherwise an atomic load or store is a call
	lacksWideVectorMinMax bool // for lanes of 64 bits
}

// lowerings holds the function that describes each target.
var lowerings = map[target.Arch]func(*lowering){
	target.RISCV: describeRISCV,
	target.ARM:   describeARM,
	target.X86:   describeX86,
}

// newLowering describes a target. One that is not modelled gets x86's description, so that there is a graph to show.
func newLowering(s *target.Subtarget, pointerBits int) *lowering {
	l := &lowering{subtarget: s, pointerType: dag.Integer(pointerBits), floatBank: floats}
	l.shiftAmount = func(dag.Type) dag.Type { return l.pointerType }
	describe := lowerings[s.Arch()]
	if describe == nil {
		describe = describeX86
	}
	describe(l)
	return l
}

func numbered(format string, first, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(format, first+i)
	}
	return names
}

// has reports whether the target has any of the features.
func (l *lowering) has(features ...string) bool {
	return slices.ContainsFunc(features, l.subtarget.Has)
}

func (l *lowering) softFloat() bool {
	return l.has("soft-float") || l.subtarget.Attributes["use-soft-float"] == "true"
}

// A passing is how a value is divided among registers.
type passing struct {
	part       dag.Type // of each register
	count      int
	bank       bank
	byLane     bool // each lane is passed as a scalar
	unmodelled bool // the convention has rules for it that are not modelled
}

func roundUpToPower(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// passingOf says how a value is passed to a function.
func (l *lowering) passingOf(t dag.Type) passing {
	switch {
	case t.IsVector():
		return l.passingOfVector(t)
	case t.IsFloat() && t.Bits() <= l.floatBits:
		return passing{part: t, count: 1, bank: l.floatBank, unmodelled: t != "f32" && t != "f64"}
	case l.narrowIntegerBits > 0 && t.Bits() <= l.narrowIntegerBits:
		return passing{part: dag.Integer(l.narrowIntegerBits), count: 1, unmodelled: t.Bits() == 0}
	}
	count := max(1, roundUpToPower(t.Bits())/l.pointerType.Bits())
	return passing{part: l.pointerType, count: count, unmodelled: t.IsFloat() && t.Bits() > 64}
}

func (l *lowering) passingOfVector(t dag.Type) passing {
	oddShape := t.Bits() < 8 || t.Bits() > 64 || roundUpToPower(t.Size()) != t.Size()
	switch {
	case t.IsScalable(), oddShape && l.vectorBits > 0:
		return passing{part: t, count: 1, bank: vectors, unmodelled: oddShape}
	case l.vectorBits > 0:
		return l.passVector(t)
	}
	p := l.passingOf(t.Element())
	p.count *= t.Lanes()
	p.byLane = true
	p.unmodelled = p.unmodelled || l.has("sse")
	return p
}

// passingBetweenBlocks says how a value is kept between blocks, where no convention applies.
func (l *lowering) passingBetweenBlocks(t dag.Type) passing {
	p := l.passingOf(t)
	fillsOneRegister := t.IsVector() && !p.byLane && p.count == 1 && p.part.Size() <= t.Size()
	isLegalFloat := t == "f32" && l.has("f", "vfp2sp") || t == "f64" && l.has("d", "fp64")
	switch {
	case l.hasNarrowRegisters && !t.IsVector() && t.IsInteger() && t.Bits() <= 16:
		p.part = dag.Integer(max(8, roundUpToPower(t.Bits())))
	case fillsOneRegister, isLegalFloat:
		p.part = t
		p.count = 1
	}
	return p
}

// environmentInRegister reports whether the fpenv intrinsics of that type need no memory.
func (l *lowering) environmentInRegister(t dag.Type) bool {
	return l.environmentRegister && t == l.pointerType
}

// hasMinMax reports whether a select of a matching compare becomes smin or the like.
func (l *lowering) hasMinMax(t dag.Type) bool {
	if t.IsVector() && l.vectorBits > 0 {
		return t.Bits() < 64 || !l.lacksWideVectorMinMax
	}
	return l.has("zbb")
}

// countsZerosCheaply is false where CodeGenPrepare puts a branch around ctlz and cttz.
func (l *lowering) countsZerosCheaply() bool {
	return l.has("64bit-mode", "cmov", "sse", "zbb", "v6t2")
}

// simplifiesIR holds where a target's pass runs InstSimplify, as MVE's lowering of gathers does on every block.
func (l *lowering) simplifiesIR() bool { return l.has("mve") }

// hasAtomics is false where an atomic load or store becomes a call.
func (l *lowering) hasAtomics(t dag.Type) bool {
	return l.hasAtomicAccess && t.Size() <= l.pointerType.Bits()
}
