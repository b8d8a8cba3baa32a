package build

import (
	"strings"

	"foldstep/engine/dag"
)

func describeRISCV(l *lowering) {
	const (
		blockBits = 64 // of a vector register at a vscale of 1
		maxLMUL   = 8
	)
	l.nodePrefix = "RISCVISD::"
	l.stackPointer = "$x2"
	l.arguments = [banks][]string{numbered("$x%d", 10, 8), numbered("$f%d", 10, 8), numbered("$v%d", 8, 16)}
	l.results = [banks][]string{l.arguments[integers][:2], l.arguments[floats][:2], l.arguments[vectors]}
	l.registerBits[vectors] = blockBits
	l.vectorBits = l.subtarget.MinVLEN
	l.maxIntegerParts = 2
	l.floatsUseIntegers = true
	abi, abiGiven := l.subtarget.Flag("target-abi")
	switch {
	case strings.HasSuffix(abi, "d"), !abiGiven && l.has("d"):
		l.floatBits = 64
	case strings.HasSuffix(abi, "f"), !abiGiven && l.has("f"):
		l.floatBits = 32
	}
	l.environmentRegister = l.has("f", "zfinx")
	l.hasAtomicAccess = l.has("a", "zalrsc")
	l.passVector = func(t dag.Type) passing {
		scalable := "nx" + dag.Vector(max(1, t.Lanes()*blockBits/l.vectorBits), t.Element())
		return passing{part: scalable, count: 1, bank: vectors, unmodelled: t.Size() > maxLMUL*l.vectorBits || !l.has("zve64d")}
	}
}
