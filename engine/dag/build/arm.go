package build

import (
	"strings"

	"foldstep/engine/dag"
)

func describeARM(l *lowering) {
	l.nodePrefix = "ARMISD::"
	l.stackPointer = "$sp"
	l.arguments[integers] = numbered("$r%d", 0, 4)
	hasFPU := l.has("fpregs") && !l.softFloat()
	abi, _ := l.subtarget.Flag("float-abi")
	if hardFloat := abi == "hard" || abi == "" && strings.HasSuffix(l.subtarget.Triple, "hf"); hardFloat && hasFPU {
		l.floatBits = 64
		l.arguments[floats] = numbered("$s%d", 0, 16)
		l.arguments[vectors] = numbered("$q%d", 0, 4)
	}
	l.results = l.arguments
	l.registerBits[floats] = 32
	l.vectorBits = l.subtarget.VectorBits()
	l.alignsPairs = true
	thumb1 := l.has("thumb-mode") && !l.has("thumb2")
	l.environmentRegister = hasFPU && !thumb1
	l.hasAtomicAccess = l.has("v7", "v8m")
	l.lacksWideVectorMinMax = true
	l.passVector = func(t dag.Type) passing {
		return passing{part: "v2f64", count: 1, bank: vectors, unmodelled: t.Size() != l.vectorBits || l.floatBits == 0}
	}
}
