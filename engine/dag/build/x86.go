package build

import (
	"strings"

	"foldstep/engine/dag"
)

func describeX86(l *lowering) {
	l.nodePrefix = "X86ISD::"
	l.results = [banks][]string{floats: {"$fp0", "$fp1"}, vectors: numbered("$xmm%d", 0, 4)}
	if l.pointerType == "i64" {
		l.stackPointer = "$rsp"
		l.results[integers] = []string{"$rax", "$rdx", "$rcx"}
		l.arguments[integers] = []string{"$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"}
		l.arguments[vectors] = numbered("$xmm%d", 0, 8)
		l.floatBank = vectors
		l.fastCCIsUsual = true // clang gives it to internal functions
	} else {
		l.stackPointer = "$esp"
		l.results[integers] = []string{"$eax", "$edx", "$ecx"}
		l.arguments[vectors] = numbered("$xmm%d", 0, 3)
	}
	if !l.softFloat() {
		l.floatBits = 64
		if l.has("sse2") {
			l.vectorBits = l.subtarget.VectorBits()
		}
	}
	triple := l.subtarget.Triple
	l.unmodelledSystem = strings.Contains(triple, "windows") || strings.Contains(triple, "win32") ||
		strings.Contains(triple, "mingw") || strings.HasSuffix(triple, "x32")
	l.narrowIntegerBits = 32
	l.keepsScalarsWhole = true
	l.hasNarrowRegisters = true
	l.hasAtomicAccess = true
	l.passVector = func(t dag.Type) passing {
		size := min(max(t.Size(), 128), l.vectorBits)
		return passing{
			part: dag.Vector(size/t.Bits(), t.Element()), count: max(1, t.Size()/size), bank: vectors,
			unmodelled: size == 512, // many processors are tuned to avoid these registers
		}
	}
	l.shiftAmount = func(shifted dag.Type) dag.Type {
		if shifted.Bits() > 256 {
			return "i32"
		}
		return "i8"
	}
}
