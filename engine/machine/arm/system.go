package arm

import (
	"math/bits"

	"foldstep/engine/machine"
)

func systemRows() rows {
	return rows{
		// Each instruction of an IT block carries its own condition.
		"t2IT {t2,t}HINT t2PLD{i12,i8,s} t2{DMB,DSB,ISB}": nothing,

		"SPACE":   func(x *step) { x.setResult(undefined, wordBits) },
		"FMSTAT":  func(x *step) { x.setFlags(x.fpscr().Field(fpscrNZCV, 4)) },
		"t2MRS_M": readAPSR,
		"t2MSR_M": writeAPSR,
		"VMRS":    readFPSCR,
		"VMSR":    writeFPSCR,
		"VMRS_P0": func(x *step) { x.setResult(x.predicateWord(0), wordBits) },
		"VMSR_P0": func(x *step) {
			x.Write(0, machine.Mask, x.Read(x.source(0), predicateShape))
		},
	}
}

func (x *step) predicateWord(n int) machine.Lane {
	return x.Read(x.source(n), predicateShape).Field(0, vectorBytes).ZeroExtend(vectorBytes, wordBits).WithRole(machine.Active)
}

// apsrFlags is the special register that LLVM saves the flags through: APSR_nzcvq.
const apsrFlags = 0x800

// readAPSR leaves the Q and GE flags open, since they are not kept.
func readAPSR(x *step) {
	const notKept = 1<<27 | 0xf<<16
	x.within(0, apsrFlags, apsrFlags)
	flags := join(4, zero, zero, zero, zero, zero, zero, zero, x.flags())
	x.setResult(blend(notKept, machine.Lane{Kind: machine.Frozen}, flags, wordBits), wordBits)
}

func writeAPSR(x *step) {
	x.within(0, apsrFlags, apsrFlags)
	x.setFlags(x.word(1).Field(wordBits-4, 4))
}

// LTPSIZE is the log2 of the bytes in a tail-predicated element, or 4 for no tail predication.
const (
	fpscrLTPSIZE = 16
	noTail       = 4
)

func readFPSCR(x *step) {
	size := noTail
	if width := x.tailWidth(); width != 0 {
		size = bits.TrailingZeros(uint(width / 8))
	}
	x.setResult(blend(fpscrWritable, x.fpscr(), machine.Of(uint64(size)<<fpscrLTPSIZE), wordBits), wordBits)
}

func writeFPSCR(x *step) {
	value := x.word(0)
	x.setFPSCR(machine.And(value, machine.Of(fpscrWritable), wordBits))
	x.setTailWidth(0)
	if size := value.Field(fpscrLTPSIZE, 3); x.Need(size, "LTPSIZE") && size.Bits < noTail {
		x.setTailWidth(8 << size.Bits)
	}
}
